"""Guesses at the values that some quantities can have. A guess only grows."""

from collections.abc import Sequence
from math import gcd
from typing import Any, Protocol

from .symbols import Solver, Term

_SMALL_MODULI = range(2, 13)


class Region(Protocol):
    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        """Grows to hold these values, and says whether it had to."""

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term: ...


class Span:
    """For one quantity: the very values that it was shown, until it has grown `widen_after` times.

    From then on it is a range with a pattern of remainders, and an end that is passed moves out to
    the next of the `thresholds`, or goes.
    """

    def __init__(self, thresholds: Sequence[int], widen_after: int) -> None:
        self._thresholds, self._exact_steps = thresholds, widen_after
        self.values: set[int] = set()
        self.ends: list[int | None] = []
        self._pattern: tuple[int, set[int]] | None = None

    @property
    def is_exact(self) -> bool:
        return self._exact_steps >= 0 and len(self.values) <= 4 * self._exact_steps + 64

    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        (value,) = values
        low, high = self.ends or (value, value)
        is_below, is_above = low is not None and value < low, high is not None and value > high
        if value in self.values and not is_below and not is_above:
            return False
        if may_widen and self.values and not self.is_exact:
            modulus, remainders = self._remainders()
            if not is_below and not is_above and value % modulus in remainders:
                return False
        self._exact_steps -= may_widen and bool(self.values)
        self.values.add(value)
        stops = self._thresholds if may_widen and not self.is_exact else [value]
        low = max((stop for stop in stops if stop <= value), default=None) if is_below else low
        high = min((stop for stop in stops if stop >= value), default=None) if is_above else high
        self.ends, self._pattern = [low, high], None
        return True

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term:
        (value,), (low, high) = values, self.ends
        if self.is_exact:
            return solver.among(value, self.values)
        conditions = [low is None or value >= low, high is None or value <= high]
        modulus, remainders = self._remainders()
        if len(remainders) < modulus:
            conditions.append(solver.among(value % modulus, remainders))
        return solver.all(*conditions)

    def _remainders(self) -> tuple[int, set[int]]:
        """The modulus that rules out the most, as 10 does for a deck of tens and 99s."""
        if self._pattern is None:
            least = min(self.values)
            stride = gcd(*(value - least for value in self.values)) or 1
            # A few values leave gaps in any pattern by chance.
            moduli = [stride, *(m for m in _SMALL_MODULI if 2 * m <= len(self.values))]
            patterns = [(m, {value % m for value in self.values}) for m in moduli]
            self._pattern = min(patterns, key=lambda pattern: len(pattern[1]) / pattern[0])
        return self._pattern


class Equations:
    """For several quantities: every linear equation that all the values so far satisfy."""

    def __init__(self) -> None:
        # Each row has a coefficient for each quantity and then a constant, and sums to 0.
        self._rows: list[list[int]] | None = None

    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        if self._rows is None:
            places = range(len(values))
            self._rows = [[*(int(p == place) for p in places), -values[place]] for place in places]
            return True
        errors = [_sum(row, values) for row in self._rows]
        wrong = [place for place, error in enumerate(errors) if error]
        if not wrong:
            return False
        pivot = min(wrong, key=lambda place: abs(errors[place]))
        dropped, scale = self._rows.pop(pivot), errors.pop(pivot)
        for row, error in zip(self._rows, errors, strict=True):
            mended = [scale * own - error * other for own, other in zip(row, dropped, strict=True)]
            row[:] = [entry // gcd(*mended) for entry in mended]
        return True

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term:
        assert self._rows is not None
        return solver.all(*(_sum(row, values) == 0 for row in self._rows))


def _sum(row: Sequence[int], values: Sequence[Any]) -> Any:
    return sum(factor * value for factor, value in zip(row, (*values, 1), strict=True))
