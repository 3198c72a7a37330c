"""A game on the real table whose cards are named only as they are played."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from typing import Any, cast

from ...engine import NO_CARD, REFEREE, Game, IllegalMove, Move, Pile, Settings, Table
from ...rules import FORFEIT, Ruleset
from ..standing import standing_in, standing_of
from .dealer import OpenDealer, is_blank
from .effort import Effort
from .options import Option, Options


class Sketch:
    """Never changed once it is handed out. Only the `Game` that `realise` makes is ever evidence.

    `busts` counts each seat's busts, and `dealt_to` the players who were dealt into this round.
    """

    __slots__ = ("_moves", "busts", "dealt_to", "options", "table")

    def __init__(self, rules: Ruleset, players: int, turns_up: int = 0) -> None:
        self.options = rules.derived(Options)
        self.table = Table(rules.derived(Settings), OpenDealer(rules.deck_size, turns_up), players)
        self.table.start(0)
        self.busts, self.dealt_to = (0,) * players, players
        # The moves as (earlier moves, last move), which later sketches share.
        self._moves: tuple[Any, Move] | None = None

    @property
    def rules(self) -> Ruleset:
        return self.options.rules

    @property
    def dealer(self) -> OpenDealer:
        return cast(OpenDealer, self.table.dealer)

    def could_hold(self) -> set[int]:
        """The cards that are in the mover's hand, or could be."""
        cards: set[int] = set()
        last = None
        for card in self.table.mover.hand.cards:
            if (names := self.dealer.could_be(card)) is not last:
                cards.update(last := names)
        return cards

    def moves(self) -> list[Option]:
        """The moves that the mover might have the cards for. `after` has the last word."""
        held = self.could_hold()
        found = [option for option in self.options.of_cards(self.table) if option.card in held]
        if self.options.may_be_stuck and self._may_be_stuck(found, held):
            found.append(self.options.stuck(self.table))
        return found

    def after(self, option: Option) -> "Sketch | None":
        """The sketch after the move; None if the cards that are left cannot supply the hand."""
        twin = self._copy(option.move)
        if not (twin._make_stuck() if option.card == NO_CARD else twin._supply(option)):
            return None
        table, mover = twin.table, self.table.mover.number
        table.play(option.play, option.target)
        if option.outcome.bust:
            twin.busts = (*self.busts[:mover], self.busts[mover] + 1, *self.busts[mover + 1 :])
        if table.round != self.table.round:
            twin.dealt_to = table.players_in
        return twin

    def with_cards_named(self, effort: Effort) -> Iterator["Sketch"]:
        """This position in each way that its blanks could be named, but for those in the stock."""
        pending = [self]
        while pending:
            sketch = pending.pop()
            blanks = (
                (number, place, card)
                for number, pile in enumerate(sketch._piles())
                for place, card in enumerate(pile.cards)
                if is_blank(card)
            )
            if (first := next(blanks, None)) is None:
                yield sketch
                continue
            number, place, blank = first
            for card in sketch.dealer.could_be(blank):
                effort.spend_on(sketch.table)
                pending.append(twin := sketch._copy())
                cards = twin._piles()[number].cards
                cards[place] = twin.dealer.name(blank, card)
                if number:
                    cards.sort()

    def _piles(self) -> list[Pile]:
        return [self.table.discards, *(seat.hand for seat in self.table.seats)]

    def down_to(self, players_in: int) -> "Sketch":
        """The sketch after the last seats have forfeited. It is for a game that has just begun."""
        sketch = self
        for seat in range(players_in, len(self.table.seats)):
            sketch = sketch._copy(Move(FORFEIT, target=seat))
            sketch.table.forfeit(seat)
        return sketch

    def realise(self) -> Game | None:
        """The real game, with its shuffles stacked to suit; None if `Game` does not bear it out."""
        names, players = self.table.settings.names, len(self.table.seats)
        orders = [[names[card] for card in order] for order in self.dealer.orders()]
        game = Game(self.rules, players, seed=0, dealer=players - 1, shuffles=orders)
        moves, history = [], self._moves
        while history:
            history, move = history
            moves.append(move)
        try:
            for move in reversed(moves):
                game.play(move, REFEREE)
        except IllegalMove:
            return None
        return game if standing_in(game) == standing_of(self.table) else None

    def _copy(self, move: Move | None = None) -> "Sketch":
        """A sketch to change, in which the move has been noted but not yet made."""
        twin = object.__new__(Sketch)
        twin.options, twin.table, twin._moves = self.options, self.table.copy(), self._moves
        twin.busts, twin.dealt_to = self.busts, self.dealt_to
        if move is not None:
            twin._moves = (self._moves, move)
            twin.table.move_number += 1
        return twin

    # Naming the mover's cards

    def _supply(self, option: Option) -> bool:
        """Names the newest blanks that can be the option's card, until the hand has enough."""
        hand, dealer, card = self.table.mover.hand.cards, self.dealer, option.card
        missing = (option.copies or 1) - hand.count(card)
        for place in reversed(range(len(hand))):
            if missing > 0 and is_blank(hand[place]) and card in dealer.could_be(hand[place]):
                hand[place], missing = dealer.name(hand[place], card), missing - 1
        hand.sort()
        if option.copies is None:
            return missing <= 0
        return missing == 0 and self._name_all(self.could_hold() - {card})

    def _may_be_stuck(self, found: list[Option], held: set[int]) -> bool:
        """A quick test that is right whenever it says no."""
        illegal = held - {option.card for option in found if option.copies is None}
        could_be = self.dealer.could_be
        return all(not illegal.isdisjoint(could_be(card)) for card in self.table.mover.hand.cards)

    def _make_stuck(self) -> bool:
        table, of_card = self.table, self.options.of_card
        if not self._name_all({card for card in self.could_hold() if not of_card(table, card, 1)}):
            return False
        return not any(of_card(table, *held) for held in Counter(table.mover.hand.cards).items())

    def _name_all(self, cards: Collection[int]) -> bool:
        """Names each blank in the hand as the most plentiful of these cards."""
        hand = self.table.mover.hand.cards
        for place, blank in enumerate(hand):
            if is_blank(blank):
                left = self.dealer.could_be(blank)
                possible = [card for card in left if card in cards]
                if not possible:
                    return False
                hand[place] = self.dealer.name(blank, max(possible, key=left.__getitem__))
        hand.sort()
        return True


def turn_of(table: Table) -> Hashable:
    """Who is to move, and what their turn has set up so far."""
    setup = table.skip, table.force, table.picked
    return table.mover.number, table.direction, table.owed, table.played, setup


def scores_of(table: Table) -> tuple[tuple[bool, int, int], ...]:
    return tuple((seat.is_in, seat.tokens, seat.points) for seat in table.seats)
