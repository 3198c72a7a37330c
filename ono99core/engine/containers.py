"""Piles, dealers and the memo. No rule is here.

`containers.pyx` is this file's twin in C, and the two must behave alike, down to the order in which
a pile keeps its cards. The twin checks no index, so callers must keep within the sizes they gave.
"""

import struct
from bisect import insort
from collections.abc import Sequence
from functools import partial
from math import sqrt
from operator import attrgetter
from typing import Any

from .records import Variables

LOT_BITS = 17
NO_NUMBER = 1 - 2**63

_WORD = 2**64 - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


class Numbers:
    """A row of 64-bit integers, all 0 at first."""

    __slots__ = ("at",)

    def __init__(self, size: int) -> None:
        self.at = [0] * size

    def to_list(self) -> list[int]:
        return self.at[:]


class Stretch:
    """Something that is the same at every total from `lowest` to `highest`.

    If it `is_a_number`, all that a reader needs of it is `at_zero + slope * total`.
    """

    lowest: int
    highest: int
    is_a_number = False
    at_zero = slope = 0


class Slots:
    """For each card, or -1 for none, the stretch that was last put at each of some totals.

    Totals that are `totals` apart, which is a power of two, share a slot.
    """

    def __init__(self, cards: int, totals: int) -> None:
        self._width, self._mask = cards + 1, totals - 1
        self._stretches: list[Stretch | None] = [None] * (self._width * totals)

    def put(self, card: int, total: int, stretch: Stretch) -> None:
        self._stretches[(total & self._mask) * self._width + card + 1] = stretch

    def get(self, card: int, total: int) -> Any:
        """None unless the slot has a stretch with this total in it."""
        stretch = self._stretches[(total & self._mask) * self._width + card + 1]
        return stretch if stretch and stretch.lowest <= total <= stretch.highest else None

    def number(self, card: int, total: int) -> int:
        """That stretch's number, which C reads without touching an object; or else `NO_NUMBER`."""
        stretch: Stretch | None = self.get(card, total)
        if stretch and stretch.is_a_number:
            return stretch.at_zero + stretch.slope * total
        return NO_NUMBER


class Pile:
    """Cards as numbers below 256, with the top one last. The dealer decides a hand's order."""

    __slots__ = ("cards", "size")

    def __init__(self, capacity: int) -> None:
        self.cards: list[int] = []
        self.size = 0

    def to_list(self) -> list[int]:
        return self.cards[:]

    def named(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([names[card] for card in self.cards])

    def set_cards(self, cards: Sequence[int]) -> None:
        self.cards, self.size = list(cards), len(cards)

    def fill_from(self, other: "Pile") -> None:
        """Makes this pile a copy of the other."""
        self.cards, self.size = other.cards[:], other.size

    def clear(self) -> None:
        self.cards, self.size = [], 0

    def sort(self) -> None:
        self.cards.sort()

    def count(self, card: int) -> int:
        return self.cards.count(card)

    def lay(self, card: int, pile: "Pile") -> None:
        """Moves a card of this hand to the top of the pile."""
        self.cards.remove(card)
        self.size -= 1
        pile.cards.append(card)
        pile.size += 1

    def lay_copies(self, card: int, pile: "Pile") -> int:
        """Moves every copy of a card in this hand to the top of the pile, and counts them."""
        copies = self.count(card)
        for _ in range(copies):
            self.lay(card, pile)
        return copies

    def put_under(self, pile: "Pile") -> None:
        """Moves all these cards to the bottom of the pile."""
        pile.cards[:0] = self.cards
        pile.size += self.size
        self.clear()

    def take_all(self, pile: "Pile") -> None:
        """Fills this empty pile with all of another, and puts it in order."""
        self.cards, self.size = sorted(pile.cards), pile.size
        pile.clear()

    def take_all_but_top(self, pile: "Pile") -> None:
        """Likewise, from a pile that is not empty, which keeps its top card."""
        self.cards, self.size = sorted(pile.cards[:-1]), pile.size - 1
        pile.cards, pile.size = pile.cards[-1:], 1

    def order_by(self, keys: bytes) -> None:
        """Sorts stably by 8 big-endian bytes for each card, and makes the smallest the top."""
        # sort() asks for each card's key once, in order, so `next` hands them out.
        self.cards.sort(key=partial(next, iter(struct.unpack(f">{self.size}Q", keys))))
        self.cards.reverse()


class Dealer:
    """Makes a table's piles, and takes cards off the stock. This one leaves them in their order."""

    def __init__(self) -> None:
        self.shuffles = 0

    def copy(self) -> "Dealer":
        """The dealer for a copy of the table."""
        raise NotImplementedError

    def new_pile(self, capacity: int) -> Pile:
        return Pile(capacity)

    def shuffle(self, stock: Pile) -> None:
        """Called with each new stock, whose cards are then in ruleset order."""
        self.shuffles += 1

    def pick_starter(self, seats_in: list[int]) -> int:
        """Called before a deal's shuffle. A seat that is out stands for the next one that is in."""
        return seats_in[0]

    def give(self, stock: Pile, hand: Pile, count: int, stride: int) -> None:
        """Adds the top card, and each `stride`th below it, to a hand that it keeps sorted."""
        if count == 1:
            insort(hand.cards, stock.cards.pop())
        else:
            places = slice(-1, -1 - count * stride, -stride)
            hand.cards = sorted(hand.cards + stock.cards[places])
            del stock.cards[places]
        stock.size -= count
        hand.size += count

    def turn_up(self, stock: Pile, discards: Pile) -> int:
        """Moves the top card to the discards, and returns it."""
        discards.cards.append(stock.cards.pop())
        stock.size -= 1
        discards.size += 1
        return discards.cards[-1]


class QuickDealer(Dealer):
    """Never shuffles, but picks each card at random when it is needed, from the top bits of a
    64-bit linear congruential generator. Nobody reads its hands, so it does not sort them.
    """

    def __init__(self) -> None:
        super().__init__()
        self._state = 0

    def restart(self, key: int, number: int) -> None:
        """Begins the sequence that belongs to these two numbers."""
        self._state, self.shuffles = _mixed((key + number * _GOLDEN_RATIO) & _WORD), 0

    def below(self, bound: int) -> int:
        """A random number from 0 up to, and without, a bound below 2**32."""
        self.advance()
        return (self._state >> 32) * bound >> 32

    def advance(self) -> None:
        self._state = (self._state * 0xD1342543DE82EF95 + 1) & _WORD

    def lot(self, card: int) -> int:
        """`LOT_BITS` random bits, which are the same for a card until the dealer advances."""
        return (self._state * _MULTIPLIERS[card] & _WORD) >> 64 - LOT_BITS

    def highest_lot(self, card: int, lots: int) -> int:
        """As likely to be high as the highest of that many lots: the nth root of a fraction is."""
        fraction = ((self._state * _MULTIPLIERS[card] & _WORD) >> 32) / 2**32
        root = sqrt(fraction) if lots == 2 else fraction ** (1 / lots)  # The usual one is quicker.
        return int(root * 2**LOT_BITS)

    def pick_starter(self, seats_in: list[int]) -> int:
        return seats_in[self.below(len(seats_in))]

    def give(self, stock: Pile, hand: Pile, count: int, stride: int) -> None:
        for _ in range(count):
            self.turn_up(stock, hand)

    def turn_up(self, stock: Pile, discards: Pile) -> int:
        cards, place = stock.cards, self.below(stock.size)
        cards[place], cards[-1] = cards[-1], cards[place]
        return super().turn_up(stock, discards)


def _mixed(bits: int) -> int:
    """The output function of SplitMix64."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _WORD
    return bits ^ bits >> 31


_MULTIPLIERS = [_mixed((card + 1) * _GOLDEN_RATIO & _WORD) | 1 for card in range(256)]


class Memo:
    """Keeps a value for each combination of some variables, and a number of copies.

    `spans` names those variables, each with the number of values that it can take.
    """

    def __init__(self, spans: dict[str, int]) -> None:
        self._read = attrgetter(*spans)
        self._values: dict[tuple[Any, int], Any] = {}
        self.size = 0

    def get(self, variables: Variables, copies: int) -> Any:
        return self._values.get((self._read(variables), copies))

    def put(self, variables: Variables, copies: int, value: object) -> None:
        self._values[self._read(variables), copies] = value
        self.size = len(self._values)

    def clear(self) -> None:
        self._values, self.size = {}, 0
