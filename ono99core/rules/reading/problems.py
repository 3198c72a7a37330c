"""Turns what pydantic found into problems that an author can act on."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...common import closest, quote, suggest
from ..errors import Fault, KeyPath, Problem
from ..models.effects import Branch
from ..models.fields import Model, expected
from ..models.ruleset import Bust, Card, ChoiceRange, Claim, Players, Ruleset, Tokens, Total
from .source import Section, Spot, Text

# Past this many, more problems help nobody, and suggesting a word for each is slow.
MOST_PROBLEMS = 500

_MODELS: dict[str, tuple[type[Model], str]] = {
    "": (Ruleset, "lines of 'key: value'"),
    "players": (Players, "{min: 2, max: 8}"),
    "total": (Total, "{limit: 50}"),
    "tokens": (Tokens, "{start: 3}"),
    "bust": (Bust, "{voluntary: false}"),
    "cards": (Card, "{count: 4, effects: [add: 5]}"),
    "claims": (Claim, "{never: total < 0}"),
    "choices": (ChoiceRange, "{min: 0, max: 9}"),
}
_BRANCH = (Branch, "{if: total > 50, then: [reverse]}")


def explain(error: ValidationError, data: Any, start: Spot) -> Iterator[Problem]:
    details = error.errors(include_url=False)[:MOST_PROBLEMS]
    # A key that is misspelt is not reported as missing too.
    misspelt = {
        (*detail["loc"][:-1], closest(str(detail["loc"][-1]), _keys(detail["loc"][:-1])))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    for detail in details:
        if detail["type"] != "missing" or detail["loc"] not in misspelt:
            yield _problem(detail, data, start)


def _problem(detail: ErrorDetails, data: Any, start: Spot) -> Problem:
    path = detail["loc"]
    value, key_spot, value_spot = _follow(data, path, start)
    if detail["type"] in ("extra_forbidden", "invalid_key"):
        return key_spot.problem("unknown_key", _unknown_key(data, path, value))
    if detail["type"] == "missing":
        return key_spot.problem("missing_key", _missing_key(data, path))
    fault = detail.get("ctx", {}).get("error")
    if not isinstance(fault, Fault):
        fault = _wrong_shape(detail)
    message = fault.message + (suggest(*fault.near) if fault.near else "")
    if fault.blame:
        spots = [_follow(data, each, start)[1] for each in fault.blame if _has(data, each)]
        spot = min(spots, key=lambda spot: spot.source.generation, default=key_spot)
    elif isinstance(value, Text) and value:
        spot = value_spot._replace(column=value_spot.column + fault.offset + value.quoted)
    else:
        spot = value_spot if isinstance(path[-1:] and path[-1], int) else key_spot
    place = _place(data, path)
    return spot.problem(fault.code, f"in {place}: {message}" if place else message)


def _wrong_shape(detail: ErrorDetails) -> Fault:
    path, value = detail["loc"], detail["input"]
    if detail["type"] == "model_type":
        return expected(f"keys and values, as in {_model(path)[1]}", value)
    if path in (("cards",), ("claims",)) and isinstance(value, Text):
        example = f"'NAME: {_model(path)[1]}'"
        return Fault("wrong_type", f"give each an indented line, with no dash, as in {example}")
    return expected("a list", value)


def _unknown_key(data: Any, path: KeyPath, value: Any) -> str:
    key, place = str(path[-1]), _place(data, path[:-1])
    message = f"unknown key {quote(key)}" + (f" in {place}" if place else "")
    keys = _keys(path[:-1])
    if ":" in key:
        return f"{message}; put a space after the colon"
    if closest(key, keys) is None:
        if value == "" and place:
            return f"{message}; if it is part of the value before it, put that value in quotes"
        for section, (model, _) in _MODELS.items():
            if key in model.model_fields and key != "name":
                home = f"under '{section}'" if section else "at the left margin"
                return f"{message}; it belongs {home}, so check its indentation"
    return message + suggest(key, keys)


def _missing_key(data: Any, path: KeyPath) -> str:
    key, place = path[-1], _place(data, path[:-1])
    if not place:
        return f"the ruleset needs '{key}'; add it, or start from another game with 'extends'"
    message = f"{place} needs '{key}'"
    if path[0] == "cards" and len(path) == 3 and isinstance(data, Section):
        card = data["cards"][path[1]]
        inherited = [c["name"] for c in data["cards"] if c["name"].spot.source != card.spot.source]
        if match := closest(card["name"], inherited):
            return f"{message}, as it is a new card; did you mean {quote(match)}?"
    return f"{message}, as in {_model(path[:-1])[1]}"


def _model(path: KeyPath) -> tuple[type[Model], str]:
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    return _MODELS.get(key, _BRANCH)


def _keys(path: KeyPath) -> list[str]:
    model = _model(path)[0]
    keys = [field.alias or name for name, field in model.model_fields.items()]
    return [*keys, "extends"] if model is Ruleset else [key for key in keys if key != "name"]


def _place(data: Any, path: KeyPath) -> str:
    """Where the path leads, in an author's words."""
    if len(path) > 1 and path[0] in ("cards", "claims") and isinstance(data, dict):
        name = _step(_step(data.get(path[0]), path[1]), "name")
        return f"{str(path[0])[:-1]} {quote(path[1] if name is None else name)}"
    keys = [step for step in path[:2] if isinstance(step, str)]
    return quote(".".join(keys)) if keys else ""


def _step(value: Any, step: str | int) -> Any:
    if isinstance(value, dict):
        return value.get(step)
    return value[step] if isinstance(value, list) and isinstance(step, int) else None


def _has(data: Any, path: KeyPath) -> bool:
    for step in path:
        data = _step(data, step)
    return data is not None


def _follow(data: Any, path: KeyPath, start: Spot) -> tuple[Any, Spot, Spot]:
    """The value at the path, with the spots of its key and of itself, or the nearest there are."""
    key_spot = value_spot = getattr(data, "spot", start)
    for step in path:
        if isinstance(data, Section) and step in data.key_spots:
            key_spot = value_spot = data.key_spots[str(step)]
        data = _step(data, step)
        value_spot = getattr(data, "spot", value_spot)
        if isinstance(step, int):
            key_spot = value_spot
    return data, key_spot, value_spot
