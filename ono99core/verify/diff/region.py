"""A region: the moves that differ between two rulesets in one way, and the games that show it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, Literal, NamedTuple

from ...common import fold
from ...engine import Game, Situation
from ..budget import Budget, OutOfTime
from ..facts import Facts
from ..proofs import make_prover
from ..witnesses import Goal, find_witnesses
from .behaviour import Pair, Traits


class Span(NamedTuple):
    """The integers from `low` to `high`, where None is no bound."""

    low: Any
    high: Any

    def tests(self, value: Any) -> list[Any]:
        lower = [] if self.low is None else [value >= self.low]
        return lower if self.high is None else [*lower, value <= self.high]

    @classmethod
    def joining(cls, numbers: Iterable[int]) -> tuple["Span", ...]:
        spans: list[Span] = []
        for number in sorted(numbers):
            low = spans.pop().low if spans and spans[-1].high == number - 1 else number
            spans.append(cls(low, number))
        return tuple(spans)

    @classmethod
    def without(cls, spans: Iterable["Span"], holes: Iterable["Span"]) -> tuple["Span", ...]:
        """Each hole must lie within one of the spans."""
        rest = list(spans)
        for hole in holes:
            place = next(n for n, span in enumerate(rest) if all(span.tests(hole.low)))
            sides = cls(rest[place].low, hole.low - 1), cls(hole.high + 1, rest[place].high)
            rest[place : place + 1] = [s for s in sides if None in s or s.low <= s.high]
        return tuple(rest)


# The values that a trait may have: spans of integers, or words.
Values = tuple[Any, ...]
Pins = dict[str, Values]
EVERYTHING: Values = (Span(None, None),)
YES: Values = (Span(1, 1),)
NO: Values = (Span(0, 0),)


@dataclass(eq=False)
class Region:
    """The moves of these pairs whose traits have the values in `pins`.

    Of the `variables` on which the region depends, `when` has ranges that take in all of it; if
    `is_exact`, they take in nothing else. A `rule` was compared only by its text. What is
    `turned up` is no move, and `when` has a total that shows it.
    """

    kind: Literal["situation", "rule", "turned up"]
    pairs: Sequence[Pair]
    pins: Pins
    variables: Sequence[str] = ()
    when: Pins = field(default_factory=dict)
    is_exact: bool = False

    @property
    def is_own(self) -> bool:
        """Whether a card's own text is the cause, and not a rule for all cards."""
        return self.pins["own"] == YES

    def fixed(self, name: str) -> Any:
        """The one value that a trait has throughout, or None."""
        return self.pins[name][0].low if name in self.pins else None

    @cached_property
    def goals(self) -> dict[str, Goal]:
        """It is looked for in a game of each side that allows the move, the new one first."""
        by_card = {(fold(p.name), choice): p for p in self.pairs for choice in p.choices}

        @cache
        def holds(card: str, choice: Any, situation: Situation) -> bool:
            return has_values(by_card[card, choice].traits(choice, situation), self.pins)

        def question(facts: Facts) -> bool:
            play = facts["card"], facts["choice"]
            return play in by_card and holds(*play, Situation.of(facts))

        read = {*self.variables}.intersection(Situation._fields) - {"total"}
        reads, lead = frozenset({"card", "choice", "total_before", *read}), _lead(self.when)
        sides = (side for side in ("after", "before") if self.fixed(f"{side}.legal") != 0)
        return {side: Goal(question, reads, candidate=lead) for side in sides}

    @property
    def witness(self) -> Game | None:
        return next((goal.witness for goal in self.goals.values() if goal.witness), None)


def differing(is_own: bool) -> Pins:
    """Every move that differs because of a card's own text, or else of a rule for all cards."""
    return {"differs": YES, "own": YES if is_own else NO}


def has_values(traits: Traits, pins: Pins) -> bool:
    return all(
        any(
            traits[name] == each if isinstance(each, str) else all(each.tests(traits[name]))
            for each in values
        )
        for name, values in pins.items()
    )


def _lead(near: Pins) -> Traits:
    """For each variable that is a number, the end of its first range that is nearer to 0."""
    return {
        "total_before" if name in ("total", "made") else name: min(ends, key=abs)
        for name, (first, *_) in near.items()
        if isinstance(first, Span) and (ends := [end for end in first if end is not None])
    }


def search_for(regions: Sequence[Region], budget: Budget) -> None:
    for side, fraction in (("after", 2 / 3), ("before", 1)):
        if goals := [r.goals[side] for r in regions if side in r.goals and not r.witness]:
            find_witnesses(getattr(regions[0].pairs[0], side), goals, budget.share(fraction))


def not_ruled_out(regions: Sequence[Region], budget: Budget, notes: list[str]) -> list[Region]:
    """Until two games part they are one, so what either cannot come to does not part them.

    `notes` gets the reason if the prover cannot be used.
    """
    prover_of = cache(lambda rules: make_prover(rules, (), budget, notes))

    def is_ruled_out(region: Region) -> bool:
        if prover := prover_of(getattr(region.pairs[0], next(iter(region.goals)))):
            with suppress(OutOfTime), prover.within(budget.share(3 / 4)):
                prover.learn_the_table(at_any_size=True)
                return all(prover.rules_out(partial(_is_one, p, region.pins)) for p in region.pairs)
        return False

    return [each for each in regions if each.witness or not is_ruled_out(each)]


def _is_one(pair: Pair, pins: Pins, facts: Facts) -> bool:
    """A region's question, of the prover's symbols."""
    if facts["card"] != fold(pair.name):
        return False
    choice = None if pair.choices == {None} else facts["choice"]
    return has_values(pair.traits(choice, Situation.of(facts)), pins)
