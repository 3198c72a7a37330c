"""How much searching is left. It is a count, so that a search finds the same on any machine."""

from ...engine import Table
from ..clock import Clock

_CARDS_COPIED_FOR_ONE = 100
_CARDS_IN_A_SEAT = 10


class Effort:
    """A number of moves to look at. It is true while some are left. The clock may still run out."""

    def __init__(self, moves: float, clock: Clock, whole: "Effort | None" = None) -> None:
        self.left, self.clock, self._whole = moves, clock, whole

    def __bool__(self) -> bool:
        return self.left > 0

    def share(self, fraction: float) -> "Effort":
        """The effort for one piece of work; what it does not use is left for the rest."""
        return Effort(self.left * fraction, self.clock, self)

    def spend(self, moves: float) -> None:
        self.left -= moves
        if self._whole is None:
            self.clock.check()
        else:
            self._whole.spend(moves)

    def spend_on(self, table: Table) -> None:
        """Pays for making a move, which copies the table. That also keeps memory in proportion."""
        size = table.settings.deck.size + _CARDS_IN_A_SEAT * len(table.seats)
        self.spend(1 + size // _CARDS_COPIED_FOR_ONE)
