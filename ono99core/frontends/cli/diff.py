"""`ono99 diff`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common.document import Block, Code, Finding, Heading, Paragraph
from ...engine import Game
from ..changes import answer, changes_document, title
from .findings import HOW_TO_REPLAY, WitnessFolder, witnesses_option
from .output import (
    NO,
    UNDECIDED,
    YES,
    json_option,
    print_json,
    read_rules,
    show,
    spinner,
    stopping_on_sigterm,
)
from .revisions import load_at

if TYPE_CHECKING:
    from ...verify import Diff

_STATUSES = {True: YES, False: NO, None: UNDECIDED}
_STOPPED = "The comparison was stopped early. This is what it had found."


@click.command("diff")
@click.argument("first", metavar="A")
@click.argument("second", metavar="[B]", required=False)
@click.option(
    "--since",
    "revision",
    metavar="REV",
    help="Compare A with itself, and its parents, as they were at that revision in git.",
)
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
    revision: str | None,
    budget: float | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Say what changes from ruleset A to B, or prove that they play alike.

    Without B, it says what A changes in the game that it extends. Exits 0 if they are the same, 1
    if they are different, 2 if a ruleset or the call is faulty, and 3 if it could not decide.
    """
    from ...verify.budget import DEFAULT_BUDGET
    from ...verify.diff import Comparison

    if revision is not None and second is not None:
        raise click.UsageError("--since compares one file with its own past, so leave out B.")
    seconds = DEFAULT_BUDGET if budget is None else budget
    if revision is None:
        comparison = Comparison(first, second, seconds, read_rules)
    else:
        now = read_rules(first)
        comparison = Comparison(load_at(revision, first), now, seconds)
    files = WitnessFolder(folder) if folder else None
    try:
        with stopping_on_sigterm(), spinner("Comparing"):
            comparison.run()
    except KeyboardInterrupt:
        diff = comparison.result()
        _report(replace(diff, notes=(*diff.notes, _STOPPED)), revision, files, as_json)
        raise
    _report(diff := comparison.result(), revision, files, as_json)
    context.exit(_STATUSES[diff.same])


def _report(diff: "Diff", revision: str | None, files: WitnessFolder | None, as_json: bool) -> None:
    """It is printed even if a game cannot be saved."""
    if revision is not None:
        diff = replace(diff, before=f"{diff.before} at {revision}")
    replays: dict[Game, str] = {}
    witnesses = [(each.witness, each.subject) for each in diff.differences]
    try:
        for witness, subject in (*witnesses, (diff.witness, "different")):
            if files and witness:
                replays[witness] = files.write(witness, subject, "card")
    finally:
        if as_json:
            print_json(diff.to_dict())
        else:
            show(*_document(diff, replays))


def _document(diff: "Diff", replays: dict[Game, str]) -> Iterator[Block]:
    """The verdict comes last, nearest to the prompt."""
    yield Heading(title(diff))
    for block in changes_document(diff):
        yield block
        for example in block.examples if isinstance(block, Finding) else ():
            if example.game in replays:
                yield Code(f"    {replays[example.game]}")
    if not replays and any(difference.witness for difference in diff.differences):
        yield Paragraph(HOW_TO_REPLAY)
    yield Paragraph(diff.detail, answer(diff).tone)
    if diff.witness in replays:
        yield Code(replays[diff.witness])
