"""`ono99 verify`."""

import re
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common import printable
from ...rules import load_rules
from ..files import file_error, for_a_shell, write_atomically
from ..verdicts import sections, summary
from .output import AT_FAULT, console, json_option, print_json

if TYPE_CHECKING:
    from ...verify import Report, Result

_COLOURS = {"proved": "green", "tested": "cyan"}
_MARGIN = 11
_WIDEST = 100
_LONGEST_FILE_NAME = 60


@click.command("verify")
@click.argument("rules", default="classic")
@click.option("--strict", is_flag=True, help="Also fail if any claim is not proved.")
@click.option(
    "--budget",
    type=float,
    metavar="SECONDS",
    help="The most time to spend (30 by default). A larger budget also searches further.",
)
@click.option(
    "--witnesses",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Write each witness there, as a saved game for 'ono99 replay'.",
)
@json_option
@click.pass_context
def command(
    context: click.Context,
    rules: str,
    strict: bool,
    budget: float | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Prove a ruleset's claims, or show the game that breaks them.

    Exits 1 if an invariant, a claim or round-can-end is refuted, or a claim is vacuous.
    """
    from ...verify import DEFAULT_BUDGET, verify

    ruleset, errors = load_rules(rules), console(stderr=True)
    if folder:
        _make_folder(folder)
    with errors.status("Verifying") if errors.is_terminal else nullcontext() as status:
        seconds = DEFAULT_BUDGET if budget is None else budget
        report = verify(ruleset, budget=seconds, progress=status.update if status else None)
    files = _write_witnesses(report, folder) if folder else {}
    if as_json:
        print_json({"passed": report.passed(strict), **report.to_dict()})
    else:
        _Printer(files, strict).print(report)
    context.exit(0 if report.passed(strict) else AT_FAULT)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error("make the folder", folder, error) from None


def _write_witnesses(report: "Report", folder: Path) -> dict["Result", Path]:
    files: dict[Result, Path] = {}
    taken: Counter[str] = Counter()
    for result in report.results:
        if result.witness:
            words = re.findall(r"[a-z0-9]+", f"{result.name} {result.players or ''}".lower())
            stem = "-".join(words)[:_LONGEST_FILE_NAME] or result.kind
            taken[stem] += 1
            again = f".{taken[stem]}" if taken[stem] > 1 else ""
            files[result] = folder / f"{stem}{again}.witness.json"
            write_atomically(files[result], result.witness.to_json())
    return files


class _Printer:
    """The report for people. The claims come last, nearest to the prompt."""

    def __init__(self, files: dict["Result", Path], strict: bool) -> None:
        self.files, self.strict, self.console = files, strict, console()

    def print(self, report: "Report") -> None:
        self.say(report.ruleset, style="bold")
        for heading, rows in sections(report).items():
            self.console.print()
            self.say(heading, style="bold")
            for title, result in rows:
                self.row(title, result)
        self.console.print()
        for note in report.notes:
            self.say(note, style="yellow")
        if not self.files and any(result.witness for result in report.results):
            self.say("To replay the games above, save them with --witnesses FOLDER.")
        passed = report.passed(self.strict)
        self.say(summary(report, self.strict), style="bold green" if passed else "bold red")

    def row(self, title: str, result: "Result") -> None:
        if result.kind == "advice":
            self.say(result.detail, label="-", margin=4)
            return
        verdict, fails = result.verdict, result.fails(self.strict)
        colour = "red" if fails else _COLOURS.get(verdict, "yellow")
        self.say(
            f"{title} ({result.method})", verdict.upper() if fails else verdict, _MARGIN, colour
        )
        is_as_hoped = verdict == "proved" or (result.kind, verdict) == ("invariant", "tested")
        if result.kind == "termination" or result.witness or not is_as_hoped:
            self.say(result.detail, margin=_MARGIN)
        if result in self.files:
            self.say(f"ono99 replay {for_a_shell(self.files[result])}", margin=_MARGIN, wrap=False)

    def say(
        self, text: str, label: str = "", margin: int = 0, style: str = "", wrap: bool = True
    ) -> None:
        """Hanging text. `style` is for the label, if there is one. A pipe gets whole lines."""
        from rich.text import Text

        lines = [Text(printable(text), style="" if label else style)]
        if wrap and self.console.is_terminal:
            width = max(20, min(self.console.width, _WIDEST) - margin)
            lines = list(lines[0].wrap(self.console, width))
        for line in lines:
            line.rstrip()
            start = f"  {label}".ljust(margin) if margin else ""
            self.console.print(Text.assemble((start, style), line), soft_wrap=True)
            label = ""
