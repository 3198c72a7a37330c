"""`ono99 verify`."""

from collections.abc import Sequence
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
    from ...verify import DEFAULT_BUDGET, Verifier
    from ...verify.budget import Budget

    seconds = DEFAULT_BUDGET if budget is None else budget
    Budget.of(seconds)
    witnesses = WitnessFolder(folder) if folder else None
    statuses = [YES]
    for source in rules:
        teller = _Teller(source, len(rules) > 1, strict, as_json, witnesses)
        try:
            ruleset = read_rules(source)
        except OnoError as error:
            tell_fault(error, as_json, teller.indent)
            statuses.append(BAD_CALL)
            continue
        verifier = Verifier()
        teller.begin(ruleset.name)
        try:
            with stopping_on_sigterm(), spinner("Verifying") as status:
                teller.spinner = status
                verifier.verify(
                    ruleset,
                    all_checks=all_checks,
                    budget=seconds,
                    on_results=teller.tell,
                    progress=status.update if status else None,
                )
        except KeyboardInterrupt:
            if verifier.report:
                teller.end(verifier.report)
            raise
        assert verifier.report
        statuses.append(teller.end(verifier.report))
    context.exit(max(statuses, key=_GRAVEST_LAST.index))


class _Teller:
    """Prints the verdicts on one ruleset as they come, and saves their games."""

    def __init__(
        self,
        source: str,
        is_one_of_several: bool,
        strict: bool,
        as_json: bool,
        witnesses: WitnessFolder | None,
    ) -> None:
        self._source, self._is_one_of_several = source, is_one_of_several
        self._strict, self._as_json, self._witnesses = strict, as_json, witnesses
        self.indent = None if is_one_of_several else 2
        self.spinner: Status | None = None
        self._has_lost_a_game = False

    def begin(self, name: str) -> None:
        if not self._as_json:
            show(Heading(f"{self._source}: {name}" if self._is_one_of_several else name))

    def tell(self, results: Sequence["Result"]) -> None:
        if self.spinner:
            self.spinner.stop()
        for line in lines(results):
            if not self._as_json:
                show(line.finding(self._strict))
            for row in line.rows:
                self._save(row)
        if self.spinner:
            self.spinner.start()

    def end(self, report: "Report") -> int:
        """Returns the exit status."""
        answer = report.answer(self._strict)
        status, tone = _ANSWERS[answer]
        if self._as_json:
            whole = {"passed": answer == "passed", "answer": answer, "file": self._source}
            print_json(whole | report.to_dict(), self.indent)
        else:
            for note in report.notes:
                show(Paragraph(note, "doubt"))
            shown = (row for row in report.results if row.witness and row.verdict == "refuted")
            if not self._witnesses and any(shown):
                show(Paragraph(HOW_TO_REPLAY))
            show(Paragraph(summary(report, self._strict), tone))
        return BAD_CALL if self._has_lost_a_game else status

    def _save(self, row: "Result") -> None:
        if not self._witnesses or not row.witness:
            return
        stem = Path(self._source).stem if self._is_one_of_several else ""
        try:
            title = f"{stem} {row.name} {row.players or ''}"
            replay = self._witnesses.write(row.witness, title, row.kind)
        except OnoError as error:
            tell_fault(error, as_json=False)
            self._has_lost_a_game = True
        else:
            if not self._as_json:
                show(Code(f"{_MARGIN}{replay}"))
