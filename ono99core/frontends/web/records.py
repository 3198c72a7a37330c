"""A table as it is stored: an ordinary save, whose `notes` say who sits where."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ... import Game, Ruleset, SaveError
from ...common import fold

MOVE_CAP = 5_000
LONGEST_NAME = 20
OWN_NAME = "You"

Skill = Literal["safe", "greedy", "search"]
_Key = Annotated[str, Field(pattern=r"^[\w-]{22,}$")]
_BOT_NAMES = ("Robin", "Wren", "Finch", "Lark", "Heron", "Jay", "Kite")


def new_key() -> str:
    """The secret part of a link: 128 bits from the operating system."""
    return secrets.token_urlsafe(16)


def table_id(invitation: str) -> str:
    """The part of a table's address that lets anyone watch. It does not reveal the invitation."""
    return hashlib.sha256(invitation.encode()).hexdigest()[:32]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Seat(_Stored):
    """A person has a `key`. With `bot` as well, a bot plays for them until they take over again.

    A seat with neither is waiting for a friend. `ready` is whether its person asked to play again.
    """

    name: str = ""
    key: _Key | None = None
    bot: bool = False
    ready: bool = False

    @property
    def is_free(self) -> bool:
        return self.key is None and not self.bot


def person(name: str, key: str, seat: int) -> Seat:
    shown = "".join(filter(str.isprintable, " ".join(name.split())))[:LONGEST_NAME]
    return Seat(name=shown or f"Player {seat + 1}", key=key)


def bot(seat: int) -> Seat:
    name = _BOT_NAMES[seat - 1] if 0 < seat <= len(_BOT_NAMES) else f"Bot {seat + 1}"
    return Seat(name=name, bot=True)


def seat_of(seats: Sequence[Seat], key: str | None) -> int | None:
    return next((number for number, seat in enumerate(seats) if key and seat.key == key), None)


def names_of(seats: Sequence[Seat], viewer: int | None) -> list[str]:
    """What the viewer calls each seat. No two are alike, and only their own is "You"."""
    given = [seat.name or f"Player {n + 1}" for n, seat in enumerate(seats)]
    uses = Counter(map(fold, [*given, OWN_NAME]))
    names = [name if uses[fold(name)] == 1 else f"{name} {n + 1}" for n, name in enumerate(given)]
    return [OWN_NAME if n == viewer else name for n, name in enumerate(names)]


class Result(_Stored):
    """How a game ended, and what its players were called then."""

    names: tuple[str, ...]
    winners: tuple[int, ...]
    rounds: int
    moves: int


class Progress(_Stored):
    """What a list of tables tells of a game, kept so that it can be read without a replay."""

    round: int
    turn: int | None
    is_finished: bool


class Notes(_Stored):
    table: Literal[2] = 2  # The version of these notes.
    invitation: _Key
    skill: Skill
    seats: tuple[Seat, ...]
    game_number: int = 1
    last_result: Result | None = None
    draft: str | None = None
    progress: Progress

    def fits(self, players: int) -> bool:
        result, turn = self.last_result, self.progress.turn
        seats = [turn or 0, *(result.winners if result else ())]
        sizes = {len(self.seats), len(result.names) if result else players}
        return sizes == {players} and all(0 <= seat < players for seat in seats)


@dataclass(frozen=True)
class TableRecord:
    """All that a table must not lose. Its game is never changed: a move is made on a copy.

    `game_number` counts the games dealt at the table. `draft` is the editor's id for the draft
    that a trial game was dealt from.
    """

    game: Game
    seats: tuple[Seat, ...]
    skill: Skill
    invitation: str
    game_number: int = 1
    last_result: Result | None = None
    draft: str | None = None

    @classmethod
    def deal(
        cls, rules: Ruleset, host: Seat, players: int, friends: int, skill: Skill, draft: str | None
    ) -> Self:
        others = (Seat() if seat <= friends else bot(seat) for seat in range(1, players))
        return cls(Game(rules, players), (host, *others), skill, new_key(), draft=draft)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        game = Game.from_json(text)
        try:
            notes = Notes.model_validate(_migrated(game.notes, game))
        except ValidationError:
            message = "its 'notes' are damaged, or from a newer release"
            raise SaveError("damaged_save", message) from None
        if not notes.fits(game.players):
            raise SaveError("damaged_save", "its 'notes' do not list one seat for each player")
        game.notes = {}  # They hold the keys, which no bot needs.
        return cls(game, **{name: getattr(notes, name) for name in _NOTED})

    def to_json(self) -> str:
        noted = self.game.copy()
        noted.notes = self.notes.model_dump(mode="json")
        return noted.to_json()

    @property
    def notes(self) -> Notes:
        return Notes(progress=_progress(self.game), **{n: getattr(self, n) for n in _NOTED})

    def seat_of(self, key: str | None) -> int | None:
        return seat_of(self.seats, key)

    @property
    def people(self) -> list[int]:
        """The seats that belong to someone, even if a bot is playing for them."""
        return [number for number, seat in enumerate(self.seats) if seat.key]

    @property
    def free_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.is_free]

    @property
    def is_finished(self) -> bool:
        return _is_finished(self.game)

    @property
    def is_capped(self) -> bool:
        return self.is_finished and not self.game.over

    @property
    def is_playing(self) -> bool:
        return not self.free_seats and not self.is_finished

    @property
    def bot_is_to_move(self) -> bool:
        return self.is_playing and self.game.turn is not None and self.seats[self.game.turn].bot

    @property
    def only_bots_are_in(self) -> bool:
        return all(self.seats[seat].bot for seat in self.game.players_in)

    @property
    def result(self) -> Result:
        game, names = self.game, tuple(names_of(self.seats, None))
        return Result(names=names, winners=game.winners, rounds=game.round, moves=game.move_number)


_NOTED = Notes.model_fields.keys() - {"table", "progress"}


def _is_finished(game: Game) -> bool:
    return game.over or game.move_number >= MOVE_CAP


def _progress(game: Game) -> Progress:
    return Progress(round=game.round, turn=game.turn, is_finished=_is_finished(game))


def _migrated(notes: Any, game: Game) -> Any:
    """Notes of version 1 lack only `progress`, and fields that have a default."""
    if isinstance(notes, dict) and notes.get("table") == 1:
        return {**notes, "table": 2, "progress": _progress(game)}
    return notes


class _Titled(BaseModel):
    name: str


class Summary(BaseModel):
    """A stored table's notes and the name of its game."""

    rules: _Titled
    notes: Notes

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        """Replays the game only to migrate old notes, or to say what is wrong with the file."""
        try:
            summary = cls.model_validate_json(text)
            if summary.notes.seats and summary.notes.fits(len(summary.notes.seats)):
                return summary
        except ValidationError:
            pass
        record = TableRecord.from_json(text)
        return cls(rules=_Titled(name=record.game.rules.name), notes=record.notes)
