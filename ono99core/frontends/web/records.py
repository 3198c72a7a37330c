"""A table as it is stored: an ordinary save, whose `notes` say who sits where."""

import json
import secrets
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ... import Game, Ruleset, SaveError
from ...common import fold

MOVE_CAP = 5_000
LONGEST_NAME = 20

Skill = Literal["safe", "greedy", "search"]
_Key = Annotated[str, Field(pattern=r"^[\w-]{22,}$")]
_OWN_NAME = "You"
_BOT_NAMES = ("Robin", "Wren", "Finch", "Lark", "Heron", "Jay", "Kite")


def new_key() -> str:
    """The secret part of a link: 128 bits from the operating system."""
    return secrets.token_urlsafe(16)


class Seat(BaseModel):
    """A person has a `key`. A seat with no key and no bot is waiting for a friend."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    key: _Key | None = None
    bot: bool = False

    @property
    def is_free(self) -> bool:
        return self.key is None and not self.bot


def person(name: str, key: str, seat: int) -> Seat:
    shown = "".join(filter(str.isprintable, " ".join(name.split())))[:LONGEST_NAME]
    return Seat(name=shown or f"Player {seat + 1}", key=key)


def bot(seat: int) -> Seat:
    name = _BOT_NAMES[seat - 1] if seat <= len(_BOT_NAMES) else f"Bot {seat + 1}"
    return Seat(name=name, bot=True)


class _Notes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    table: Literal[1]  # The version of these notes.
    invitation: _Key
    skill: Skill
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Record:
    """All that a table must not lose. Its game is never changed: a move is made on a copy."""

    game: Game
    seats: tuple[Seat, ...]
    skill: Skill
    invitation: str

    @classmethod
    def deal(cls, rules: Ruleset, host: Seat, players: int, friends: int, skill: Skill) -> Self:
        game = Game(rules, players)
        others = (Seat() if seat <= friends else bot(seat) for seat in range(1, players))
        return cls(game, (host, *others), skill, new_key())

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        game = Game.from_json(text)
        try:
            notes = _Notes.model_validate(json.loads(text).get("notes"))
        except ValidationError:
            message = "its 'notes' are damaged, or from a newer release"
            raise SaveError("damaged_save", message) from None
        if len(notes.seats) != game.players:
            raise SaveError("damaged_save", "its 'notes' do not list one seat for each player")
        return cls(game, notes.seats, notes.skill, notes.invitation)

    def to_json(self) -> str:
        notes = _Notes(table=1, invitation=self.invitation, skill=self.skill, seats=self.seats)
        return json.dumps({**json.loads(self.game.to_json()), "notes": notes.model_dump()})

    def seat_of(self, key: str) -> int | None:
        keys = (seat.key for seat in self.seats)
        return next((seat for seat, each in enumerate(keys) if each and matches(each, key)), None)

    def names(self, viewer: int | None) -> list[str]:
        """What the viewer calls each seat. No two are alike, and only their own is "You"."""
        given = [seat.name or f"Player {n + 1}" for n, seat in enumerate(self.seats)]
        uses = Counter(map(fold, [*given, _OWN_NAME]))
        names = [
            name if uses[fold(name)] == 1 else f"{name} {n + 1}" for n, name in enumerate(given)
        ]
        return [_OWN_NAME if n == viewer else name for n, name in enumerate(names)]

    @property
    def free_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.is_free]

    @property
    def is_capped(self) -> bool:
        return not self.game.over and self.game.move_number >= MOVE_CAP

    @property
    def is_finished(self) -> bool:
        return self.game.over or self.is_capped

    @property
    def is_playing(self) -> bool:
        return not self.free_seats and not self.is_finished

    @property
    def bot_is_to_move(self) -> bool:
        return self.is_playing and self.game.turn is not None and self.seats[self.game.turn].bot

    @property
    def only_bots_are_in(self) -> bool:
        return all(self.seats[seat].bot for seat in self.game.players_in)


def matches(key: str, given: str) -> bool:
    """Compares in a time that tells nothing about the key."""
    return secrets.compare_digest(key.encode(), given.encode(errors="replace"))
