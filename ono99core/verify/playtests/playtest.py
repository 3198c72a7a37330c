"""Tests the invariants: whole seeded games at every table size, then the state machine."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from random import Random
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, Verbosity, configuration, seed, settings
from hypothesis.errors import Flaky
from hypothesis.stateful import invariant, run_state_machine_as_test

from ...engine import Game
from ...rules import Ruleset
from ..clock import Clock, OutOfTime
from ..facts import Facts, spread
from .machine import GameMachine
from .referee import Broken, Record, Referee

_MOVES = 2_000
_LONGEST_GAME = 200
_MOST_GAMES = 60
_TABLES_EMPTIED = 7
_MACHINE_GAMES = 30

_HYPOTHESIS = threading.Lock()


class Sighting(NamedTuple):
    """A move of a real game; `game` may have gone on after it."""

    facts: Facts
    game: Game
    move_number: int

    def witness(self) -> Game:
        return self.game.rewind(self.move_number)


class _Stop(BaseException):
    """Hypothesis would take an `Exception` for a failure, and try to shrink it."""


class Playtest:
    """What real games showed: the moves that were seen, and the record of the invariants."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.sightings: list[Sighting] = []
        self.record = Record()

    def play_games(self, clock: Clock) -> None:
        sizes = range(self.rules.players.min, self.rules.players.max + 1)
        with suppress(OutOfTime):
            for number, players in zip(range(_MOST_GAMES), cycle(sizes)):
                if number >= len(sizes) and len(self.sightings) >= _MOVES:
                    break
                length = min(_LONGEST_GAME, 2 * _MOVES // len(sizes))
                with suppress(Broken):
                    self._play_game(players, number, length, clock)
            for players in spread(sizes, _TABLES_EMPTIED):
                with suppress(Broken):
                    self._empty_table(players, clock)

    def _play_game(self, players: int, number: int, length: int, clock: Clock) -> None:
        """Odd games are careless, and so see many rounds; even ones see long rounds."""
        clock.check()
        referee, random = Referee(self.rules, players, number, self.record), Random(number)
        game = referee.game
        while not game.over and game.move_number < length:
            clock.check()
            view = game.view(game.turn)
            moves = view.legal_moves if number % 2 else view.safe_moves or view.legal_moves
            facts = referee.play(random.choice(moves))
            self.sightings.append(Sighting(facts, game, game.move_number))
        referee.check_view(number % players)
        referee.check_save()

    def _empty_table(self, players: int, clock: Clock) -> None:
        """Forfeits in turn and out of it, which the machine's few games may never get to."""
        referee = Referee(self.rules, players, 0, self.record)
        game = referee.game
        while (mover := game.turn) is not None:
            clock.check()
            referee.forfeit(mover if len(game.players_in) % 2 else game.players_in[-1])
            if not game.over:
                referee.play(game.legal_moves()[0])

    def run_machine(self, clock: Clock) -> None:
        @seed(0)
        class Machine(GameMachine):
            ruleset, _record = self.rules, self.record

            @invariant(check_during_init=True)
            def is_in_time(self) -> None:
                if not clock.left:
                    raise _Stop

        options = settings(
            settings.get_profile("default"),
            max_examples=_MACHINE_GAMES,
            stateful_step_count=25,
            database=None,
            deadline=None,
            phases=(Phase.generate, Phase.shrink),
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        try:
            if not clock.left:
                raise _Stop
            with _HYPOTHESIS, _temporary_storage(), suppress(Broken):
                run_state_machine_as_test(Machine, settings=options)
        except (_Stop, Flaky):
            # To Hypothesis, a game that is stopped short of an earlier one looks inconsistent.
            if clock.left:
                raise
            clock.give_up()


@contextmanager
def _temporary_storage() -> Iterator[None]:
    """Even with no database, Hypothesis would leave a cache in the user's folder."""
    storage = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory(prefix="ono99-") as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            # Older releases of Hypothesis return the path itself.
            configuration.set_hypothesis_home_dir(getattr(storage, "path", storage))  # type: ignore[arg-type]
