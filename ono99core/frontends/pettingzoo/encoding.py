"""Moves as action numbers, and views as vectors. Both run at every step, so they do little."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...common import quote
from ...engine import IllegalMove, Move, View, position_fields
from ...rules import (
    MOST_CARDS_LAID,
    MOST_PER_EFFECT,
    STUCK,
    Action,
    Ruleset,
    all_effects,
    count_naming,
    walk_effects,
)

_NO_BOUND = 1e12  # For a count that the rules let grow: more than any game could reach.
_INT8, _FLOAT32 = np.dtype(np.int8), np.dtype(np.float32)


class Actions:
    """Numbers the moves: each card and choice in ruleset order, and then `stuck`.

    A move that may name a player has one number for naming nobody, then one for each other seat,
    clockwise from the mover. So an action means the same to every agent.
    """

    def __init__(self, rules: Ruleset, players: int) -> None:
        self._players = players
        # For each action: the move without its seat, and how far clockwise that seat is.
        self._meanings: list[tuple[Move, int]] = []
        for card in rules.cards:
            may_name = count_naming(walk_effects(card.effects + rules.after_card))
            for choice in card.choices or (None,):
                move = Move(card.name, choice)
                self._meanings += [(move, ahead) for ahead in range(players if may_name else 1)]
        self._meanings.append((Move(STUCK), 0))
        self._numbers = {move: n for n, (move, ahead) in enumerate(self._meanings) if not ahead}
        self.count = len(self._meanings)

    def number(self, move: Move, seat: int) -> int:
        if move.target is None:
            return self._numbers[move]
        return self._numbers[Move(move.card, move.choice)] + (move.target - seat) % self._players

    def move(self, action: Any, seat: int) -> Move:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.count:
            expected = f"a whole number from 0 to {self.count - 1}"
            raise IllegalMove("garbled_move", f"An action is {expected}, not {quote(action)}.")
        move, ahead = self._meanings[number]
        return Move(move.card, move.choice, (seat + ahead) % self._players) if ahead else move

    def mask(self, moves: Iterable[Move], seat: int) -> NDArray[np.int8]:
        mask, numbers = bytearray(self.count), self._numbers
        for move in moves:
            mask[numbers[move] if move.target is None else self.number(move, seat)] = 1
        return np.frombuffer(mask, _INT8)


class Features:
    """A view as numbers. Seats count clockwise from the viewer, so one policy serves them all."""

    def __init__(self, rules: Ruleset, players: int) -> None:
        self._bounds: list[tuple[float, float]] = []
        self._cards = [card.name for card in rules.cards]
        counts, most = [card.count for card in rules.cards], MOST_PER_EFFECT
        tokens: float = rules.tokens.start
        if any(isinstance(each, Action) and each.name == "gain" for each in all_effects(rules)):
            tokens = _NO_BOUND if rules.tokens.max is None else rules.tokens.max
        held = rules.most_held

        self._hand = self._add_cards([min(count, held) for count in counts])
        self._discards = self._add_cards(counts)
        self._top_discard = self._add_cards([1] * len(counts))
        self._table = self._add(
            *((rules.total.lowest, rules.total.highest), (-1, 1), (0, sum(counts))),
            *((0, most), (0, most), (0, _NO_BOUND), (0, most)),
        )
        self._seats = self._add_seats(players, (0, 1), (0, tokens), (0, held), *[(0, 1)] * 3)
        self._shows_more = "points" in position_fields(rules)
        if self._shows_more:
            self._last_card = self._add_cards([1] * len(counts))
            self._round = self._add((0, _NO_BOUND), (0, MOST_CARDS_LAID))
            self._standings = self._add_seats(players, (-_NO_BOUND, _NO_BOUND), (0, 1), (0, 1))
        self._discarded: tuple[str, ...] = ()
        self._with_discards = np.zeros(len(self._bounds), _FLOAT32)

    def of(self, view: View, seat: int) -> NDArray[np.float32]:
        vector = self._count_discards(view.discards).copy()
        # Python sets an item of a memoryview in a third of the time of a numpy array's.
        values: Any = vector.data
        places, table = self._hand, self._table
        for card in view.hand:
            values[places[card]] += 1.0
        if view.discards:
            values[self._top_discard[view.discards[-1]]] = 1.0
        values[table] = view.total
        values[table + 1] = view.direction
        values[table + 2] = view.stock_size
        values[table + 3] = view.owed
        if view.played or view.skip or view.force:
            values[table + 4] = view.played
            values[table + 5] = view.skip
            values[table + 6] = view.force
        seats, tokens, held = self._seats[seat], view.tokens, view.hand_sizes
        for other in view.players_in:
            place = seats[other]
            values[place] = 1.0
            values[place + 1] = tokens[other]
            values[place + 2] = held[other]
        if view.turn is not None:
            values[seats[view.turn] + 3] = 1.0
        if view.picked is not None:
            values[seats[view.picked] + 4] = 1.0
        values[seats[view.starter] + 5] = 1.0
        if self._shows_more:
            self._fill_the_rest(values, view, self._standings[seat])
        return vector

    def _count_discards(self, discards: tuple[str, ...]) -> NDArray[np.float32]:
        """A vector with only the discards filled in. They mostly grow, so it counts the new."""
        vector, counted = self._with_discards, len(self._discarded)
        if discards[:counted] != self._discarded:
            vector.fill(0)
            counted = 0
        values: Any = vector.data
        for card in discards[counted:]:
            values[self._discards[card]] += 1.0
        self._discarded = discards
        return vector

    def _fill_the_rest(self, values: Any, view: View, seats: list[int]) -> None:
        if view.last_card is not None:
            values[self._last_card[view.last_card]] = 1.0
        values[self._round] = view.round
        values[self._round + 1] = view.cards_laid
        for place, points in zip(seats, view.points, strict=True):
            values[place] = points
        for other in view.sitting_out:
            values[seats[other] + 1] = 1.0
        if view.previous is not None:
            values[seats[view.previous] + 2] = 1.0

    def space(self) -> spaces.Box:
        low, high = np.array(self._bounds, _FLOAT32).T
        return spaces.Box(low, np.maximum(high, low + 1))  # PettingZoo wants no bounds that meet.

    def _add(self, *bounds: tuple[float, float]) -> int:
        """Lengthens the vector by numbers with these bounds, and returns the place of the first."""
        self._bounds += bounds
        return len(self._bounds) - len(bounds)

    def _add_cards(self, most: Iterable[int]) -> dict[str, int]:
        return {card: self._add((0, count)) for card, count in zip(self._cards, most, strict=True)}

    def _add_seats(self, players: int, *bounds: tuple[float, float]) -> list[list[int]]:
        """Those numbers for each seat. Returns where they start, by viewer and then by seat."""
        places = [self._add(*bounds) for _ in range(players)]
        return [places[-viewer:] + places[:-viewer] for viewer in range(players)]
