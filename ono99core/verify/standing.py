"""How a game stands: all that everyone at the table can see, in numbers."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..engine import NOBODY, Game, Table, table_of

_SEATS = ("turn", "starter", "picked", "previous")
BY_SEAT = ("is_in", "sitting_out", "has_won", "tokens", "points", "held")


class Standing(NamedTuple):
    """Seats and `last_card` are numbers, or `NOBODY` and `NO_CARD`. Piles and hands are sizes.

    It is nobody's turn once the game is over. In a proof, any of the numbers may be a symbol.
    """

    over: bool
    turn: int
    starter: int
    picked: int
    previous: int
    total: int
    direction: int
    owed: int
    played: int
    skip: int
    force: int
    round: int
    last_card: int
    cards_laid: int
    stock: int
    discards: int
    is_in: tuple[bool, ...]
    sitting_out: tuple[bool, ...]
    has_won: tuple[bool, ...]
    tokens: tuple[int, ...]
    points: tuple[int, ...]
    held: tuple[int, ...]

    def numbers(self, fields: Iterable[str]) -> Iterator[Any]:
        """Those of these fields, with one for each seat where they go by seat."""
        for name in fields:
            yield from getattr(self, name) if name in BY_SEAT else [getattr(self, name)]


def standing_of(table: Table) -> Standing:
    seats = table.seats
    return Standing(
        over=table.over,
        turn=NOBODY if table.over else table.mover.number,
        starter=table.starter,
        picked=table.picked,
        previous=table.previous,
        total=table.total,
        direction=table.direction,
        owed=table.owed,
        played=table.played,
        skip=table.skip,
        force=table.force,
        round=table.round,
        last_card=table.last_card,
        cards_laid=table.cards_laid,
        stock=table.stock.size,
        discards=table.discards.size,
        is_in=tuple([seat.is_in for seat in seats]),
        sitting_out=tuple([seat.sitting_out for seat in seats]),
        has_won=tuple([table.over and table.is_winner(seat) for seat in seats]),
        tokens=tuple([seat.tokens for seat in seats]),
        points=tuple([seat.points for seat in seats]),
        held=tuple([seat.hand.size for seat in seats]),
    )


def standing_in(game: Game) -> Standing:
    return standing_of(table_of(game))


def from_the_mover(standing: Standing, seats: int) -> Standing:
    """The same game at a table of that many seats, counted from the mover. The new ones are out."""
    mover, players, values = standing.turn, len(standing.is_in), standing._asdict()
    for name in _SEATS:
        values[name] = NOBODY if values[name] == NOBODY else (values[name] - mover) % players
    for name in BY_SEAT:
        values[name] = (*values[name][mover:], *values[name][:mover], *[0] * (seats - players))
    return Standing(**values)
