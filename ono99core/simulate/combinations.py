"""Settings such as `tokens.start=1..3`, and the rulesets that their combinations make."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations, product
from math import prod
from typing import Any

import yaml

from ..common import OnoError, fold, quote, read_integer, suggest
from ..rules import Ruleset

MOST_COMBINATIONS = 200
# Not a key of a ruleset's own, whose `players` is a mapping, but the seats at the table.
PLAYERS = "players"

Settings = dict[str, Any]

_RANGE = re.compile(r"(.*?)\s*\.\.\s*(.*)")


def read_settings(texts: Iterable[str], several: bool) -> Settings:
    """From texts such as `hand_size=5`, or with `several`, `tokens.start=1..3,5`."""
    settings: Settings = {}
    example = "tokens.start=1..3 or hand_size=3,5" if several else "hand_size=5"
    for text in texts:
        key, _, written = (part.strip() for part in text.partition("="))
        if not key or not written:
            raise _bad_setting(f"{quote(text)} needs a key and a value, as in {example}")
        if key in settings:
            raise _bad_setting(f"{quote(key)} is given twice; keep one")
        if re.search(r"[0-9],0[0-9]{2}\b", written):
            raise _bad_setting(f"in {quote(text)}, write a number with no commas, as in 1000")
        try:
            values = yaml.load(f"[{written}]", yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            raise _bad_setting(f"cannot read {quote(written)}; write it as in {example}") from None
        values = [each for value in values for each in _expanded(value)]
        if not several and len(values) != 1:
            raise _bad_setting(f"{quote(text)} has several values; vary it, rather than set it")
        settings[key] = values if several else values[0]
    return settings


def _expanded(value: Any) -> Sequence[Any]:
    span = _RANGE.fullmatch(value) if isinstance(value, str) else None
    if span is None:
        return [_with_numbers(value)]
    first, last = map(read_integer, span.groups())
    if first is None or last is None or first > last:
        raise _bad_setting(f"{quote(value)} is not a range; go up by whole numbers, as in 1..3")
    _check_count(last - first + 1)
    return range(first, last + 1)


def _with_numbers(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    number = read_integer(value)
    return number if str(number) == value else value


def combinations(fixed: Any, varied: Any, rulesets: int) -> list[Settings]:
    """The fixed settings, with each combination of the varied ones."""
    for given in (fixed, varied):
        if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
            raise _bad_setting("settings are a mapping such as {'hand_size': 5}")
    for key, values in varied.items():
        if isinstance(values, str) or not isinstance(values, Sequence) or not values:
            raise _bad_setting(f"to vary {quote(key)}, give a list or a range of values")
    keys = [*fixed, *varied]
    for one, other in permutations(keys, 2):
        if one == other or (one != PLAYERS and other.startswith(f"{one}.")):
            raise _bad_setting(f"{quote(other)} is given twice; keep one")
    _check_count(
        rulesets * prod(len(values[: MOST_COMBINATIONS + 1]) for values in varied.values())
    )
    return [{**fixed, **dict(zip(varied, each, strict=True))} for each in product(*varied.values())]


def _check_count(count: int) -> None:
    if count > MOST_COMBINATIONS:
        message = f"that is more than {MOST_COMBINATIONS} combinations"
        raise OnoError("too_many_combinations", f"{message}; vary fewer keys, or fewer values")


def changes_of(rules: Ruleset, settings: Settings) -> dict[str, Any]:
    """The settings as a file would have them."""
    changes: dict[str, Any] = {}
    for key, value in settings.items():
        if key != PLAYERS:
            *sections, last = _path(key)
            place = changes
            for section in sections:
                place = place.setdefault(section, {})
            place[last] = value
    names = [card.name for card in rules.cards]
    cards = changes.get("cards")
    for name, card in cards.items() if isinstance(cards, dict) else ():
        if fold(name) not in map(fold, names) and not (
            isinstance(card, dict) and "effects" in card
        ):
            raise _bad_setting(
                f"{quote(rules.name)} has no card {quote(name)}{suggest(name, names)}"
            )
    return changes


def _path(key: str) -> list[str]:
    """A card's name may have dots of its own."""
    if key.startswith("cards."):
        return ["cards", *key.removeprefix("cards.").rsplit(".", 1)]
    return key.split(".")


def as_yaml(data: Any, on_one_line: bool = False) -> str:
    options: Any = {"sort_keys": False, "allow_unicode": True, "width": 2**20}
    if on_one_line:
        return str(yaml.safe_dump([data], default_flow_style=True, **options)).strip()[1:-1]
    return str(yaml.safe_dump(data, default_flow_style=None, **options))


def as_text(settings: Settings) -> str:
    return ", ".join(f"{key}={as_yaml(value, on_one_line=True)}" for key, value in settings.items())


def _bad_setting(message: str) -> OnoError:
    return OnoError("bad_setting", message)
