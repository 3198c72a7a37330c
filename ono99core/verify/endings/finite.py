"""Why a round without refills ends: no card is laid twice, so only being stuck could go on.

That is so if the discards never come back, or if hands are not refilled and all the draws that
effects can ask for are too few to use up the stock. These lemmas allow all that any lemma does,
but where one says otherwise.
"""

from functools import cached_property

from ...rules import Touch
from ..facts import Facts
from . import kinds
from .kinds import Kinds


def _waits(move: Facts) -> bool:
    """Whether the mover is stuck, and keeps both their hand and their place in the round."""
    leaves = move["eliminated"] or move["sits_out"]
    return kinds.is_stuck(move) and not leaves and kinds.in_mid_round(move)


def _lowers_the_total(move: Facts) -> bool:
    return bool(move["total"] < move["total_before"])


def _refills(move: Facts) -> bool:
    return bool(move["refills"])


class FiniteHands:
    """The lemmas about rounds in which no discard comes back. Forfeits are left aside."""

    def __init__(self, moves: Kinds) -> None:
        self.moves, self.rules = moves, moves.rules

    def bound(self, players: int) -> int | None:
        """The most moves in a round that is dealt to that many players, or None to decline.

        Every move but a wait uses up a card, and whoever waits holds one that is not used up yet.
        """
        rules = self.rules
        if rules.draw == "never" and not self._draws_more:
            cards = players * rules.hand_size_for(players)
        elif not rules.reshuffle or (rules.draw == "never" and self._stock_lasts(players)):
            cards = rules.deck_size
        else:
            return None
        if not self.moves.happens(_waits):
            return cards
        if self._a_wait_frees_the_next_player:
            return 2 * cards
        if self.moves.each_uses_up_a_token(_waits):
            return cards + self.moves.most_losses(players)
        return players * cards if self._someone_can_always_play(players) else None

    @cached_property
    def _draws_more(self) -> bool:
        return self.moves.happens(kinds.draws_more, kinds.in_mid_round)

    def cannot_run_out(self, players: int) -> bool:
        """Whether laying every card would take the total past the limit, so that some are left."""
        rules, moves = self.rules, self.moves
        if rules.draw != "never" and not rules.reshuffle:
            laid = rules.deck_size - rules.turned_up_for(players)
        elif rules.draw == "never" and not self._draws_more:
            laid = players * rules.hand_size_for(players)
        else:
            return False
        if self._loses_cards or moves.happens(_waits, _lowers_the_total):
            return False
        by_name = moves.least_gains(kinds.goes_on)
        gains = sorted(by_name[name] for name in rules.deck)
        lowest = moves.lowest_opening(players)
        return lowest is not None and lowest + sum(gains[:laid]) > rules.total.highest

    @cached_property
    def _loses_cards(self) -> bool:
        """Whether a card can go from a hand to the discards without being laid."""
        happens = self.moves.happens
        return happens(kinds.shrinks) or happens(kinds.discards_more, kinds.in_mid_round)

    def _stock_lasts(self, players: int) -> bool:
        """Whether all the draws that effects can ask for are too few to need a reshuffle.

        Until there is one, each card is laid once at most. A refill must use up a token.
        """
        rules, moves = self.rules, self.moves
        if moves.happens(kinds.draws_more, kinds.is_stuck, kinds.in_mid_round):
            return False
        size = rules.hand_size_for(players)
        stock = rules.left_after_a_deal(players) - rules.turned_up_for(players)
        if moves.happens(_refills, kinds.in_mid_round):
            if not moves.each_uses_up_a_token(_refills):
                return False
            stock -= moves.most_losses(players) * players * size
        for card in rules.cards:
            for who, drawn in kinds.DRAWN.items():
                most = moves.most(drawn, 0, kinds.in_mid_round, card=card.name)
                stock -= card.count * most * (players - 1 if who == "others" else 1)
        return stock >= 0

    @cached_property
    def _a_wait_frees_the_next_player(self) -> bool:
        """Whether nobody can be stuck at any total that a wait leaves."""
        total = self.rules.total
        high = self.moves.most("total", total.start, _waits)
        low = -self.moves.most("total", -total.start, _waits, sign=-1)
        return not self.moves.happens(kinds.is_stuck, lambda m: low <= m["total_before"] <= high)

    def _someone_can_always_play(self, players: int) -> bool:
        """Whether the players are never all stuck at once, and each gets a turn while others wait.

        If they were, the hands would hold only cards that can be illegal. With too few of those to
        fill the hands, the stock has run out and every other card has been laid; and that may add
        up to a total at which nobody is stuck.
        """
        rules, moves = self.rules, self.moves
        if rules.draw != "after_card" or rules.turn_up or self._draws_more or self._loses_cards:
            return False
        in_turn = kinds.BY_EVERY_LEMMA.plus(Touch.CARDS_OWED)
        if not moves.keep_to(in_turn, _waits) or moves.happens(_waits, _lowers_the_total):
            return False
        smallest_hand = rules.refill_to or rules.hand_size_for(players)
        risky = sum(name in self._risky for name in rules.deck)
        return risky < players * smallest_hand and self._safe_cards_free_everyone

    @cached_property
    def _risky(self) -> set[str]:
        """The cards that can be illegal."""
        is_always_legal = self.moves.prover.is_always_legal
        return {card.name for card in self.rules.cards if not is_always_legal(card)}

    @cached_property
    def _safe_cards_free_everyone(self) -> bool:
        """Whether nobody is stuck once all the other cards have been laid."""
        rules, moves = self.rules, self.moves
        # A card that reaches the highest total may add less than elsewhere, so that counts too.
        highest = rules.total.highest
        gains = moves.least_gains(kinds.goes_on, lambda m: m["total"] < highest)
        falls = sum(min(gains[name], 0) for name in rules.deck)
        rises = sum(max(gains[name], 0) for name in rules.deck if name not in self._risky)
        lowest = min(rules.total.start + rises, highest) + falls
        return not moves.happens(kinds.is_stuck, lambda m: m["total_before"] >= int(lowest))
