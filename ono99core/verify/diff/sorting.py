"""Cuts the moves that differ into regions, each of which can be told in a sentence."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ...engine import Situation
from ..budget import OutOfTime
from ..proofs.symbols import Model, Solver, Symbol, Term
from ..proofs.terms import FALSE, Literal
from .behaviour import FIELDS, SIDES, Pair, Traits
from .region import EVERYTHING, NO, YES, Pins, Region, Span, Values, differing

_KINDS_OF_DIFFERENCE = (
    *(f"{side}.{name}" for side in SIDES for name in ("legal", "bust")),
    *(f"differs.{name}" for name in FIELDS),
)
# A region is told in parts if it has no more than this many, and else as a whole.
_MOST_PARTS = 4
_MOST_VALUES_LISTED = 12
_MOST_HOLES = 3
# A range that goes on past this, which is more than any number in a ruleset, is told as open.
_ENDLESS = 5_000_000


class Case(NamedTuple):
    """A pair, the condition that its copies and its choice are possible, and its traits."""

    pair: Pair
    is_played: Term
    traits: Traits


# The condition that something is so of a case's move.
_Test = Callable[[Case], Literal]


class Sorter:
    """Z3 is asked about one card at a time, which is much quicker than about all at once.

    `words` has what each number stands for, in the symbols that are words.
    """

    def __init__(
        self, solver: Solver, cases: Sequence[Case], words: Sequence[str], is_own: bool
    ) -> None:
        self._solver, self._cases, self._words, self._is_own = solver, cases, words, is_own
        self._pairs = tuple(case.pair for case in cases)
        self._literals: dict[tuple[str, str, Values], Literal] = {}

    def regions(self) -> list[Region]:
        """Every move that differs is in just one of them. The broadest come first."""
        whole, regions = differing(self._is_own), []
        for kind in self._solutions(_KINDS_OF_DIFFERENCE, self._within(whole)):
            for pins in self._by_amounts({**whole, **kind}):
                # The proof needs only the region. Its words get no more than a share of the time.
                parts = [Region("situation", self._pairs, pins)]
                with suppress(OutOfTime), self._solver.under(self._solver.budget.share(1 / 3)):
                    parts = self._described(pins)
                regions += parts
        return sorted(regions, key=lambda region: len(region.when))

    # Questions

    def _within(self, pins: Pins) -> _Test:
        return lambda case: self._solver.both(*(self._has(case, *pin) for pin in pins.items()))

    def _outside(self, pins: Pins) -> _Test:
        return lambda case: -self._within(pins)(case)

    def _has(self, case: Case, name: str, values: Values) -> Literal:
        if (key := (case.pair.name, name, values)) not in self._literals:
            solver, value = self._solver, case.traits[name]
            ways = (
                [value == each] if isinstance(each, str) else each.tests(value) for each in values
            )
            self._literals[key] = solver.either(
                *(solver.both(*map(solver.literal, w)) for w in ways)
            )
        return self._literals[key]

    def _example(self, case: Case, tests: Sequence[_Test], *more: object) -> Model | None:
        literal = self._solver.both(*(test(case) for test in tests))
        if literal == FALSE:
            return None
        return self._solver.example(case.is_played, self._solver.spell(literal), *more)

    def _exists(self, *tests: _Test) -> bool:
        return any(self._example(case, tests) for case in self._cases)

    def _solutions(self, names: Sequence[str], *tests: _Test) -> Iterator[Pins]:
        """Each combination of values that these traits take where the tests hold."""
        unseen = list(tests)
        for case in self._cases:
            while model := self._example(case, unseen):
                pins = {name: (self._read(case, model, name),) for name in names}
                unseen.append(self._outside(pins))
                yield pins

    def _few(self, names: Sequence[str], most: int, *tests: _Test) -> list[Pins]:
        """The same; or none, if there are more than `most`."""
        found = list(islice(self._solutions(names, *tests), most + 1))
        return found if len(found) <= most else []

    def _read(self, case: Case, model: Model, name: str) -> Span | str:
        if isinstance(value := case.traits[name], str):
            return value
        number = model(value)
        return self._words[number] if self._is_word(name) else Span(number, number)

    def _is_word(self, name: str) -> bool:
        if name == "choice":
            return any(isinstance(choice, str) for choice in self._pairs[0].choices)
        return name in ("card", "last_card")

    # What the move does

    def _by_amounts(self, kind: Pins) -> list[Pins]:
        """The parts in which each side does one definite thing; or the whole, if they are many."""
        fields = [name for name in FIELDS if kind[f"differs.{name}"] == YES]
        added = "added" if self._is_own or kind["after.bust"] == YES else "added_later"
        fixed, varying = dict(kind), []
        for side, field in ((side, field) for field in fields for side in SIDES):
            # A total is best told by what the move added to it, if that does not vary.
            ways = [f"{side}.{added}"] * (field == "total") + [f"{side}.{field}"]
            floor = getattr(self._pairs[0], side).total.floor
            if field == "total" and added == "added_later" and floor is not None:
                at_the_floor: Pins = {f"{side}.total": (Span(floor, floor),)}
                if not self._exists(self._within(kind), self._outside(at_the_floor)):
                    ways.reverse()  # What stops at the floor has had nothing added.
            constants = (pins for way in ways for pins in self._few([way], 1, self._within(kind)))
            if constant := next(constants, None):
                fixed |= constant
            else:
                varying.append(ways[0])
        parts = self._few(varying, _MOST_PARTS, self._within(fixed))
        return [{**fixed, **part} for part in parts] or [fixed]

    # When it does so

    def _described(self, pins: Pins) -> list[Region]:
        """One region, or a few if the values of one variable cut it into parts that can be told."""
        whole = self._region(pins)
        for name in () if whole.is_exact else whole.variables:
            if len(parts := self._few([name], _MOST_PARTS, self._within(pins))) > 1:
                regions = [self._region({**pins, **part}) for part in parts]
                if all(region.is_exact for region in regions):
                    return regions
        return [whole]

    def _region(self, pins: Pins) -> Region:
        context, inside, variables = self._context(pins), self._within(pins), self._variables(pins)
        ranges = {name: self._values(name, inside) for name in variables}
        surplus = (context, self._within(dict(ranges)), self._outside(pins))
        is_exact = not self._exists(*surplus)
        for name in () if is_exact else variables:
            holes = self._numbers(name, _MOST_HOLES, *surplus)
            if holes and not self._exists(inside, self._within({name: holes})):
                ranges[name], is_exact = Span.without(ranges[name], holes), True
                break
        if not is_exact and "made" in ranges:  # These two would only repeat it, less well.
            del ranges["total"], ranges["card"]
        for name in list(ranges):
            values = ranges.pop(name)
            if (
                plainest := self._plainest(name, values, context, self._within(ranges))
            ) != EVERYTHING:
                ranges[name] = plainest
        return Region("situation", self._pairs, pins, variables, ranges, is_exact)

    def _context(self, pins: Pins) -> _Test:
        """What goes without saying: that the move can be made, and whether it busts in both."""
        if all(pins[f"before.{name}"] == pins[f"after.{name}"] for name in ("legal", "bust")):
            return self._within(
                {key: pins[key] for key in pins if key.endswith((".legal", ".bust"))}
            )
        return self._outside({f"{side}.legal": NO for side in SIDES})

    def _variables(self, pins: Pins) -> tuple[str, ...]:
        """Those on which the region depends, the least telling first."""
        names, seen = list[str](), list[Symbol]()
        for name in ("choice",) * self._is_own + Situation._fields:
            value = self._cases[0].traits[name]
            if isinstance(value, Symbol) and not any(value is other for other in seen):
                seen.append(value)
                names += [name] * any(self._depends(case, pins, value) for case in self._cases)
        return tuple(names if self._is_own else ["card", *names, *["made"] * ("total" in names)])

    def _depends(self, case: Case, pins: Pins, variable: Symbol) -> bool:
        solver, inside = self._solver, self._within(pins)
        holds = solver.spell(inside(case))
        moved = solver.substitute(holds, variable, solver.variable("other"))
        return not moved.eq(holds) and bool(self._example(case, [inside], solver.none(moved)))

    def _values(self, name: str, inside: _Test) -> Values:
        """The values that a variable takes in the region, or else the range in which they lie."""
        if self._is_word(name):
            words = [pins[name][0] for pins in self._solutions([name], inside)]
            return tuple(words if name == "card" else sorted(words, key=self._words.index))
        if numbers := self._numbers(name, _MOST_VALUES_LISTED, inside):
            return numbers
        low, high = self._least(name, 1, inside), self._least(name, -1, inside)
        return (Span(low, high and -high),)

    def _numbers(self, name: str, most: int, *tests: _Test) -> Values:
        found = [] if self._is_word(name) else self._few([name], most, *tests)
        return Span.joining(pins[name][0].low for pins in found)

    def _least(self, name: str, sign: int, inside: _Test) -> int | None:
        """The least of `sign` times the variable; None if it goes on from near 0 without end."""
        far = {name: (Span(None, -_ENDLESS) if sign > 0 else Span(_ENDLESS, None),)}
        if self._exists(inside, self._within(far)) and self._exists(inside, self._outside(far)):
            return None
        best: Any = None
        for case in self._cases:
            value, holds = sign * case.traits[name], self._solver.spell(inside(case))
            lower = self._solver.least(value, case.is_played, holds, best is None or value < best)
            best = best if lower is None else lower
        return int(best)

    def _plainest(self, name: str, values: Values, *others: _Test) -> Values:
        """The shortest way to say these values, given what is said of the other variables."""
        excluded, ways = (*others, self._outside({name: values})), [EVERYTHING]
        if not self._is_word(name) and (low := values[0].low) != (high := values[-1].high):
            ways += [(Span(None, high),), (Span(low, None),), (Span(low, high),)]
            if holes := self._numbers(name, _MOST_HOLES, *excluded):
                ways.append(Span.without(EVERYTHING, holes))
        fitting = (way for way in ways if not self._exists(*excluded, self._within({name: way})))
        return next(fitting, values)
