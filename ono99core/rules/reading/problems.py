"""Turns what pydantic found into problems that an author can act on."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ...common import character_name, closest, loosely, odd_character, quote
from ..errors import Fault, Fix, KeyPath, Problem
from ..models.cards import Card, ChoiceRange
from ..models.claims import Claim
from ..models.effects import EFFECTS, Branch
from ..models.fields import Model, expected
from ..models.ruleset import Ruleset
from ..models.settings import Bust, Players, Points, Tokens, Total
from .guesses import BEFORE_PLAYING, meant_effect, meant_key, meant_word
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
    "if": (Branch, "{if: total > 50, then: [reverse]}"),
}
_MOST_OPTIONS_SHOWN = 24


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    ordered = sorted(dict.fromkeys(problems), key=lambda p: (p.file, p.line, p.column))
    return ordered[:MOST_PROBLEMS]


def explain(error: ValidationError, data: Any, start: Spot) -> Iterator[Problem]:
    details = error.errors(include_url=False)[:MOST_PROBLEMS]
    # A key that is misspelt is not reported as missing too.
    misspelt = {
        (*detail["loc"][:-1], _meant_key(detail["loc"]))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    for detail in details:
        if detail["type"] != "missing" or detail["loc"] not in misspelt:
            yield _problem(detail, data, start)


def _problem(detail: ErrorDetails, data: Any, start: Spot) -> Problem:
    path = detail["loc"]
    if detail["type"] in ("extra_forbidden", "invalid_key"):
        return _unknown_key(data, path, start)
    if detail["type"] == "missing":
        return _missing_key(data, path, start)
    fault = detail.get("ctx", {}).get("error")
    return locate(fault if isinstance(fault, Fault) else _wrong_shape(detail), data, path, start)


def locate(fault: Fault, data: Any, path: KeyPath, start: Spot) -> Problem:
    """The problem that a fault is, if it was found in the value at that path."""
    place = "" if len(path) == 1 and (path in fault.blame) else _place(data, path)
    path = (*path, *fault.at)
    if blamed := [each or path for each in fault.blame if _has(data, each)]:
        # Of several keys, the one in the file nearest to the author is the one to mend.
        path = min(blamed, key=lambda each: follow(data, each, start)[1].source.generation)
    value, key_spot, value_spot = follow(data, path, start)
    if isinstance(value, Text) and value and not (fault.blame or fault.at):
        spot = value_spot._replace(column=value_spot.column + fault.offset + value.quoted)
    else:
        spot = key_spot
    typed = getattr(value, "typed", value)
    message, params, rewrite = fault.message, dict(fault.params), fault.rewrite
    if isinstance(value, str):
        message = message.replace(quote(value), quote(typed), 1)
    if type(value) in (int, bool) or isinstance(value, str):
        params.setdefault("value", typed)
    if fault.near:
        word, options = fault.near
        parent = follow(data, path[:-1], start)[0]
        as_typed = _as_typed(word, parent if fault.at else value)
        advice, meant, rewrite = _guess(fault, as_typed, value, parent)
        message = message.replace(quote(word), quote(as_typed), 1) + advice
        params |= {"value": as_typed, "options": list(options), "suggestion": meant}
    message = f"in {place}: {message}" if place else message
    fix = spot.rewriting(*rewrite) if rewrite else None
    return spot.problem(fault.code, message, as_written(data, path), fix, **params)


def _as_typed(word: str, within: Any) -> str:
    if isinstance(within, Section):
        return within.typed_keys.get(word, str(word))
    if not isinstance(within, Text):
        return str(word)
    found = re.search(re.escape(word), within.typed, re.IGNORECASE)
    return within.typed if word == within else found[0] if found else str(word)


class _Guess(NamedTuple):
    """For a wrong word: the end of the message, what was meant, and the rewriting to that."""

    advice: str
    meant: str | None = None
    rewrite: tuple[str, str] | None = None


def _guess(fault: Fault, typed: str, value: Any, parent: Any) -> _Guess:
    assert fault.near is not None
    word, options = fault.near
    if fault.code == "unknown_effect":
        return _guess_effect(word, typed, value, parent)
    if word.startswith("before") and "after_card" in options:
        return _Guess(f"{_advice(word, None, options)}; {BEFORE_PLAYING}")
    is_name = fault.code in ("unknown_card", "unknown_choice")
    meant = closest(word, options) if is_name else meant_word(word, options)
    return _Guess(_advice(typed, meant, options), meant, (typed, meant) if meant else None)


def _guess_effect(word: str, typed: str, effect: Any, effects: Any) -> _Guess:
    if word.startswith(("if_", "if ")):
        return _Guess(f"; a condition is written as in {_MODELS['if'][1]}")
    amount = effect.get(word) if isinstance(effect, dict) else None
    meant = meant_effect(word, None if amount is None else str(amount))
    name = meant_word(word, EFFECTS)
    if meant is None:
        return _Guess(_advice(typed, name, EFFECTS), name)
    if meant == "[]":
        return _Guess("; for no effects, write [] in place of the whole list", meant)
    stands_alone = isinstance(effect, Text) and effect.spot is getattr(effects, "spot", None)
    if stands_alone and ":" in meant:
        meant = f"[{meant}]"
    if name == meant or (amount is not None and meant.startswith(f"{name}:")):
        return _Guess(_advice(typed, name, EFFECTS), name, (typed, str(name)))
    if isinstance(amount, Text) and amount.end.line == effect.spot.line:
        typed = effect.spot.text[effect.key_spots[word].column : amount.end.column]
    return _Guess(f"; write {quote(meant)}", meant, (typed, meant))


def _advice(typed: str, meant: str | None, options: Collection[str]) -> str:
    if meant is None:
        more = ", ..." if len(options) > _MOST_OPTIONS_SHOWN else ""
        shown = ", ".join(list(options)[:_MOST_OPTIONS_SHOWN])
        return f"; use one of: {shown}{more}" if options else ""
    odd = odd_character(typed, meant) if loosely(typed) == loosely(meant) else None
    return f"; did you mean {quote(meant)}?" + (
        f" They differ by {character_name(odd)}" if odd else ""
    )


def as_written(data: Any, path: KeyPath) -> KeyPath:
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


def _unknown_key(data: Any, path: KeyPath, start: Spot) -> Problem:
    value, spot, _ = follow(data, path, start)
    key, place, keys = str(path[-1]), _place(data, path[:-1]), _keys(path[:-1])
    typed = _as_typed(key, follow(data, path[:-1], start)[0])
    message = f"unknown key {quote(typed)}" + (f" in {place}" if place else "")
    meant = _meant_key(path)
    advice = None if meant else _where_it_belongs(key, value, _section(path[:-1]))
    return spot.problem(
        "unknown_key",
        message + (f"; {advice}" if advice else _advice(typed, meant, keys)),
        as_written(data, path),
        spot.rewriting(typed, meant) if meant else None,
        key=typed,
        options=keys,
        suggestion=meant,
    )


def _meant_key(path: KeyPath) -> str | None:
    return meant_key(_section(path[:-1]), str(path[-1]), _keys(path[:-1]))


def _where_it_belongs(key: str, value: Any, section: str) -> str | None:
    if ":" in key:
        return "put a space after the colon"
    if value == "" and section:
        return "if it is part of the value before it, put that value in quotes"
    if key in EFFECTS and section == "cards":
        effect = (
            f"{key}: {value if isinstance(value, str) else 1}" if EFFECTS[key].takes_amount else key
        )
        return f"an effect goes in the card's list, as in {quote(f'effects: [{effect}]')}"
    homes = [
        f"under '{each}'" if each else "at the left margin"
        for each in _MODELS
        if key in _keys((each,)) and each not in ("choices", "if")
    ]
    if homes:
        return f"it belongs {' or '.join(homes)}; move it there"
    for each, signs in (("cards", {"count", "effects"}), ("claims", Claim.model_fields.keys())):
        if isinstance(value, dict) and value.keys() & signs:
            return f"if it is a {each[:-1]}, indent it under a line '{each}:'"
    return None


def _missing_key(data: Any, path: KeyPath, start: Spot) -> Problem:
    key, place, spot = path[-1], _place(data, path[:-1]), follow(data, path, start)[1]
    owner = f"an 'if' in {place}" if _section(path[:-1]) == "if" else place
    message = f"{owner} needs '{key}', as in {_model(path[:-1])[1]}"
    fix: Fix | None = None
    if not place:
        message = f"the ruleset needs '{key}'; add it, or start from another game with 'extends'"
    elif path[0] == "cards" and len(path) == 3 and isinstance(data, Section):
        name = data["cards"][path[1]]["name"]
        inherited = [c["name"] for c in data["cards"] if c["name"].spot.source != name.spot.source]
        if match := closest(name, inherited):
            message = f"{place} needs '{key}', as it is a new card{_advice(name, match, ())}"
            fix = name.spot.rewriting(name.typed, match)
    return spot.problem("missing_key", message, as_written(data, path), fix, key=key)


def _section(path: KeyPath) -> str:
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    return key if key in _MODELS else "if"


def _model(path: KeyPath) -> tuple[type[Model], str]:
    return _MODELS[_section(path)]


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


def follow(data: Any, path: KeyPath, start: Spot) -> tuple[Any, Spot, Spot]:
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
