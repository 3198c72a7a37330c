"""`ono99 verify`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common import OnoError
from ...common.document import Code, Heading, Paragraph, Tone
from ..verdicts import lines, summary
from .findings import HOW_TO_REPLAY, WitnessFolder, witnesses_option
from .output import (
    BAD_CALL,
    NO,
    UNDECIDED,
    YES,
    json_option,
    print_json,
    read_rules,
    show,
    spinner,
    stopping_on_sigterm,
    tell_fault,
)

if TYPE_CHECKING:
    from rich.status import Status

    from ...verify import Report, Result

_ANSWERS: dict[str, tuple[int, Tone]] = {
    "passed": (YES, "good"),
    "undecided": (UNDECIDED, "doubt"),
    "failed": (NO, "bad"),
}
_GRAVEST_LAST = (YES, UNDECIDED, NO, BAD_CALL)
_MARGIN = " " * 11


@click.command("verify")
@click.argument("rules", nargs=-1, required=True)
@click.option(
    "--all",
    "all_checks",
    is_flag=True,
    help="Also check the engine itself, and find how long a round and a game can last.",
)
@click.option("--strict", is_flag=True, help="Fail on advice, and on a claim that is not proved.")
@click.option(
    "--budget",
    type=float,
    metavar="SECONDS",
    help="The most time to spend on each ruleset (30 by default). More also searches further.",
)
@witnesses_option
@json_option
@click.pass_context
def command(
    context: click.Context,
    rules: tuple[str, ...],
    all_checks: bool,
    strict: bool,
    budget: float | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Prove the claims of one or more rulesets, or show the game that breaks them.

    Exits with 0 if every claim is proved, with 1 if one is false or says nothing or the game can
    get stuck, and with 3 if it could not tell.

    With --json, several reports come one to a line.
    """
    from ...verify.budget import DEFAULT_BUDGET, Budget

    seconds = DEFAULT_BUDGET if budget is None else budget
    Budget.of(seconds)
    witnesses = WitnessFolder(folder) if folder else None
    runs = (_Run(source, len(rules) > 1, strict, as_json, witnesses) for source in rules)
    context.exit(max((run.verify(all_checks, seconds) for run in runs), key=_GRAVEST_LAST.index))


@dataclass
class _Run:
    """Verifies one ruleset, prints the verdicts as they come, and saves their games."""

    source: str
    is_one_of_several: bool
    strict: bool
    as_json: bool
    witnesses: WitnessFolder | None
    has_lost_a_game: bool = False

    def verify(self, all_checks: bool, seconds: float) -> int:
        """Returns the exit status."""
        from ...verify import Verifier

        try:
            rules = read_rules(self.source)
        except OnoError as error:
            tell_fault(error, self.as_json, self._indent)
            return BAD_CALL
        if not self.as_json:
            show(Heading(f"{self.source}: {rules.name}" if self.is_one_of_several else rules.name))
        verifier = Verifier()
        try:
            with stopping_on_sigterm(), spinner("Verifying") as status:
                report = verifier.verify(
                    rules,
                    all_checks=all_checks,
                    budget=seconds,
                    on_results=partial(self._tell, status),
                    progress=status.update if status else None,
                )
        except KeyboardInterrupt:
            if verifier.report:
                self._end(verifier.report)
            raise
        return self._end(report)

    @property
    def _indent(self) -> int | None:
        return None if self.is_one_of_several else 2

    def _tell(self, status: "Status | None", results: Sequence["Result"]) -> None:
        if status:
            status.stop()
        for line in lines(results):
            if not self.as_json:
                show(line.finding(self.strict))
            for row in line.rows:
                self._save(row)
        if status:
            status.start()

    def _end(self, report: "Report") -> int:
        """Returns the exit status."""
        answer = report.answer(self.strict)
        status, tone = _ANSWERS[answer]
        if self.as_json:
            whole = {"passed": answer == "passed", "answer": answer, "file": self.source}
            print_json(whole | report.to_dict(), self._indent)
        else:
            for note in report.notes:
                show(Paragraph(note, "doubt"))
            shown = (row for row in report.results if row.witness and row.verdict == "refuted")
            if not self.witnesses and any(shown):
                show(Paragraph(HOW_TO_REPLAY))
            show(Paragraph(summary(report, self.strict), tone))
        return BAD_CALL if self.has_lost_a_game else status

    def _save(self, row: "Result") -> None:
        if not self.witnesses or not row.witness:
            return
        stem = Path(self.source).stem if self.is_one_of_several else ""
        try:
            title = f"{stem} {row.name} {row.players or ''}"
            replay = self.witnesses.write(row.witness, title, row.kind)
        except OnoError as error:
            tell_fault(error, as_json=False)
            self.has_lost_a_game = True
        else:
            if not self.as_json:
                show(Code(f"{_MARGIN}{replay}"))
