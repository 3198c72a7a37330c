"""Turns what pydantic found into problems that an author can act on."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...common import closest, offer, quote
from ..errors import Fault, KeyPath, Problem
from ..models.cards import Card, ChoiceRange
from ..models.claims import Claim
from ..models.effects import Branch
from ..models.fields import Model, expected
from ..models.outcome import EFFECTS
from ..models.ruleset import Ruleset
from ..models.settings import Bust, Players, Points, Tokens, Total
from .source import Section, Text, as_written, follow, nearest

# Past this many, more problems help nobody, and suggesting a word for each is slow.
MOST_PROBLEMS = 500

SECTIONS: dict[str, tuple[type[Model], str]] = {
    "": (Ruleset, "lines of 'key: value'"),
    "players": (Players, "{min: 2, max: 8}"),
    "total": (Total, "{limit: 50}"),
    "tokens": (Tokens, "{start: 3}"),
    "points": (Points, "{goal: 50}"),
    "bust": (Bust, "{voluntary: false}"),
    "cards": (Card, "{count: 4, effects: [add: 5]}"),
    "claims": (Claim, "{never: total < 0}"),
    "choices": (ChoiceRange, "{min: 0, max: 9}"),
    "if": (Branch, "{if: total > 50, then: [reverse]}"),
}


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    ordered = sorted(dict.fromkeys(problems), key=lambda p: (p.file, p.line, p.column))
    return ordered[:MOST_PROBLEMS]


def keys_of(section: str) -> list[str]:
    keys = [field.alias or name for name, field in SECTIONS[section][0].model_fields.items()]
    return [key for key in keys if key != "name"] if section else [*keys, "extends"]


def meant_word(word: str, options: Collection[str]) -> str | None:
    """Only a slip of the keys counts: a word that is less like it would often be another rule."""
    return closest(word, options, likeness=0.8)


def explain(error: ValidationError, data: Any) -> Iterator[Problem]:
    details = error.errors(include_url=False)[:MOST_PROBLEMS]
    unknown = [
        each["loc"] for each in details if each["type"] in ("extra_forbidden", "invalid_key")
    ]
    yield from (unknown_key(data, path) for path in unknown)
    # A key that is misspelt is not reported as missing too.
    misspelt = {(*path[:-1], _meant_key(path)) for path in unknown}
    for detail in details:
        path, fault = detail["loc"], detail.get("ctx", {}).get("error")
        if detail["type"] == "missing":
            yield from () if path in misspelt else [_missing_key(data, path)]
        elif path not in unknown:
            yield locate(fault if isinstance(fault, Fault) else _shape(detail), data, path)


def locate(fault: Fault, data: Any, path: KeyPath) -> Problem:
    """The problem that a fault is, if it was found in the value at that path."""
    place = "" if len(path) == 1 and path in fault.blame else _place(data, path)
    path = (*path, *fault.at)
    if blamed := [each or path for each in fault.blame if _has(data, each)]:
        path = nearest(data, blamed)
    value, typed_key, spot, value_spot = follow(data, path)
    if isinstance(value, Text) and value and not (fault.blame or fault.at):
        spot = value_spot._replace(column=value_spot.column + fault.offset + value.quoted)
    typed = getattr(value, "typed", value)
    message, params, rewrite = fault.message, dict(fault.params), fault.rewrite
    if isinstance(value, str):
        message = message.replace(quote(value), quote(typed), 1)
    if isinstance(value, str | int):
        params.setdefault("value", typed)
    if fault.near:
        word, options = fault.near
        as_typed = typed_key if fault.at else typed if word == value else str(word)
        meant = meant_word(word, options)
        advice = offer(as_typed, meant, options)
        parts = re.fullmatch(r"(\w+)[ :]+(.+)", word)
        if fault.code == "unknown_effect" and parts and parts[1] in EFFECTS:
            meant, advice = None, f"; an effect is written as in {quote(': '.join(parts.groups()))}"
        elif fault.code == "unknown_effect" and not meant:
            advice += "; other sums are written as in 'add: -5' and 'set: total * 2'"
        message = message.replace(quote(word), quote(as_typed), 1) + advice
        params |= {"value": as_typed, "options": list(options), "suggestion": meant}
        rewrite = (as_typed, meant) if meant else None
    message = f"in {place}: {message}" if place else message
    fix = spot.rewriting(*rewrite) if rewrite else None
    return spot.problem(fault.code, message, as_written(data, path), fix, **params)


def unknown_key(data: Any, path: KeyPath) -> Problem:
    value, typed, spot, _ = follow(data, path)
    place, section, meant = _place(data, path[:-1]), _section(path[:-1]), _meant_key(path)
    advice = None if meant else _where_it_belongs(str(path[-1]), value, section)
    message = f"unknown key {quote(typed)}" + (f" in {place}" if place else "")
    message += f"; {advice}" if advice else offer(typed, meant, keys_of(section))
    fix = spot.rewriting(typed, meant) if meant else None
    params = {"key": typed, "options": keys_of(section), "suggestion": meant}
    return spot.problem("unknown_key", message, as_written(data, path), fix, **params)


def _where_it_belongs(key: str, value: Any, section: str) -> str | None:
    if ":" in key:
        return "put a space after the colon"
    if value == "" and section:
        how = "write the number without commas" if key.isdigit() else "put that value in quotes"
        return f"if it is part of the value before it, {how}"
    if key in EFFECTS and section == "cards":
        return "an effect goes in the card's list, as in 'effects: [add: 5]'"
    if section:
        return "it belongs at the left margin" if key in keys_of("") else None
    if homes := [quote(each) for each in SECTIONS if key in keys_of(each) and each in keys_of("")]:
        return f"it belongs under {' or '.join(homes)}; move it there"
    for each in ("cards", "claims"):
        if isinstance(value, dict) and value.keys() & keys_of(each):
            return f"if it is a {each[:-1]}, indent it under a line '{each}:'"
    return None


def _missing_key(data: Any, path: KeyPath) -> Problem:
    key, place, section = path[-1], _place(data, path[:-1]), _section(path[:-1])
    owner = f"an 'if' in {place}" if section == "if" else place
    message, fix = f"{owner} needs '{key}', as in {SECTIONS[section][1]}", None
    if not place:
        message = f"the ruleset needs '{key}'; add it, or start from another game with 'extends'"
    elif section == "cards" and isinstance(data, Section):
        name = data["cards"][path[1]]["name"]
        others = [card["name"] for card in data["cards"] if {"count", "effects"} <= card.keys()]
        if meant := meant_word(name, others):
            message = f"{place} needs '{key}', as it is a new card{offer(name, meant)}"
            fix = name.spot.rewriting(name.typed, meant)
    spot = follow(data, path).key_spot
    return spot.problem("missing_key", message, as_written(data, path), fix, key=key)


def _shape(detail: ErrorDetails) -> Fault:
    path, value = detail["loc"], detail["input"]
    if detail["type"] == "literal_error":
        words = re.findall(r"'(\w+)'", wanted := detail["ctx"]["expected"])
        if not isinstance(value, str) or not value:
            return expected(wanted, value)
        return Fault("unknown_word", f"unknown setting {quote(value)}", near=(value, words))
    example = SECTIONS[_section(path)][1]
    if detail["type"] == "model_type":
        return expected(f"keys and values, as in {example}", value)
    if path in (("cards",), ("claims",)) and isinstance(value, Text):
        advice = f"give each an indented line, with no dash, as in 'NAME: {example}'"
        return Fault("wrong_type", advice)
    return expected("a list", value)


def _meant_key(path: KeyPath) -> str | None:
    return meant_word(str(path[-1]), keys_of(_section(path[:-1])))


def _section(path: KeyPath) -> str:
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    return key if key in SECTIONS else "if"


def _place(data: Any, path: KeyPath) -> str:
    """Where the path leads, in an author's words."""
    if len(path) > 1 and path[0] in ("cards", "claims"):
        entry = data[path[0]][path[1]] if isinstance(data[path[0]], list | tuple) else None
        name = entry.get("name", path[1]) if isinstance(entry, dict) else path[1]
        return f"{str(path[0])[:-1]} {quote(name)}"
    keys = [step for step in path[:2] if isinstance(step, str)]
    return quote(".".join(keys)) if keys else ""


def _has(data: Any, path: KeyPath) -> bool:
    holder = follow(data, path[:-1]).value
    return not path or (isinstance(holder, dict) and path[-1] in holder)
