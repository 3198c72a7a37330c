"""Whether a game can come to a move that differs: by a witness, or else by the prover."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...common import fold
from ...engine import Game, Situation
from ...rules import Ruleset
from ..clock import Clock, OutOfTime
from ..facts import Facts, situation_of
from ..proofs import make_prover
from ..witnesses import Goal, find_witnesses
from .behaviour import Pair, Traits
from .region import Pins, Region, has_values

if TYPE_CHECKING:
    from ..proofs.prover import Prover

_FIRST_EFFORT, _FULL_EFFORT = 3_000, 30_000


class Sought(NamedTuple):
    """A move in a game of `rules`: one of these pairs, with traits that depend on `variables`."""

    rules: Ruleset
    pairs: Sequence[Pair]
    pins: Pins
    variables: Iterable[str]


class Evidence:
    """`notes` gets the reason if the prover cannot be used."""

    def __init__(self, before: Ruleset, after: Ruleset, clock: Clock, notes: list[str]) -> None:
        self._sides, self._clock, self._notes = {"after": after, "before": before}, clock, notes
        self._provers: dict[int, Prover | None] = {}

    def not_ruled_out(
        self, regions: Sequence[Region], may_search: bool
    ) -> list[tuple[Region, Game | None]]:
        """The regions that a game may come to, each with such a game if one was found."""

        def seek(places: Iterable[int], way: int, effort: int) -> None:
            wanted = [n for n in places if may_search and not games[n] and ways[n][way:]]
            found = self.search([ways[n][way] for n in wanted], effort)
            games.update(zip(wanted, found, strict=True))

        ways = [self._ways_to_show(region) for region in regions]
        games: dict[int, Game | None] = dict.fromkeys(range(len(regions)))
        # Most are found at once. For the rest, a proof is quicker than a long search in vain.
        seek(games, 0, _FIRST_EFFORT)
        left = [n for n, game in games.items() if game or not self._is_ruled_out(ways[n][0])]
        for way in range(len(self._sides)):
            seek(left, way, _FULL_EFFORT)
        return [(regions[n], games[n]) for n in left]

    def _ways_to_show(self, region: Region) -> list[Sought]:
        """In a game of each ruleset that allows the move, the new one first."""
        allowing = [rules for side, rules in self._sides.items() if region.fixed(f"{side}.legal")]
        return [Sought(rules, region.pairs, region.pins, region.variables) for rules in allowing]

    def search(self, sought: Sequence[Sought], effort: int = _FULL_EFFORT) -> list[Game | None]:
        pairs = {fold(pair.name): pair for each in sought for pair in each.pairs}
        traits_of = cache(lambda card, choice, situation: pairs[card].traits(choice, situation))
        goals = [_goal(each, traits_of) for each in sought]
        for rules in self._sides.values():
            own = [goal for goal, each in zip(goals, sought, strict=True) if each.rules is rules]
            find_witnesses(rules, own, effort, self._clock.share(1 / 4))
        return [goal.witness for goal in goals]

    def _is_ruled_out(self, sought: Sought) -> bool:
        """Until two games part they are one, so what either cannot come to does not part them."""
        if (key := id(sought.rules)) not in self._provers:
            self._provers[key] = make_prover(
                sought.rules, (), self._clock.share(1 / 2), self._notes
            )
        if prover := self._provers[key]:
            questions = (partial(_is_play_of, pair, sought.pins) for pair in sought.pairs)
            with suppress(OutOfTime), prover.within(self._clock.share(1 / 3)):
                prover.learn_the_table(at_any_size=True)
                return all(map(prover.rules_out, questions))
        return False


def _goal(sought: Sought, traits_of: Callable[[str, Any, Situation], Traits]) -> Goal:
    plays = {(fold(pair.name), choice) for pair in sought.pairs for choice in pair.choices}

    def question(facts: Facts) -> bool:
        card, choice = facts["card"], facts["choice"]
        choice = fold(choice) if isinstance(choice, str) else choice
        if (card, choice) not in plays:
            return False
        return has_values(traits_of(card, choice, situation_of(facts)), sought.pins)

    read = {*sought.variables}.intersection(Situation._fields[1:])
    return Goal(question, frozenset({"card", "choice", "total_before", *read}))


def _is_play_of(pair: Pair, pins: Pins, facts: Facts) -> bool:
    """The same question, of the prover's symbols."""
    if facts["card"] != fold(pair.name):
        return False
    choice = None if pair.choices == {None} else facts["choice"]
    return has_values(pair.traits(choice, situation_of(facts)), pins)
