"""What the table is given in a proof: piles that are only sizes, and a dealer for them.

The interpreter runs these too. Each `assert` is something that it must prove of the table.
"""

from typing import Any

from ...engine import NO_CARD, Dealer, Pile, Seat, Settings, Table
from ...rules import Ruleset


class CountedPile(Pile):
    """Only `clear` and `fill_from` can change how many cards all the piles have together."""

    def __init__(self, dealer: "CountingDealer") -> None:
        self.counted, self.dealer = 0, dealer

    @property
    def size(self) -> int:  # type: ignore[override]
        return self.counted

    def fill_from(self, other: Pile) -> None:
        self.counted, self.dealer.has_only_moved_cards = other.size, False

    def clear(self) -> None:
        self.counted, self.dealer.has_only_moved_cards = 0, False

    def lay(self, card: int, pile: Pile) -> None:
        _move(self, pile, 1)

    def lay_copies(self, card: int, pile: Pile) -> int:
        _move(self, pile, self.dealer.other_copies)
        return self.dealer.other_copies

    def put_under(self, pile: Pile) -> None:
        _move(self, pile, self.size)

    def take_all_but_top(self, pile: Pile) -> None:
        assert self.size == 0
        _move(pile, self, pile.size - 1)


class CountingDealer(Dealer):
    """`other_copies` is how many more of the card that is being laid the mover holds."""

    def __init__(self, other_copies: int) -> None:
        super().__init__()
        self.other_copies, self.has_only_moved_cards = other_copies, True

    def new_pile(self, capacity: int) -> Pile:
        return CountedPile(self)

    def give(self, stock: Pile, hand: Pile, count: int, stride: int) -> None:
        _move(stock, hand, count)

    def turn_up(self, stock: Pile, discards: Pile) -> int:
        _move(stock, discards, 1)
        return NO_CARD


class OpenSettings(Settings):
    """Whatever cards are turned up, they make the total `opening`."""

    def __init__(self, rules: Ruleset, opening: int) -> None:
        super().__init__(rules)
        self.opening = opening

    def turned_up_total(self, table: Any, card: int) -> int:
        return self.opening


class CountedTable(Table):
    """After a swap each seat takes its own pile back, at the size of the one that it was given.

    That changes no size, and spares every later step from asking which pile is whose.
    """

    def _swap_hands(self, mover: Seat, other: Seat) -> None:
        own: Any = mover.hand
        others: Any = other.hand
        Table._swap_hands(self, mover, other)
        sizes = mover.hand.size, other.hand.size
        assert (mover.hand is own and other.hand is others) or (
            mover.hand is others and other.hand is own
        )
        own.counted, others.counted = sizes  # type: ignore[attr-defined]
        mover.hand, other.hand = own, others


def _move(source: Any, target: Any, count: int) -> None:
    assert count >= 0
    assert count <= source.size
    source.counted -= count
    target.counted += count
