"""The one cache of legal moves, for games, bots and searches, and what those moves would cost."""

from typing import Any

from ..rules import STUCK, Ruleset, Touch, fields_beyond
from . import kernel
from .cache import Shelf, StretchCache, situation_of
from .containers import Dealer, Stretch
from .deck import NO_CARD, NOBODY
from .inputs import SCORES, Play, asks_any
from .moves import LegalMove
from .sliding import Reach, fixed
from .table import Table

Legal = tuple[LegalMove, ...]

_BYTES_AN_OPTION, _BYTES_A_CARD = 1500, 300

# Each list names what is known to be harmless, so that a move with a new kind of effect is tried.
_ORDER = Touch.TURN_ORDER | Touch.CARDS_OWED | Touch.PILE_COUNT
_NO_TOKENS_NOR_ENDING = _ORDER | Touch.DRAWING | Touch.SWAPPING | Touch.POINTS
_ENDS_A_ROUND_AT_MOST = _NO_TOKENS_NOR_ENDING | Touch.DISCARDING | Touch.PRESENCE | Touch.ROUND_END
_LOSSES_OF_OTHERS = ("others_lost", "next_lost", "chosen_lost")

_MAY_END_ROUND = fields_beyond(_NO_TOKENS_NOR_ENDING | Touch.TOKEN_GAIN)
_MAY_HARM_MOVER = {*fields_beyond(_ENDS_A_ROUND_AT_MOST | Touch.TOKEN_GAIN)} - {*_LOSSES_OF_OTHERS}
_MAY_UNDO_A_LOSS = {*fields_beyond(_ENDS_A_ROUND_AT_MOST | Touch.GAME_END)} - {"lost"}


class Option(Stretch):
    """A card with one of its choices, or `stuck`. Its `move` names no player yet.

    Where it is not legal, it has no move and no play. It `may_cost` if it does not bust, and yet is
    not safe at every table: because it `may_harm` the mover, or because points may decide the game.
    """

    move: LegalMove
    play: Play

    def __init__(self, rules: Ruleset, number: int, choice: Any, table: Table, copies: int) -> None:
        reach, card = Reach(table.total), None if number == NO_CARD else rules.cards[number]
        situation = situation_of(rules, table, copies)._replace(total=reach.stand_in())
        outcome: kernel.Outcome | None
        if card is None:
            outcome = kernel.resolve(rules, None, None, situation)
        else:
            outcome = kernel.legal_outcome(rules, card, choice, situation)
        self.card, self.is_legal = number, outcome is not None
        if outcome is not None:
            asked = dict(vars(outcome))
            total, slope = reach.settle(asked.pop("total"))
            attempted, attempted_slope = reach.settle(asked.pop("attempted_total"))
            asked = {name: fixed(value) for name, value in asked.items()}
            asks = kernel.Outcome(total=total, attempted_total=attempted, **asked)
            parts = (card.name if card else STUCK, choice, None)
            self.move = LegalMove.of(parts, asks, (slope, attempted_slope), self)
            self.play = Play(number, asks, is_relative=slope == 1)
            self.most_scored = sum(max(getattr(asks, name), 0) for name in SCORES)
            self.may_harm = asks_any(asks, _MAY_HARM_MOVER)
            self.only_loses = asks.lost > 0 and not asks_any(asks, _MAY_UNDO_A_LOSS)
            self.may_end_round = asks_any(asks, _MAY_END_ROUND)
            self.may_cost = not asks.bust and (self.may_harm or rules.points is not None)
        self.lowest, self.highest = reach.ends()


class CardMoves(Stretch):
    """A card's legal `options`, and their `moves`, over the totals at which none changes."""

    def __init__(self, options: list[Option]) -> None:
        self._gather(options)

    def _gather(self, options: list[Option]) -> None:
        option = options[0]
        self.lowest, self.highest, self.names_player = option.lowest, option.highest, False
        legal, moves = [], []
        for option in options:
            self.lowest = max(self.lowest, option.lowest)
            self.highest = min(self.highest, option.highest)
            if option.is_legal:
                legal.append(option)
                moves.append(option.move)
                self.names_player |= option.play.names_player
        self.options, self.moves = tuple(legal), tuple(moves)


class MoveCache:
    """Get it with `rules.derived(MoveCache)`."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self.cache = StretchCache(rules, self._work_out)

    def of_card(self, table: Table, card: int, copies: int) -> CardMoves:
        """Those of a card, if the mover held so many of it. `NO_CARD` has the move `stuck`."""
        moves: CardMoves = self.cache.find(table, card, copies)
        return moves

    def legal(self, table: Table) -> Legal:
        """The mover's moves. Their hand must be in order."""
        if table.over:
            return ()
        hand, row, previous = table.mover.hand, self.cache.row(table, 0), NO_CARD
        listed: Legal = ()
        for place in range(hand.size):
            card = hand.cards[place]
            if card != previous:  # Copies are neighbours.
                previous = card
                of_card = row.get(card, table.total)
                if of_card is None:
                    of_card = self.of_card(table, card, hand.count(card))
                listed += _named(table, of_card) if of_card.names_player else of_card.moves
        return listed or self.of_card(table, NO_CARD, 0).moves

    def _work_out(self, table: Table, number: int, copies: int, shelf: Shelf) -> CardMoves:
        """Each choice has stretches of its own, so a new total asks the kernel about few."""
        choices = (number != NO_CARD and self._rules.cards[number].choices) or (None,)
        if not shelf.parts:
            shelf.parts = [Shelf() for _ in choices]
        options = []
        for place, part in enumerate(shelf.parts):
            option = part.get(table.total)
            if option is None:
                option = Option(self._rules, number, choices[place], table, copies)
                part.put(option)
                self.cache.grow(_BYTES_AN_OPTION)
            options.append(option)
        self.cache.grow(_BYTES_A_CARD + 24 * len(options))
        return CardMoves(options)


def _named(table: Table, of_card: CardMoves) -> Legal:
    """The moves, with any that names a player once for each whom it could name."""
    named = []
    for option in of_card.options:
        if option.play.names_player:
            for seat in table.seats:
                if table.may_name(seat):
                    named.append(option.move.naming(seat.number))
        else:
            named.append(option.move)
    return tuple(named)


class Trials:
    """Tries moves on a copy of a table. What they cost depends on no hidden card."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._copy: Table | None = None

    def safe(self, moves: Legal) -> Legal:
        """Those that neither bust nor cost anything."""
        safe = []
        for move in moves:
            option = move._option
            if option.may_cost:
                if not self.costs(option, NOBODY if move.target is None else move.target):
                    safe.append(move)
            elif not option.play.bust:
                safe.append(move)
        return moves if len(safe) == len(moves) else tuple(safe)

    def costs(self, option: Option, target: int) -> bool:
        """Whether the move would cost the mover a token or the game."""
        table = self._table
        if not option.may_harm and not self._may_end_on_points(option):
            return False
        if option.only_loses and table.mover.tokens > 0:
            return True
        if self._copy is None:
            self._copy = Table(table.settings, Dealer(), len(table.seats))
        after = self._copy
        after.set_from(table)
        after.log = None
        after.play(option.play, target)
        seat = after.seats[table.mover.number]
        can_win = after.is_winner(seat) if after.over else seat.is_in
        return seat.tokens < table.mover.tokens or not can_win

    def _may_end_on_points(self, option: Option) -> bool:
        table = self._table
        if table.settings.goal:
            most = option.most_scored * (len(table.seats) if table.settings.teams else 1)
            for seat in table.seats:
                if table.team_points(seat) + most >= table.settings.goal:
                    return True
        is_last_card = table.held == 1 and table.players_active == 1
        is_last_round = 0 < table.settings.last_round <= table.round
        return is_last_round and (option.may_end_round or is_last_card)
