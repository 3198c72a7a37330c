"""Plain play: games from real shuffles, at every size of table, by the simple bots."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

from ...engine import Option, Table
from ...play import Playout, Watcher
from ...rules import Ruleset
from ..budget import Budget
from ..facts import Facts, facts_of_the_table
from ..standing import standing_of
from .goals import Goal, Goals

LONGEST_GAME = 5_000

# Random players try everything, and careful ones get further.
_LINEUPS = (["random"], ["safe"], ["random"], ["greedy", "safe"])
_SETTING_UP = 1 / 2
_MOVES_WATCHED_FOR_ONE = 50


def playouts(rules: Ruleset, sizes: Sequence[int]) -> Iterator[tuple[int, Playout, list[str]]]:
    """Deals without end, each with its seed and its bots. They are the same on any machine."""
    tables = cycle((players, bots) for bots in _LINEUPS for players in sizes)
    for seed, (players, bots) in zip(count(), tables):
        yield seed, Playout.dealt(rules, players, seed), bots


def play_for(goals: Goals, sizes: Sequence[int]) -> Iterator[None]:
    """Puts every move to the goals, and pauses after each game."""
    for _, playout, bots in playouts(goals.rules, sizes):
        watcher = _Watcher(goals, playout)
        playout.play(bots, LONGEST_GAME, watcher)
        goals.budget.spend(_SETTING_UP + playout.table.move_number / _MOVES_WATCHED_FOR_ONE)
        yield


def moves_in_play(rules: Ruleset, games: int, budget: Budget) -> list[Facts]:
    """What the card did in each move of so many games, once for all that the rules take alike."""
    moves: list[Facts] = []
    goals = Goals(rules, [Goal(moves.append, frozenset())], budget)
    for _ in islice(play_for(goals, rules.table_sizes), games):
        if not budget:
            break
    return moves


def eliminates_in_play(rules: Ruleset, games: int) -> bool:
    for _, playout, bots in islice(playouts(rules, rules.table_sizes[:1]), games):
        playout.play(bots, LONGEST_GAME)
        if playout.table.players_in < len(playout.table.seats):
            return True
    return False


class _Watcher(Watcher):
    def __init__(self, goals: Goals, playout: Playout) -> None:
        self._goals, self._playout = goals, playout
        self._minds_copies = "copies" in goals.reads
        self._busts = [0] * len(playout.table.seats)
        self._minds_busts = "busts" in goals.reads
        self._wanting: list[Goal] = []

    def before(self, table: Table, option: Option, target: int) -> None:
        copies = table.mover.hand.to_list().count(option.card) if self._minds_copies else 1
        lead = self._goals.lead(table, option, copies)
        if self._minds_busts:
            self._busts[table.mover.number] += option.move.outcome_at(table.total).bust
        if lead.goals:
            self._lead, self._wanting = lead, [g for g in lead.goals if g in self._goals.open]
            if self._wanting:
                self._before = standing_of(table)

    def after(self, table: Table) -> bool:
        if not self._wanting:
            return False
        goals, before = self._goals, self._before
        goals.budget.spend(1 / 8)
        facts = facts_of_the_table(before, standing_of(table), self._busts[before.turn])
        wanting, self._wanting = self._wanting, []
        if met := goals.met(wanting, self._lead, facts):
            goals.offer(self._playout.game(), met)
        return not goals.open or not goals.budget
