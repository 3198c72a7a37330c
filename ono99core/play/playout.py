"""The built-in bots by name, and games of theirs on the bare table that `Game` can replay."""

from collections.abc import Sequence
from hashlib import shake_128

from ..common import OnoError, fold, quote, suggest
from ..engine import Game, Move, Table, table_of
from ..rules import Ruleset
from . import loop as plain_loop
from .bots import GREEDY, RANDOM, SAFE, Bot
from .forms import choosers, loop
from .search import search

SIMPLE_BOTS = {bot.__name__: bot for bot in (RANDOM, SAFE, GREEDY)}
BOTS: dict[str, Bot] = {**SIMPLE_BOTS, "search": search}


def built_in(name: str, other_names: Sequence[str] = ()) -> Bot:
    """The bot of that name. The refusal of any other also offers `other_names`."""
    if fold(name) not in BOTS:
        advice = suggest(name, [*BOTS, *other_names])
        raise OnoError("bad_bot", f"there is no bot {quote(name)}{advice}")
    return BOTS[fold(name)]


class Playout:
    """Plays on from a copy of a game, with the cards that the game itself would deal.

    `seed` decides the bots' luck. Read `table`, and never change it.
    """

    def __init__(self, game: Game, seed: object = 0) -> None:
        self._game, self._replayed, start = game.copy(), 0, table_of(game)
        key = int.from_bytes(shake_128(str(seed).encode()).digest(8), "big")
        form = plain_loop if isinstance(start, Table) else loop
        self._loop, self._nobody_watching = form.loop_on_a_copy(start, key), form.Watcher()
        self._loop.moves = []
        self.table: Table = self._loop.table
        self.moves: Sequence[Move] = self._loop.moves

    @classmethod
    def dealt(cls, rules: Ruleset, players: int, seed: int | str) -> "Playout":
        """A new game, which seat 0 starts."""
        return cls(Game(rules, players, seed, dealer=players - 1), seed)

    def play(
        self,
        bots: Sequence[str | choosers.SimpleBot],
        most_moves: int,
        watcher: loop.Watcher | None = None,
    ) -> bool:
        """The bots repeat round the table. True if the watcher stopped them."""
        seated = [SIMPLE_BOTS[bot] if isinstance(bot, str) else bot for bot in bots]
        watcher = watcher or self._nobody_watching
        return bool(self._loop.run(self._loop.seat(seated), most_moves, watcher, may_stop=True))

    def game(self) -> Game:
        """The game so far. Only the moves since the last call are replayed."""
        for move in self.moves[self._replayed :]:
            self._game.play(move)
        self._replayed = len(self.moves)
        return self._game.copy()
