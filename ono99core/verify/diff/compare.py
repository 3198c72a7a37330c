"""Compares two rulesets: first what can be read off them, then every move, by proof."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from ...common import OnoError, fold, listed, printable, quote
from ...engine import Game
from ...rules import Ruleset, load_rules, parent_of, variables_read
from ..budget import DEFAULT_BUDGET
from ..clock import Clock, OutOfTime
from ..proofs import z3_is_missing
from .behaviour import pairs_of
from .evidence import Evidence, Sought
from .lockstep import Parting, parting_after, random_parting
from .region import NO, YES
from .report import Diff, Difference
from .settings import count_differences, is_idle, setting_differences
from .words import rule_difference, situation_difference, told, turned_up_difference

if TYPE_CHECKING:
    from .space import Space

Source = Ruleset | str | PathLike[str]

_LONGEST_ROUND = 1_000_000


def diff_rules(
    first: Source, second: Source | None = None, *, budget: float = DEFAULT_BUDGET
) -> Diff:
    """What changes from the first ruleset to the second; or, given one, from its parent to it.

    Each is a ruleset, or what `load_rules` takes. `budget` is the most seconds to spend.
    """
    if second is None:
        first, second = parent_to_compare(first), first
    before, after = (
        each if isinstance(each, Ruleset) else load_rules(each) for each in (first, second)
    )
    clock = Clock.of(budget)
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


class _Comparison:
    def __init__(self, before: Ruleset, after: Ruleset, clock: Clock) -> None:
        self._before, self._after, self._clock = before, after, clock
        self._pairs = pairs_of(before, after)
        self._rewritten = [pair for pair in self._pairs if pair.is_rewritten]
        self._turned_up = [pair for pair in self._pairs if pair.may_turn_up_differently]
        self._share_a_change = _for_all_cards(before) != _for_all_cards(after)
        self._scope = "every game"
        self._notes: list[str] = []
        self._evidence = Evidence(before, after, clock, self._notes)

    def result(self) -> Diff:
        before, after = self._before, self._after
        counts, moves = list(count_differences(before, after)), self._move_differences()
        settings = list(setting_differences(before, after))
        if not counts and not moves and all(is_idle(s.subject, before, after) for s in settings):
            self._notes += [f"{each.detail} That changes no game." for each in settings]
            settings = []
        differences = (*settings, *counts, *moves)
        same, detail, witness = self._verdict(differences)
        if same and [fold(c.name) for c in before.cards] != [fold(c.name) for c in after.cards]:
            self._notes.append("The cards are in another order, so a seed deals another game.")
        if self._clock.ran_out:
            self._notes.append("Some of the work ran out of time; a larger budget may settle more.")
        notes = tuple(dict.fromkeys(self._notes))
        return Diff(before.name, after.name, same, printable(detail), differences, notes, witness)

    def _verdict(self, differences: Sequence[Difference]) -> tuple[bool | None, str, Game | None]:
        if not differences:
            proved = f"from the same deal, they play {self._scope} alike"
            return True, f"The same, by proof: {proved}.", None
        if any(each.kind == "count" for each in differences):
            return False, "Different: they have different decks.", None
        if self._before.players != self._after.players:
            return False, "Different: they are for different numbers of players.", None
        if parting := self._parting([each.witness for each in differences if each.witness]):
            story = told(parting.game, self._after)
            return False, f"Different: they disagree on {parting.aspect}. {story}", parting.game
        undecided = "no game was found that they play differently, and none is ruled out"
        return None, f"Undecided: {undecided}.", None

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
        if found := self._evidence.not_ruled_out(regions, may_search=is_near):
            return [situation_difference(*each) for each in found]
        # A card that is turned up runs the same effects, so this is news only if nothing else is.
        totals = [(pair, space.turned_up_differently(pair, is_near)) for pair in self._turned_up]
        return [turned_up_difference(pair, total) for pair, total in totals if total is not None]

    def _by_text(self) -> list[Difference]:
        """Each rule that is written differently, with a game that shows it if one is found."""
        changed = self._rewritten if self._share_a_change else [*self._rewritten, *self._turned_up]
        groups = [(self._pairs, False)] * self._share_a_change
        groups += [([pair], True) for pair in self._pairs if pair in changed]
        read = variables_read(self._before) | variables_read(self._after)
        sought = [
            Sought(self._after, pairs, {"differs": YES, "own": YES if is_own else NO}, read)
            for pairs, is_own in groups
        ]
        games = zip(groups, self._evidence.search(sought), strict=True)
        return [rule_difference(pairs[0], is_own, game) for (pairs, is_own), game in games]
