"""What to simulate. A plan and a game's number decide that game, wherever it is played."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import shake_128
from itertools import chain, count
from typing import Any, Literal

from ..rules import Ruleset
from .roster import bot_name

BotSpec = str | Callable[..., str]
Path = Literal["plain", "compiled"]

SECONDS_A_MOVE = 5.0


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
    def names(self) -> list[str]:
        return told_apart([bot_name(bot) for bot in self.contenders])

    @property
    def lineups(self) -> list[tuple[int, ...]]:
        """The contender in each seat. Games take these in turn.

        The bots rotate through the seats, and in both orders, since it matters whom one follows.
        """
        order = [self.contenders.index(bot) for bot in self.bots]
        return [
            tuple(ring[(seat + shift) % len(ring)] for seat in range(self.players))
            for ring in (order, order[::-1])
            for shift in range(len(ring))
        ]

    @cached_property
    def key(self) -> int:
        """64 bits that, with its number, seed a game.

        The rules are in them, so that runs of different rules are independent, as the tests of
        their differences assume.
        """
        rules = self.rules.to_dict() | {"name": "", "description": "", "claims": []}
        text = json.dumps([self.seed, self.players, rules], sort_keys=True)
        return int.from_bytes(shake_128(text.encode()).digest(8), "big")


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after any that came before."""
    distinct: dict[str, None] = {}
    for name in names:
        options = chain([name], (f"{name} ({number})" for number in count(2)))
        distinct[next(option for option in options if option not in distinct)] = None
    return list(distinct)
