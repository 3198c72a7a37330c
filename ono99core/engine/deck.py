"""A ruleset's cards by name, and the numbers by which the table knows them."""

from collections.abc import Iterable

from ..common import fold
from ..rules import Ruleset

NO_CARD = -1
NOBODY = -1


class Deck:
    """A card's number is its place in the ruleset. Get one with `rules.derived(Deck)`."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.cards = {card.name: card for card in rules.cards}
        self.names = tuple(self.cards)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.by_folded_name = {fold(name): name for name in self.names}

    def numbered(self, names: Iterable[str]) -> list[int]:
        return [self.numbers[name] for name in names]

    def in_order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self.numbers.__getitem__)
