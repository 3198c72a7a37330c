"""Compares two rulesets: first what can be read off them, then every move, by proof and by play."""

from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING, Any

from ...common import OnoError, fold, listed, printable, quote
from ...engine import Game
from ...rules import Ruleset, load_rules, parent_of, shipped_rulesets, variables_read
from ..budget import DEFAULT_BUDGET, Budget, OutOfTime
from ..proofs import z3_is_missing
from .behaviour import Pair, pairs_of
from .lockstep import Parting, parting_in, partings_in_play
from .region import NO, Region, Span, differing, not_ruled_out, search_for
from .report import Diff, Difference
from .settings import count_differences, is_idle, removed_claims, setting_differences
from .words import difference_in, told

if TYPE_CHECKING:
    from .space import Space

Source = Ruleset | str | PathLike[str]

_LONGEST_ROUND = 1_000_000
_QUICK_SEARCH = 6_000
_NO_MOVE = {**differing(is_own=True), "before.legal": NO, "after.legal": NO}


def diff_rules(
    first: Source, second: Source | None = None, *, budget: float = DEFAULT_BUDGET
) -> Diff:
    """What changes from the first ruleset to the second; or, given one, from its parent to it.

    Each is a ruleset, or what `load_rules` takes. `budget` is the most seconds to spend.
    """
    comparison = Comparison(first, second, budget)
    comparison.run()
    return comparison.result()


def _parent(source: Source) -> str | PathLike[str]:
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


def _changes_of_text(before: Ruleset, after: Ruleset, pairs: list[Pair]) -> list[Region]:
    is_shared = _for_all_cards(before) != _for_all_cards(after)
    read = list(variables_read(before) | variables_read(after))
    changes = [Region("rule", pairs, differing(is_own=False), read)] if is_shared else []
    for pair in pairs:
        if pair.is_rewritten or (pair.may_turn_up_differently and not is_shared):
            changes.append(Region("rule", [pair], differing(is_own=True), read))
    return changes


class Comparison:
    """Its `result` is true at any time, and `run` makes it say more.

    It takes what `diff_rules` does. `load` reads the rulesets that are named.
    """

    def __init__(
        self,
        first: Source,
        second: Source | None,
        budget: float,
        load: Callable[[Any], Ruleset] = load_rules,
    ) -> None:
        self._budget = Budget.of(budget)
        given = [s if isinstance(s, Ruleset) else load(s) for s in (first, second) if s is not None]
        if second is None:  # The parent's warnings came with the child's.
            given.insert(0, load_rules(first := _parent(first)))
        self._before, self._after = before, after = given
        self._pairs = pairs_of(before, after)
        self._counts = list(count_differences(before, after))
        # A variant inherits no claim from a shipped game, so it has removed none.
        is_shipped = isinstance(first, str) and fold(first) in shipped_rulesets()
        self._notes = [] if is_shipped else list(removed_claims(before, after))
        self._rewritten = _changes_of_text(before, after, self._pairs)
        # Empty only if it is proved that the cards which both have do the same in every game.
        self._changes = self._rewritten
        self._scope = "every game"
        self._parting: Parting | None = None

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
        others = (*self._counts, *map(difference_in, self._changes))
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
            story = told(parting.game, parting.is_new)
            return False, f"Different: they disagree on {parting.aspect}. {story}", parting.game
        if self._is_different:
            return False, "Different: they are for different numbers of players.", None
        undecided = "no game was found that they play differently, and none is ruled out"
        return None, f"Undecided: {undecided}.", None

    # Games

    def _show(self, budget: Budget) -> None:
        self._search(budget.share(2 / 3))
        if not self._is_different:
            for parting in partings_in_play(self._before, self._after, budget):
                self._parting = parting

    def _search(self, budget: Budget) -> None:
        """Looks for a game that shows each change, and tries those under the other ruleset."""
        search_for(self._changes, budget)
        games = filter(None, (change.witness for change in self._changes))
        for game in sorted(games, key=lambda game: game.move_number):
            if not self._is_different:
                self._parting = parting_in(game, self._before, self._after, self._budget)

    # Moves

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

    def _changes_far_off(self, space: "Space") -> list[Region]:
        changes = self._changes_in(space, is_near=False)
        if not changes or not space.stays_near(self._pairs, _LONGEST_ROUND):
            return changes
        names = listed(list(dict.fromkeys(difference_in(change).subject for change in changes)))
        self._scope = f"every round of up to {_LONGEST_ROUND:,} moves"
        self._notes.append(
            f"After more than {_LONGEST_ROUND:,} moves in one round, the total might be so far "
            f"from 0 that {names} does something else."
        )
        return []

    def _changes_in(self, space: "Space", is_near: bool) -> list[Region]:
        changes = [
            region
            for rule in self._rewritten
            for region in space.regions(rule.pairs, rule.is_own, is_near)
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
            Region("turned up", [pair], _NO_MOVE, when={"total": (Span(total, total),)})
            for pair in self._pairs
            if pair.may_turn_up_differently
            and (total := space.turned_up_differently(pair, is_near)) is not None
        ]
