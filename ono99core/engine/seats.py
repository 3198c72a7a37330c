"""Who is acting or looking: a seat's number, `None` for an onlooker, or the referee."""

import enum
import operator
from typing import Any, Final

from ..common import quote
from .errors import SetupError


class Referee(enum.Enum):
    """Sees every card, and may move for whoever's turn it is."""

    REFEREE = "referee"

    def __repr__(self) -> str:
        return "REFEREE"


REFEREE: Final = Referee.REFEREE


class Mover(enum.Enum):
    """Whoever's turn it is: who makes a move that is given with no seat."""

    MOVER = "mover"

    def __repr__(self) -> str:
        return "MOVER"


MOVER: Final = Mover.MOVER

Actor = int | Referee | None


def whole(value: Any) -> int | None:
    """The value as an integer (numpy's will do, a truth value will not), or None."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def in_range(what: str, value: object, least: int, most: int, code: str) -> int:
    number = whole(value)
    if number is None or not least <= number <= most:
        message = f"{what} must be a whole number from {least} to {most}, not {quote(value)}"
        raise SetupError(code, message, least=least, most=most)
    return number


def check_seat(seat: object, players: int, what: str = "the seat") -> int:
    if type(seat) is int and 0 <= seat < players:
        return seat
    return in_range(what, seat, 0, players - 1, "bad_seat")
