"""A dealer whose cards have no names until they are needed, and the shuffles that bear it out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...engine import Dealer, Pile

# Named cards are numbers below this. A *blank* is a number that tells a shuffle and a place in it.
_FIRST_BLANK = 256


def is_blank(card: int) -> bool:
    return card >= _FIRST_BLANK


class OpenDealer(Dealer):
    """Turns each new stock into blanks. A hand keeps its order, so the newest blank is its last.

    What cannot wait for a name, a card that is turned up or a random starter, is settled by
    `picks`: for each such choice in turn, the place of the way to take, which is else the first.
    """

    def __init__(self, deck_size: int, picks: Iterable[int]) -> None:
        super().__init__()
        self._deck_size = deck_size
        self.follow(picks)
        # For each shuffle that still has blanks, how many of each card they hide. Copies share
        # these dicts, so they are replaced and never changed.
        self.hidden: dict[int, dict[int, int]] = {}
        # The cards of each shuffle, and the names given as (earlier names, blank, card).
        self._shuffled: tuple[dict[int, int], ...] = ()
        self._named: tuple[Any, int, int] | None = None
        # The seats that were picked to start, by the number of the shuffle that followed.
        self.starters: dict[int, int] = {}

    def copy(self) -> "OpenDealer":
        twin = object.__new__(OpenDealer)
        twin.__dict__.update(self.__dict__)
        twin.choices = ()
        return twin

    def follow(self, picks: Iterable[int]) -> None:
        self._picks = tuple(picks)
        # The number of ways that each choice had, since the dealer was copied.
        self.choices: tuple[int, ...] = ()

    def _pick(self, ways: Sequence[int]) -> int:
        made, self.choices = len(self.choices), (*self.choices, len(ways))
        return ways[self._picks[made] % len(ways) if made < len(self._picks) else 0]

    def shuffle(self, stock: Pile) -> None:
        if stock.size == self._deck_size:
            self.hidden = {}
        # The hand of a player who left the round comes back without ever having been named.
        cards = [self.name(c, max(self.could_be(c))) if is_blank(c) else c for c in stock.cards]
        counts = dict(Counter(sorted(cards)))
        self.hidden = {**self.hidden, self.shuffles: counts}
        self._shuffled += (counts,)
        top = _FIRST_BLANK + self.shuffles * self._deck_size
        stock.set_cards(range(top + stock.size - 1, top - 1, -1))
        super().shuffle(stock)

    def turn_up(self, stock: Pile, discards: Pile) -> int:
        blank = stock.cards[-1]
        stock.cards[-1] = self.name(blank, self._pick(list(self.could_be(blank))))
        return super().turn_up(stock, discards)

    def pick_starter(self, seats_in: list[int]) -> int:
        self.starters = {**self.starters, self.shuffles: self._pick(seats_in)}
        return self.starters[self.shuffles]

    def shuffle_of(self, blank: int) -> int:
        """The number of the shuffle that a blank comes from. For a named card it is below 0."""
        return (blank - _FIRST_BLANK) // self._deck_size

    def could_be(self, card: int) -> Mapping[int, int]:
        """The cards that a blank could be, with how many are left. A named card is itself."""
        return self.hidden[self.shuffle_of(card)] if is_blank(card) else {card: 1}

    def name(self, blank: int, card: int) -> int:
        """Decides what the blank is, and returns that card for the caller to put in its place."""
        shuffle, self.hidden = self.shuffle_of(blank), dict(self.hidden)
        left = self.hidden[shuffle] = dict(self.hidden[shuffle])
        left[card] -= 1
        if not left[card]:
            del left[card]
        if not left:
            del self.hidden[shuffle]
        self._named = (self._named, blank, card)
        return card

    def orders(self) -> Iterator[list[int]]:
        """For each shuffle, the cards to stack on top so that every named one is in its place."""
        named: list[dict[int, int]] = [{} for _ in self._shuffled]
        history = self._named
        while history:
            history, blank, card = history
            shuffle, place = divmod(blank - _FIRST_BLANK, self._deck_size)
            named[shuffle][place] = card
        for cards, places in zip(self._shuffled, named, strict=True):
            others = (Counter(cards) - Counter(places.values())).elements()
            depth = max(places, default=-1) + 1
            yield [places[place] if place in places else next(others) for place in range(depth)]
