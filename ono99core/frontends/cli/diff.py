"""`ono99 diff`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...engine import Game
from ...rules import load_rules
from ..changes import sections, title
from .findings import HOW_TO_REPLAY, WitnessFolder, say, witnesses_option
from .output import NO, console, json_option, print_json, read_rules

if TYPE_CHECKING:
    from ...verify import Diff

_STYLES = {True: "bold green", False: "bold", None: "bold yellow"}
_MARGIN = 4


@click.command("diff")
@click.argument("first", metavar="A")
@click.argument("second", metavar="[B]", required=False)
@click.option(
    "--budget", type=float, metavar="SECONDS", help="The most time to spend (30 by default)."
)
@witnesses_option
@json_option
@click.pass_context
def command(
    context: click.Context,
    first: str,
    second: str | None,
    budget: float | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Say what changes from ruleset A to B, or prove that they play alike.

    Without B, it says what A changes in the game that it extends. Exits 0 if they are proved the
    same, and otherwise 1.
    """
    from ...verify import DEFAULT_BUDGET
    from ...verify.diff import diff_rules, parent_to_compare

    if second is None:
        after = read_rules(first)
        before = load_rules(parent_to_compare(first))  # Its warnings came with the child's.
    else:
        before, after = read_rules(first), read_rules(second)
    files, errors = folder and WitnessFolder(folder), console(stderr=True)
    with errors.status("Comparing") if errors.is_terminal else nullcontext():
        diff = diff_rules(before, after, budget=DEFAULT_BUDGET if budget is None else budget)
    witnesses = [(each.witness, each.subject) for each in diff.differences]
    replays = {
        witness: files.write(witness, subject, "card")
        for witness, subject in (*witnesses, (diff.witness, "different"))
        if files and witness
    }
    if as_json:
        print_json(diff.to_dict())
    else:
        _print(diff, replays)
    context.exit(0 if diff.same else NO)


def _print(diff: "Diff", replays: dict[Game, str]) -> None:
    """The verdict comes last, nearest to the prompt."""
    say(title(diff), style="bold")
    for section in sections(diff):
        click.echo()
        say(section.heading, style="bold")
        for line in section.wording:
            say(line, margin=2)
        for difference in section.differences:
            say(difference.detail, "-", _MARGIN)
            if difference.witness in replays:
                say(replays[difference.witness], margin=_MARGIN, wrap=False)
    click.echo()
    for note in diff.notes:
        say(note, style="yellow")
    if not replays and any(difference.witness for difference in diff.differences):
        say(HOW_TO_REPLAY)
    say(diff.detail, style=_STYLES[diff.same])
    if diff.witness in replays:
        say(replays[diff.witness], wrap=False)
