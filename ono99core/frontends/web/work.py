"""The editor's jobs. Each runs in a process of its own, and reads its text with `parse_rules`."""

import base64
import time
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from ... import (
    Game,
    OnoError,
    Problem,
    RulesError,
    Ruleset,
    load_rules,
    parse_rules,
    shipped_rulesets,
)
from ...rules import decode, parent_name
from ...simulate import Report, compare, get_bot
from ..printing import printable_page
from .additions import Addition, Kind, with_added
from .rulebook import book_of

if TYPE_CHECKING:
    from ... import verify

_GAMES = 2_000
_TRIAL_MOVES = 50


class Checked(NamedTuple):
    """A valid ruleset, in brief."""

    fewest: int
    most: int
    book: list[dict[str, Any]]
    warnings: tuple[Problem, ...]


def check(text: str) -> Checked | tuple[Problem, ...]:
    try:
        rules = parse_rules(text)
    except RulesError as error:
        return error.problems
    return Checked(rules.players.min, rules.players.max, book_of(rules), rules.warnings)


def add(text: str, kind: Kind) -> Addition:
    """A text with problems gets its addition too. One without must still have none."""
    try:
        rules = parse_rules(text)
    except RulesError:
        return with_added(text, kind, ())
    addition = with_added(text, kind, [card.name for card in rules.cards])
    try:
        parse_rules(addition.text)
    except RulesError as error:
        reason = error.problems[0].message
        raise OnoError("cannot_add", f"A {kind} cannot be added here: {reason}.") from None
    return addition


def read_file(name: str, base_64: str) -> tuple[str, list[str]]:
    """The text of a file that is not in UTF-8, and the warnings of how it was read."""
    try:
        text, warnings = decode(base64.b64decode(base_64), name)
    except RulesError as error:
        raise OnoError("bad_encoding", f"{name}: {error.problems[0].message}") from None
    return text, [f"{name}, line {warning.line}: {warning.message}" for warning in warnings]


def page_to_print(text: str) -> str:
    return printable_page(parse_rules(text))


def try_out(text: str) -> None:
    """Plays a few moves, so that a ruleset too slow for a table meets the time limit here."""
    rules, bot, rng = parse_rules(text), get_bot("safe"), Random(0)
    game = Game(rules, rules.players.max)
    while not game.over and game.move_number < _TRIAL_MOVES:
        game.play(bot(game.view(game.turn), rng))


def prove(text: str, seconds: float) -> "verify.Report":
    from ... import verify  # Z3 and Hypothesis, which no other job needs.

    return verify.verify(parse_rules(text), budget=seconds)


def changes(text: str, seconds: float) -> "verify.Diff":
    from ... import verify

    rules = parse_rules(text)
    if (parent := _parent(text, rules)) is None:
        message = "This game has no parent to compare it with. Name one, as in 'extends: classic'."
        raise OnoError("no_parent", message)
    return verify.diff_rules(parent, rules, budget=seconds)


def balance(text: str, seconds: float) -> Report:
    """The ruleset beside its parent, if it has one, over as many games as the time allows."""
    rules = parse_rules(text)
    parent = _parent(text, rules)
    rulesets = [parent, rules] if parent else [rules]
    deadline = time.monotonic() + seconds

    def stop_in_time(done: int, total: int) -> None:
        if done >= len(rulesets) and time.monotonic() > deadline:
            raise KeyboardInterrupt  # Which `compare` answers with the games so far.

    # The compiled path could spend the whole time limit on compiling, the first time.
    return compare(rulesets, games=_GAMES, path="plain", progress=stop_in_time)


def _parent(text: str, rules: Ruleset) -> Ruleset | None:
    """The game that it extends; or, for a copy, the shipped game whose name it has kept."""
    if name := parent_name(text):
        return load_rules(name)
    shipped = map(load_rules, shipped_rulesets())
    return next((each for each in shipped if each.name == rules.name), None)
