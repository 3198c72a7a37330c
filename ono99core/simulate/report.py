"""Runs side by side, and which of their differences are beyond chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from .plan import told_apart
from .run import Run, as_data
from .statistics import holm


@dataclass(frozen=True)
class Difference:
    """One measure in two runs, given by their places. `p_value` is that of this test alone."""

    runs: tuple[int, int]
    measure: str
    values: tuple[float | None, float | None]
    p_value: float | None
    beyond_chance: bool


class Report:
    """`beyond_chance` allows for the number of `differences`: all of them share one risk.

    After an interrupt, `note` names a user's bot that was then choosing a move.
    """

    note: str | None = None

    def __init__(self, runs: Iterable[Run], pairs: Iterable[tuple[int, int]] | None = None) -> None:
        self.runs = tuple(runs)
        self.labels = tuple(told_apart([run.ruleset for run in self.runs]))
        every_pair = combinations(range(len(self.runs)), 2)
        self.differences = _differences(self.runs, every_pair if pairs is None else pairs)

    def to_dict(self) -> dict[str, Any]:
        return {"runs": as_data(self.runs), "differences": as_data(self.differences)}

    def __repr__(self) -> str:
        return f"<Report of {', '.join(map(repr, self.labels))}>"


def _differences(runs: Sequence[Run], pairs: Iterable[tuple[int, int]]) -> tuple[Difference, ...]:
    found, measures = [], [run.measures for run in runs]
    for first, second in pairs:
        one, other, theirs = runs[first], runs[second], measures[second]
        for name, ours in measures[first].items():
            # Shares of the wins at tables of two sizes differ for no reason of interest.
            if name in theirs and (one.players == other.players or not name.startswith("wins")):
                values = (ours.value, theirs[name].value)
                found.append(((first, second), name, values, ours.chance_of_gap(theirs[name])))
    beyond = holm([chance for *_, chance in found])
    return tuple(
        Difference(*each, is_beyond) for each, is_beyond in zip(found, beyond, strict=True)
    )
