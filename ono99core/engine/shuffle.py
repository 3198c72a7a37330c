"""Shuffles, exact to the letter, so that a seed deals the same game in any language and release."""

from collections.abc import Sequence
from hashlib import shake_128

from .containers import Dealer, Pile


class SeededDealer(Dealer):
    """For each shuffle in turn, `orders` has the cards to put on top, or None, and `starters` has
    the seat to start in place of a random one, or None.
    """

    def __init__(
        self,
        seed: str,
        orders: Sequence[Sequence[int] | None] = (),
        starters: Sequence[int | None] = (),
    ) -> None:
        super().__init__()
        self._seed, self._orders, self._starters = seed, orders, starters

    def copy(self) -> Dealer:
        twin = SeededDealer(self._seed, self._orders, self._starters)
        twin.shuffles = self.shuffles
        return twin

    def pick_starter(self, seats_in: list[int]) -> int:
        number = self.shuffles
        starter = self._starters[number] if number < len(self._starters) else None
        if starter is not None:
            return starter
        bits = shake_128(f"{self._seed}:{number}:starter".encode()).digest(8)
        return seats_in[int.from_bytes(bits, "big") % len(seats_in)]

    def shuffle(self, stock: Pile) -> None:
        number = self.shuffles
        self.shuffles += 1
        order = self._orders[number] if number < len(self._orders) else None
        if order is None:
            stock.order_by(shake_128(f"{self._seed}:{number}".encode()).digest(8 * stock.size))
        else:
            stock.set_cards(_stacked(stock.to_list(), order)[::-1])


def _stacked(cards: list[int], order: Sequence[int]) -> list[int]:
    """The cards, top first, with those in `order` on top; any that are not there are left out."""
    top = []
    for card in order:
        if card in cards:
            cards.remove(card)
            top.append(card)
    return top + cards
