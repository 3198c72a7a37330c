"""The numbers that a table, a seat and a play hold, each listed once. No rule is here.

The build writes this file's twin in C from these fields, and from those of `Situation` and
`Outcome`, by the template `records.pxd`.
"""

from typing import TYPE_CHECKING, Any

from ..rules import ASKED, ON_THE_TABLE, Outcome


class Variables:
    """The part of a table that a card can read: a `Situation`, less `copies`, in numbers."""

    # With these among its own attributes, a table has more than the 29 that Python reads quickly.
    __slots__ = ON_THE_TABLE

    total: int


class TableState(Variables):
    """All that a table remembers, but for its mover and its cards. Seats are given by number."""

    direction: int
    skip: int
    force: int
    picked: int
    previous: int
    round: int
    starter: int
    dealt_by: int
    over: bool

    def copy_state(self, other: "TableState") -> None:
        for name in TABLE_STATE:
            setattr(self, name, getattr(other, name))


class SeatState:
    """All that a seat remembers, but for its hand."""

    tokens: int
    points: int
    is_in: bool
    sitting_out: bool

    def copy_state(self, other: "SeatState") -> None:
        for name in SEAT_STATE:
            setattr(self, name, getattr(other, name))


class Requests:
    """The fields of an outcome, less those that go by `who`, as attributes that C can read."""

    def copy_requests(self, outcome: Outcome) -> None:
        for name in _REQUESTS:
            setattr(self, name, getattr(outcome, name))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


TABLE_STATE = (*ON_THE_TABLE, *TableState.__annotations__)
SEAT_STATE = tuple(SeatState.__annotations__)
_REQUESTS = (
    *("total", "bust", "names_player"),
    *(name for name, (effect, _) in ASKED.items() if not effect.takes_who),
)
