"""A move, and its text."""

import re
from typing import Any, Self

from ..common import fold, quote, read_integer
from ..common.json_schemas import schema_of
from ..rules import FORFEIT, STUCK, Choice
from .kernel import Outcome

_MOVE = re.compile(r"([^:@]+)(?::([^:@]+))?(?:@([^:@]+))?")
_OUTCOMES_KEPT = 100


class Move(str):
    """The text `CARD[:CHOICE][@SEAT]`, with its parts.

    For `stuck` and `forfeit@SEAT`, `card` is that word.
    """

    __slots__ = ("card", "choice", "target")

    card: str
    choice: Choice | None
    target: int | None

    def __new__(cls, card: str, choice: Choice | None = None, target: int | None = None) -> Self:
        text = card + ("" if choice is None else f":{choice}")
        move = super().__new__(cls, text if target is None else f"{text}@{target}")
        for name, value in (("card", card), ("choice", choice), ("target", target)):
            object.__setattr__(move, name, value)
        return move

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Move is shared between games, and cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self.card, self.choice, self.target)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        def read(text: str) -> Move:
            if move := split_move(text):
                return move
            raise ValueError(f"{quote(text)} is not a move; write CARD, CARD:CHOICE or CARD@SEAT")

        return schema_of(cls, handler, str, read)


def split_move(text: object) -> Move | None:
    """The text's parts, or None if it has not the form of a move. No ruleset is looked at."""
    match = _MOVE.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        return None
    card, choice, target = (part and part.strip() for part in match.groups())
    word = fold(card)
    number, seat = read_integer(fold(choice or "")), read_integer(fold(target or ""))
    is_malformed = (
        "" in (card, choice)
        or (target is not None and seat is None)
        or (word in (STUCK, FORFEIT) and choice is not None)
        or (word == STUCK and target is not None)
        or (word == FORFEIT and target is None)
    )
    return None if is_malformed else Move(card, choice if number is None else number, seat)


class LegalMove(Move):
    """A move that is legal over a stretch of totals, with what it does there.

    `_asks` is its outcome at a total of 0, and `_slopes` says by how much the outcome's two totals
    rise with the table's: 0 or 1. Bots keep their `_scores` of it, and tables play its `_option`. A
    game trusts only the text of a move that it is given, and plays its own.
    """

    __slots__ = ("_asks", "_named", "_option", "_outcomes", "_scores", "_slopes")

    _asks: Outcome
    _slopes: tuple[int, int]
    _scores: dict[Any, tuple[int, int]]
    _option: Any
    _outcomes: dict[int, Outcome]
    _named: dict[int, "LegalMove"]

    @classmethod
    def of(
        cls,
        parts: tuple[str, Choice | None, int | None],
        asks: Outcome,
        slopes: tuple[int, int],
        option: object = None,
    ) -> Self:
        move = cls(*parts)
        for name, value in (("_asks", asks), ("_slopes", slopes), ("_option", option)):
            object.__setattr__(move, name, value)
        for name in ("_outcomes", "_scores", "_named"):
            object.__setattr__(move, name, {})
        return move

    def outcome_at(self, total: int) -> Outcome:
        outcome = self._outcomes.get(total)
        if outcome is None:
            if len(self._outcomes) > _OUTCOMES_KEPT:
                self._outcomes.clear()
            asks, (slope, attempted_slope) = self._asks, self._slopes
            outcome = self._outcomes[total] = asks._replace(
                total=asks.total + slope * total,
                attempted_total=asks.attempted_total + attempted_slope * total,
            )
        return outcome

    def naming(self, seat: int) -> "LegalMove":
        """This move, which must name a player and does not yet, with that seat."""
        if seat not in self._named:
            parts = (self.card, self.choice, seat)
            self._named[seat] = self.of(parts, self._asks, self._slopes, self._option)
        return self._named[seat]

    def __reduce__(self) -> tuple[Any, ...]:
        return LegalMove.of, ((self.card, self.choice, self.target), self._asks, self._slopes)
