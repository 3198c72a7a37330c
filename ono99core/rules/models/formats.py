"""What each format of the JSON has, worked out from the declarations."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal, NamedTuple, get_args, get_origin

from ..errors import Fault, KeyPath
from .cards import Card
from .effects import EFFECT_LISTS, Branch
from .fields import Since, as_integer
from .outcome import EFFECTS
from .parser import parse_expression
from .settings import RuleSettings, Total
from .variables import VARIABLES

_MARKS = [
    (field.alias or name, mark, field.default)
    for model in (RuleSettings, Total, Card, Branch)
    for name, field in model.model_fields.items()
    for mark in field.metadata
    if isinstance(mark, Since)
]
_MARKS.append(("who", Since(2, code="bad_effect"), "mover"))
# The keys that format 1 lacks, wherever they stand, each with its first format and its default.
NEW_KEYS = {key: (mark.format, default) for key, mark, default in _MARKS if not mark.values}
_CROSSINGS_SINCE = 2


class _Novelty(NamedTuple):
    """Something that format 1 lacks. `code` is what an older reader refuses it with."""

    format: int
    words: str
    code: str


def without_new_defaults(data: Any, format: int = 1) -> Any:
    """Part of a resolved ruleset, less each key of a later format that is at its default.

    A card's `color` is in no format's JSON unless it has one.
    """
    if isinstance(data, dict):
        return {
            key: without_new_defaults(value, format)
            for key, value in data.items()
            if not (key in NEW_KEYS and NEW_KEYS[key][0] > format and NEW_KEYS[key][1] == value)
            and (key, value) != ("color", None)
        }
    if isinstance(data, list | tuple):
        return type(data)(without_new_defaults(item, format) for item in data)
    return data


def settings_to_choose(format: int) -> dict[str, list[Any]]:
    """Each top-level setting that is one of a few words or truth values, with those of a format."""
    found = {}
    for name, field in RuleSettings.model_fields.items():
        if options := _options(field.annotation):
            allowed = [each for each in options if format_needed({name: each}) <= format]
            found[name] = allowed or [field.default]
    return found


def _options(kind: Any) -> list[Any]:
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    parts = [_options(part) for part in get_args(kind)]
    return [True, False] if kind is bool else [*chain(*parts)] if all(parts) else []


def format_needed(data: dict[str, Any]) -> int:
    """The oldest format that has all that a ruleset, checked or not, says."""
    return max((new.format for entry in _rules_in(data) for new in _novelties(*entry)), default=1)


def beyond_its_format(data: dict[str, Any]) -> Iterator[Fault]:
    """Each thing in one file, or one resolved ruleset, that its own `format` does not have."""
    declared = as_integer(data.get("format"))
    if declared is None or declared < 1 or (needed := format_needed(data)) <= declared:
        return
    advice = f"change 'format: {declared}' to 'format: {needed}'"
    for path, value in _rules_in(data):
        if newer := [new for new in _novelties(path, value) if new.format > declared]:
            message = f"'{newer[0].words}' needs format {newer[0].format}; {advice}"
            rewrite = (str(declared), str(needed))
            yield Fault(newer[0].code, message, at=path, rewrite=rewrite, needs="format")


def _rules_in(data: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each value at any depth. Claims do not count, since an engine may pass over them."""
    if isinstance(data, dict | list | tuple):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            if path or step != "claims":
                yield (*path, step), value
                yield from _rules_in(value, (*path, step))


def _novelties(path: KeyPath, value: Any) -> Iterator[_Novelty]:
    key, in_effect = path[-1], _is_effect(path[:-1])
    for name, mark, _ in _MARKS:
        if key == name and not mark.values:
            yield _Novelty(mark.format, name, mark.code)
        elif key == name and not in_effect and value in mark.values:
            yield _Novelty(mark.format, f"{name}: {value or 'none'}", mark.code)
    effect = key if in_effect else value if _is_effect(path) else None
    if isinstance(effect, str) and effect in EFFECTS:
        yield _Novelty(EFFECTS[effect].since, str(effect), "unknown_effect")
    is_expression = key in ("playable_if", "if") or (in_effect and key in EFFECTS)
    if is_expression and isinstance(value, str):
        yield from _in_expression(value)


def _is_effect(path: KeyPath) -> bool:
    return len(path) > 1 and isinstance(path[-1], int) and path[-2] in EFFECT_LISTS


def _in_expression(text: str) -> Iterator[_Novelty]:
    try:
        expression = parse_expression(text)
    except Fault:  # The models report it.
        return
    for crossing in expression.crossings:
        yield _Novelty(_CROSSINGS_SINCE, crossing.verb, "bad_expression")
    for name in sorted(expression.variables & VARIABLES.keys()):
        yield _Novelty(VARIABLES[name].since, name, "unknown_variable")
