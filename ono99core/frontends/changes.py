"""What `diff_rules` found, for people."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from ..common.document import Block, Example, Finding, Heading, Paragraph, Tone

if TYPE_CHECKING:
    from ..verify import Diff, Difference

_TONES: dict[bool | None, Tone] = {True: "good", False: "strong", None: "doubt"}


def title(diff: "Diff") -> str:
    return f"From {diff.before} to {diff.after}"


def answer(diff: "Diff") -> Finding:
    examples = [Example(diff.witness, title(diff), diff.detail)] if diff.witness else []
    return Finding(diff.detail, tone=_TONES[diff.same], examples=examples)


def changes_document(diff: "Diff") -> Iterator[Block]:
    """Each rule that changed, in the rulebook's words before and now, and what follows from it."""
    for (heading, wording), alike in groupby(diff.differences, lambda d: (_heading(d), d.wording)):
        yield Heading(heading)
        for when, text in zip(("Before", "Now"), wording or (), strict=False):
            yield Finding(text, f"{when}:", tone="quiet")
        for each in alike:
            examples = [Example(each.witness, heading, each.detail)] if each.witness else []
            yield Finding(each.detail, examples=examples)
    yield from (Paragraph(note, "doubt") for note in diff.notes)


def _heading(difference: "Difference") -> str:
    if difference.kind in ("setting", "count"):
        return "Settings" if difference.kind == "setting" else "The deck"
    return f"The card {difference.card}" if difference.card else "Rules for all cards"
