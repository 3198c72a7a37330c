"""What happens in a game, as each viewer may know it."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import Field

from ..common.json_schemas import object_shape, schema_of
from ..rules import Choice
from .kernel import Outcome
from .moves import Move
from .setup import REFEREE, Actor

Cause = Literal["forfeit", "bust", "move", "win", "last_token", "no_token"]


@dataclass(frozen=True)
class Event:
    """`seq` counts events from 0. `move_number` is the move that caused it, or 0 at the start."""

    # A field, so that whatever reads dataclasses sees it. With slots, the classes would lack it.
    type: str = field(init=False, repr=False)
    seq: int
    move_number: int

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        """Builds the event from its entry in the game's log."""
        return cls(seq, *facts)

    @classmethod
    @cache
    def _json_names(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.compare]

    def to_dict(self) -> dict[str, Any]:
        return as_json({name: getattr(self, name) for name in self._json_names()})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        if cls is Event:
            return handler.generate_schema(Annotated[AnyEvent, Field(discriminator="type")])

        def read(data: dict[str, Any]) -> Event:
            return cls(**{name: value for name, value in data.items() if name != "type"})

        hints = get_type_hints(cls)
        shape = object_shape(cls, {name: hints[name] for name in cls._json_names()})
        return schema_of(cls, handler, shape, read)


def as_json(values: dict[str, Any]) -> dict[str, Any]:
    return {key: _json_value(value) for key, value in values.items()}


def _json_value(value: Any) -> Any:
    if isinstance(value, Outcome):
        return value.to_dict()
    if isinstance(value, tuple | list):
        return [_json_value(item) for item in value]
    return str(value) if isinstance(value, Move) else value


@dataclass(frozen=True)
class RoundStarted(Event):
    type: Literal["round_started"] = field(default="round_started", init=False, repr=False)
    round: int
    dealer: int
    starter: int
    total: int


@dataclass(frozen=True)
class Dealt(Event):
    """`cards` is None for anyone but that seat and the referee."""

    type: Literal["dealt"] = field(default="dealt", init=False, repr=False)
    seat: int
    count: int
    cards: tuple[str, ...] | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, cards = facts
        return cls(seq, move_number, seat, len(cards), cards if viewer in (seat, REFEREE) else None)


@dataclass(frozen=True)
class TurnedUp(Event):
    """`total` is the total with this card counted."""

    type: Literal["turned_up"] = field(default="turned_up", init=False, repr=False)
    card: str
    total: int


@dataclass(frozen=True)
class TurnStarted(Event):
    type: Literal["turn_started"] = field(default="turn_started", init=False, repr=False)
    seat: int
    owed: int


@dataclass(frozen=True)
class Played(Event):
    """Any move but a forfeit. `outcome` has the rest of what its effects asked for."""

    type: Literal["played"] = field(default="played", init=False, repr=False)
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


@dataclass(frozen=True)
class CopiesDiscarded(Event):
    type: Literal["copies_discarded"] = field(default="copies_discarded", init=False, repr=False)
    seat: int
    card: str
    count: int


@dataclass(frozen=True)
class PointsChanged(Event):
    type: Literal["points_changed"] = field(default="points_changed", init=False, repr=False)
    seat: int
    change: int
    points: int


@dataclass(frozen=True)
class TokensChanged(Event):
    type: Literal["tokens_changed"] = field(default="tokens_changed", init=False, repr=False)
    seat: int
    change: int
    tokens: int


@dataclass(frozen=True)
class Forfeited(Event):
    type: Literal["forfeited"] = field(default="forfeited", init=False, repr=False)
    seat: int


@dataclass(frozen=True)
class Eliminated(Event):
    """`cards` is the hand that went face up under the discards.

    `cause` follows from the events before this one, so it is neither compared nor in `to_dict`.
    """

    type: Literal["eliminated"] = field(default="eliminated", init=False, repr=False)
    seat: int
    cards: tuple[str, ...]
    cause: Cause | None = field(default=None, compare=False)


@dataclass(frozen=True)
class SatOut(Event):
    """`cards` is the hand that went face up under the discards."""

    type: Literal["sat_out"] = field(default="sat_out", init=False, repr=False)
    seat: int
    cards: tuple[str, ...]


@dataclass(frozen=True)
class HandsSwapped(Event):
    """`gave` and `took` are the mover's, and None for anyone but the two and the referee."""

    type: Literal["hands_swapped"] = field(default="hands_swapped", init=False, repr=False)
    seat: int
    target: int
    gave: tuple[str, ...] | None
    took: tuple[str, ...] | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, target, *hands = facts
        gave, took = hands if viewer in (seat, target, REFEREE) else (None, None)
        return cls(seq, move_number, seat, target, gave, took)


@dataclass(frozen=True)
class Reshuffled(Event):
    type: Literal["reshuffled"] = field(default="reshuffled", init=False, repr=False)
    count: int


@dataclass(frozen=True)
class Drew(Event):
    """`card` is None for anyone but that seat and the referee."""

    type: Literal["drew"] = field(default="drew", init=False, repr=False)
    seat: int
    card: str | None

    @classmethod
    def _seen_by(cls, viewer: Actor, seq: int, *facts: Any) -> Self:
        move_number, seat, card = facts
        return cls(seq, move_number, seat, card if viewer in (seat, REFEREE) else None)


@dataclass(frozen=True)
class GameOver(Event):
    type: Literal["game_over"] = field(default="game_over", init=False, repr=False)
    winners: tuple[int, ...]


AnyEvent = (
    RoundStarted
    | Dealt
    | TurnedUp
    | TurnStarted
    | Played
    | CopiesDiscarded
    | PointsChanged
    | TokensChanged
    | Forfeited
    | Eliminated
    | SatOut
    | HandsSwapped
    | Reshuffled
    | Drew
    | GameOver
)


def read_log(log: Any, length: int, since: int, viewer: Actor) -> tuple[AnyEvent, ...]:
    """The events from `since` on. A log is (earlier log, class, move number, *facts), or ()."""
    found = []
    for seq in range(length - 1, since - 1, -1):
        log, kind, *facts = log
        if kind is Eliminated:
            facts.append(_cause(facts[1], log))
        found.append(kind._seen_by(viewer, seq, *facts))
    return tuple(reversed(found))


def _cause(seat: int, log: Any) -> Cause:
    """Why the seat went out, from the log as it was just before."""
    had_tokens = log[1] is TokensChanged and log[3] == seat
    while log[1] not in (Played, Forfeited):
        log = log[0]
    if log[1] is Forfeited:
        return "forfeit"
    move = Played._seen_by(REFEREE, 0, *log[2:])
    if seat != move.seat and move.outcome.wins:
        return "win"
    if seat == move.seat and move.outcome.eliminates:
        return "bust" if move.bust else "move"
    return "last_token" if had_tokens else "no_token"
