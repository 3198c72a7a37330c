"""Why a round with refills ends: the cards that go through the stock add up to more than nothing.

With n players present and hands of h, S = deck - n * h cards are in no hand, and between two
reshuffles, a *pass*, at least S different cards are discarded. A card's least gain is the least
that it adds to the total in a move after which play goes on, and L(i) sums the i lowest gains. If
passes are sure to raise the total, play cannot go on for ever. Forfeits are left aside.

Where hands are refilled to fewer cards than were dealt, or the top discard is reshuffled too, a
pass is longer than S. Only the lemma of one pass allows that.
"""

from functools import cached_property
from math import inf
from typing import NamedTuple

from ...rules import STUCK, TOTAL_BOUND, Touch
from ..facts import Facts, Question
from . import kinds
from .kinds import Kinds

_WITH_COUNTED_TURNS = kinds.BY_EVERY_LEMMA.plus(Touch.TURN_ORDER, "force", "end_turn")


class _Rise(NamedTuple):
    """So many passes in a row add at least that much to the total."""

    passes: int
    gain: float


class Passes:
    """The lemmas about passes through the stock. None or False is a lemma that declines."""

    def __init__(self, moves: Kinds) -> None:
        self.moves, self.rules = moves, moves.rules

    @cached_property
    def apply(self) -> bool:
        """Whether every hand is refilled between turns, and the discards always come back."""
        if self.rules.draw == "never" or not self.rules.reshuffle:
            return False
        return self.moves.keep_to(kinds.WITH_FULL_HANDS, kinds.in_mid_round)

    def bound(self, players: int) -> int | None:
        """The most moves in a round that is dealt to that many players."""
        lowest = self.moves.lowest_opening(players) if self.apply else None
        if lowest is None:
            return None
        # Each smaller table takes over part of the way through the stock, as does a full one when
        # cards were turned up.
        is_midway, moves = bool(self.rules.turn_up), 0
        for present in range(players, 1, -1):
            rise = self._forced_rise(present, kinds.goes_on)
            if rise is None:
                return None
            if is_midway:
                passes = 1 + self._too_many(lowest - self._dip(present), rise)
                moves += passes * self._longest_pass(present)
            else:
                is_exact = self._draws_one_by_one(present)
                length = self._spare(present) if is_exact else self._longest_pass(present)
                moves += self._too_many(lowest, rise) * length
            if not self.moves.happens(kinds.shrinks, present=players):
                break
            lowest -= self._deepest_fall(present, rise)
            is_midway = True
        return moves

    def must_stop(self, present: int, goes_on: Question) -> bool:
        """Whether players who co-operate can always bring a run of such moves to an end."""
        if not self.apply:
            return False
        return bool(self._forced_rise(present, goes_on)) or self._chosen_rise(present, goes_on) > 0

    def dead_up_to(self, present: int) -> int | None:
        """A total from which, or from any lower, the total can only sink, and so nothing ends.

        Below some ceiling, no move brings an end nearer. There, if the S greatest gains and any
        others above 0 add up to nothing or less, whole passes never raise the total. That leaves
        part of a pass before them and after, in each of which a card is played once at most.
        """
        rules, moves = self.rules, self.moves
        if not self.apply or not moves.keep_to(kinds.IN_ANY_ORDER, kinds.in_mid_round):
            return None
        # A floor takes something off a card's fall, so what ends at or below this is not counted.
        deep = max(rules.total.lowest, -TOTAL_BOUND // 2)

        def is_of_size(move: Facts) -> bool:
            return bool(move["players_present"] == present)

        def is_harmful(move: Facts) -> bool:
            return not kinds.goes_on(move) or kinds.costs(move) or kinds.scores(move)

        lowest_harm = -moves.most(
            "total_before", -rules.total.highest - 1, is_of_size, is_harmful, sign=-1
        )

        def counts(move: Facts) -> bool:
            return bool(move["total_before"] < lowest_harm and move["total"] > deep)

        def greatest_gain(card: str) -> int:
            return moves.most(kinds.GAIN, -TOTAL_BOUND, is_of_size, counts, card=card)

        if lowest_harm <= deep or greatest_gain(STUCK) > 0:
            return None
        by_name = {card.name: greatest_gain(card.name) for card in rules.cards}
        gains = sorted((by_name[name] for name in rules.deck), reverse=True)
        rise = sum(gain for gain in gains if gain > 0)
        in_a_pass = rise + sum(min(gain, 0) for gain in gains[: self._spare(present)])
        highest = lowest_harm - 1 - 2 * rise
        return highest if in_a_pass <= 0 and highest >= deep else None

    # What passes add

    def _forced_rise(self, present: int, goes_on: Question) -> _Rise | None:
        """What passes add, whatever is played, if it is more than nothing."""
        if self.moves.happens(kinds.is_stuck, goes_on, present=present):
            return None
        gains, spare = self._gains(present, goes_on), self._spare(present)
        if (gain := sum(gains[:spare])) > 0:
            return _Rise(1, gain)

        # A player's first card of a pass was in their hand before any card of the last pass was
        # drawn. So with m movers, two passes play S + m different cards, and at most S - m twice.
        def in_two_passes(movers: int) -> float:
            return sum(gains[: spare + movers]) + sum(gains[: spare - movers])

        if not self._draws_one_by_one(present) or in_two_passes(min(present, spare)) <= 0:
            return None
        if not self.moves.keep_to(_WITH_COUNTED_TURNS, kinds.in_mid_round):
            return None
        gain = in_two_passes(self._fewest_movers(present))
        return _Rise(2, gain) if gain > 0 else None

    def _fewest_movers(self, present: int) -> int:
        """How many different players are sure to move in a pass of S moves.

        Each card is played once at most, so only so many turns can change the order of play, and
        between two of those the turn goes from neighbour to neighbour.
        """
        spare, extra = self._spare(present), self._most_forced - 1
        # The first turn of a pass, and what it sets up for the second, may date from before it.
        turns = spare - extra * (2 + self._cards_that(_forces_several, present))
        changes = self._cards_that(kinds.changes_order, present) + (extra > 0)
        plain_steps = max(0, turns - 1 - changes)
        longest_run = -(-plain_steps // (changes + 1))
        return min(present, longest_run + 1)

    def _chosen_rise(self, present: int, goes_on: Question) -> float:
        """What a pass adds when players always play their highest card, so never the h - 1 lowest.

        That needs a full hand at every move, in which every card is legal.
        """
        if not self._draws_one_by_one(present) or not self._is_all_legal:
            return 0
        gains = self._gains(present, goes_on, choose=True)
        return sum(gains[self._hand_size - 1 :][: self._spare(present)])

    def _gains(self, present: int, goes_on: Question, choose: bool = False) -> list[float]:
        """One for each card of the deck, ascending. Players who `choose` take their best choice."""
        moves = self.moves
        best = dict(moves.least_gains(goes_on, present=present, choose=choose))
        for name in best:
            # A copy that is discarded with its card passes through the stock, and adds nothing.
            if moves.happens(kinds.discards_more, kinds.in_mid_round, present=present, card=name):
                best[name] = min(best[name], 0)
        return sorted(best[name] for name in self.rules.deck)

    # How far the total can fall, and rise

    def _dip(self, present: int) -> int:
        """The most that the total can fall in one pass."""
        return -sum(int(gain) for gain in self._gains(present, kinds.goes_on) if gain < 0)

    def _deepest_fall(self, present: int, rise: _Rise) -> int:
        """Whole rises only rise. That leaves what precedes and follows them, and the last move."""
        last = min(0, *self.moves.least_gains(kinds.shrinks, present=present).values())
        return (1 + rise.passes) * self._dip(present) - int(last)

    def _too_many(self, total: int, rise: _Rise) -> int:
        """So many passes, from this total or above, cannot all be completed."""
        floor = self.moves.prover.lowest_total
        room = self._highest_total - (total if floor is None else max(total, floor))
        return rise.passes * (1 if rise.gain == inf else max(room, 0) // int(rise.gain) + 1)

    @cached_property
    def _highest_total(self) -> int:
        """The most that the total can be after a move that does not end the round."""
        total = self.rules.total
        if total.limit is not None:
            return total.limit
        return self.moves.most("total", total.start, kinds.in_mid_round)

    # The cards

    @property
    def _hand_size(self) -> int:
        return self.rules.hand_size_for(self.rules.players.max)

    def _spare(self, present: int) -> int:
        return self.rules.deck_size - present * self._hand_size

    def _longest_pass(self, present: int) -> int:
        """Drawing several cards at once can make a pass up to a hand longer."""
        if self._has_usual_passes:
            return self._spare(present) + self._hand_size
        return self.rules.deck_size

    @property
    def _has_usual_passes(self) -> bool:
        return self.rules.reshuffle is True and self.rules.refill_size == self._hand_size

    def _draws_one_by_one(self, present: int) -> bool:
        several = self.moves.happens(kinds.discards_more, kinds.in_mid_round, present=present)
        return self.rules.draw == "after_card" and self._has_usual_passes and not several

    def _cards_that(self, kind: Question, present: int) -> int:
        """How many cards of the deck might make such a move, after which the round goes on."""
        return sum(
            card.count
            for card in self.rules.cards
            if self.moves.happens(kind, kinds.goes_on, present=present, card=card.name)
        )

    @cached_property
    def _most_forced(self) -> int:
        return self.moves.most("forced", 1, kinds.in_mid_round)

    @cached_property
    def _is_all_legal(self) -> bool:
        return all(map(self.moves.prover.is_always_legal, self.rules.cards))


def _forces_several(move: Facts) -> bool:
    return bool(move["forced"] > 1)
