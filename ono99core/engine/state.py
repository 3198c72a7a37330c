"""What can be read off a game, and never set."""

from typing import Any

from ..rules import Ruleset
from .events import as_json
from .position import FIELDS
from .table import Table


class State:
    __slots__ = ("_table",)

    _table: Table

    # What everyone knows

    @property
    def rules(self) -> Ruleset:
        return self._table.rules

    @property
    def players(self) -> int:
        return len(self._table.tokens)

    @property
    def turn(self) -> int | None:
        return self._table.turn

    @property
    def total(self) -> int:
        return self._table.total

    @property
    def direction(self) -> int:
        return self._table.direction

    @property
    def owed(self) -> int:
        return self._table.owed

    @property
    def round(self) -> int:
        return self._table.round

    @property
    def dealer(self) -> int:
        return self._table.dealer

    @property
    def over(self) -> bool:
        return self._table.turn is None

    @property
    def tokens(self) -> tuple[int, ...]:
        return self._table.tokens

    @property
    def players_in(self) -> tuple[int, ...]:
        return self._table.players_in

    @property
    def winners(self) -> tuple[int, ...]:
        return self.players_in if self.over else ()

    @property
    def move_number(self) -> int:
        return self._table.move_number

    # What only the referee knows

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, self._table.hands))

    @property
    def stock(self) -> tuple[str, ...]:
        return tuple(reversed(self._table.pile))

    @property
    def discards(self) -> tuple[str, ...]:
        return tuple(self._table.discards)

    def position(self) -> dict[str, Any]:
        """The whole position, as JSON data that `Game.at` takes until the game is over."""
        values = {
            key: self.stock if key == "stock" else getattr(self._table, key) for key in FIELDS
        }
        return as_json(values)
