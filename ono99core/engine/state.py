"""What can be read off a game, and never set."""

from typing import TYPE_CHECKING, Any

from ..rules import Ruleset
from .events import as_json
from .position import position_fields

if TYPE_CHECKING:
    from .named_table import NamedTable
    from .table import Table


class State:
    __slots__ = ("_named",)

    _named: "NamedTable"

    # What everyone knows

    @property
    def rules(self) -> Ruleset:
        return self._named.table.settings.rules

    @property
    def players(self) -> int:
        return self._named.setup.players

    @property
    def turn(self) -> int | None:
        return self._named.turn

    @property
    def total(self) -> int:
        return self._named.table.total

    @property
    def direction(self) -> int:
        return self._named.table.direction

    @property
    def owed(self) -> int:
        return self._named.table.owed

    @property
    def round(self) -> int:
        return self._named.table.round

    @property
    def dealer(self) -> int:
        return self._named.table.dealt_by

    @property
    def over(self) -> bool:
        return self._named.turn is None

    @property
    def tokens(self) -> tuple[int, ...]:
        return tuple([seat.tokens for seat in self._named.table.seats])

    @property
    def points(self) -> tuple[int, ...]:
        return tuple([seat.points for seat in self._named.table.seats])

    @property
    def players_in(self) -> tuple[int, ...]:
        return tuple([seat.number for seat in self._named.table.seats if seat.is_in])

    @property
    def sitting_out(self) -> tuple[int, ...]:
        return tuple([seat.number for seat in self._named.table.seats if seat.sitting_out])

    @property
    def winners(self) -> tuple[int, ...]:
        return self._named.view(None).winners

    @property
    def move_number(self) -> int:
        return self._named.table.move_number

    # What only the referee knows

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        table = self._named.table
        return tuple([table.names_of(seat.hand) for seat in table.seats])

    @property
    def stock(self) -> tuple[str, ...]:
        return self._named.table.names_of(self._named.table.stock)[::-1]

    @property
    def discards(self) -> tuple[str, ...]:
        return self._named.table.names_of(self._named.table.discards)

    def position(self) -> dict[str, Any]:
        """The whole position, as JSON data that `Game.at` takes until the game is over."""
        values = vars(self._named.view(None)) | {"hands": self.hands, "stock": self.stock}
        return as_json({field: values[field] for field in position_fields(self.rules)})


def table_of(game: State) -> "Table":
    """The game's own table, to read and never to change."""
    return game._named.table
