"""Runs ordinary Python functions on symbols, down every branch, and asks Z3 about the results.

This is the only module that imports Z3. Every term is an integer: truth values are 0 and 1, and
words are numbered.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import z3  # type: ignore[import-untyped]

from ..clock import Clock

Term = Any
Model = Callable[[Term], int]

_DEEPEST_FORK = 200
_NO_SUCH_WORD = -1
_LONGEST_WAIT_MS = 2**31 - 1


class _Fork(Exception):
    """The function came to a branch that could go either way."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


class Symbol:
    """Stands in for an integer. Anything that it cannot follow exactly is a `TypeError`."""

    __slots__ = ("_solver", "_words", "term")

    def __init__(
        self, solver: "Solver", term: Term, words: Mapping[str, int] | None = None
    ) -> None:
        self._solver, self.term, self._words = solver, term, words

    def _lift(self, other: object) -> Term:
        if isinstance(other, str) and self._words is not None:
            return self._solver.term(self._words.get(other, _NO_SUCH_WORD))
        return self._solver.term(other)

    def _new(self, term: Term) -> "Symbol":
        return Symbol(self._solver, term)

    def __add__(self, other: object) -> "Symbol":
        return self._new(self.term + self._lift(other))

    def __sub__(self, other: object) -> "Symbol":
        return self._new(self.term - self._lift(other))

    def __rsub__(self, other: object) -> "Symbol":
        return self._new(self._lift(other) - self.term)

    def __mul__(self, other: object) -> "Symbol":
        return self._new(self.term * self._lift(other))

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: object) -> "Symbol":
        return self._new(self.term / _divisor(other))

    def __mod__(self, other: object) -> "Symbol":
        return self._new(self.term % _divisor(other))

    def __bool__(self) -> bool:
        return self != 0

    # Defining __eq__ leaves symbols unhashable: a cache or a set would skip a branch in silence.
    def __eq__(self, other: object) -> bool:
        return self._solver.decide(self.term == self._lift(other))

    def __lt__(self, other: object) -> bool:
        return self._solver.decide(self.term < self._lift(other))

    def __gt__(self, other: object) -> bool:
        return self._solver.decide(self.term > self._lift(other))

    def __le__(self, other: object) -> bool:
        return not self > other

    def __ge__(self, other: object) -> bool:
        return not self < other


def _divisor(number: object) -> int:
    """Z3 rounds as Python does only when the divisor is above 0."""
    if not isinstance(number, int) or number <= 0:
        raise TypeError("a symbol can be divided only by a constant above 0")
    return number


class Solver:
    """Z3, in a context of its own. Whatever it cannot settle by `clock` raises `OutOfTime`."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._context = z3.Context()
        self._known = z3.SimpleSolver(ctx=self._context)
        self._path = z3.SimpleSolver(ctx=self._context)
        # Each condition is kept with its answer, since Z3 reuses the id of a term that is freed.
        self._decided: dict[int, tuple[Term, bool]] = {}
        self._numbers: dict[int, Term] = {}

    # Terms

    def variable(self, name: str) -> Term:
        return z3.FreshInt(name, self._context)

    def term(self, value: object) -> Term:
        if isinstance(value, Symbol):
            return value.term
        if not isinstance(value, int):
            raise TypeError(f"a symbol cannot be mixed with {type(value).__name__}")
        if value not in self._numbers:
            self._numbers[value] = z3.IntVal(int(value), self._context)
        return self._numbers[value]

    def all(self, *conditions: Term) -> Term:
        return z3.And(*conditions, self._context)

    def any(self, *conditions: Term) -> Term:
        return z3.Or(*conditions, self._context)

    def none(self, *conditions: Term) -> Term:
        return z3.Not(self.any(*conditions))

    def among(self, term: Term, values: Iterable[int]) -> Term:
        runs: list[list[int]] = []
        for value in sorted(values):
            if runs and runs[-1][1] == value - 1:
                runs[-1][1] = value
            else:
                runs.append([value, value])
        return self.any(*(self.all(term >= low, term <= high) for low, high in runs))

    def substitute(self, term: Term, variable: Term, value: Term) -> Term:
        return z3.substitute(term, (variable, value))

    # Questions

    def assume(self, *conditions: Term) -> None:
        """Holds for every later `example`, but never narrows a `summary`."""
        self._known.add(*conditions)

    def example(self, *conditions: Term) -> Model | None:
        """Values that meet the conditions, or None if it is proved that there are none."""
        with _assuming(self._known, *conditions):
            if not self._satisfiable(self._known):
                return None
            model = self._known.model()
        return lambda term: int(model.eval(term, model_completion=True).as_long())

    def least(self, term: Term, *conditions: Term) -> int | None:
        """The least that a term can be, if it has a lower bound; None if nothing fits."""
        model = self.example(*conditions)
        if model is None:
            return None
        best, too_low, step = model(term), None, 1
        while too_low is None or best - too_low > 1:
            guess = best - step if too_low is None else (best + too_low) // 2
            if model := self.example(term <= guess, *conditions):
                best, step = model(term), step * 16
            else:
                too_low = guess
        return best

    def _satisfiable(self, solver: Any) -> bool:
        self.clock.check()
        solver.set("timeout", int(min(self.clock.left * 1000 + 1, _LONGEST_WAIT_MS)))
        answer = solver.check()
        if answer != z3.unknown:
            return bool(answer == z3.sat)
        if "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
        raise self.clock.give_up()

    # Running functions on symbols

    def summary(self, function: Callable[[], Sequence[Any]], depth: int = 0) -> list[Term]:
        """Terms equal to what the function returns, whatever values its symbols stand for."""
        try:
            return [self.term(value) for value in function()]
        except _Fork as fork:
            condition = fork.condition
        if depth == _DEEPEST_FORK:
            raise self.clock.give_up()
        sides, decided = [], self._decided
        try:
            for answer, side in ((True, condition), (False, z3.Not(condition))):
                self._decided = {**decided, condition.get_id(): (condition, answer)}
                with _assuming(self._path, side):
                    sides.append(self.summary(function, depth + 1))
        finally:
            self._decided = decided
        return [
            yes if yes.eq(no) else z3.If(condition, yes, no) for yes, no in zip(*sides, strict=True)
        ]

    def decide(self, condition: Term) -> bool:
        """The way that a branch must go on this path. If there are two, `summary` takes both."""
        key = condition.get_id()
        if key not in self._decided:
            can_hold = self._allows(condition)
            if can_hold and self._allows(z3.Not(condition)):
                raise _Fork(condition)
            self._decided[key] = (condition, can_hold)
        return self._decided[key][1]

    def _allows(self, condition: Term) -> bool:
        with _assuming(self._path, condition):
            return self._satisfiable(self._path)


@contextmanager
def _assuming(solver: Any, *conditions: Term) -> Iterator[None]:
    solver.push()
    try:
        solver.add(*conditions)
        yield
    finally:
        solver.pop()
