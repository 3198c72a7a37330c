"""Runs side by side, and which of their differences are beyond chance."""

from collections.abc import Iterable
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
    """`beyond_chance` allows for the number of `differences`: all of them share one risk."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = tuple(runs)
        self.labels = tuple(told_apart([run.ruleset for run in self.runs]))
        self.differences = _differences(self.runs)

    def to_dict(self) -> dict[str, Any]:
        return {"runs": as_data(self.runs), "differences": as_data(self.differences)}

    def __repr__(self) -> str:
        return f"<Report of {', '.join(map(repr, self.labels))}>"


def _differences(runs: tuple[Run, ...]) -> tuple[Difference, ...]:
    found = []
    for (first, one), (second, other) in combinations(enumerate(runs), 2):
        theirs = other.measures
        for name, ours in one.measures.items():
            # Shares of the wins at tables of two sizes differ for no reason of interest.
            if name in theirs and (one.players == other.players or not name.startswith("wins")):
                values = (ours.value, theirs[name].value)
                found.append(((first, second), name, values, ours.chance_of_gap(theirs[name])))
    beyond = holm([chance for *_, chance in found])
    return tuple(
        Difference(*each, is_beyond) for each, is_beyond in zip(found, beyond, strict=True)
    )
