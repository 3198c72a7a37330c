"""Turns what pydantic found into problems that an author can act on."""

from collections.abc import Collection, Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...common import closest, quote, suggest
from ..errors import Fault, KeyPath, Problem
from ..models.cards import Card, ChoiceRange
from ..models.claims import Claim
from ..models.effects import Branch
from ..models.fields import Model, expected
from ..models.ruleset import Ruleset
from ..models.settings import Bust, Players, Points, Tokens, Total
from .source import Section, Spot, Text

# Past this many, more problems help nobody, and suggesting a word for each is slow.
MOST_PROBLEMS = 500

_MODELS: dict[str, tuple[type[Model], str]] = {
    "": (Ruleset, "lines of 'key: value'"),
    "players": (Players, "{min: 2, max: 8}"),
    "total": (Total, "{limit: 50}"),
    "tokens": (Tokens, "{start: 3}"),
    "points": (Points, "{goal: 50}"),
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
    value, key_spot, _ = _follow(data, path, start)
    if detail["type"] in ("extra_forbidden", "invalid_key"):
        message, key = _unknown_key(data, path, value), str(path[-1])
        params = _near(key, _keys(path[:-1]))
        return key_spot.problem("unknown_key", message, _as_written(data, path), key=key, **params)
    if detail["type"] == "missing":
        message = _missing_key(data, path)
        return key_spot.problem("missing_key", message, _as_written(data, path), key=path[-1])
    fault = detail.get("ctx", {}).get("error")
    return locate(fault if isinstance(fault, Fault) else _wrong_shape(detail), data, path, start)


def locate(fault: Fault, data: Any, path: KeyPath, start: Spot) -> Problem:
    """The problem that a fault is, if it was found in the value at that path."""
    place = _place(data, path)
    path = (*path, *fault.at)
    if blamed := [each or path for each in fault.blame if _has(data, each)]:
        # Of several keys, the one in the file nearest to the author is the one to mend.
        path = min(blamed, key=lambda each: _follow(data, each, start)[1].source.generation)
    value, key_spot, value_spot = _follow(data, path, start)
    if isinstance(value, Text) and value and not (fault.blame or fault.at):
        spot = value_spot._replace(column=value_spot.column + fault.offset + value.quoted)
    else:
        spot = key_spot
    message, params = fault.message, dict(fault.params)
    if type(value) in (int, bool) or isinstance(value, str):
        params.setdefault("value", str(value) if isinstance(value, str) else value)
    if fault.near:
        message += suggest(*fault.near)
        params |= {"value": str(fault.near[0]), **_near(*fault.near)}
    message = f"in {place}: {message}" if place else message
    return spot.problem(fault.code, message, _as_written(data, path), **params)


def _near(word: str, options: Collection[str]) -> dict[str, Any]:
    return {"options": list(options), "suggestion": closest(word, options)}


def _as_written(data: Any, path: KeyPath) -> KeyPath:
    """In a file's form, a card or a claim is reached by its name."""
    if isinstance(data, Section) and len(path) > 1 and path[0] in ("cards", "claims"):
        name = _step(_step(data[str(path[0])], path[1]), "name")
        return (path[0], path[1] if name is None else str(name), *path[2:])
    return path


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
    return value[step] if isinstance(value, list | tuple) and isinstance(step, int) else None


def _has(data: Any, path: KeyPath) -> bool:
    for step in path[:-1]:
        data = _step(data, step)
    return not path or (isinstance(data, dict) and path[-1] in data)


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
