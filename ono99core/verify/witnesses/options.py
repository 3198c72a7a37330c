"""The moves that would be legal at a table, if the mover held the cards for them."""

from collections.abc import Hashable
from typing import Any

from ...engine import (
    NO_CARD,
    NOBODY,
    Move,
    Outcome,
    Play,
    SituationCache,
    Table,
    legal_plays,
    resolve,
)
from ...rules import STUCK, Branch, Card, Ruleset, walk_effects


class Option:
    """A move and its outcome. The mover must hold exactly `copies` of its card, if that is given.

    Two options with the same `effect` do the same to a table, but for the total and the card laid.
    """

    __slots__ = ("_naming", "card", "copies", "effect", "move", "outcome", "play", "target")

    def __init__(self, move: Move, card: int, outcome: Outcome, copies: int | None) -> None:
        self.move, self.card, self.outcome, self.copies = move, card, outcome, copies
        self.play = Play(card, outcome)
        self.target = NOBODY if move.target is None else move.target
        laid = 0 if card == NO_CARD else copies if outcome.discards_copies else 1
        asked = (
            (name, value)
            for name, value in zip(outcome._fields, outcome, strict=True)
            if value and name not in ("total", "attempted_total")
        )
        self.effect: Hashable = (*asked, self.target, laid)
        self._naming: dict[int, Option] = {}

    def naming(self, seat: int) -> "Option":
        if seat not in self._naming:
            move = Move(self.move.card, self.move.choice, seat)
            self._naming[seat] = Option(move, self.card, self.outcome, self.copies)
        return self._naming[seat]


class Options:
    """Keeps the kernel's answers for one ruleset. Get one with `rules.derived(Options)`."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.may_be_stuck = not rules.bust.voluntary or any(c.playable_if for c in rules.cards)
        self._minds_copies = [_minds_copies(rules, card) for card in rules.cards]
        self._cache = SituationCache(rules, dict)

    def of_cards(self, table: Table, count_copies: bool = False) -> list[Option]:
        """Those of every card. With `count_copies`, each number of copies is an option apart."""
        row, held = self._row(table), table.mover.hand.size
        key = ("cards", count_copies, held)
        if key not in row:
            options = [
                option
                for number, card in enumerate(self.rules.cards)
                for copies in (
                    range(1, min(card.count, held) + 1)
                    if count_copies or self._minds_copies[number]
                    else [None]
                )
                for option in self._of_card(table, row, number, copies)
            ]
            row[key] = options, any(option.outcome.names_player for option in options)
        known: tuple[list[Option], bool] = row[key]
        options, names_players = known
        if not names_players:
            return options
        others = [s.number for s in table.seats if s.is_present() and s is not table.mover]
        return [
            named
            for option in options
            for named in (map(option.naming, others) if option.outcome.names_player else [option])
        ]

    def of_card(self, table: Table, card: int, copies: int) -> list[Option]:
        """Those of one card, of which the mover holds so many. They name no player yet."""
        counted = copies if self._minds_copies[card] else None
        return self._of_card(table, self._row(table), card, counted)

    def stuck(self, table: Table) -> Option:
        row = self._row(table)
        if STUCK not in row:
            outcome = resolve(self.rules, None, None, table.situation(0))
            row[STUCK] = Option(Move(STUCK), NO_CARD, outcome, 0)
        option: Option = row[STUCK]
        return option

    def _row(self, table: Table) -> dict[Hashable, Any]:
        row: dict[Hashable, Any] = self._cache.row(table, 0)
        return row

    def _of_card(
        self, table: Table, row: dict[Hashable, Any], number: int, copies: int | None
    ) -> list[Option]:
        if (number, copies) not in row:
            card = self.rules.cards[number]
            plays = list(legal_plays(self.rules, card, table.situation(copies or 1)))
            row[number, copies] = [Option(Move(card.name, c), number, o, copies) for c, o in plays]
            self._cache.grow(1 + 4 * len(plays))  # An option is larger than the usual entry.
        options: list[Option] = row[number, copies]
        return options


def _minds_copies(rules: Ruleset, card: Card) -> bool:
    expressions = [card.playable_if]
    for effect in walk_effects(card.effects + rules.after_card):
        if not isinstance(effect, Branch) and effect.name == "discard_copies":
            return True
        expressions.append(effect.condition if isinstance(effect, Branch) else effect.amount)
    return any("copies" in expression.variables for expression in expressions if expression)
