"""Runs ordinary Python functions on symbols, down every branch, and asks Z3 about the results."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import inf
from typing import Any

import z3  # type: ignore[import-untyped]

from ..budget import Budget
from .terms import FALSE, TRUE, Literal, Symbol, Term, Terms

__all__ = ["Model", "Solver", "Symbol", "Term"]

Model = Callable[[Any], int]

_DEEPEST_FORK = 200
# In Z3's own count of its work; about a fifth of a second.
_QUICK_CHECK = 400_000
_FEW_TERMS = 10_000
_MOST_WORK = 2**32 - 1
_MOST_BYTES = 400_000_000
_SECONDS_BETWEEN_LOOKS = 0.05


class _Fork(TypeError):
    """The function came to a branch that could go either way."""

    def __init__(self, literal: Literal) -> None:
        self.literal = literal


class _Assertions:
    """One of Z3's solvers, and what it has been told in each scope.

    Z3 sizes a cache by the terms that exist when a solver is made. Given many more, it takes
    exponential time to read them, and cannot be stopped. So the solver is made anew as they grow.
    """

    def __init__(self, terms: Terms) -> None:
        self._terms, self._context = terms, terms.context
        self._scopes: list[list[Term]] = [[]]
        self._renew(_FEW_TERMS)

    def _renew(self, terms: int) -> None:
        self.z3, self._made_for = z3.SimpleSolver(ctx=self._context), terms
        # Left to itself, Z3 takes over the process's handler for Ctrl-C.
        self.z3.set(ctrl_c=False, rlimit=_QUICK_CHECK)
        for depth, conditions in enumerate(self._scopes):
            if depth:
                self.z3.push()
            self.z3.add(*conditions)

    def add(self, *conditions: object) -> None:
        # As one condition, since Z3 goes through what two of them share once for each.
        condition = self._terms.all(*conditions)
        if self._terms.count > 2 * self._made_for:
            self._renew(self._terms.count)
        self._scopes[-1].append(condition)
        z3.Z3_solver_assert(self._context.ref(), self.z3.solver, condition.ast)

    @contextmanager
    def scope(self, *conditions: object) -> Iterator[None]:
        self._scopes.append([])
        self.z3.push()
        try:
            self.add(*conditions)
            yield
        finally:
            self._scopes.pop()
            self.z3.pop()


class Solver(Terms):
    """Z3, in a context of its own. Whatever it cannot settle by `budget` raises `OutOfTime`.

    A condition is one of Z3's, or a truth value, which may be a symbol.
    """

    def __init__(self, budget: Budget) -> None:
        self._bytes_before = z3.Z3_get_estimated_alloc_size()
        super().__init__()
        self.budget, self._most_work = budget, 0.0
        self._known, self._branches = _Assertions(self), _Assertions(self)
        self._path: frozenset[Literal] = frozenset()
        self._is_open: dict[tuple[frozenset[Literal], Literal], bool] = {}

    # Terms

    def variable(self, name: str) -> Term:
        return z3.FreshInt(name, self.context)

    def symbol(self, name: str, low: float | None = None, high: float | None = None) -> Any:
        """A new symbol, which everything that follows takes to be in that range."""
        symbol = self.fresh(name, -inf if low is None else low, inf if high is None else high)
        if isinstance(symbol, Symbol):
            limits = [symbol.term >= int(symbol.low)] if symbol.low > -inf else []
            limits += [symbol.term <= int(symbol.high)] if symbol.high < inf else []
            for solver in (self._known, self._branches):
                solver.add(*limits)
        return symbol

    def stand_in(self, value: Any) -> Any:
        """A new symbol with the range of this value, and as yet no more to do with it."""
        return self.symbol("value", value.low, value.high) if isinstance(value, Symbol) else value

    def among(self, value: Any, values: Iterable[int]) -> Term:
        runs: list[list[int]] = []
        for number in sorted(values):
            if runs and runs[-1][1] == number - 1:
                runs[-1][1] = number
            else:
                runs.append([number, number])
        return self.any(*(self.all(value >= low, value <= high) for low, high in runs))

    def substitute(self, term: Term, variable: Any, value: Any) -> Term:
        """A variable that is really a constant is in no term, and so changes nothing."""
        if isinstance(variable, int):
            return term
        return z3.substitute(term, (self.term(variable), self.term(value)))

    # Questions

    def assume(self, *conditions: object) -> None:
        """Holds for every later `example`, but never narrows the `results` of a function."""
        self._known.add(*conditions)

    def assuming(self, *conditions: object) -> AbstractContextManager[None]:
        """The same, for the questions inside the block."""
        return self._known.scope(*conditions)

    @contextmanager
    def under(self, budget: Budget, most_work: float = 0) -> Iterator[None]:
        """Puts the questions inside the block under another deadline.

        Unless `most_work` is 0, each is also given up after so much, by Z3's own count.
        """
        outer, (self.budget, self._most_work) = (self.budget, self._most_work), (budget, most_work)
        try:
            yield
        finally:
            self.budget, self._most_work = outer

    def example(self, *conditions: object) -> Model | None:
        """Values that meet the conditions, or None if it is proved that there are none."""
        with self.assuming(*conditions):
            return self._model()

    def _model(self, *switches: Term) -> Model | None:
        if not self._satisfiable(self._known.z3, *switches):
            return None
        model = self._known.z3.model()

        def value_of(value: Any) -> int:
            if isinstance(value, int):
                return int(value)
            return int(model.eval(self.term(value), model_completion=True).as_long())

        return value_of

    def counterexample(self, claims: Iterable[object]) -> Model | None:
        """Values for which one of the claims is false, or None if all are proved.

        It takes them in turn, and each that is proved helps with the next.
        """
        # Each is switched on in turn, so that Z3 keeps what it has read and learnt.
        switches = [(z3.FreshBool("wrong", self.context), c) for c in claims if c is not True]
        with self.assuming(*(self.none(self.all(*pair)) for pair in switches)):
            for switch, claim in switches:
                if model := self._model(switch):
                    return model
                self.assume(claim)
        return None

    def least(self, value: Any, *conditions: object, floor: int | None = None) -> int | None:
        """The least that a value can be; None if nothing fits.

        The value must have a lower bound, or else a `floor` at or below which any answer will do.
        """
        with self.assuming(*conditions):
            model = self.example()
            if model is None:
                return None
            best, too_low, step = model(value), None, 1
            while (too_low is None or best - too_low > 1) and (floor is None or best > floor):
                guess = best - step if too_low is None else (best + too_low) // 2
                if model := self.example(value <= guess):
                    best, step = model(value), step * 16
                else:
                    too_low = guess
        return best

    def _check_the_budget(self) -> None:
        self.budget.check()
        if z3.Z3_get_estimated_alloc_size() - self._bytes_before > _MOST_BYTES:
            raise self.budget.give_up()

    def _satisfiable(self, solver: Any, *switches: Term) -> bool:
        self._check_the_budget()
        answer = solver.check(*switches)
        if answer == z3.unknown:
            answer = self._check_at_length(solver, switches)
        if answer == z3.unknown:
            raise self.budget.give_up()
        return bool(answer == z3.sat)

    def _check_at_length(self, solver: Any, switches: Sequence[Term]) -> Any:
        """Z3 works in a thread of its own, so that this one can heed the budget and Ctrl-C."""
        answers = [z3.unknown]
        worker = threading.Thread(
            target=lambda: answers.append(solver.check(*switches)), daemon=True
        )
        solver.set(rlimit=int(min(self._most_work, _MOST_WORK)))
        worker.start()
        try:
            while worker.is_alive():
                worker.join(_SECONDS_BETWEEN_LOOKS)
                self._check_the_budget()
        finally:
            while worker.is_alive():
                solver.interrupt()
                worker.join(_SECONDS_BETWEEN_LOOKS)
            solver.set(rlimit=_QUICK_CHECK)
        return answers[-1]

    # Running functions on symbols

    def results(self, function: Callable[[], Sequence[Any]], depth: int = 0) -> list[Any]:
        """What the function returns, whatever its symbols stand for: symbols, or integers."""
        try:
            return list(function())
        except _Fork as fork:
            literal = fork.literal
        if depth == _DEEPEST_FORK:
            raise self.budget.give_up()
        self.budget.check()
        sides, path = [], self._path
        try:
            for side in (literal, -literal):
                self._path = path | {side}
                sides.append(self.results(function, depth + 1))
        finally:
            self._path = path
        return [self.choose(literal, yes, no) for yes, no in zip(*sides, strict=True)]

    def decide(self, literal: Literal) -> bool:
        """The way that a branch must go on this path. If there are two, `results` takes both."""
        if literal == TRUE or literal in self._path:
            return True
        if literal == FALSE or -literal in self._path:
            return False
        can_hold = self._allows(literal)
        if can_hold and self._allows(-literal):
            raise _Fork(literal)
        return can_hold

    def _allows(self, literal: Literal) -> bool:
        key = (self._path, literal)
        if key not in self._is_open:
            with self._branches.scope(*map(self.spell, (*sorted(self._path), literal))):
                self._is_open[key] = self._satisfiable(self._branches.z3)
        return self._is_open[key]
