"""The save format: a ruleset, a set-up and the moves. It holds the seed, so it is secret."""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..common import quote
from ..rules import NEWEST_FORMAT, RulesError, Ruleset, rules_from_dict
from .deck import Deck
from .errors import SaveError, SetupError
from .position import placed_setup
from .setup import Setup, dealt_setup

KIND = "ono99-save"

_PARTS: dict[str, type] = {"rules": dict, "setup": dict, "moves": list}
_KEYS = {"kind", "format", "checksum", *_PARTS}


class Save(NamedTuple):
    rules: Ruleset
    setup: Setup
    moves: list[Any]
    notes: Any
    intact: bool


def write_save(rules: Ruleset, setup: Setup, moves: Sequence[str], notes: Any) -> str:
    check_notes(notes)
    given = {key: value for key, value in setup._asdict().items() if value is not None}
    parts = {"rules": rules.to_dict(), "setup": given, "moves": moves}
    save = {"kind": KIND, "format": rules.format, **parts, "checksum": _checksum(parts)}
    return json.dumps(save if notes == {} else {**save, "notes": notes})


def is_save(text: str) -> bool:
    """Whether the text says that it is a save, whole or not."""
    return re.search(rf'"kind"\s*:\s*"{KIND}"', text) is not None


def check_notes(notes: Any) -> None:
    """Refuses what a save would not give back, such as a set, or a key that is not text."""
    try:
        _check_json(notes, "notes")
    except RecursionError:
        raise SaveError(
            "bad_notes", "the notes contain themselves, or are nested too deep"
        ) from None


def _check_json(value: Any, place: str) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(key, str):
                advice = "make it text, as JSON's keys are"
                raise SaveError("bad_notes", f"{place} has the key {quote(key)}; {advice}")
            _check_json(item, f"{place}[{quote(key)}]")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            _check_json(item, f"{place}[{index}]")
    elif isinstance(value, float) and not math.isfinite(value):
        raise SaveError("bad_notes", f"{place} is {value}, which JSON lacks; use None or text")
    elif not isinstance(value, str | int | float | None):
        advice = "use dicts, lists, text, numbers, truth values and None"
        raise SaveError("bad_notes", f"{place} is of the type {type(value).__name__}; {advice}")


def read_save(text: object) -> Save:
    data = _parse(text)
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise _not_a_save(f'it lacks "kind": "{KIND}"')
    notes = data.pop("notes", {})
    # Some languages write every number as 1.0.
    data = json.loads(json.dumps(data), parse_float=_number)
    version = data.get("format")
    if type(version) is int and version > NEWEST_FORMAT:
        message = f"the save has format {quote(version)}, newer than this release reads"
        raise SaveError(
            "newer_format", f"{message} ({NEWEST_FORMAT}); upgrade ono99core", format=version
        )
    if type(version) is not int or version < 1:
        raise damaged(f"its 'format' is {quote(version)}")
    for key, kind in _PARTS.items():
        if not isinstance(data.get(key), kind):
            raise damaged(f"its '{key}' is missing or of the wrong kind")
    for key in [*(data.keys() - _KEYS), *(data["setup"].keys() - set(Setup._fields))]:
        raise damaged(f"it has an unknown key {quote(key)}")
    try:
        rules = _read_rules(json.dumps(data["rules"]))
        setup = _read_setup(rules.derived(Deck), data["setup"])
    except RulesError as error:
        raise damaged(f"its ruleset is invalid: {error.problems[0].message}") from error
    except SetupError as error:
        raise damaged(f"its set-up is impossible: {error}") from error
    if version != rules.format:
        raise damaged(f"its 'format' is {version}, but its ruleset is of format {rules.format}")
    checksum = _checksum({key: data[key] for key in _PARTS})
    return Save(rules, setup, data["moves"], notes, data.get("checksum", checksum) == checksum)


@lru_cache(maxsize=8)
def _read_rules(text: str) -> Ruleset:
    """A host loads saves of one ruleset again and again, and they can share its work."""
    return rules_from_dict(json.loads(text))


def _read_setup(deck: Deck, given: dict[str, Any]) -> Setup:
    players, seed, shuffles, dealer, position, starters = map(given.get, Setup._fields)
    if seed is None or (dealer is None) == (position is None):
        raise damaged("its 'setup' needs a 'seed', and either a 'dealer' or a 'position'")
    if position is None:
        return dealt_setup(deck, players, seed, dealer, shuffles, starters)
    setup = placed_setup(deck, position, seed, shuffles, starters)
    if players != setup.players:
        raise damaged(f"its position has {setup.players} hands for {quote(players)} players")
    return setup


def damaged(cause: str) -> SaveError:
    return SaveError("damaged_save", f"the save was edited or damaged: {cause}")


def _not_a_save(cause: str) -> SaveError:
    return SaveError("not_a_save", f"this is not a saved game: {cause}")


def _parse(text: object) -> Any:
    if not isinstance(text, str | bytes):
        raise _not_a_save(f"it is {quote(text)}, not JSON text")
    try:
        text = text.lstrip("\ufeff") if isinstance(text, str) else text
        # Some stored notes hold NaN or Infinity. As text, they can be saved again.
        data = json.loads(text, parse_constant=str)
        json.dumps([[[[data]]]])  # Whatever is read must be shallow enough to checksum.
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            found = "it is not JSON" if error.doc.strip() else "it is empty"
            raise _not_a_save(found) from None
        place = f"line {error.lineno}, column {error.colno}"
        message = f"the save is cut off or damaged: its JSON breaks at {place}"
        raise SaveError("damaged_save", message) from None
    except (ValueError, RecursionError):
        raise _not_a_save("it is not readable JSON") from None
    return data


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _checksum(parts: dict[str, Any]) -> str:
    """Catches an edit that leaves the game legal. It guards against slips, not against cheats."""
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
