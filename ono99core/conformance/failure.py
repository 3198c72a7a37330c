"""What went wrong in a case, and how that is shown."""

import json
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from ..common import fold
from .casefile import Json
from .cases import Case
from .clauses import clauses, is_ruling
from .states import Difference, shown
from .subject import Subject

_WIDTH = 98
_LABEL = 10
_COLUMN = 38
_PILE_END = 6


class Failure(NamedTuple):
    """The request that went wrong, and the position in which it was sent."""

    message: str
    position: Any
    request: str
    differences: tuple[Difference, ...]

    def to_dict(self) -> Json:
        return {**self._asdict(), "differences": [each._asdict() for each in self.differences]}


def failure_lines(case: Case, failure: Failure) -> Iterator[str]:
    yield from _labelled("about", case.description)
    if case.recorded and case.clauses and not case.basic:
        yield from _labelled("clauses", f"{' '.join(case.clauses)} (a recorded game)")
    else:
        for number in sorted(case.clauses, key=lambda number: not is_ruling(number)):
            yield from _labelled(number, clauses()[number])
    yield from _ruleset_lines(case._subject, failure)
    yield from _labelled("position", *_position_lines(failure.position))
    yield from _labelled("sent", failure.request)
    yield from _labelled("but", *failure.message.split("\n"))
    yield from _side_by_side(failure.differences)


def _labelled(label: str, *paragraphs: str) -> Iterator[str]:
    lines = [line for each in paragraphs for line in _wrapped(each, _WIDTH - _LABEL)]
    for index, line in enumerate(lines):
        yield f"{'' if index else label:{_LABEL}}{line}"


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)


def _ruleset_lines(subject: Subject, failure: Failure) -> Iterator[str]:
    """All of a ruleset's text, or else those of its rules that bear on the request."""
    if isinstance(source := subject.source, dict) and subject.is_yaml:
        yield from _labelled("ruleset", *(line[:200] for line in source["yaml"].splitlines()[:30]))
        return
    rules = subject.resolved
    if subject.is_named:
        yield from _labelled("ruleset", subject.name)
    else:
        rest = rules.keys() - {"format", "name", "description", "cards", "after_card", "claims"}
        settings = {key: value for key, value in rules.items() if key in rest}
        yield from _labelled("ruleset", f"{subject.name}: {_fields(settings)}")
    if subject.source == "classic":  # Its clauses say what each card does.
        return
    names = _cards_in_question(failure)
    for card in rules["cards"]:
        if fold(card["name"]) in names:
            parts = {key: card[key] for key in ("choices", "playable_if") if card[key]}
            what = _fields({**parts, "effects": card["effects"]})
            yield from _labelled("card", f"{shown(card['name'])}: {what}")
    if names and rules["after_card"]:
        yield from _labelled("then", _fields({"after_card": rules["after_card"]}))
    if names and subject.is_named:
        yield from _labelled("rules", _fields({key: rules[key] for key in ("total", "bust")}))


def _cards_in_question(failure: Failure) -> set[str]:
    """The card that was played, or the mover's cards where their moves were asked for."""
    method, _, params = failure.request.partition(" ")
    cards = []
    if method == "play":
        with suppress(ValueError):  # Params of great length are cut short.
            cards = [json.loads(params).get("card")]
    elif method in ("legal_moves", "view") and isinstance(failure.position, dict):
        hands, turn = failure.position.get("hands"), failure.position.get("turn", 0)
        held = (
            dict(enumerate(hands)).get(turn)
            if isinstance(hands, list) and isinstance(turn, int)
            else None
        )
        cards = held if isinstance(held, list) else []
    return {fold(card) for card in cards if isinstance(card, str)}


def _fields(values: Json) -> str:
    return ", ".join(f"{key} {shown(value)}" for key, value in values.items())


def _position_lines(position: Any) -> list[str]:
    if not isinstance(position, dict):
        return []
    rest = {key: value for key, value in position.items() if key not in ("over", "winners")}
    hands, stock, discards = (rest.pop(key, None) for key in ("hands", "stock", "discards"))
    lines = [_fields(rest)]
    if isinstance(hands, list):
        lines += [f"seat {seat} holds {shown(hand)}" for seat, hand in enumerate(hands[:50])]
    if isinstance(stock, list):
        top = f"stock of {len(stock)}, starting {shown(stock[:_PILE_END])}"
        lines.append(top if stock else "the stock is empty")
    if isinstance(discards, list) and discards:
        lines.append(f"discards of {len(discards)}, ending {shown(discards[-_PILE_END:])}")
    return lines


def _side_by_side(differences: tuple[Difference, ...]) -> Iterator[str]:
    if not differences:
        return
    rows = [Difference("", "expected", "got"), *differences]
    first = min(_COLUMN, max(_LABEL - 2, *(len(row.field) for row in rows)))
    second = min(_COLUMN, max(len(row.expected) for row in rows))
    widths = (first, second, max(_COLUMN, _WIDTH - first - second - 4))
    for row in rows:
        cells = [_wrapped(text, width) for text, width in zip(row, widths, strict=True)]
        for field, expected, got in zip_longest(*cells, fillvalue=""):
            yield f"{field:{first}}  {expected:{second}}  {got}"
