"""`ono99 verify`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..verdicts import sections, summary
from .findings import HOW_TO_REPLAY, WitnessFolder, say, witnesses_option
from .output import NO, console, json_option, print_json, read_rules

if TYPE_CHECKING:
    from ...verify import Report, Result

_COLOURS = {"proved": "green", "tested": "cyan"}
_MARGIN = 11


@click.command("verify")
@click.argument("rules", default="classic")
@click.option("--strict", is_flag=True, help="Also fail if any claim is not proved.")
@click.option(
    "--budget",
    type=float,
    metavar="SECONDS",
    help="The most time to spend (30 by default). A larger budget also searches further.",
)
@witnesses_option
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

    ruleset, errors = read_rules(rules), console(stderr=True)
    witnesses = WitnessFolder(folder) if folder else None
    with errors.status("Verifying") if errors.is_terminal else nullcontext() as status:
        seconds = DEFAULT_BUDGET if budget is None else budget
        report = verify(ruleset, budget=seconds, progress=status.update if status else None)
    replays = {
        row: witnesses.write(row.witness, f"{row.name} {row.players or ''}", row.kind)
        for row in report.results
        if witnesses and row.witness
    }
    if as_json:
        print_json({"passed": report.passed(strict), **report.to_dict()})
    else:
        _print_report(report, replays, strict)
    context.exit(0 if report.passed(strict) else NO)


def _print_report(report: "Report", replays: dict["Result", str], strict: bool) -> None:
    """The claims and the advice on them come last, nearest to the prompt."""
    say(report.ruleset, style="bold")
    for heading, rows in sections(report).items():
        console().print()
        say(heading, style="bold")
        for title, result in rows:
            _print_row(title, result, strict)
            if result in replays:
                say(replays[result], margin=_MARGIN, wrap=False)
    console().print()
    for note in report.notes:
        say(note, style="yellow")
    if not replays and any(result.witness for result in report.results):
        say(HOW_TO_REPLAY)
    say(summary(report, strict), style="bold green" if report.passed(strict) else "bold red")


def _print_row(title: str, result: "Result", strict: bool) -> None:
    if result.kind == "advice":
        say(result.detail, "advice", _MARGIN, "yellow")
        return
    verdict, fails = result.verdict, result.fails(strict)
    colour = "red" if fails else _COLOURS.get(verdict, "yellow")
    say(f"{title} ({result.method})", verdict.upper() if fails else verdict, _MARGIN, colour)
    is_as_hoped = verdict == "proved" or (result.kind, verdict) == ("invariant", "tested")
    if result.kind == "termination" or result.witness or not is_as_hoped:
        say(result.detail, margin=_MARGIN)
