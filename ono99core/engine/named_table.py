"""A table with names for its cards and moves: what a `Game` plays on, and reads."""

from typing import Any

from ..rules import Ruleset
from . import events
from .deck import NO_CARD, NOBODY, Deck
from .inputs import Settings
from .move_cache import Legal, MoveCache, Trials
from .moves import Move
from .setup import Setup, check_seat
from .shuffle import SeededDealer
from .table import Table
from .view import View

_new, _set_fields = object.__new__, vars(View)["__dict__"].__set__


class NamedTable:
    """`history` holds the moves as (earlier history, last move), which copies can share."""

    def __init__(self, table: Table, setup: Setup, moves: MoveCache) -> None:
        self.table, self.setup, self._moves = table, setup, moves
        self.history: tuple[Any, Move] | None = None
        self._list_moves()

    def _list_moves(self) -> None:
        self.legal = self._moves.legal(self.table)
        self.over = self.table.over
        self.turn = None if self.table.over else self.table.mover.number

    def copy(self) -> "NamedTable":
        twin = NamedTable(self.table.copy(), self.setup, self._moves)
        twin.history = self.history
        return twin

    def play(self, text: object) -> bool:
        """Makes the move if it is listed just so, and says whether it was."""
        if not isinstance(text, str):
            return False
        for move in self.legal:
            if move is text:
                break
        else:
            if text not in self.legal:
                return False
            move = self.legal[self.legal.index(text)]
        table = self.table
        self.history = (self.history, move)
        table.move_number += 1
        if table.log is not None:
            outcome = move.outcome_at(table.total)
            table.record(events.Played, (self.turn, move, table.total, outcome))
        option = move._option
        table.play(option.play, (move.target or 0) if option.play.names_player else NOBODY)
        self._list_moves()
        return True

    def forfeit(self, move: Move, seat: int) -> None:
        self.history = (self.history, move)
        self.table.move_number += 1
        self.table.forfeit(seat)
        self._list_moves()

    def view(self, viewer: int | None) -> View:
        if viewer is not None and viewer is not self.turn:  # The mover's own needs no check.
            viewer = check_seat(viewer, len(self.table.seats))
        if viewer is None or viewer != self.turn:
            return view_of(self.table, viewer, (), ())
        return view_of(self.table, viewer, self.legal, Trials(self.table).safe(self.legal))


def view_of(table: Table, viewer: int | None, legal: Legal, safe: Legal) -> View:
    """Lists what is visible, rather than deleting what is not."""
    sizes, tokens, points, players_in = [], [], [], []
    sitting_out: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    for seat in table.seats:
        sizes.append(seat.hand.size)
        tokens.append(seat.tokens)
        points.append(seat.points)
        if seat.is_in:
            players_in.append(seat.number)
        if seat.sitting_out:
            sitting_out += (seat.number,)
        if table.over and table.is_winner(seat):
            winners += (seat.number,)
    names, shows_laid = table.settings.names, table.settings.shows_laid
    fields = {
        "rules": table.settings.rules,
        "seat": viewer,
        "hand": () if viewer is None else table.names_of(table.seats[viewer].hand),
        "hand_sizes": tuple(sizes),
        "stock_size": table.stock.size,
        "discards": table.names_of(table.discards),
        "total": table.total,
        "tokens": tuple(tokens),
        "players_in": tuple(players_in),
        "turn": None if table.over else table.mover.number,
        "direction": table.direction,
        "owed": table.owed,
        "round": table.round,
        "starter": table.starter,
        "played": table.played,
        "skip": table.skip,
        "force": table.force,
        "picked": None if table.picked == NOBODY else table.picked,
        "over": table.over,
        "winners": winners,
        "move_number": table.move_number,
        "legal_moves": legal,
        "points": tuple(points),
        "sitting_out": sitting_out,
        "previous": table.previous if shows_laid and table.previous != NOBODY else None,
        "last_card": names[table.last_card] if shows_laid and table.last_card != NO_CARD else None,
        "cards_laid": table.cards_laid if shows_laid else 0,
        "safe_moves": safe,
    }
    view = _new(View)
    _set_fields(view, fields)
    return view


def set_up(rules: Ruleset, setup: Setup, logged: bool) -> NamedTable:
    """A table that is ready for its first move."""
    deck = rules.derived(Deck)
    orders = [None if order is None else deck.numbered(order) for order in setup.shuffles]
    shuffler = SeededDealer(setup.seed, orders, setup.starters or ())
    table = Table(rules.derived(Settings), shuffler, setup.players)
    table.log = () if logged else None
    if setup.position is not None:
        lay_out(table, setup.position)
    elif setup.dealer is not None:
        dealer = table.seats[setup.dealer]
        table.start(dealer.left.number)
    return NamedTable(table, setup, rules.derived(MoveCache))


def lay_out(table: Table, position: dict[str, Any]) -> None:
    """Puts a new table in a position whose defaults have been filled in."""
    deck = table.settings.rules.derived(Deck)
    sitting_out, points = position.get("sitting_out", ()), position.get("points")
    for seat in table.seats:
        seat.hand.set_cards(deck.numbered(position["hands"][seat.number]))
        seat.tokens = position["tokens"][seat.number]
        seat.points = points[seat.number] if points else 0
        seat.is_in = seat.number in position["players_in"]
        seat.sitting_out = seat.number in sitting_out
    table.stock.set_cards(deck.numbered(reversed(position["stock"])))
    table.discards.set_cards(deck.numbered(position["discards"]))
    for name in ("total", "direction", "owed", "round", "starter", "played", "skip", "force"):
        setattr(table, name, position[name])
    for name in ("picked", "previous"):
        setattr(table, name, NOBODY if position.get(name) is None else position[name])
    table.last_card = deck.numbers.get(position.get("last_card") or "", NO_CARD)
    table.cards_laid = position.get("cards_laid", 0)
    table.mover = table.seats[position["turn"]]
    table.held, table.stock_size = table.mover.hand.size, table.stock.size
    table.players_in = len(position["players_in"])
    table.players_present = table.players_in - len(sitting_out)
    table.count_active()
    starter = table.seats[table.starter]
    table.dealt_by = starter.next_in(-1).number
