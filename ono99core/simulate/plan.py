"""What to simulate, from a caller's checked arguments.

A plan and a game's number decide that game, wherever it is played.
"""

import json
import operator
import os
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import shake_128
from itertools import chain, count
from typing import Any, Literal

from ..common import OnoError, quote, suggest
from ..engine import Game
from ..play import BOTS
from ..rules import USUAL_PLAYERS, Ruleset, load_rules, rules_of_play
from .roster import bot_name, get_bot

BotSpec = str | Callable[..., str]
Path = Literal["plain", "compiled"]
Rules = Ruleset | str | os.PathLike[str]

GAMES = 10_000
USUAL_BOTS = ("greedy", "safe")
MAX_MOVES = 10_000
SECONDS_A_MOVE = 5.0
PATHS = ("auto", "plain", "compiled")

_MOST_GAMES = 10**12
_HIGHEST_CAP = 1_000_000


@dataclass(frozen=True)
class Plan:
    """Seat 0 starts each game. Bots go by name where they can, so that any worker finds them."""

    rules: Ruleset
    players: int
    games: int
    bots: tuple[BotSpec, ...]
    seed: str
    max_moves: int
    path: Path = "compiled"
    # These two are only for the report.
    seconds_a_move: float = SECONDS_A_MOVE
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def contenders(self) -> list[BotSpec]:
        """Each bot once."""
        return [bot for place, bot in enumerate(self.bots) if bot not in self.bots[:place]]

    @property
    def teams(self) -> int:
        """In a game without teams, each seat is a team of its own."""
        return self.rules.teams or self.players

    @property
    def names(self) -> list[str]:
        return told_apart([bot_name(bot) for bot in self.contenders])

    @property
    def lineups(self) -> list[tuple[int, ...]]:
        """The contender in each seat. Games take these in turn.

        The bots rotate through the seats, and in both orders, since it matters whom one follows.
        Unless there are more bots than teams, one bot plays all of a team's seats.
        """
        order = [self.contenders.index(bot) for bot in self.bots]
        sides = self.teams if len(order) <= self.teams else self.players
        return [
            tuple(ring[(seat % sides + shift) % len(ring)] for seat in range(self.players))
            for ring in (order, order[::-1])
            for shift in range(len(ring))
        ]

    @cached_property
    def key(self) -> int:
        """64 bits that, with its number, seed a game.

        The rules are in them, so that runs of different rules are independent, as the tests of
        their differences assume.
        """
        text = json.dumps([self.seed, self.players, rules_of_play(self.rules)], sort_keys=True)
        return int.from_bytes(shake_128(text.encode()).digest(8), "big")


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after any that came before."""
    distinct: dict[str, None] = {}
    for name in names:
        options = chain([name], (f"{name} ({number})" for number in count(2)))
        distinct[next(option for option in options if option not in distinct)] = None
    return list(distinct)


class Planner:
    """A caller's options, checked, from which it makes the plan for each ruleset."""

    def __init__(
        self,
        players: int | None = None,
        games: int = GAMES,
        bots: BotSpec | Sequence[BotSpec] = USUAL_BOTS,
        seed: int | str | None = None,
        max_moves: int = MAX_MOVES,
        path: str = "auto",
        seconds_a_move: float = SECONDS_A_MOVE,
    ) -> None:
        self._players, self._bots = players, _check_bots(bots)
        self._games = check_number("games", games, _MOST_GAMES)
        self._max_moves = check_number("moves at which to stop a game", max_moves, _HIGHEST_CAP)
        self._seed = secrets.randbelow(10**9) if seed is None else seed
        self._seconds_a_move = check_positive("seconds a move", seconds_a_move)
        self._path = _check_path(path)

    def plan(self, rules: Ruleset, among: Sequence[Ruleset], players: int | None = None) -> Plan:
        bots, players = self._bots, self._players if players is None else players
        wanted = _common_table(rules, among, len(bots)) if players is None else players
        seats = Game(rules, wanted, self._seed).players  # The engine checks both.
        if len(bots) > seats:
            message = f"{len(bots)} bots do not fit in {seats} seats of {quote(rules.name)}"
            raise OnoError("bad_bot", f"{message}; name fewer bots, or ask for more players")
        return Plan(
            *(rules, seats, self._games, bots, str(self._seed), self._max_moves),
            path=self._path,
            seconds_a_move=self._seconds_a_move,
        )


def load_all(rulesets: object) -> list[Ruleset]:
    if not isinstance(rulesets, list | tuple) or not rulesets:
        raise OnoError("bad_ruleset", "give a list of one or more rulesets")
    return [_load(rules) for rules in rulesets]


def check_positive(what: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 100_000:
        message = f"the number of {what} must be above 0, and at most 100,000"
        raise OnoError("bad_number", f"{message}, not {quote(value)}")
    return float(value)


def check_number(what: str, value: Any, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not 1 <= value <= most:
        message = f"the number of {what} must be a whole number from 1 to {most:,}"
        raise OnoError("bad_number", f"{message}, not {quote(value)}")
    return operator.index(value)


def _load(rules: object) -> Ruleset:
    if isinstance(rules, str | os.PathLike):
        return load_rules(rules)
    if not isinstance(rules, Ruleset):
        raise OnoError("bad_ruleset", f"expected a ruleset, its name or a path, not {quote(rules)}")
    return rules


def _check_bots(bots: Any) -> tuple[BotSpec, ...]:
    if isinstance(bots, str):
        bots = [name for name in bots.split(",") if name.strip()]
    elif not isinstance(bots, list | tuple):
        bots = [bots]
    if not bots:
        raise OnoError("bad_bot", "name one or more bots, as in greedy,safe")
    # One of ours goes by its name, even if the caller gave the function.
    return tuple(
        bot_name(bot) if get_bot(bot) in BOTS.values() or isinstance(bot, str) else bot
        for bot in bots
    )


def _common_table(rules: Ruleset, rulesets: Sequence[Ruleset], bots: int) -> int:
    """The table nearest the usual size that suits all the rulesets, or else this one."""
    common = [size for size in rules.table_sizes if all(size in r.table_sizes for r in rulesets)]
    return min(common or rules.table_sizes, key=lambda s: (s < bots, abs(s - USUAL_PLAYERS)))


def _check_path(wanted: str) -> Path:
    if wanted not in PATHS:
        raise OnoError("bad_path_name", f"no path is {quote(wanted)}{suggest(str(wanted), PATHS)}")
    return "plain" if wanted == "plain" else "compiled"
