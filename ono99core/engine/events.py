"""What happens in a game, as each viewer may know it."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from ..rules import Choice
from .kernel import Outcome
from .moves import Move
from .seats import REFEREE, Actor


@dataclass(frozen=True, slots=True)
class Event:
    """`seq` counts events from 0. `move_number` is the move that caused it, or 0 at the start."""

    type: ClassVar[str]
    seq: int
    move_number: int

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        """Builds the event from its entry in the game's log."""
        return cls(seq, *facts)

    def to_dict(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {"type": self.type, **as_json(values)}


def as_json(values: dict[str, Any]) -> dict[str, Any]:
    return {key: _json_value(value) for key, value in values.items()}


def _json_value(value: Any) -> Any:
    if isinstance(value, Outcome):
        return value.to_dict()
    if isinstance(value, tuple | list):
        return [_json_value(item) for item in value]
    return str(value) if isinstance(value, Move) else value


@dataclass(frozen=True, slots=True)
class RoundStarted(Event):
    type: ClassVar[str] = "round_started"
    round: int
    dealer: int
    starter: int
    total: int


@dataclass(frozen=True, slots=True)
class Dealt(Event):
    """`cards` is None for anyone but that seat and the referee."""

    type: ClassVar[str] = "dealt"
    seat: int
    count: int
    cards: tuple[str, ...] | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, cards = facts
        return cls(seq, move_number, seat, len(cards), cards if viewer in (seat, REFEREE) else None)


@dataclass(frozen=True, slots=True)
class TurnedUp(Event):
    """`total` is the total with this card counted."""

    type: ClassVar[str] = "turned_up"
    card: str
    total: int


@dataclass(frozen=True, slots=True)
class TurnStarted(Event):
    type: ClassVar[str] = "turn_started"
    seat: int
    owed: int


@dataclass(frozen=True, slots=True)
class Played(Event):
    """Any move but a forfeit. `outcome` has the rest of what its effects asked for."""

    type: ClassVar[str] = "played"
    seat: int
    move: Move
    card: str
    choice: Choice | None
    target: int | None
    total_before: int
    total: int
    bust: bool
    outcome: Outcome

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, move, total_before, outcome = facts
        parts = (move.card, move.choice, move.target)
        totals = (total_before, outcome.total, outcome.bust)
        return cls(seq, move_number, seat, move, *parts, *totals, outcome)


@dataclass(frozen=True, slots=True)
class CopiesDiscarded(Event):
    type: ClassVar[str] = "copies_discarded"
    seat: int
    card: str
    count: int


@dataclass(frozen=True, slots=True)
class PointsChanged(Event):
    type: ClassVar[str] = "points_changed"
    seat: int
    change: int
    points: int


@dataclass(frozen=True, slots=True)
class TokensChanged(Event):
    type: ClassVar[str] = "tokens_changed"
    seat: int
    change: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Forfeited(Event):
    type: ClassVar[str] = "forfeited"
    seat: int


@dataclass(frozen=True, slots=True)
class Eliminated(Event):
    """`cards` is the hand that went face up under the discards."""

    type: ClassVar[str] = "eliminated"
    seat: int
    cards: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SatOut(Event):
    """`cards` is the hand that went face up under the discards."""

    type: ClassVar[str] = "sat_out"
    seat: int
    cards: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HandsSwapped(Event):
    """`gave` and `took` are the mover's, and None for anyone but the two and the referee."""

    type: ClassVar[str] = "hands_swapped"
    seat: int
    target: int
    gave: tuple[str, ...] | None
    took: tuple[str, ...] | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, target, *hands = facts
        gave, took = hands if viewer in (seat, target, REFEREE) else (None, None)
        return cls(seq, move_number, seat, target, gave, took)


@dataclass(frozen=True, slots=True)
class Reshuffled(Event):
    type: ClassVar[str] = "reshuffled"
    count: int


@dataclass(frozen=True, slots=True)
class Drew(Event):
    """`card` is None for anyone but that seat and the referee."""

    type: ClassVar[str] = "drew"
    seat: int
    card: str | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, card = facts
        return cls(seq, move_number, seat, card if viewer in (seat, REFEREE) else None)


@dataclass(frozen=True, slots=True)
class GameOver(Event):
    type: ClassVar[str] = "game_over"
    winners: tuple[int, ...]
