"""Judging a result: what holds of every state, and where a result differs from the expected."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from ..engine import FIELDS_OF_FORMAT_2
from ..rules import Ruleset

Json = dict[str, Any]

_MISSING = object()
_LONGEST_SHOWN = 1000


def _is_int(value: object) -> bool:
    return type(value) is int


def _is_list_of(kind: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and set(map(type, value)) <= {kind}


def _are_hands(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_pile, value))


_is_pile = _is_list_of(str)
_SHAPES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "over": (lambda value: isinstance(value, bool), "true or false"),
    "winners": (_is_list_of(int), "a list of seats"),
    "players_in": (_is_list_of(int), "a list of seats"),
    "hands": (_are_hands, "a list of strings for each seat"),
    "stock": (_is_pile, "a list of strings"),
    "discards": (_is_pile, "a list of strings"),
    "tokens": (_is_list_of(int), "a list of integers"),
    **dict.fromkeys(["total", "turn", "direction", "owed"], (_is_int, "an integer")),
}
_ONCE_OVER = ("over", "winners", "players_in")
FULL_STATE = ("round", "starter", "played", "skip", "force", "picked")
STATE = (*_SHAPES, *FULL_STATE, *FIELDS_OF_FORMAT_2)
_SEAT_LISTS = ("players_in", "winners", "sitting_out")
_LISTS = (*_SEAT_LISTS, "hands", "stock", "discards", "tokens", "points")
# What a case may expect besides the fields, with the field that each is read from.
_MEASURES = {
    "hand_sizes": "hands",
    **dict.fromkeys(["stock_size", "stock_top"], "stock"),
    **dict.fromkeys(["discards_size", "discards_top"], "discards"),
}
EXPECTABLE = (*STATE, *_MEASURES)


class Difference(NamedTuple):
    """`expected` and `got` are JSON text, or words. Of two lists, `first` is where they part."""

    field: str
    expected: str
    got: str
    first: "Difference | None" = None

    @property
    def source(self) -> str:
        """The field of the result that it lies in, or is read from."""
        name = re.split(r"\W", self.field)[0]
        return _MEASURES.get(name, name)

    def to_dict(self) -> Json:
        first = {"first": self.first.to_dict()} if self.first else {}
        return {"field": self.field, "expected": self.expected, "got": self.got, **first}


class Fault(NamedTuple):
    """What makes a result no state of any game of the ruleset, whatever the rulings.

    `left_out` has the fields that would explain it, if the program just does not keep them.
    """

    message: str
    differences: list[Difference]
    left_out: list[str]


def shown(value: Any) -> str:
    text = "(missing)" if value is _MISSING else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def as_list(value: Any) -> Any:
    """Go writes an empty list as null, and Lua as {}."""
    return [] if value is None or value == {} else value


def with_lists(state: Any) -> Any:
    """A program's state, with each empty list written as one."""
    if not isinstance(state, dict):
        return state
    state = {key: as_list(value) if key in _LISTS else value for key, value in state.items()}
    if isinstance(state.get("hands"), list):
        state["hands"] = list(map(as_list, state["hands"]))
    return state


def without(fields: Collection[str], result: Any) -> Any:
    """A state, a view or what is expected of one, less those fields and their measures."""
    if not (fields and isinstance(result, dict)):
        return result
    return {k: v for k, v in result.items() if k not in fields and _MEASURES.get(k) not in fields}


def fault_in(rules: Ruleset, state: Any, ignored: Collection[str] = ()) -> Fault | None:
    if not isinstance(state, dict):
        found = [Difference("result", "an object", shown(state))]
        return Fault("the result is not a state", found, [])
    over = state.get("over") is True
    malformed = [
        Difference(field, shape, shown(state.get(field, _MISSING)))
        for field, (has_shape, shape) in _SHAPES.items()
        if (field in _ONCE_OVER or not over)
        and not (field in ignored or has_shape(state.get(field)))
    ]
    if malformed:
        missing = [each.field for each in malformed if each.field not in state]
        return Fault("the state is malformed", malformed, missing)
    state = without(ignored, state)
    deck, counts = rules.derived(_deck), Counter(chain.from_iterable(_piles(state)))
    may_be_put_away = over or not state.keys() >= {"hands", "stock", "discards"}
    made, lost = counts - deck, () if may_be_put_away else deck - counts
    if made or lost:
        found = [
            Difference(f"copies of {shown(card)}", str(deck[card]), str(counts[card]))
            for card in (*made, *lost)
        ]
        message = "cards were lost or made: hands, stock and discards must hold the deck"
        return Fault(message, found, [] if made else ["discards"])
    if not over and "players_in" in state and (found := list(_eliminated_but_playing(state))):
        return Fault("a seat that is not in has cards or the turn", found, [])
    return None


def _deck(rules: Ruleset) -> Counter[str]:
    return Counter({card.name: card.count for card in rules.cards})


def _piles(state: Json) -> list[list[str]]:
    hands = state["hands"] if isinstance(state.get("hands"), list) else []
    piles: list[Any] = [*hands, state.get("stock"), state.get("discards")]
    return list(filter(_is_pile, piles))


def _eliminated_but_playing(state: Json) -> Iterator[Difference]:
    players_in = set(state["players_in"])
    if "turn" in state and state["turn"] not in players_in:
        yield Difference("turn", f"one of {shown(state['players_in'])}", shown(state["turn"]))
    for seat, hand in enumerate(state.get("hands", ())):
        if hand and seat not in players_in:
            yield Difference(f"hands[{seat}]", "[]", shown(hand))


def state_differences(expect: Json, state: Json) -> Iterator[Difference]:
    for field, expected in expect.items():
        got = _measure(field, expected, state)
        are_lists = isinstance(expected, list) and isinstance(got, list)
        if field == "hands" and are_lists and len(expected) == len(got):
            for seat, (wanted, held) in enumerate(zip(expected, got, strict=True)):
                if wanted is not None:
                    yield from _in_any_order(wanted, held, f"hands[{seat}]")
        else:
            compare = _in_any_order if field in _SEAT_LISTS else differences
            yield from compare(expected, got, field)


def _measure(field: str, expected: Any, state: Json) -> Any:
    try:
        match field:
            case "hand_sizes":
                return [len(hand) for hand in state["hands"]]
            case "stock_size" | "discards_size":
                return len(state[field.removesuffix("_size")])
            case "stock_top":
                return state["stock"][: len(expected)]
            case "discards_top":
                return state["discards"][::-1][: len(expected)][::-1]
        return state[field]
    except (KeyError, TypeError):  # A finished game need not have these.
        return _MISSING


def _in_any_order(expected: Any, got: Any, field: str) -> Iterator[Difference]:
    if not (isinstance(expected, list) and isinstance(got, list)):
        yield from differences(expected, got, field)
    elif sorted(map(repr, expected)) != sorted(map(repr, got)):
        wanted, found = Counter(map(shown, expected)), Counter(map(shown, got))
        lacking, extra = (next(iter(odd), "(none)") for odd in (wanted - found, found - wanted))
        yield Difference(field, shown(expected), shown(got), Difference("item", lacking, extra))


def differences(expected: Any, got: Any, field: str = "") -> Iterator[Difference]:
    """Only the fields that are expected are looked at, at any depth."""
    if expected == got and repr(expected) == repr(got):  # `==` takes true for 1.
        return
    if isinstance(expected, dict) and isinstance(got, dict):
        for key, value in expected.items():
            yield from differences(value, got.get(key, _MISSING), f"{field}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(items := as_list(got), list):
        pairs = enumerate(zip_longest(expected, items, fillvalue=_MISSING))
        inner = (each for index, pair in pairs for each in differences(*pair, f"{field}[{index}]"))
        if len(expected) == len(items) and any(isinstance(item, dict) for item in expected):
            yield from inner
        elif first := next(inner, None):
            yield Difference(field or "result", shown(expected), shown(got), first.first or first)
    else:
        yield Difference(field or "result", shown(expected), shown(got))


def unwanted(paths: list[str], result: Any) -> Iterator[Difference]:
    """Those fields that the result has, of these such as `outcomes[0].scored`."""
    for path in paths:
        value = result
        for key in re.findall(r"[^.\[\]]+", path):
            parts = {str(i): v for i, v in enumerate(value)} if isinstance(value, list) else value
            value = parts.get(key, _MISSING) if isinstance(parts, dict) else _MISSING
        if value is not _MISSING:
            yield Difference(path, shown(_MISSING), shown(value))
