"""A region: the moves that differ between two rulesets in one way."""

from collections.abc import Iterable
from typing import Any, NamedTuple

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


class Region(NamedTuple):
    """The moves of these pairs whose traits have the values in `pins`.

    `is_own` is whether a card's own text is the cause. Of the `variables` on which the region
    depends, `when` has ranges that take in all of it; if `is_exact`, they take in nothing else.
    """

    pairs: tuple[Pair, ...]
    is_own: bool
    pins: Pins
    variables: tuple[str, ...]
    when: Pins
    is_exact: bool

    def holds(self, traits: Traits) -> bool:
        return has_values(traits, self.pins)

    def fixed(self, name: str) -> Any:
        """The one value that a trait has throughout, or None."""
        return self.pins[name][0].low if name in self.pins else None


def has_values(traits: Traits, pins: Pins) -> bool:
    return all(
        any(
            traits[name] == each if isinstance(each, str) else all(each.tests(traits[name]))
            for each in values
        )
        for name, values in pins.items()
    )
