"""Shuffles, exact to the letter, so that a seed deals the same game in any language and release."""

from collections.abc import Sequence
from hashlib import shake_128

from .containers import Dealer, Pile


class SeededDealer(Dealer):
    """`orders` stacks the deck: for each shuffle in turn, the cards to put on top, or None."""

    def __init__(self, seed: str, orders: Sequence[Sequence[int] | None] = ()) -> None:
        super().__init__()
        self._seed, self._orders = seed, orders

    def copy(self) -> Dealer:
        twin = SeededDealer(self._seed, self._orders)
        twin.shuffles = self.shuffles
        return twin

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
