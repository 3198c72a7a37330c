"""Branches a run on symbols at each condition, and joins what the branches assigned."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from .symbols import Solver
from .terms import FALSE, Literal
from .values import OneOf, either_value

# Each attribute that has been assigned, by its object and its name.
Changes = Mapping[tuple[object, str], Any]


class Path(NamedTuple):
    """The conditions under which the run gets here, and what it has assigned on the way."""

    conditions: frozenset[Literal]
    changes: Changes
    names: Mapping[str, Any]


class Joined(dict[Any, Any]):
    """Assignments just after a join: those of `yes` if the condition holds, and else of `no`."""

    literal: Literal
    yes: Changes
    no: Changes

    def differ_in(self, key: tuple[object, str]) -> bool:
        yes, no = (side.get(key, getattr(*key)) for side in (self.yes, self.no))
        return (yes == no) is not True


class Left(Exception):
    """No run goes on from here: it has returned, left a loop, or failed."""


class Paths:
    """Where a run has got to. `failures` are the conditions under which it has gone wrong."""

    def __init__(self, solver: Solver) -> None:
        self.failures: list[Literal] = []
        # The objects that the run itself has made.
        self.made: set[object] = set()
        self._solver, self._path = solver, Path(frozenset(), {}, {})

    @property
    def changes(self) -> Changes:
        return self._path.changes

    def _cases(self, cases: Iterable[tuple[Literal, Callable[[], Any]]]) -> Any:
        """Runs each case under its condition, of which exactly one holds, and joins them."""
        start, ends = self._path, []
        for literal, run in cases:
            if self._solver.conjuncts(-literal) <= start.conditions:
                continue
            self._path = start._replace(
                conditions=start.conditions | self._solver.conjuncts(literal)
            )
            try:
                value = run()
            except Left:
                continue
            ends.append(self._path._replace(names={**self._path.names, "": value}))
        self._join(ends)
        names = dict(self._path.names)
        value, self._path = names.pop(""), self._path._replace(names=names)
        return value

    def _if(self, value: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        literal = self._literal(value)
        if self._solver.conjuncts(literal) <= self._path.conditions:
            return yes()
        if self._solver.conjuncts(-literal) <= self._path.conditions:
            return no()
        return self._cases([(literal, yes), (-literal, no)])

    def _each(self, value: Any, run: Callable[[Any], Any]) -> Any:
        """Runs a function on each thing that the value might be."""
        if not isinstance(value, OneOf):
            return run(value)
        return self._exhaustively([(literal, partial(run, each)) for literal, each in value.cases])

    def _exhaustively(self, cases: Sequence[tuple[Literal, Callable[[], Any]]]) -> Any:
        """For cases that leave early only by failing, so that nothing need be learnt from them."""
        conditions = self._path.conditions
        value = self._cases(cases)
        self._path = self._path._replace(conditions=conditions)
        return value

    def _join(self, paths: Sequence[Path]) -> None:
        """Goes on from whichever of these paths was taken. No run takes two of them."""
        if not paths:
            raise Left
        solver, joined = self._solver, paths[-1]
        for path in reversed(paths[:-1]):
            shared = path.conditions & joined.conditions
            own, other = (solver.both(*(each.conditions - shared)) for each in (path, joined))
            joined = Path(
                shared | solver.conjuncts(solver.either(own, other)),
                self._joined(own, path.changes, joined.changes, lambda key: getattr(*key)),
                self._joined(own, path.names, joined.names, None),
            )
        self._path = joined

    def _joined(
        self,
        literal: Literal,
        yes: Mapping[Any, Any],
        no: Mapping[Any, Any],
        original: Callable[[Any], Any] | None,
    ) -> Mapping[Any, Any]:
        if yes is no:
            return yes
        joined = Joined({**yes, **no})
        joined.literal, joined.yes, joined.no = literal, yes, no
        for key, value in joined.items():
            if key in yes and key in no:
                if yes[key] is not value:
                    joined[key] = either_value(self._solver, literal, yes[key], value)
            elif original and key[0] not in self.made:
                sides = (value, original(key)) if key in yes else (original(key), value)
                joined[key] = either_value(self._solver, literal, *sides)
        return joined

    def _fail_unless(self, holds: Any) -> None:
        literal = self._literal(holds)
        if (failure := self._solver.both(-literal, *self._path.conditions)) != FALSE:
            self.failures.append(failure)
        if literal == FALSE:
            raise Left

    def _literal(self, value: Any) -> Literal:
        if isinstance(value, OneOf):
            cases = (self._solver.both(when, self._literal(each)) for when, each in value.cases)
            return self._solver.either(*cases)
        return self._solver.literal(value)
