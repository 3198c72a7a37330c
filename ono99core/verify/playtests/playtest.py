"""Tests the engine's invariants on seeded games, and proves those that can be proved.

It leaves Hypothesis alone, which would reseed the program's global `random`.
"""

from contextlib import suppress
from itertools import cycle
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ...engine import Game, Move, SetupError
from ...rules import FORFEIT, STUCK, Ruleset
from ..budget import Budget, OutOfTime
from ..facts import Facts, choices_of, spread
from ..report import Result
from ..words import tell
from .expected import CHECKS, POINTS
from .referee import INVARIANTS, Broken, Record, Referee

if TYPE_CHECKING:
    from ..proofs.agreement import Scene
    from ..proofs.prover import Prover

_SHORT_GAME = 60
_MOVES = 2_000
_LONGEST_GAME = 200
_MOST_GAMES = 60
_TABLES_EMPTIED = 7
_DISORDERLY_GAMES = 30
_TRIALS_IN_A_GAME = 40
_GAMES_FOR_EACH_SAVE = 7
_GAMES_FOR_A_SHORTER_FAULT = 200
# A game is cut short once the referee has looked at so many legal moves, or twenty times
# as many cards.
_MOST_MOVES_WEIGHED = 10_000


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
        self._proved: set[str] = set()
        self._sizes = rules.table_sizes

    @property
    def seen(self) -> list[Facts]:
        return [sighting.facts for sighting in self.sightings]

    def earliest_first(self) -> list[Sighting]:
        return sorted(self.sightings, key=lambda sighting: sighting.move_number)

    def play_a_little(self, budget: Budget) -> None:
        """A careful game and a careless one, at the smallest table and at the largest."""
        self.sightings.clear()
        with suppress(OutOfTime):
            for number, place in enumerate((0, 0, -1, -1)):
                with suppress(Broken):
                    self._play_game(self._sizes[place], number, _SHORT_GAME, budget)

    def play_at_length(self, budget: Budget, moves: int = _MOVES) -> None:
        """Whole games at every table size, and then games with forfeits and illegal moves."""
        with suppress(OutOfTime):
            self._play_at_every_size(budget.share(2 / 3), moves)
        with suppress(OutOfTime):
            for players in spread(self._sizes, _TABLES_EMPTIED):
                with suppress(Broken):
                    self._empty_table(players, budget)
            # After a fault, more games look for a shorter one that shows it.
            for number in range(_GAMES_FOR_A_SHORTER_FAULT):
                if number < _DISORDERLY_GAMES or self.record.broken:
                    with suppress(Broken):
                        self._play_disorderly_game(number, budget)

    def prove(self, prover: "Prover", budget: Budget, effort: float) -> None:
        """Where the prover has a doubt of an invariant, the referee watches the real move."""
        if prover.table_fault:
            self._play_out(prover.table_fault)
        for check in CHECKS if prover.knows_the_table else ():
            with suppress(OutOfTime), prover.within(budget.share(2 / 3), effort):
                if scene := prover.doubt(check):
                    self._play_out(scene)
                else:
                    self._proved.add(check.name)

    def results(self, only_broken: bool = False) -> list[Result]:
        names = [name for name in INVARIANTS if name != POINTS.name or self.rules.points]
        every = dict.fromkeys([*names, *self.record.broken])
        return [self._row(name) for name in (self.record.broken if only_broken else every)]

    def _row(self, name: str) -> Result:
        if broken := self.record.broken.get(name):
            detail = f"This is a fault in ono99core, not in the ruleset: {broken.reason}."
            # An engine that is broken may not get through its own game again.
            with suppress(Exception):
                detail += f" {tell(broken.game)}"
            return Result("invariant", name, "refuted", "witness", detail, witness=broken.game)
        if name in self._proved and not self.record.broken:
            return Result("invariant", name, "proved", "z3", INVARIANTS[name])
        if self.sightings and name in self.record.tested:
            return Result("invariant", name, "tested", "play", INVARIANTS[name])
        return Result("invariant", name, "unknown", "play", "The games stopped before this.")

    def _play_at_every_size(self, budget: Budget, moves: int) -> None:
        length = min(_LONGEST_GAME, 2 * moves // len(self._sizes))
        for number, players in zip(range(_MOST_GAMES), cycle(self._sizes)):
            if number >= len(self._sizes) and len(self.sightings) >= moves:
                break
            with suppress(Broken):
                referee = self._play_game(players, number, length, budget)
                referee.check_view(number % players)
                if number % _GAMES_FOR_EACH_SAVE == 0:
                    referee.check_save()

    def _play_game(self, players: int, number: int, length: int, budget: Budget) -> Referee:
        """Odd games are careless, and so see many rounds; even ones see long rounds."""
        budget.check()
        referee = Referee.of_a_deal(self.rules, players, number, self.record)
        game, random, weighed = referee.game, Random(number), 0
        while not game.over and game.move_number < length and weighed < _MOST_MOVES_WEIGHED:
            budget.check()
            view = game.view(game.turn)
            moves = view.legal_moves if number % 2 else view.safe_moves or view.legal_moves
            facts = referee.play(random.choice(moves))
            self.sightings.append(Sighting(facts, game, game.move_number))
            weighed += len(view.legal_moves) + self.rules.deck_size // 20
        return referee

    def _play_out(self, scene: "Scene") -> None:
        with suppress(Broken, SetupError):
            referee = Referee(
                Game.at(self.rules, scene.position, 0, starters=[scene.starter] * 2), self.record
            )
            if scene.move.card == FORFEIT and scene.move.target is not None:
                referee.forfeit(scene.move.target)
            elif scene.move in referee.game.legal_moves():
                referee.play(scene.move)

    def _empty_table(self, players: int, budget: Budget) -> None:
        """Forfeits in turn and out of it, which the machine's few games may never get to."""
        referee = Referee.of_a_deal(self.rules, players, 0, self.record)
        game = referee.game
        while (mover := game.turn) is not None:
            budget.check()
            referee.forfeit(mover if len(game.players_in) % 2 else game.players_in[-1])
            if not game.over:
                referee.play(game.legal_moves()[0])

    def _play_disorderly_game(self, number: int, budget: Budget) -> None:
        budget.check()
        random = Random(number)
        referee = Referee.of_a_deal(self.rules, random.choice(self._sizes), number, self.record)
        usual = (*[play] * 12, forfeit, play_nonsense, look)
        for _ in range(_TRIALS_IN_A_GAME):
            budget.check()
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


# What a disorderly game may try next. Each takes numbers, which pick from what there is.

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
