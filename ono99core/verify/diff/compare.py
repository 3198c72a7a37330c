"""Compares two rulesets: first what can be read off them, then every move, by proof and by play."""

from contextlib import suppress
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING

from ...common import OnoError, fold, listed, printable, quote
from ...engine import Game
from ...rules import Ruleset, load_rules, parent_of, shipped_rulesets, variables_read
from ..budget import DEFAULT_BUDGET, Budget, OutOfTime
from ..proofs import z3_is_missing
from .behaviour import Pair, pairs_of
from .evidence import Change, not_ruled_out, search_for
from .lockstep import Parting, parting_after, partings_in_play
from .region import NO, YES
from .report import Diff, Difference
from .settings import count_differences, is_idle, removed_claims, setting_differences
from .words import rule_difference, situation_difference, told, turned_up_difference

if TYPE_CHECKING:
    from .space import Space

Source = Ruleset | str | PathLike[str]

_LONGEST_ROUND = 1_000_000
_QUICK_SEARCH = 6_000


def diff_rules(
    first: Source, second: Source | None = None, *, budget: float = DEFAULT_BUDGET
) -> Diff:
    """What changes from the first ruleset to the second; or, given one, from its parent to it.

    Each is a ruleset, or what `load_rules` takes. `budget` is the most seconds to spend.
    """
    limit = Budget.of(budget)
    if second is None:
        first, second = parent_to_compare(first), first
    before, after = (
        each if isinstance(each, Ruleset) else load_rules(each) for each in (first, second)
    )
    comparison = Comparison(before, after, limit, minds_claims=not is_shipped(first))
    comparison.run()
    return comparison.result()


def parent_to_compare(source: Source) -> str | PathLike[str]:
    if isinstance(source, Ruleset):
        message = "a Ruleset does not remember what it extends; give the other ruleset as well"
    elif parent := parent_of(source):
        return parent
    else:
        message = f"{quote(str(source))} extends no game; name the ruleset to compare it with"
    raise OnoError("no_parent", message)


def is_shipped(source: Source) -> bool:
    """A variant inherits no claim from a shipped game, so it has removed none."""
    return isinstance(source, str) and fold(source) in shipped_rulesets()


def _for_all_cards(rules: Ruleset) -> tuple[object, ...]:
    """All that the kernel reads beside the card."""
    return rules.total.model_dump(exclude={"start"}), rules.bust, rules.after_card


class Comparison:
    """Its `result` is true at any time, and `run` makes it say more."""

    def __init__(self, before: Ruleset, after: Ruleset, budget: Budget, minds_claims: bool) -> None:
        self._before, self._after, self._budget = before, after, budget
        self._pairs = pairs_of(before, after)
        self._share_a_change = _for_all_cards(before) != _for_all_cards(after)
        self._counts = list(count_differences(before, after))
        self._notes = list(removed_claims(before, after)) if minds_claims else []
        # Empty only if it is proved that the cards which both have do the same in every game.
        self._changes = self._changes_of_text()
        self._scope = "every game"
        self._parting: Parting | None = None
        self._is_new_game = True

    def run(self) -> None:
        with self._budget.holding_interrupts(), suppress(OutOfTime):
            self._compare_by_proof()
            if not self._differences():
                return
            # Most differences show at once. For the rest, the search goes on as long as it may.
            self._show(self._budget.up_to(_QUICK_SEARCH))
            if not self._is_different:
                self._show(self._budget)

    def result(self) -> Diff:
        before, after, differences = self._before, self._after, self._differences()
        notes = list(self._notes)
        if not differences:
            notes += [
                f"{s.detail} That changes no game." for s in setting_differences(before, after)
            ]
            if [fold(c.name) for c in before.cards] != [fold(c.name) for c in after.cards]:
                notes.append("The cards are in another order, so a seed deals another game.")
        same, detail, witness = self._verdict(bool(differences))
        if same is None and (self._budget.ran_out or not self._budget):
            notes.append("The search used up its budget; a larger one searches further.")
        told = tuple(dict.fromkeys(map(printable, notes)))
        return Diff(before.name, after.name, same, printable(detail), differences, told, witness)

    def _differences(self) -> tuple[Difference, ...]:
        before, after = self._before, self._after
        settings = list(setting_differences(before, after))
        others = (*self._counts, *(change.tell(change.witness) for change in self._changes))
        is_all_idle = all(is_idle(each.subject, before, after) for each in settings)
        return () if is_all_idle and not others else (*settings, *others)

    @property
    def _is_different(self) -> bool:
        is_of_other_sizes = self._before.table_sizes != self._after.table_sizes
        return bool(self._counts or is_of_other_sizes or self._parting)

    def _verdict(self, has_differences: bool) -> tuple[bool | None, str, Game | None]:
        if not has_differences:
            proved = f"from the same deal, they play {self._scope} alike"
            return True, f"The same, by proof: {proved}.", None
        if self._counts:
            return False, "Different: they have different decks.", None
        if parting := self._parting:
            story = told(parting.game, is_new=self._is_new_game)
            return False, f"Different: they disagree on {parting.aspect}. {story}", parting.game
        if self._is_different:
            return False, "Different: they are for different numbers of players.", None
        undecided = "no game was found that they play differently, and none is ruled out"
        return None, f"Undecided: {undecided}.", None

    # Games

    def _show(self, budget: Budget) -> None:
        self._search(budget.share(2 / 3))
        if not self._is_different:
            for parting in partings_in_play(self._after, self._before, budget):
                self._parting, self._is_new_game = parting, not parting.is_of_the_other

    def _search(self, budget: Budget) -> None:
        """Looks for a game that shows each change, and tries those under the other ruleset."""
        search_for(self._changes, budget)
        games = filter(None, (change.witness for change in self._changes))
        for game in sorted(games, key=lambda game: game.move_number):
            is_new = game.rules is self._after
            if not self._is_different and (
                parting := parting_after(
                    game, self._before if is_new else self._after, self._budget
                )
            ):
                self._parting, self._is_new_game = parting, is_new != parting.is_of_the_other

    # Moves

    def _changes_of_text(self) -> list[Change]:
        def is_changed(pair: Pair) -> bool:
            return pair.is_rewritten or (pair.may_turn_up_differently and not self._share_a_change)

        groups = [(self._pairs, False)] if self._share_a_change else []
        groups += [([pair], True) for pair in self._pairs if is_changed(pair)]
        read = variables_read(self._before) | variables_read(self._after)
        return [
            Change(
                partial(rule_difference, pairs[0], is_own),
                pairs,
                {"differs": YES, "own": YES if is_own else NO},
                read,
            )
            for pairs, is_own in groups
        ]

    def _compare_by_proof(self) -> None:
        if not self._changes:
            return
        if reason := z3_is_missing():
            self._notes += [reason, "So rules were compared only by their text, and by playing."]
            return
        from .space import Space

        try:
            space = Space(self._before, self._after, self._budget.share(2 / 3))
            self._changes = self._changes_in(space, is_near=True) or self._changes_far_off(space)
        except OutOfTime:
            self._notes.append("The proof ran out of time; a larger budget may settle more.")

    def _changes_far_off(self, space: "Space") -> list[Change]:
        changes = self._changes_in(space, is_near=False)
        if not changes or not space.stays_near(self._pairs, _LONGEST_ROUND):
            return changes
        names = listed(list(dict.fromkeys(change.tell(None).subject for change in changes)))
        self._scope = f"every round of up to {_LONGEST_ROUND:,} moves"
        self._notes.append(
            f"After more than {_LONGEST_ROUND:,} moves in one round, the total might be so far "
            f"from 0 that {names} does something else."
        )
        return []

    def _changes_in(self, space: "Space", is_near: bool) -> list[Change]:
        regions = space.regions(self._pairs, False, is_near) if self._share_a_change else []
        for pair in self._pairs:
            regions += space.regions([pair], True, is_near) if pair.is_rewritten else []
        changes = [
            Change(
                partial(situation_difference, each),
                each.pairs,
                each.pins,
                each.variables,
                each.when,
            )
            for each in regions
        ]
        if changes and is_near:
            self._changes = changes
            self._search(self._budget.up_to(_QUICK_SEARCH))
        # Once the verdict is known, the prover can only shorten the list.
        share = self._budget.share(1 / 10 if self._is_different else 1 / 2)
        if changes := not_ruled_out(changes, share, self._notes):
            return changes
        # A card that is turned up runs the same effects, so this is news only if nothing else is.
        return [
            Change(partial(turned_up_difference, pair, total), [pair], _NO_MOVE, ())
            for pair in self._pairs
            if pair.may_turn_up_differently
            and (total := space.turned_up_differently(pair, is_near)) is not None
        ]


_NO_MOVE = {"before.legal": NO, "after.legal": NO}
