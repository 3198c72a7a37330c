"""Reads a situation off a table, and knows which situations a ruleset cannot tell apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from ..common import fold
from ..rules import ON_THE_TABLE, VARIABLES, Ruleset, all_effects, constants_compared, count_naming
from .deck import NO_CARD
from .kernel import Situation


def situation_of(rules: Ruleset, table: object, copies: int) -> Situation:
    """The one place where a situation is built: the table has an attribute for each variable."""
    values = {name: getattr(table, name) for name in ON_THE_TABLE}
    card = values["last_card"]
    values["last_card"] = "" if card == NO_CARD else fold(rules.cards[card].name)
    return Situation(copies=copies, **values)


class Distinctions:
    """A ruleset tells situations apart only by the variables that it reads.

    If it only compares one with constants, then only by where the value lies among those.
    """

    def __init__(self, rules: Ruleset, counts_targets: bool) -> None:
        read = constants_compared(rules) | {"total": None}
        if counts_targets and count_naming(all_effects(rules)):
            read["players_present"] = None
        self._constants = {
            name: None if read[name] is None else sorted(read[name] or ())
            for name in Situation._fields
            if name in read
        }
        self.reads_copies = "copies" in read
        self.spans = {name: _span(rules, name) for name in ON_THE_TABLE if name in read}

    def kind_of(self, situation: Situation) -> tuple[Any, ...]:
        """Equal for two situations only if every card does the same in both."""
        return tuple(self._traits(situation))

    def _traits(self, situation: Situation) -> Iterator[Any]:
        for name, constants in self._constants.items():
            value = getattr(situation, name)
            if constants is None:
                yield value
            elif isinstance(value, str):
                yield value if value in constants else None
            else:
                yield bisect_left(constants, value) + bisect_right(constants, value)


def _span(rules: Ruleset, name: str) -> int:
    if VARIABLES[name].kind is str:
        return len(rules.cards) + 1
    least, most = VARIABLES[name].bounds(rules)
    assert least is not None
    assert most is not None
    return most - least + 1
