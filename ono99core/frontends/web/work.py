"""The editor's jobs. Each runs in a process of its own, and reads its text with `parse_rules`."""

import base64
import time
from collections.abc import Callable
from pathlib import Path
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
from ...common.compiled import why_not_compiled
from ...common.files import for_a_shell
from ...rules import decode, parent_name
from ...simulate import Report, compare, get_bot
from ..printing import printable_page
from .additions import Addition, Kind, with_added
from .rulebook import book_of

if TYPE_CHECKING:
    from ... import verify

_GAMES, _FEWEST_GAMES = 20_000, 2
_SEED = 1
_TRIAL_MOVES = 50


class Checked(NamedTuple):
    """A valid ruleset, in brief."""

    sizes: tuple[int, ...]
    book: str
    warnings: tuple[Problem, ...]


def check(text: str) -> Checked | tuple[Problem, ...]:
    try:
        rules = parse_rules(text)
    except RulesError as error:
        return error.problems
    return Checked(rules.table_sizes, book_of(rules), rules.warnings)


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


def read_file(name: str, base_64: str) -> str:
    """The text of a file that is not in UTF-8."""
    try:
        return decode(base64.b64decode(base_64), name)
    except RulesError as error:
        problem = error.problems[0]
        raise OnoError("bad_encoding", f"{name}, line {problem.line}: {problem.message}") from None


def page_to_print(text: str) -> str:
    return printable_page(parse_rules(text))


def try_out(text: str) -> None:
    """Plays a few moves, so that a ruleset too slow for a table meets the time limit here."""
    rules, bot, rng = parse_rules(text), get_bot("safe"), Random(0)
    game = Game(rules, rules.table_sizes[-1])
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


class Balance(NamedTuple):
    """`command` gives the same report at a terminal, from a download of the text."""

    report: Report
    command: str
    notes: list[str]


def balance(text: str, file_name: str, players: int, seconds: float) -> Balance:
    """The ruleset beside its parent, if it has one, over as many games as the time allows."""
    rules, notes = parse_rules(text), []
    sources = {for_a_shell(Path(file_name)): rules}
    if (name := _parent(text, rules)) is None:
        notes.append("This game extends no other, so it has no parent to stand beside.")
    elif players in (parent := load_rules(name)).table_sizes:
        sources = {name: parent, **sources}
    else:
        notes.append(f"{parent.name} is not for {players} players, so it is left out.")
    options: dict[str, Any] = {"players": players, "seed": _SEED}
    report = _as_many_as_fit(
        lambda games: compare([*sources.values()], games=games, **options), seconds
    )
    if (games := report.runs[0].games) < _GAMES:
        why = f" The core is not compiled: {reason}." if (reason := why_not_compiled()) else ""
        notes.append(f"{_GAMES:,} games would take too long here; the command can play more.{why}")
    flags = (f"--{key} {value}" for key, value in {"games": games, **options}.items())
    return Balance(report, " ".join(["ono99 simulate", *sources, *flags]), notes)


def _as_many_as_fit(play: Callable[[int], Report], seconds: float) -> Report:
    """Each run is whole, and times the next, which is up to ten times as long."""
    deadline, games = time.monotonic() + seconds, _FEWEST_GAMES
    while True:
        start = time.monotonic()
        report = play(games)
        now = time.monotonic()
        fitting = int(games * max(deadline - now, 0) / max(now - start, 1e-6))
        roundly = fitting - fitting % 10 ** (len(str(fitting)) - 1)
        if games == _GAMES or roundly < min(2 * games, _GAMES):
            return report
        games = min(roundly, 10 * games, _GAMES)


def _parent(text: str, rules: Ruleset) -> str | None:
    """The game that it extends; or, for a copy, the shipped game whose name it has kept."""
    copied = (name for name in shipped_rulesets() if load_rules(name).name == rules.name)
    return parent_name(text) or next(copied, None)
