"""What a game's cases set out to cover, and which of that a move shows.

A move has marks, each of which says something of it in words. A goal asks for one or more.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...rules import (
    ASKED,
    Action,
    Choice,
    Effect,
    Ruleset,
    all_effects,
    live_effects,
    walk_effects,
)

REFUSALS = "illegal moves"
AFTER_ANOTHER = "after another player's turn"
_WHO = {"mover": "the mover", "others": "the others"}


class Goal(NamedTuple):
    """`group` is its heading in the report.

    A goal that is not `required` may well be impossible, so it is taken if play comes upon it, and
    is not missed otherwise. `card`, `choice` and `total` are what it needs, as far as is known.
    """

    marks: tuple[str, ...]
    group: str
    clauses: tuple[str, ...]
    required: bool = True
    card: str | None = None
    choice: Choice | None = None
    total: int | None = None

    @property
    def words(self) -> str:
        return ", ".join(self.marks)

    def beside(self, other: "Goal", required: bool = False) -> "Goal":
        """The goal of a move that meets both."""
        clauses = tuple(dict.fromkeys(self.clauses + other.clauses))
        return self._replace(marks=self.marks + other.marks, clauses=clauses, required=required)


def goal_of(mark: str, group: str, clause: str, required: object = True) -> Goal:
    return Goal((mark,), group, (clause,), bool(required))


def actions_in(effects: Sequence[Effect]) -> list[Action]:
    return [each for each in walk_effects(effects) if isinstance(each, Action)]


def live_actions(rules: Ruleset) -> list[Action]:
    live = live_effects(rules)
    return [each for each in all_effects(rules) if isinstance(each, Action) and each.name in live]


def mark_of_effect(field: str) -> str:
    effect, who = ASKED[field]
    whom = _WHO.get(who, f"the {who} player")
    return f"{effect.called} for {whom}" if effect.takes_who else effect.called
