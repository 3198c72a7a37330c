"""What a total, a debt or a player's tokens can ever be: guessed from play, then proved."""

from collections.abc import Iterable, Sequence
from math import gcd
from typing import NamedTuple

from .symbols import Solver, Term

_SMALL_MODULI = range(2, 13)


class Span:
    """A guess at the values of a quantity, which only grows.

    It is the very values that it was shown until its `patience` has run out. From then on it is a
    range with a pattern of remainders, and an end that is passed moves out to its `fences`.
    """

    def __init__(
        self, values: Iterable[int], fences: tuple[int, int | None], patience: int
    ) -> None:
        self.values, self._fences, self._patience = set(values), fences, patience
        self.low: int | None = min(self.values)
        self.high: int | None = max(self.values)

    def add(self, value: int) -> None:
        self.values.add(value)
        self._patience -= 1
        lowest, highest = self._fences if self._patience < 0 else (value, value)
        if self.low is not None and value < self.low:
            self.low = lowest if lowest <= value else None
        if self.high is not None and value > self.high:
            self.high = highest if highest is not None and value <= highest else None

    def holds(self, solver: Solver, term: Term) -> Term:
        if self._patience >= 0:
            return solver.among(term, self.values)
        conditions = [] if self.low is None else [term >= self.low]
        conditions += [] if self.high is None else [term <= self.high]
        modulus, remainders = self._pattern()
        if len(remainders) < modulus:
            conditions.append(solver.among(term % modulus, remainders))
        return solver.all(*conditions)

    def _pattern(self) -> tuple[int, set[int]]:
        """The modulus that rules out the most, as 10 does for a deck of tens and 99s."""
        least = min(self.values)
        stride = gcd(*(value - least for value in self.values))
        patterns = [
            (m, {value % m for value in self.values}) for m in (stride, *_SMALL_MODULI) if m
        ]
        return min(patterns, key=lambda pattern: len(pattern[1]) / pattern[0])


class Quantity(NamedTuple):
    """`now` has terms for it before a move; `next` what it can be after, each on a condition."""

    span: Span
    now: Sequence[Term]
    next: Sequence[tuple[Term, Term]]


def make_inductive(solver: Solver, quantities: Sequence[Quantity]) -> Term:
    """Grows the spans until no move leads out of them, and returns the condition that they hold.

    Each span must hold its quantity's first value. Then by induction they hold in every game.
    """
    inside = _grow(solver, quantities)
    for quantity in quantities:
        _pull_in(solver, quantity, inside)
    return _grow(solver, quantities)


def _grow(solver: Solver, quantities: Sequence[Quantity]) -> Term:
    while True:
        inside = solver.all(*(q.span.holds(solver, term) for q in quantities for term in q.now))
        if not any([_grew(solver, quantity, inside) for quantity in quantities]):  # noqa: C419
            return inside


def _grew(solver: Solver, quantity: Quantity, inside: Term) -> bool:
    span = quantity.span
    for condition, term in quantity.next:
        if model := solver.example(inside, condition, solver.none(span.holds(solver, term))):
            span.add(model(term))
            return True
    return False


def _pull_in(solver: Solver, quantity: Quantity, inside: Term) -> None:
    """An end that moved out to its fence may have gone further than any move leads."""
    span = quantity.span

    def furthest(end: int | None, known: int, sign: int) -> int | None:
        if end is None or end == known:
            return end
        if any(solver.example(inside, when, term == end) for when, term in quantity.next):
            return end
        found = [solver.least(sign * term, inside, when) for when, term in quantity.next]
        return sign * min(value for value in (*found, sign * known) if value is not None)

    span.low = furthest(span.low, min(span.values), 1)
    span.high = furthest(span.high, max(span.values), -1)
