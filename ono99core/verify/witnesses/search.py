"""Looks for real games whose last move answers a question. It proves nothing by failing.

Sweeps outwards from the deal find short games, and bots that aim at a question find long ones.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from math import inf

from ...engine import Game
from ...rules import VARIABLES, Origin, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import spread
from .bots import Aim, Bots, aims_at_candidate, aims_at_extremes, aims_at_the_total
from .effort import Effort
from .goals import Goal, Goals
from .sketch import Sketch
from .sweep import (
    BY_CARDS_LEFT,
    BY_HIGHEST_TOTAL,
    Novelty,
    at_each_stage,
    by_situation,
    deals,
    stage_of,
    sweep,
)

__all__ = ["Goal", "find_games", "find_witnesses"]

_LATER_IN_A_GAME = {
    name for name, spec in VARIABLES.items() if spec.origin in (Origin.MOVER, Origin.TABLE)
} - {"deck_size"}
_TABLE_SIZES = 8
_CARDS_SPARED = 3
_RECORDS_SWEPT = 8


def find_witnesses(rules: Ruleset, goals: Sequence[Goal], effort: int, clock: Clock) -> None:
    """Gives each goal a witness, or a shorter one, looking at no more than about `effort` moves."""
    if goals:
        with suppress(OutOfTime):
            _Search(rules, Goals(goals), Effort(effort, clock)).run()


def find_games(rules: Ruleset, goals: Sequence[Goal], effort: int = 30_000) -> list[Game | None]:
    """For each goal, a game from the deal whose last move meets it, or None if none was found.

    It needs no Z3, and stops by a count of moves, so it finds the same games on any machine.
    """
    find_witnesses(rules, goals, effort, Clock(inf))
    return [goal.witness for goal in goals]


class _Search:
    def __init__(self, rules: Ruleset, goals: Goals, effort: Effort) -> None:
        self.rules, self.goals, self.effort = rules, goals, effort
        self.deals = deals(rules, range(rules.players.min, rules.players.max + 1), effort)

    def run(self) -> None:
        goals, fewest = self.goals, self.rules.players.min
        self.sweep(self.deals, self.by_situation(), 1 / 6)
        for card, _ in goals.missed.most_common(_CARDS_SPARED):
            self.sweep(self.likeliest(goals.open), self.by_situation(), 1 / 10, sparing=card)
        later = []
        if fewest > 2 or any(goal.reads & _LATER_IN_A_GAME for goal in goals.open):
            later = self.sweep(self.deals, BY_HIGHEST_TOTAL, 1 / 8)
        self.let_bots_play(aims_at_candidate, 1 / 3)
        self.sweep(later, at_each_stage(self.by_situation()), 1 / 6)
        self.let_bots_play(aims_at_extremes, 1 / 2)
        self.let_bots_play(aims_at_the_total, 1 / 3)
        # Forfeits come late, since a witness is plainer without them.
        emptied = [self.deals[0].down_to(size) for size in range(2, fewest)]
        going_on = [sketch for sketch in emptied if not sketch.table.over]
        self.sweep(going_on, at_each_stage(self.by_situation()), 1 / 3)
        self.sweep(spread(self.deals, _TABLE_SIZES), BY_CARDS_LEFT, 1 / 2)
        self.sweep(self.deals, at_each_stage(self.by_situation()), 1)

    def by_situation(self) -> Novelty:
        return by_situation(self.rules, (name for goal in self.goals.open for name in goal.reads))

    def likeliest(self, goals: Sequence[Goal]) -> list[Sketch]:
        """The deals of the sizes that the prover points to, or else the smallest and largest."""
        sizes = {
            g.candidate["players_in"] for g in goals if g.candidate and "players_in" in g.reads
        }
        found = [deal for deal in self.deals if deal.dealt_to in sizes]
        return found or spread(self.deals, 2)

    def sweep(
        self, starts: Sequence[Sketch], novelty: Novelty, share: float, sparing: int | None = None
    ) -> list[Sketch]:
        """Examines what the sweep reaches. Returns the first position at each stage of the game."""
        effort = self.effort.share(share)
        firsts: dict[Hashable, Sketch] = {}
        for sketch in sweep(starts, novelty, effort, sparing):
            if not self.goals.open:
                break
            firsts.setdefault(stage_of(sketch), sketch)
            self.goals.examine(sketch, effort)
        return list(firsts.values())

    def let_bots_play(self, aims: Callable[[Goal, Sketch], list[Aim]], share: float) -> None:
        """Teams of bots take turns, a move each. Then a sweep looks round where they got to."""
        wanted: dict[tuple[Sketch, Aim], list[Goal]] = {}
        for goal in self.goals.open:
            # A full table has the most tokens to spend, and the fewest cards to get through.
            for start in dict.fromkeys([self.deals[-1], *spread(self.likeliest([goal]), 2)]):
                for aim in aims(goal, start):
                    wanted.setdefault((start, aim), []).append(goal)
        effort, teams = self.effort.share(share * 3 / 4), [Bots(*key) for key in wanted]
        playing: deque[tuple[Iterator[Sketch], list[Goal]]] = deque(
            (team.play(effort), goals) for team, goals in zip(teams, wanted.values(), strict=True)
        )
        while playing and effort:
            positions, goals = playing.popleft()
            if any(goal in self.goals.open for goal in goals) and (sketch := next(positions, None)):
                self.goals.examine(sketch, effort)
                playing.append((positions, goals))
        records = [each for team in teams for each in spread(team.records[:0:-1], _RECORDS_SWEPT)]
        self.sweep(records, at_each_stage(self.by_situation()), share / 3)
