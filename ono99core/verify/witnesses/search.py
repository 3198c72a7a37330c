"""Looks for real games whose last move answers a question. It proves nothing by failing.

Sweeps outwards from the deal find short games, and bots that aim at a question find long ones.
"""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import inf

from ...engine import Game
from ...rules import VARIABLES, Origin, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import spread
from .bots import Aim, Bots, aims_at_candidate, aims_at_extremes, aims_at_the_end, aims_at_the_total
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
_NEAR_THE_DEAL = 15_000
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
        # Most witnesses are a few moves long, so a small effort goes first to those.
        near = _NEAR_THE_DEAL / max(self.effort.left, 2 * _NEAR_THE_DEAL)
        self.sweep(self.deals, self.by_situation(), max(near, 1 / 6))
        for card, _ in goals.missed.most_common(_CARDS_SPARED):
            self.sweep(self.likeliest(goals.open), self.by_situation(), 1 / 10, sparing=card)
        later = []
        if fewest > 2 or any(goal.reads & _LATER_IN_A_GAME for goal in goals.open):
            later = self.sweep(self.deals, BY_HIGHEST_TOTAL, 1 / 8)
        # A full table has the most tokens to spend, and the fewest cards to get through.
        self.let_bots_play(aims_at_candidate, 2 / 3, at_full_table=True)
        self.let_bots_play(partial(aims_at_the_end, rules=self.rules), 1 / 3, at_full_table=False)
        self.sweep(later, at_each_stage(self.by_situation()), 1 / 6)
        self.let_bots_play(aims_at_extremes, 1 / 2, at_full_table=True)
        for aims in (aims_at_candidate, aims_at_extremes):
            self.let_bots_play(aims, 1 / 4, at_full_table=False)
        for at_full_table in (True, False):
            self.let_bots_play(aims_at_the_total, 1 / 4, at_full_table)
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
        return _examine_all(self.goals, starts, novelty, self.effort.share(share), sparing)

    def let_bots_play(
        self, aims: Callable[[Goal], list[Aim]], share: float, at_full_table: bool
    ) -> None:
        """Teams of bots take turns, a move each. Then a sweep looks round where they got to."""
        wanted: dict[tuple[Sketch, Aim], list[Goal]] = {}
        for goal in self.goals.open:
            smaller = [deal for deal in self.likeliest([goal]) if deal is not self.deals[-1]]
            for start, aim in product(
                self.deals[-1:] if at_full_table else (smaller or self.deals)[:1], aims(goal)
            ):
                wanted.setdefault((start, aim), []).append(goal)
        effort = self.effort.share(share * 5 / 6)
        teams = [(Bots(*key), Goals(goals, self.goals)) for key, goals in wanted.items()]
        playing = deque((bots.play(effort), goals) for bots, goals in teams)
        while playing and effort:
            positions, goals = playing.popleft()
            if goals.open and (sketch := next(positions, None)):
                goals.examine(sketch, effort)
                playing.append((positions, goals))
        effort = self.effort.share(share / 4)
        unmet = [(bots, goals) for bots, goals in teams if goals.open and len(bots.records) > 1]
        for done, (bots, goals) in enumerate(unmet):
            records = spread(bots.records[:0:-1], _RECORDS_SWEPT)
            novelty = at_each_stage(by_situation(self.rules, goals.reads))
            _examine_all(goals, records, novelty, effort.share(1 / (len(unmet) - done)))


def _examine_all(
    goals: Goals,
    starts: Sequence[Sketch],
    novelty: Novelty,
    effort: Effort,
    sparing: int | None = None,
) -> list[Sketch]:
    """Examines what a sweep reaches. Returns the first position at each stage of the game."""
    firsts: dict[Hashable, Sketch] = {}
    for sketch in sweep(starts, novelty, effort, sparing):
        if not goals.open:
            break
        firsts.setdefault(stage_of(sketch), sketch)
        goals.examine(sketch, effort)
    return list(firsts.values())
