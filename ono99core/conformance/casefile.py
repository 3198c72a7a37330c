"""A file of cases as it is written (specs/cases.md), read and checked."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..common import OnoError, fold, quote, suggest
from ..engine import FIELDS_OF_FORMAT_2, Game
from ..protocol import explain_invalid
from ..rules import Ruleset
from .states import EXPECTABLE, FULL_STATE, Json

_LARGEST_FILE = 64 * 2**20
_STRING_OR_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?P<number>[-0-9NI][\w.+-]*)')
_THE_REST = "..."

# Each with the feature that it needs. `moves` is no method of the protocol, but a `play` for each.
METHODS = {
    "hello": None,
    "check": "yaml",
    "setup": None,
    "new_game": "shuffles",
    "load": "saves",
    "play": None,
    "moves": None,
    "forfeit": "forfeits",
    "legal_moves": "legal_moves",
    "view": "views",
    "events": "events",
    "save": "saves",
}
STARTS_GAME, MAKES_MOVE = ("setup", "new_game", "load"), ("play", "moves", "forfeit")
RETURNS_STATE = (*STARTS_GAME, *MAKES_MOVE)


class Written(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class WrittenStep(Written):
    """Its one other key names the method."""

    model_config = ConfigDict(extra="allow")

    expect: Json = {}
    absent: list[str] = []
    error: str | None = Field(default=None, min_length=1)
    same_as: int | None = None
    or_stuck: bool = False


class WrittenCase(Written):
    name: str = Field(min_length=1)
    description: str = ""
    clauses: list[str] = []
    ruleset: Any = None
    changes: Json | None = None
    position: Json | None = None
    steps: list[Any] = Field(min_length=1)
    needs: list[str] = []
    recorded: bool = False
    basic: bool = False


class WrittenFile(Written):
    schema_address: str = Field(default="", alias="$schema")
    description: str = ""
    ruleset: Any = None
    needs: list[str] = []
    cases: list[Any] = Field(min_length=1)


Form = TypeVar("Form", bound=Written)


def bad_case(message: str) -> OnoError:
    return OnoError("bad_case", message)


def read_text(path: Path) -> str:
    """A file of cases, or of known differences."""
    try:
        if not path.is_file():
            raise bad_case("there is no such file; check the path")
        if path.stat().st_size > _LARGEST_FILE:
            raise bad_case(f"it is larger than {_LARGEST_FILE // 2**20} MiB; split it")
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise bad_case(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise bad_case("it is not UTF-8 text; save it as UTF-8") from None


def parse_case_file(text: str) -> WrittenFile:
    if not text.strip():
        raise bad_case('it is empty; start with {"ruleset": "classic", "cases": [...]}')
    try:
        data = json.loads(text, object_pairs_hook=_distinct)
        json.dumps([[[[data]]]])  # Whatever is read must be shallow enough to send.
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        advice = "JSON needs straight double quotes, and has no comments or trailing commas"
        raise bad_case(f"its JSON breaks at {place}; {advice}") from None
    except (ValueError, RecursionError):
        raise bad_case("it is nested too deep, or holds a huge number") from None
    _refuse_fractions(text)
    return checked(WrittenFile, data)


def _distinct(pairs: list[tuple[str, Any]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise bad_case(f"the key {quote(key)} is twice in one object; keep only one")
    return found


def _refuse_fractions(text: str) -> None:
    for match in _STRING_OR_NUMBER.finditer(text):
        if (number := match["number"]) and not number.lstrip("-").isdigit():
            line = text.count("\n", 0, match.start()) + 1
            raise bad_case(f"on line {line}, {quote(number)} is not an integer; use digits alone")


def checked(form: type[Form], data: object) -> Form:
    try:
        return form.model_validate(data)
    except ValidationError as error:
        keys = [field.alias or name for name, field in form.model_fields.items()]
        raise bad_case(explain_invalid(error, "key", keys)) from None


class Step(NamedTuple):
    """One request with its params complete, and the `checks` of what comes back."""

    method: str
    params: Json
    checks: WrittenStep
    needs: frozenset[str]

    def to_dict(self) -> Json:
        checks = self.checks.model_dump(include={*WrittenStep.model_fields}, exclude_defaults=True)
        return {
            self.method: self.params["moves"] if self.method == "moves" else self.params,
            **checks,
        }


def read_step(data: object, rules: Callable[[], Ruleset]) -> Step:
    written = checked(WrittenStep, data)
    method, params = _request(written.model_extra or {})
    _check_expectations(written, method)
    needs = frozenset(_needs(written, method, params))
    if method == "setup" and written.error is None:
        params = {**params, "position": _complete_position(rules(), params.get("position"))}
    return Step(method, params, written, needs)


def _request(keys: Json) -> tuple[str, Json]:
    for key in keys.keys() - METHODS.keys():
        options = [*METHODS, *WrittenStep.model_fields]
        raise bad_case(f"unknown key {quote(key)}{suggest(key, options)}")
    if len(keys) != 1:
        raise bad_case('a step names one method, as in {"play": {"seat": 0, "card": "9"}}')
    ((method, params),) = keys.items()
    if method == "moves":
        if not (params and isinstance(params, list) and all(isinstance(m, str) for m in params)):
            raise bad_case("""'moves' must be a list of strings, as in ["9", "A:11"]""")
        return method, {"moves": params}
    if not isinstance(params, dict):
        raise bad_case(f"the params of '{method}' must be an object in {{ }}, not {quote(params)}")
    return method, params


def _check_expectations(written: WrittenStep, method: str) -> None:
    if written.error is not None and (written.expect or written.same_as or method == "moves"):
        raise bad_case("'error' cannot go with 'expect', 'same_as' or 'moves'; split the step")
    if written.error is not None and written.absent:
        raise bad_case("'error' cannot go with 'absent'; split the step")
    if written.or_stuck and method != "play":
        raise bad_case("'or_stuck' goes only with 'play'")
    if method in RETURNS_STATE:
        for key in written.expect.keys() - set(EXPECTABLE):
            raise bad_case(f"a state has no field {quote(key)}{suggest(key, EXPECTABLE)}")


def _needs(written: WrittenStep, method: str, params: Json) -> Iterator[str]:
    if feature := METHODS[method]:
        yield feature
    if method == "setup" and params.keys() & {"seed", "shuffles", "starters"}:
        yield "shuffles"
    if method in STARTS_GAME and "starters" in params:
        yield from ("format_2", "format_3")
    if written.error is not None and method not in (*MAKES_MOVE, "check", "load"):
        yield "errors"
    states = [params.get("position"), written.expect] if method in RETURNS_STATE else []
    for feature, fields in (("full_state", FULL_STATE), ("format_2", FIELDS_OF_FORMAT_2)):
        if any(isinstance(state, dict) and state.keys() & set(fields) for state in states):
            yield feature


class _Cards(Written):
    model_config = ConfigDict(extra="ignore")

    hands: list[list[str] | None]
    stock: list[str] = Field(default=[])
    discards: list[str] = Field(default=[])
    players_in: list[int] | None = None
    sitting_out: list[int] = Field(default=[])


def _complete_position(rules: Ruleset, position: Any) -> Json:
    """From the few fields that matter to a case, to a position with every card placed."""
    cards = checked(_Cards, position)
    rest_is_discarded = cards.discards[:1] == [_THE_REST]
    discards = cards.discards[1:] if rest_is_discarded else cards.discards
    hands = [list(hand or ()) for hand in cards.hands]
    spare = _spare_cards(rules, [*hands, cards.stock, discards])
    players_in = range(len(hands)) if cards.players_in is None else cards.players_in
    open_seats = [
        seat
        for seat, hand in enumerate(cards.hands)
        if hand is None and seat in players_in and seat not in cards.sitting_out
    ]
    for seat in (open_seats * rules.hand_size_for(len(players_in) or 1))[: len(spare)]:
        hands[seat].append(spare.pop())
    discards = spare + discards if rest_is_discarded else discards
    return Game.at(rules, {**position, "hands": hands, "discards": discards}, seed=0).position()


def _spare_cards(rules: Ruleset, piles: list[list[str]]) -> list[str]:
    placed = Counter(fold(card) for pile in piles for card in pile)
    return [card.name for card in rules.cards for _ in range(card.count - placed[fold(card.name)])]
