"""Puts moves to the questions that want a witness."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from ...common import fold
from ...engine import NO_CARD, Game, Option, Situation, Table
from ...rules import Ruleset, variables_read
from ..budget import Budget
from ..facts import Facts, Question, facts_of_the_card, last_facts

_MOST_REMEMBERED = 50_000
_SETTING_UP_A_GAME = 10


@dataclass(eq=False)
class Goal:
    """A move to look for. `reads` names the facts that the question reads, which steers the search.

    `candidate` is a move that the prover could not rule out, for the search to head for.
    """

    question: Question
    reads: frozenset[str]
    witness: Game | None = None
    candidate: Facts | None = None


class _NeedsTheTable(Exception):
    """A question read a fact that is known only once the move has been made."""


class _FactsOfTheCard(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise _NeedsTheTable


class Lead(NamedTuple):
    """The goals that a move meets, or may meet by what it does to the table."""

    goals: Sequence[Goal]
    facts: Facts


_NO_LEAD = Lead((), {})


class Goals:
    """A goal is `open` until it has a witness; or with `shortens`, while a shorter one may be.

    Most moves meet no goal, whatever they do to the table, and that is remembered.
    """

    def __init__(
        self, rules: Ruleset, goals: Sequence[Goal], budget: Budget, shortens: bool = False
    ) -> None:
        self.rules, self.budget, self.open, self._shortens = rules, budget, list(goals), shortens
        self.reads = variables_read(rules).union(*(goal.reads for goal in goals))
        read = (name for name in Situation._fields if name in self.reads - {"total", "copies"})
        self._situation = attrgetter("total", *read)
        self._leads: dict[Hashable, Lead] = {}

    def most_moves(self, goals: Iterable[Goal]) -> float:
        """The length of the longest game that could be of use to one of these."""
        lengths = (g.witness.move_number if g.witness else inf for g in goals if g in self.open)
        return max(lengths, default=0)

    def lead(self, table: Table, option: Option, copies: int) -> Lead:
        """What can be told of a move before it is made."""
        key = option, copies, self._situation(table)
        if (lead := self._leads.get(key)) is None:
            if len(self._leads) == _MOST_REMEMBERED:
                self._leads.clear()
            lead = self._leads[key] = self._ask(table, option, copies)
        return lead

    def _ask(self, table: Table, option: Option, copies: int) -> Lead:
        self.budget.spend((2 + len(self.open)) / 16)
        move, situation = option.move, table.situation(0 if option.card == NO_CARD else copies)
        asked = (fold(move.card), move.choice, situation, move.outcome_at(table.total))
        facts = _FactsOfTheCard(facts_of_the_card(self.rules, *asked))
        goals = [goal for goal in self.open if _may_meet(goal, facts)]
        return Lead(goals, facts) if goals else _NO_LEAD

    def wanting(self, goals: Iterable[Goal], moves: int, players: int) -> list[Goal]:
        """Those to which a game of that size would be of use."""
        return [
            goal
            for goal in goals
            if goal in self.open and not (goal.witness and (moves, players) >= _size(goal.witness))
        ]

    def met(self, goals: Sequence[Goal], lead: Lead, of_the_table: Facts) -> list[Goal]:
        self.budget.spend((1 + len(goals)) / 16)
        facts = {**lead.facts, **of_the_table}
        return [goal for goal in goals if goal.question(facts)]

    def offer(self, game: Game | None, goals: Sequence[Goal]) -> None:
        """Makes the game the witness of each of these goals that its last move really meets."""
        if game is None:
            return
        self.budget.spend(_SETTING_UP_A_GAME + game.move_number / 4)
        facts = last_facts(game)
        for goal in self.wanting(goals, *_size(game)):
            if goal.question(facts):
                goal.witness = game.copy()
                if not self._shortens:
                    self.open.remove(goal)


def _size(game: Game) -> tuple[int, int]:
    return game.move_number, game.players


def _may_meet(goal: Goal, facts: Facts) -> bool:
    try:
        return bool(goal.question(facts))
    except _NeedsTheTable:
        return True
