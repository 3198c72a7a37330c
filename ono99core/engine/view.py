"""All that one seat may know."""

from typing import Any, NamedTuple

from ..rules import Ruleset
from .errors import IllegalMove
from .events import as_json
from .kernel import Outcome
from .legality import Legal, Turn, judge_for
from .moves import Move
from .table import Table


class View(NamedTuple):
    """A snapshot that holds no secret, nor any way back to the game. Read it by field name.

    `legal_moves`, their `outcomes`, and the `safe_moves` among them are empty out of turn.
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
    legal_moves: tuple[Move, ...]
    outcomes: tuple[Outcome, ...]
    safe_moves: tuple[Move, ...]

    def preview(self, move: str) -> Outcome:
        """The outcome of a legal move; `IllegalMove` for any other."""
        if move in self.legal_moves:
            return self.outcomes[self.legal_moves.index(move)]
        if self.turn is None:
            raise game_over()
        if self.seat != self.turn:
            raise not_your_turn(self.turn)
        turn = Turn(self.total, self.players_in, self.turn, self.owed, self.played)
        judge = judge_for(self.rules)
        return judge.find(move, judge.legal(self.hand, *turn), self.hand, turn)[1]

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON data, less the ruleset."""
        return as_json({key: value for key, value in self._asdict().items() if key != "rules"})

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: total {self.total}, hand {self.hand}>"


def view_of(table: Table, seat: int | None, legal: Legal) -> View:
    """Lists what is visible, rather than deleting what is not."""
    outcomes, safe = [], []
    for move, outcome in legal.values():
        outcomes.append(outcome)
        if not outcome.bust:
            safe.append(move)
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
            tuple(legal),
            tuple(outcomes),
            tuple(safe),
        ),
    )


def game_over() -> IllegalMove:
    return IllegalMove("game_over", "The game is over.")


def not_your_turn(turn: int) -> IllegalMove:
    return IllegalMove("not_your_turn", f"It is not your turn: seat {turn} is to move.", turn=turn)
