"""Tests the invariants on seeded games: whole ones at every table size, then disorderly ones.

It leaves Hypothesis alone, which would reseed the program's global `random`.
"""

from contextlib import suppress
from itertools import cycle
from random import Random
from typing import NamedTuple

from ...engine import Game, Move
from ...rules import FORFEIT, STUCK, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import Facts, choices_of, spread
from .referee import Broken, Record, Referee

_MOVES = 2_000
_LONGEST_GAME = 200
_MOST_GAMES = 60
_TABLES_EMPTIED = 7
_DISORDERLY_GAMES = 30
_TRIALS_IN_A_GAME = 40
_GAMES_FOR_EACH_SAVE = 7
_GAMES_FOR_A_SHORTER_FAULT = 200


class Sighting(NamedTuple):
    """A move of a real game; `game` may have gone on after it."""

    facts: Facts
    game: Game
    move_number: int

    def witness(self) -> Game:
        return self.game.rewind(self.move_number)


class Playtest:
    """What real games showed: the moves that were seen, and the record of the invariants."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.sightings: list[Sighting] = []
        self.record = Record()

    def play_games(self, clock: Clock, moves: int = _MOVES) -> None:
        sizes = range(self.rules.players.min, self.rules.players.max + 1)
        with suppress(OutOfTime):
            for number, players in zip(range(_MOST_GAMES), cycle(sizes)):
                if number >= len(sizes) and len(self.sightings) >= moves:
                    break
                length = min(_LONGEST_GAME, 2 * moves // len(sizes))
                with suppress(Broken):
                    self._play_game(players, number, length, clock)
            for players in spread(sizes, _TABLES_EMPTIED):
                with suppress(Broken):
                    self._empty_table(players, clock)

    def _play_game(self, players: int, number: int, length: int, clock: Clock) -> None:
        """Odd games are careless, and so see many rounds; even ones see long rounds."""
        clock.check()
        referee, random = (
            Referee.of_a_deal(self.rules, players, number, self.record),
            Random(number),
        )
        game = referee.game
        while not game.over and game.move_number < length:
            clock.check()
            view = game.view(game.turn)
            moves = view.legal_moves if number % 2 else view.safe_moves or view.legal_moves
            facts = referee.play(random.choice(moves))
            self.sightings.append(Sighting(facts, game, game.move_number))
        referee.check_view(number % players)
        if number % _GAMES_FOR_EACH_SAVE == 0:
            referee.check_save()

    def _empty_table(self, players: int, clock: Clock) -> None:
        """Forfeits in turn and out of it, which the machine's few games may never get to."""
        referee = Referee.of_a_deal(self.rules, players, 0, self.record)
        game = referee.game
        while (mover := game.turn) is not None:
            clock.check()
            referee.forfeit(mover if len(game.players_in) % 2 else game.players_in[-1])
            if not game.over:
                referee.play(game.legal_moves()[0])

    def play_disorderly_games(self, clock: Clock) -> None:
        """Games with forfeits and illegal moves. After a fault, more look for a shorter game."""
        with suppress(OutOfTime):
            for number in range(_GAMES_FOR_A_SHORTER_FAULT):
                if number >= _DISORDERLY_GAMES and not self.record.broken:
                    break
                with suppress(Broken):
                    self._play_disorderly_game(number, clock)

    def _play_disorderly_game(self, number: int, clock: Clock) -> None:
        clock.check()
        random, players = Random(number), self.rules.players
        referee = Referee.of_a_deal(
            self.rules, random.randint(players.min, players.max), number, self.record
        )
        usual = (*[play] * 12, forfeit, play_nonsense, look)
        for _ in range(_TRIALS_IN_A_GAME):
            clock.check()
            was_over, pick = referee.game.over, random.randrange(10_000)
            if random.randrange(6):
                random.choice(usual)(referee, pick)
            else:
                choice, target = (random.choice((None, random.randrange(9))) for _ in range(2))
                play_illegally(referee, pick, choice, target)
            if was_over:
                break
        if number % _GAMES_FOR_EACH_SAVE == 0:
            referee.check_save()


_NONSENSE = (STUCK, "", " ", "@", ":", "a:b:c", FORFEIT, f"{FORFEIT}@-1", f"{STUCK}@0", "\x00")


def play(referee: Referee, pick: int) -> None:
    if moves := referee.game.legal_moves():
        referee.play(moves[pick % len(moves)])


def forfeit(referee: Referee, pick: int) -> None:
    game = referee.game
    if not game.over:
        referee.forfeit(game.players_in[pick % len(game.players_in)])


def play_illegally(referee: Referee, pick: int, choice: int | None, target: int | None) -> None:
    """Any card with any choice and target; if that is legal, it comes from the wrong seat."""
    game, cards = referee.game, referee.rules.cards
    card = cards[pick % len(cards)]
    choices = (*choices_of(card), 1_000_001)
    move = Move(card.name, None if choice is None else choices[choice % len(choices)], target)
    mover = game.turn or 0
    if move in game.legal_moves():
        referee.refuse(move, (mover + 1) % game.players)
        referee.refuse(move, None)
        referee.refuse(move, mover, game.move_number + 1)
    else:
        referee.refuse(move, mover)


def play_nonsense(referee: Referee, pick: int) -> None:
    text = _NONSENSE[pick % len(_NONSENSE)]
    if text not in referee.game.legal_moves():
        referee.refuse(text, referee.game.turn or 0)


def look(referee: Referee, pick: int) -> None:
    viewers = (None, *range(referee.game.players))
    referee.check_view(viewers[pick % len(viewers)])
