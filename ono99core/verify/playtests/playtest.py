"""Tests the engine's invariants on seeded games.

It leaves Hypothesis alone, which would reseed the program's global `random`.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from ...engine import Game, Move, SetupError
from ...rules import FORFEIT, Ruleset
from ..budget import Budget, OutOfTime
from ..facts import Facts, spread
from ..report import Result
from ..words import tell
from .expected import POINTS
from .referee import INVARIANTS, Broken, Record, Referee

_SHORT_GAME, _LONG_GAME = 60, 200
_LONG_GAMES, _DISORDERLY_GAMES, _GAMES_FOR_A_SHORTER_FAULT = 12, 30, 200
# A game is cut short once the referee has looked at so many legal moves, or twenty times the cards.
_MOST_WEIGHED = 10_000


class Sighting(NamedTuple):
    """A move of a real game; `game` may have gone on after it."""

    facts: Facts
    game: Game
    move_number: int


class Scene(NamedTuple):
    """A position for `Game.at`, the move to make there, and who starts at random if it deals."""

    position: dict[str, Any]
    move: Move
    starter: int


class Playtest:
    """What real games showed: moves, the earliest first, and a record of the invariants."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.record = rules, Record()
        self.sightings: list[Sighting] = []
        self.proved: set[str] = set()

    @property
    def seen(self) -> list[Facts]:
        return [sighting.facts for sighting in self.sightings]

    def play_a_little(self, budget: Budget) -> None:
        """A careful game and a careless one, at the smallest table and at the largest."""
        fewest, most = self.rules.table_sizes[0], self.rules.table_sizes[-1]
        self.sightings.clear()
        self._play([fewest, fewest, most, most], _SHORT_GAME, budget)

    def play_at_length(self, budget: Budget) -> None:
        """Whole games, and disorderly ones. After a fault, more look for a shorter game of it."""
        sizes = spread(self.rules.table_sizes, _LONG_GAMES)
        self._play(list(islice(cycle(sizes), _LONG_GAMES)), _LONG_GAME, budget.share(2 / 3))
        games = _GAMES_FOR_A_SHORTER_FAULT if self.record.broken else _DISORDERLY_GAMES
        self._play(Random(0).choices(sizes, k=games), _SHORT_GAME, budget, is_disorderly=True)

    def results(self) -> list[Result]:
        names = (name for name in INVARIANTS if name != POINTS.name or self.rules.points)
        return [self._row(name) for name in dict.fromkeys([*names, *self.record.broken])]

    def _row(self, name: str) -> Result:
        if broken := self.record.broken.get(name):
            detail = f"This is a fault in ono99core, not in the ruleset: {broken.reason}."
            # An engine that is broken may not get through its own game again.
            with suppress(Exception):
                detail += f" {tell(broken.game)}"
            return Result("invariant", name, "refuted", "witness", detail, witness=broken.game)
        if name in self.proved and not self.record.broken:
            return Result("invariant", name, "proved", "z3", INVARIANTS[name])
        if self.sightings and name in self.record.tested:
            return Result("invariant", name, "tested", "play", INVARIANTS[name])
        return Result("invariant", name, "unknown", "play", "The games stopped before this.")

    def _play(
        self, tables: Sequence[int], length: int, budget: Budget, is_disorderly: bool = False
    ) -> None:
        with suppress(OutOfTime):
            for number, players in enumerate(tables):
                budget.check()
                with suppress(Broken):
                    referee = Referee.of_a_deal(self.rules, players, number, self.record)
                    self._play_game(referee, number, length, budget, is_disorderly)
        self.sightings.sort(key=lambda sighting: sighting.move_number)

    def _play_game(
        self, referee: Referee, number: int, length: int, budget: Budget, is_disorderly: bool
    ) -> None:
        """Odd games are careless, and so see many rounds; even ones see long rounds."""
        game, random, weighed = referee.game, Random(number), 0
        disorder = random.random() if is_disorderly else 0
        for _ in range(length):
            if game.over or weighed > _MOST_WEIGHED:
                break
            budget.check()
            view = game.view(game.turn)
            weighed += len(view.legal_moves) + self.rules.deck_size // 20
            if random.random() < disorder:
                referee.meddle(random)
                continue
            moves = view.legal_moves if number % 2 else view.safe_moves or view.legal_moves
            facts = referee.play(random.choice(moves))
            if not is_disorderly:
                self.sightings.append(Sighting(facts, game, game.move_number))
        if is_disorderly:
            referee.play_illegally(random)
            referee.check_view(number % game.players)
            if number % 4 == 0:
                referee.check_save()

    def play_out(self, scene: Scene) -> None:
        with suppress(Broken, SetupError):
            game = Game.at(self.rules, scene.position, 0, starters=[scene.starter] * 2)
            referee = Referee(game, self.record)
            if scene.move.card == FORFEIT and scene.move.target is not None:
                referee.forfeit(scene.move.target)
            elif scene.move in game.legal_moves():
                referee.play(scene.move)
