"""Proves of a position that no round can ever end from it, by playing on in every way.

Forfeits are left aside. A state leaves out tokens and points, so any loss or score counts as a way
to the end.
"""

from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import TypeVar

from ...engine import NO_CARD, Dealer, Table
from ...rules import Ruleset, variables_read
from ..witnesses.effort import Effort
from ..witnesses.options import Option, Options
from ..witnesses.sketch import Sketch, turn_of

_MOST_STATES = 3_000
_LARGEST_DECK_PLAYED_OUT = 16
_NO_PARTICULAR_CARD = 255

_Node = TypeVar("_Node")


class Deadlocks:
    """Any position is tried with every card in every hand, which is quick and admits too much.

    It is tried with the cards where they are if the deck is small, or if all can be stuck at once.
    """

    def __init__(self, rules: Ruleset, effort: Effort) -> None:
        self.rules, self.effort, self._options = rules, effort, rules.derived(Options)
        read = [name for name in ("last_card", "cards_laid") if name in variables_read(rules)]
        self._values = attrgetter("total", *read, *["previous"] * (rules.format > 1))
        self._outline = attrgetter("total", "players_in", "players_present", "owed", "force", *read)
        # What was not shown to be dead. Skipping others like it can only lose a deadlock.
        self._given_up: set[Hashable] = set()

    def dead_from(self, sketch: Sketch) -> Sketch | None:
        """A position that is proved dead: this one with some cards named, or a few waits on."""
        table = Table(sketch.table.settings, Dealer(), len(sketch.table.seats))
        table.set_from(sketch.table)
        if self._is_closed(table, self._with_any_cards, self._state, self._outline):
            return sketch
        is_small = self.rules.deck_size <= _LARGEST_DECK_PLAYED_OUT
        for start in (self._all_stuck(sketch), sketch if is_small else None):
            named = start and next(start.with_cards_named(self.effort))
            if named and self._is_closed(named, self._with_real_cards, *[self._whole_state] * 2):
                return named
        return None

    def _is_closed(
        self,
        start: _Node,
        following: Callable[[_Node], Iterator[_Node | None]],
        state_of: Callable[[_Node], Hashable],
        outline_of: Callable[[_Node], Hashable],
    ) -> bool:
        """Whether every state from here was tried, depth first, and none was None: a way out."""
        seen = {state_of(start)}
        path = [(outline_of(start), following(start))]
        while path and path[-1][0] not in self._given_up:
            try:
                node = next(path[-1][1])
            except StopIteration:
                path.pop()
                continue
            if node is None or not self.effort or len(seen) == _MOST_STATES:
                break
            if (state := state_of(node)) not in seen:
                seen.add(state)
                path.append((outline_of(node), following(node)))
        self._given_up.update(outline for outline, _ in path)
        return not path

    def _might_end(self, option: Option) -> bool:
        play, points = option.play, self.rules.points
        if play.round_ends or play.game_ends or play.wins or play.eliminates or play.lost.is_any():
            return True
        return bool(points and points.goal) and play.scored.is_any()

    def _state(self, table: Table) -> Hashable:
        """All that the rest of the round depends on, but for the names of the cards."""
        seats = tuple((seat.is_in, seat.sitting_out, seat.hand.size) for seat in table.seats)
        # In format 1 there is always a card to draw.
        stock = table.stock.size if self.rules.format > 1 else None
        return self._values(table), turn_of(table), seats, stock

    # With every card in every hand

    def _with_any_cards(self, table: Table) -> Iterator[Table | None]:
        options = self._options.of_cards(table)
        if self._could_be_stuck(table):
            options = [*options, self._options.stuck(table)]
        self.effort.spend(1 + len(options) / 4)
        if any(map(self._might_end, options)):
            yield None
        for option in _highest_first(options):
            self.effort.spend_on(table)
            twin = Table(table.settings, table.dealer, len(table.seats))
            twin.set_from(table)
            hand, copies = twin.mover.hand, 1 if option.copies is None else option.copies
            hand.set_cards([option.card] * copies + [_NO_PARTICULAR_CARD] * (hand.size - copies))
            twin.play(option.play, option.target)
            yield None if twin.over or twin.round != table.round else twin

    def _could_be_stuck(self, table: Table) -> bool:
        """Whether the deck has enough illegal cards to fill the mover's hand."""
        held, of_card = table.mover.hand.size, self._options.of_card
        illegal = 0
        for number, card in enumerate(self.rules.cards):
            counts = range(min(card.count, held), 0, -1)
            illegal += next((n for n in counts if not of_card(table, number, n)), 0)
        return illegal >= held

    # With the cards where they are, and the stock in any order

    def _with_real_cards(self, sketch: Sketch) -> Iterator[Sketch | None]:
        """Every card outside the stock is named, so the sketch knows just which moves are legal."""
        table = sketch.table
        options = self._options.of_cards(table)
        for option in _highest_first([*options, self._options.stuck(table)]):
            if option.card in (NO_CARD, *table.mover.hand.cards) and (made := sketch.after(option)):
                if self._might_end(option) or made.table.over or made.table.round != table.round:
                    yield None
                self.effort.spend_on(table)
                yield from made.with_cards_named(self.effort)

    def _whole_state(self, sketch: Sketch) -> Hashable:
        table = sketch.table
        hands = tuple(tuple(seat.hand.cards) for seat in table.seats)
        discards = (*sorted(table.discards.cards[:-1]), *table.discards.cards[-1:])
        return self._state(table), hands, discards

    def _all_stuck(self, start: Sketch) -> Sketch | None:
        """The sketch after the players have been stuck so often that a state has come back."""
        seen: set[Hashable] = set()
        sketch: Sketch | None = start
        while sketch and self.effort and len(seen) < _MOST_STATES:
            if (state := self._state(sketch.table)) in seen:
                return sketch
            seen.add(state)
            stuck = self._options.stuck(sketch.table)
            if self._might_end(stuck) or stuck not in sketch.moves():
                return None
            self.effort.spend_on(sketch.table)
            sketch = sketch.after(stuck)
            if sketch and (sketch.table.over or sketch.table.round != start.table.round):
                return None
        return None


def _highest_first(options: list[Option]) -> list[Option]:
    """That is the quickest way to an end, where there is one."""
    return sorted(options, key=lambda option: -option.outcome.total)
