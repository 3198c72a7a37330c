"""Objects and sequences that depend on symbols, and Python's built-in functions on them."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from .terms import FALSE, TRUE, Literal, Symbol, Terms, bounds_of

_LONGEST_RANGE = 256

_Cases = Sequence[tuple[Literal, Any]]


class _Undecided:
    """Python itself must not look at one, since it would take it for an ordinary object."""

    def __init__(self, cases: _Cases) -> None:
        self.cases = cases

    def __bool__(self) -> bool:
        raise TypeError("cannot tell the truth of a value that depends on symbols")

    def __eq__(self, other: object) -> bool:
        raise TypeError("cannot compare a value that depends on symbols")


class OneOf(_Undecided):
    """One of several objects, such as seats. Exactly one of their conditions holds."""


class Some(_Undecided):
    """A sequence in which each item is there only if its condition holds."""


def items_of(value: Any) -> _Cases:
    if isinstance(value, Some):
        return value.cases
    if not isinstance(value, list | tuple | range):
        raise TypeError(f"cannot loop over a {type(value).__name__} on symbols")
    return [(TRUE, item) for item in value]


def _cases_of(value: Any) -> _Cases:
    return value.cases if isinstance(value, OneOf) else [(TRUE, value)]


def either_value(terms: Terms, literal: Literal, yes: Any, no: Any) -> Any:
    """`yes` if the condition holds, and else `no`, whatever they are."""
    if yes is no or literal in (TRUE, FALSE):
        return no if literal == FALSE else yes
    if isinstance(yes, int | Symbol) and isinstance(no, int | Symbol):
        return terms.choose(literal, yes, no)
    if isinstance(yes, tuple) and type(yes) is type(no) and len(yes) == len(no):
        return tuple.__new__(type(yes), map(partial(either_value, terms, literal), yes, no))
    cases: dict[int, tuple[Literal, Any]] = {}
    for side, value in ((literal, yes), (-literal, no)):
        for when, each in _cases_of(value):
            earlier, _ = cases.get(id(each), (FALSE, None))
            cases[id(each)] = (terms.either(earlier, terms.both(side, when)), each)
    return OneOf([case for case in cases.values() if case[0] != FALSE])


def is_same(terms: Terms, left: Any, right: Any) -> Literal:
    """The condition that `left is right`."""
    pairs = [(one, other) for one in _cases_of(left) for other in _cases_of(right)]
    if any(isinstance(a, Symbol) or isinstance(b, Symbol) for (_, a), (_, b) in pairs) and (
        left is not None and right is not None
    ):
        raise TypeError("a symbol has no identity")
    return terms.either(*(terms.both(when, also) for (when, a), (also, b) in pairs if a is b))


def _extreme(sign: int, terms: Terms, first: Any, *others: Any) -> Any:
    """The most if `sign` is 1, and the least if it is -1."""
    pick = max if sign > 0 else min

    def better(one: Any, other: Any) -> Any:
        chosen = terms.choose(terms.is_natural(sign * (other - one)), other, one)
        return terms.within(chosen, *map(pick, bounds_of(one), bounds_of(other)))

    return reduce(better, (first, *others) if others else first)


def _sum(terms: Terms, items: Any) -> Any:
    return sum(terms.choose(when, item, 0) for when, item in items_of(items))


def _any(terms: Terms, items: Any) -> Any:
    found = (terms.both(when, terms.literal(item)) for when, item in items_of(items))
    return terms.truth(terms.either(*found))


def _all(terms: Terms, items: Any) -> Any:
    found = (terms.either(-when, terms.literal(item)) for when, item in items_of(items))
    return terms.truth(terms.both(*found))


def _range(terms: Terms, *arguments: Any) -> Any:
    if all(isinstance(argument, int) for argument in arguments):
        return range(*arguments)
    if len(arguments) > 1 or arguments[0].high > _LONGEST_RANGE:
        raise TypeError("cannot loop over so open a range on symbols")
    (stop,) = arguments
    return Some([(terms.literal(stop > number), number) for number in range(int(stop.high))])


BUILTINS: dict[Any, Callable[..., Any]] = {
    all: _all,
    any: _any,
    bool: lambda terms, value: terms.truth(terms.literal(value)),
    len: lambda terms, items: sum(terms.truth(when) for when, _ in items_of(items)),
    max: partial(_extreme, 1),
    min: partial(_extreme, -1),
    range: _range,
    sum: _sum,
    tuple: lambda _, items: items if isinstance(items, Some) else tuple(items),
}
