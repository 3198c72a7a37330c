"""All that one seat may know."""

from typing import Any, NamedTuple

from ..rules import Ruleset
from .errors import IllegalMove
from .events import as_json
from .kernel import Outcome, Situation
from .legality import Legal, judge_for
from .moves import LegalMove, Move
from .table import Table


class View(NamedTuple):
    """A snapshot that holds no secret, nor any way back to the game. Read it by field name.

    `legal_moves` is empty out of turn.
    """

    rules: Ruleset
    seat: int | None
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    stock_size: int
    discards: tuple[str, ...]
    total: int
    tokens: tuple[int, ...]
    players_in: tuple[int, ...]
    turn: int | None
    direction: int
    owed: int
    round: int
    starter: int
    played: int
    skip: int
    force: int
    picked: int | None
    over: bool
    winners: tuple[int, ...]
    move_number: int
    legal_moves: tuple[LegalMove, ...]

    @property
    def safe_moves(self) -> tuple[Move, ...]:
        """The legal moves that do not bust."""
        return tuple([move for move in self.legal_moves if not move._outcome.bust])

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The outcome of each legal move."""
        return tuple([move._outcome for move in self.legal_moves])

    def preview(self, move: str) -> Outcome:
        """The outcome of a legal move; `IllegalMove` for any other."""
        if move in self.legal_moves:
            return self.legal_moves[self.legal_moves.index(move)]._outcome
        if self.turn is None:
            raise game_over()
        if self.seat != self.turn:
            raise not_your_turn(self.turn)
        situation = Situation(self.total, len(self.players_in), self.owed, self.played)
        return judge_for(self.rules).find(move, self.legal_moves, self.hand, situation)._outcome

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON data, less the ruleset."""
        names = (*self._fields, "safe_moves", "outcomes")
        return as_json({name: getattr(self, name) for name in names if name != "rules"})

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: total {self.total}, hand {self.hand}>"


def view_of(table: Table, seat: int | None, legal: Legal) -> View:
    """Lists what is visible, rather than deleting what is not."""
    over = table.turn is None
    # tuple.__new__ skips the binding of two dozen arguments, for every move that a bot makes.
    return tuple.__new__(
        View,
        (
            table.rules,
            seat,
            () if seat is None else tuple(table.hands[seat]),
            tuple(map(len, table.hands)),
            len(table.pile),
            tuple(table.discards),
            table.total,
            table.tokens,
            table.players_in,
            table.turn,
            table.direction,
            table.owed,
            table.round,
            table.starter,
            table.played,
            table.skip,
            table.force,
            table.picked,
            over,
            table.players_in if over else (),
            table.move_number,
            legal,
        ),
    )


def game_over() -> IllegalMove:
    return IllegalMove("game_over", "The game is over.")


def not_your_turn(turn: int) -> IllegalMove:
    return IllegalMove("not_your_turn", f"It is not your turn: seat {turn} is to move.", turn=turn)
