"""What `diff_rules` found, arranged for people. The terminal and the browser each lay it out."""

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ..verify import Diff, Difference


class Section(NamedTuple):
    """`wording` has the rulebook's text of the rule that changed, before and now."""

    heading: str
    wording: list[str]
    differences: list["Difference"]


def title(diff: "Diff") -> str:
    return f"From {diff.before} to {diff.after}"


def sections(diff: "Diff") -> list[Section]:
    found = []
    for (heading, wording), alike in groupby(diff.differences, lambda d: (_heading(d), d.wording)):
        texts = zip(("Before", "Now"), wording or (), strict=False)
        found.append(Section(heading, [f"{when}: {text}" for when, text in texts], list(alike)))
    return found


def _heading(difference: "Difference") -> str:
    if difference.kind in ("setting", "count"):
        return "Settings" if difference.kind == "setting" else "The deck"
    return f"The card {difference.card}" if difference.card else "Rules for all cards"
