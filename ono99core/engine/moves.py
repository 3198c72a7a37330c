"""A move, and its text."""

import re
from dataclasses import make_dataclass
from typing import Any, Self

from ..common import fold, quote, read_integer
from ..rules import FORFEIT, STUCK, Choice
from .errors import IllegalMove
from .kernel import Outcome

_MOVE = re.compile(r"([^:@]+)(?::([^:@]+))?(?:@([^:@]+))?")

# Python reads slots several times as fast as the fields of a named tuple, and a move reads a dozen.
_Slotted = make_dataclass("_Slotted", Outcome._fields, slots=True)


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


class LegalMove(Move):
    """A move in one situation, which carries its outcome there. Only its text is ever trusted."""

    __slots__ = ("_outcome", "_slotted")

    _outcome: Outcome
    _slotted: Outcome

    @classmethod
    def of(cls, card: str, choice: Choice | None, target: int | None, outcome: Outcome) -> Self:
        move = cls(card, choice, target)
        object.__setattr__(move, "_outcome", outcome)
        object.__setattr__(move, "_slotted", _Slotted(*outcome))
        return move

    def __reduce__(self) -> tuple[Any, ...]:
        return LegalMove.of, (self.card, self.choice, self.target, self._outcome)


def parse_move(text: object) -> Move:
    """The parts of a move's text, folded. Whether the ruleset has them is not looked at."""
    match = _MOVE.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise _garbled(text)
    card, choice, target = (part and fold(part) for part in match.groups())
    number, seat = read_integer(choice or ""), read_integer(target or "")
    is_malformed = (
        "" in (card, choice)
        or (target is not None and seat is None)
        or (card in (STUCK, FORFEIT) and choice is not None)
        or (card == STUCK and target is not None)
        or (card == FORFEIT and target is None)
    )
    if is_malformed:
        raise _garbled(text)
    return Move(card, choice if number is None else number, seat)


def _garbled(text: object) -> IllegalMove:
    forms = "CARD, CARD:CHOICE, CARD@SEAT, stuck or forfeit@SEAT"
    return IllegalMove("garbled_move", f"{quote(text)} is not a move; a move is text: {forms}.")
