"""The versions of the language, and what each one added."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import Fault, KeyPath
from . import limits
from .effects import EFFECT_LISTS
from .fields import integer
from .outcome import EFFECTS
from .parser import parse_expression
from .variables import VARIABLES

# The keys that format 2 added, wherever they stand, with their defaults.
NEW_KEYS = {
    "reshuffle": True,
    "turn_up": 0,
    "below_floor": "stop",
    "points": None,
    "say": "",
    "who": "mover",
}
# The new values of old settings, each with the code that a reader of format 1 refuses it with.
_NEW_SETTINGS: dict[KeyPath, tuple[str | None, str]] = {
    ("draw",): ("never", "unknown_word"),
    ("hand_size",): ("all", "wrong_type"),
    ("total", "limit"): (None, "wrong_type"),
}
_NEW_EFFECTS = {name for name, spec in EFFECTS.items() if spec.since > 1}
_NEW_VARIABLES = {name for name, spec in VARIABLES.items() if spec.since > 1}


class Novelty(NamedTuple):
    """Something that format 1 lacks. `code` is what a reader of format 1 refuses it with."""

    path: KeyPath
    words: str
    code: str


def check_format(value: object) -> int:
    number = integer(value)
    if number > limits.FORMAT:
        message = f"format {number} is newer than this release reads; upgrade ono99core"
        raise Fault("unknown_format", message, format=number)
    if number < 1:
        message = f"there is no format {number}; write 'format: 1' or 'format: 2'"
        raise Fault("unknown_format", message, format=number)
    return number


def without_new_defaults(data: Any) -> Any:
    """Part of a resolved ruleset, less each key of format 2 that is at its default."""
    if isinstance(data, dict):
        kept = (key for key in data if key not in NEW_KEYS or data[key] != NEW_KEYS[key])
        return {key: without_new_defaults(data[key]) for key in kept}
    return type(data)(map(without_new_defaults, data)) if isinstance(data, list | tuple) else data


def newer_constructs(data: dict[str, Any]) -> Iterator[Novelty]:
    """What a ruleset, checked or not, uses that format 1 lacks.

    Claims do not count, since an engine may pass over them.
    """
    for path, value in _entries({key: data[key] for key in data if key != "claims"}, ()):
        key, in_effect = path[-1], _is_effect(path[:-1])
        if key in NEW_KEYS:
            yield Novelty(path, str(key), "bad_effect" if key == "who" else "unknown_key")
        elif in_effect and key in _NEW_EFFECTS:
            yield Novelty(path, str(key), "unknown_effect")
        elif path in _NEW_SETTINGS and value == _NEW_SETTINGS[path][0]:
            yield Novelty(path, f"{key}: {value or 'none'}", _NEW_SETTINGS[path][1])
        elif isinstance(value, str) and _is_effect(path) and value in _NEW_EFFECTS:
            yield Novelty(path, str(value), "unknown_effect")
        elif isinstance(value, str) and (in_effect or key == "playable_if"):
            yield from _in_expression(path, value)[:1]


def _is_effect(path: KeyPath) -> bool:
    return len(path) > 1 and isinstance(path[-1], int) and path[-2] in EFFECT_LISTS


def _entries(data: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(data, dict | list | tuple):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield (*path, step), value
            yield from _entries(value, (*path, step))


def _in_expression(path: KeyPath, text: str) -> list[Novelty]:
    try:
        expression = parse_expression(text)
    except Fault:  # The models report it.
        return []
    variables = sorted(expression.variables & _NEW_VARIABLES)
    return [
        *(Novelty(path, crossing.verb, "bad_expression") for crossing in expression.crossings),
        *(Novelty(path, variable, "unknown_variable") for variable in variables),
    ]
