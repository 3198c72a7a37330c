"""What to simulate. A plan and a game's number decide that game, wherever it is played."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import shake_128
from typing import Literal

from ..rules import Ruleset
from .roster import bot_name

BotSpec = str | Callable[..., str]
Path = Literal["plain", "compiled"]


@dataclass(frozen=True)
class Plan:
    """Seat 0 starts each game. Bots go by name where they can, so that any worker finds them."""

    rules: Ruleset
    players: int
    games: int
    bots: tuple[BotSpec, ...]
    seed: str
    max_moves: int
    path: Path = "plain"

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

    @property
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
    distinct: list[str] = []
    for name in names:
        options = (name, *(f"{name} ({number})" for number in range(2, len(names) + 1)))
        distinct.append(next(option for option in options if option not in distinct))
    return distinct
