"""Compares two rulesets: first what can be read off them, then every move, by proof."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from ...common import OnoError, fold, listed, printable, quote
from ...engine import Game, Situation
from ...rules import Ruleset, load_rules, parent_of, variables_read
from ..clock import Clock, OutOfTime
from ..facts import Facts, situation_of
from ..suite import DEFAULT_BUDGET, check_budget, make_prover, z3_is_missing
from ..witnesses import Goal, find_witnesses
from .behaviour import Pair, Traits, pairs_of
from .lockstep import Parting, parting_after, random_parting
from .region import Pins, Region, Span, has_values
from .report import Diff, Difference
from .settings import count_differences, is_idle, setting_differences
from .words import rule_difference, situation_difference, told, turned_up_difference

if TYPE_CHECKING:
    from ..proofs.prover import Prover
    from .space import Space

Source = Ruleset | str | PathLike[str]

_FIRST_EFFORT, _FULL_EFFORT = 3_000, 30_000
_LONGEST_ROUND = 1_000_000


def diff_rules(
    first: Source, second: Source | None = None, *, budget: float = DEFAULT_BUDGET
) -> Diff:
    """What changes from the first ruleset to the second; or, given one, from its parent to it.

    Each is a ruleset, or what `load_rules` takes. `budget` is the most seconds to spend.
    """
    check_budget(budget)
    if second is None:
        first, second = parent_to_compare(first), first
    before, after = (
        each if isinstance(each, Ruleset) else load_rules(each) for each in (first, second)
    )
    clock = Clock(budget)
    with clock.holding_interrupts():
        return _Comparison(before, after, clock).result()


def parent_to_compare(source: Source) -> str | PathLike[str]:
    if isinstance(source, Ruleset):
        message = "a Ruleset does not remember what it extends; give the other ruleset as well"
    elif parent := parent_of(source):
        return parent
    else:
        message = f"{quote(str(source))} extends no game; name the ruleset to compare it with"
    raise OnoError("no_parent", message)


def _for_all_cards(rules: Ruleset) -> tuple[object, ...]:
    """All that the kernel reads beside the card."""
    return rules.total.model_dump(exclude={"start"}), rules.bust, rules.after_card


class _Sought(NamedTuple):
    """A move to look for in games of `rules`: one of these pairs, with these traits."""

    rules: Ruleset
    pairs: Sequence[Pair]
    pins: Pins
    reads: frozenset[str]


class _Comparison:
    def __init__(self, before: Ruleset, after: Ruleset, clock: Clock) -> None:
        self._before, self._after, self._clock = before, after, clock
        self._pairs = pairs_of(before, after)
        self._rewritten = [pair for pair in self._pairs if pair.is_rewritten]
        self._turned_up = [pair for pair in self._pairs if pair.may_turn_up_differently]
        self._share_a_change = _for_all_cards(before) != _for_all_cards(after)
        self._scope = "every game"
        self._notes: list[str] = []
        self._provers: dict[int, Prover | None] = {}

    def result(self) -> Diff:
        before, after = self._before, self._after
        counts, moves = list(count_differences(before, after)), self._move_differences()
        settings = list(setting_differences(before, after))
        if not counts and not moves and all(is_idle(s.subject, before, after) for s in settings):
            self._notes += [f"{each.detail} That changes no game." for each in settings]
            settings = []
        differences, witness = (*settings, *counts, *moves), None

        same: bool | None = False
        if counts or before.players != after.players:
            cause = "have different decks" if counts else "are for different numbers of players"
            detail = f"Different: they {cause}."
        elif not differences:
            same, detail = (
                True,
                f"The same, by proof: from the same deal, they play {self._scope} alike.",
            )
            if [fold(c.name) for c in before.cards] != [fold(c.name) for c in after.cards]:
                self._notes.append("The cards are in another order, so a seed deals another game.")
        elif parting := self._parting([each.witness for each in moves if each.witness]):
            witness = parting.game
            detail = (
                f"Different: in one game they disagree on {parting.aspect}. {told(witness, after)}"
            )
        else:
            same = None
            detail = (
                "Undecided: no game was found that they play differently, and none is ruled out."
            )
        if self._clock.ran_out:
            self._notes.append("Some of the work ran out of time; a larger budget may settle more.")
        notes = tuple(dict.fromkeys(self._notes))
        return Diff(before.name, after.name, same, printable(detail), differences, notes, witness)

    def _parting(self, games: Sequence[Game]) -> Parting | None:
        with suppress(OutOfTime):
            for game in sorted(games, key=lambda game: game.move_number):
                other = self._before if game.rules is self._after else self._after
                if parting := parting_after(game, other, self._clock):
                    return parting
            return random_parting(self._after, self._before, self._clock)
        return None

    # Moves

    def _move_differences(self) -> list[Difference]:
        """Empty only if it is proved that the cards which both have do the same in every game."""
        if not (self._share_a_change or self._rewritten or self._turned_up):
            return []
        if reason := z3_is_missing():
            self._notes += [reason, "So rules were compared only by their text, and by playing."]
        else:
            from .space import Space

            with suppress(OutOfTime):
                return self._by_proof(Space(self._before, self._after, self._clock.share(2 / 3)))
        return self._by_text()

    def _by_proof(self, space: "Space") -> list[Difference]:
        if found := self._found_in(space, is_near=True):
            return found
        found = self._found_in(space, is_near=False)
        if found and space.stays_near(self._pairs, _LONGEST_ROUND):
            names = listed(list(dict.fromkeys(each.subject for each in found)))
            self._scope = f"every round of up to {_LONGEST_ROUND:,} moves"
            note = (
                f"After more than {_LONGEST_ROUND:,} moves in one round, the total might be so far "
                f"from 0 that {names} does something else."
            )
            self._notes.append(printable(note))
            return []
        return found

    def _found_in(self, space: "Space", is_near: bool) -> list[Difference]:
        regions = space.regions(self._pairs, False, is_near) if self._share_a_change else []
        for pair in self._rewritten:
            regions += space.regions([pair], True, is_near)
        if found := self._not_ruled_out(regions, may_search=is_near):
            return found
        # A card that is turned up runs the same effects, so this is news only if nothing else is.
        totals = [(pair, space.turned_up_differently(pair, is_near)) for pair in self._turned_up]
        return [turned_up_difference(pair, total) for pair, total in totals if total is not None]

    def _not_ruled_out(self, regions: Sequence[Region], may_search: bool) -> list[Difference]:
        def seek(places: Iterable[int], side: int, effort: int) -> None:
            wanted = [n for n in places if may_search and not games[n] and ways[n][side:]]
            found = self._search([ways[n][side] for n in wanted], effort)
            games.update(zip(wanted, found, strict=True))

        ways = [self._ways_to_show(region) for region in regions]
        games: dict[int, Game | None] = dict.fromkeys(range(len(regions)))
        # Most are found at once. For the rest, a proof is quicker than a long search in vain.
        seek(games, 0, _FIRST_EFFORT)
        left = [n for n, game in games.items() if game or not self._is_ruled_out(ways[n][0])]
        for side in (0, 1):
            seek(left, side, _FULL_EFFORT)
        return [situation_difference(regions[n], games[n]) for n in left]

    def _ways_to_show(self, region: Region) -> list[_Sought]:
        """In a game of each ruleset that allows the move, the new one first."""
        reads = frozenset(region.variables).intersection(Situation._fields)
        sides = {"after": self._after, "before": self._before}
        allowing = [rules for side, rules in sides.items() if region.fixed(f"{side}.legal")]
        return [_Sought(rules, region.pairs, region.pins, reads) for rules in allowing]

    def _by_text(self) -> list[Difference]:
        groups = [(self._pairs, False)] * self._share_a_change
        groups += [
            ([pair], True)
            for pair in self._pairs
            if pair.is_rewritten or (pair in self._turned_up and not self._share_a_change)
        ]
        reads = (variables_read(self._before) | variables_read(self._after)) & {*Situation._fields}
        sought = [
            _Sought(self._after, pairs, {"differs": (Span(1, 1),), "own": (Span(own, own),)}, reads)
            for pairs, own in groups
        ]
        games = self._search(sought, _FULL_EFFORT)
        return [
            rule_difference(pairs[0], own, game)
            for (pairs, own), game in zip(groups, games, strict=True)
        ]

    # Whether a game can come to a move

    def _search(self, sought: Sequence[_Sought], effort: int) -> list[Game | None]:
        @cache
        def traits_of(card: str, choice: Any, situation: Situation) -> Traits:
            return by_name[card].traits(choice, situation)

        def question_of(each: _Sought) -> Callable[[Facts], bool]:
            plays = {(fold(pair.name), choice) for pair in each.pairs for choice in pair.choices}

            def question(facts: Facts) -> bool:
                choice = facts["choice"]
                play = facts["card"], fold(choice) if isinstance(choice, str) else choice
                return play in plays and has_values(
                    traits_of(*play, situation_of(facts)), each.pins
                )

            return question

        by_name = {fold(pair.name): pair for each in sought for pair in each.pairs}
        goals = [
            Goal(question_of(each), each.reads | {"card", "choice", "total_before"})
            for each in sought
        ]
        for rules in (self._after, self._before):
            if own := [
                goal for goal, each in zip(goals, sought, strict=True) if each.rules is rules
            ]:
                find_witnesses(rules, own, effort, self._clock.share(1 / 4))
        return [goal.witness for goal in goals]

    def _is_ruled_out(self, sought: _Sought) -> bool:
        def question_of(pair: Pair) -> Callable[[Facts], Any]:
            def question(facts: Facts) -> Any:
                if facts["card"] != fold(pair.name):
                    return False
                choice = None if pair.choices == {None} else facts["choice"]
                return has_values(pair.traits(choice, situation_of(facts)), sought.pins)

            return question

        if id(sought.rules) not in self._provers:
            prover = make_prover(sought.rules, (), self._clock.share(1 / 2), self._notes)
            self._provers[id(sought.rules)] = prover
        if prover := self._provers[id(sought.rules)]:
            with suppress(OutOfTime), prover.within(self._clock.share(1 / 3)):
                return all(prover.rules_out(question_of(pair)) for pair in sought.pairs)
        return False
