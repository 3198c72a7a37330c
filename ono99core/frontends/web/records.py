"""A table as it is stored: an ordinary save, whose `notes` say who sits where."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from ... import Game, Ruleset, SaveError
from ...common import fold
from ..practice import Sum

MOVE_CAP = 5_000
LONGEST_NAME = 20
OWN_NAME = "You"

Skill = Literal["safe", "greedy", "search"]
_Key = Annotated[str, Field(pattern=r"^[\w-]{22,}$")]
_BOT_NAMES = ("Robin", "Wren", "Finch", "Lark", "Heron", "Jay", "Kite")


def new_key() -> str:
    """The secret part of a link: 128 bits from the operating system."""
    return secrets.token_urlsafe(16)


def mark_of(key: str) -> str:
    """Stands for a key, and does not reveal it. An invitation's is the address of its table."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Holder(_Stored):
    """Who played a seat for a time: a person, who has a `mark`; a bot; or a bot for that person."""

    name: str
    mark: str | None
    bot: bool


class Handover(_Stored):
    """A seat changed hands, after that many moves."""

    move: int
    seat: int
    before: Holder
    after: Holder


class Seat(_Stored):
    """A person has a `key`. With `bot` as well, a bot plays for them until they take over again.

    A seat with neither is waiting for a friend. `ready` is whether its person asked to play again,
    and `offered` whether a newcomer may take their place. `sums` are those said in this game.
    """

    name: str = ""
    key: _Key | None = None
    bot: bool = False
    ready: bool = False
    offered: bool = False
    says_total: bool = False
    sums: tuple[Sum, ...] = ()

    @property
    def holder(self) -> Holder:
        return Holder(name=self.name, mark=self.key and mark_of(self.key), bot=self.bot)

    @property
    def is_free(self) -> bool:
        return self.key is None and not self.bot


def person(name: str, key: str, seat: int, *, says_total: bool = False) -> Seat:
    shown = "".join(filter(str.isprintable, " ".join(name.split())))[:LONGEST_NAME]
    return Seat(name=shown or f"Player {seat + 1}", key=key, says_total=says_total)


def bot(seat: int) -> Seat:
    name = _BOT_NAMES[seat - 1] if 0 < seat <= len(_BOT_NAMES) else f"Bot {seat + 1}"
    return Seat(name=name, bot=True)


def names_of(seats: Sequence[Seat | Holder], viewer: int | None) -> list[str]:
    """What the viewer calls each seat. No two are alike, and only their own is "You"."""
    given = [seat.name or f"Player {n + 1}" for n, seat in enumerate(seats)]
    uses = Counter(map(fold, [*given, OWN_NAME]))
    names = [name if uses[fold(name)] == 1 else f"{name} {n + 1}" for n, name in enumerate(given)]
    return [OWN_NAME if n == viewer else name for n, name in enumerate(names)]


def names_in_play(holders: Sequence[Holder], viewer: str | None) -> list[str]:
    """What the person with that mark calls whoever made each seat's moves."""
    own = next((n for n, holder in enumerate(holders) if viewer and holder.mark == viewer), None)
    return [
        ("Your bot" if name == OWN_NAME else f"{name}'s bot") if each.bot and each.mark else name
        for name, each in zip(names_of(holders, own), holders, strict=True)
    ]


class Result(_Stored):
    """How a game ended, and who held each seat then."""

    holders: tuple[Holder, ...]
    winners: tuple[int, ...]
    rounds: int
    moves: int


class Progress(_Stored):
    """What a list of tables tells of a game, kept so that it can be read without a replay."""

    round: int
    turn: int | None
    is_finished: bool


class _Sitting(_Stored):
    """`game_number` counts the games dealt at the table. `draft` is the editor's id for the draft
    that a trial game was dealt from. `handovers` are those of this game, since play began.
    """

    invitation: _Key
    skill: Skill
    seats: tuple[Seat, ...]
    game_number: int = 1
    last_result: Result | None = None
    draft: str | None = None
    handovers: tuple[Handover, ...] = ()

    @property
    def address(self) -> str:
        """It holds no secret."""
        return f"/table/{mark_of(self.invitation)}"

    def seat_of(self, key: str | None) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if key and seat.key == key), None)

    def key_among(self, keys: Iterable[str]) -> str | None:
        """The first that has a seat here."""
        return next((key for key in keys if self.seat_of(key) is not None), None)

    def _sitting(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _Sitting.model_fields}


class Notes(_Sitting):
    table: Literal[3] = 3  # The version of these notes.
    progress: Progress

    def fits(self, players: int) -> bool:
        result, turn = self.last_result, self.progress.turn
        seats = [turn or 0, *(result.winners if result else ())]
        seats += [handover.seat for handover in self.handovers]
        sizes = {len(self.seats), len(result.holders) if result else players}
        return sizes == {players} and all(0 <= seat < players for seat in seats)


class TableRecord(_Sitting, arbitrary_types_allowed=True):
    """All that a table must not lose. Its game is never changed: a move is made on a copy."""

    game: Game

    @classmethod
    def deal(
        cls, rules: Ruleset, host: Seat, players: int, friends: int, skill: Skill, draft: str | None
    ) -> Self:
        others = (Seat() if seat <= friends else bot(seat) for seat in range(1, players))
        game, seats = Game(rules, players), (host, *others)
        return cls(game=game, seats=seats, skill=skill, invitation=new_key(), draft=draft)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        game = Game.from_json(text)
        try:
            notes = Notes.model_validate(_migrated(game.notes, game.move_number, _progress(game)))
        except (ValueError, LookupError, TypeError):
            message = "its 'notes' are damaged, or from a newer release"
            raise SaveError("damaged_save", message) from None
        if not notes.fits(game.players):
            raise SaveError("damaged_save", "its 'notes' do not list one seat for each player")
        game.notes = {}  # They hold the keys, which no bot needs.
        return cls(game=game, **notes._sitting())

    def to_json(self) -> str:
        noted = self.game.copy()
        noted.notes = self.notes.model_dump(mode="json")
        return noted.to_json()

    @property
    def notes(self) -> Notes:
        return Notes(progress=_progress(self.game), **self._sitting())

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
    def is_playing(self) -> bool:
        return not self.free_seats and not self.is_finished

    @property
    def bot_is_to_move(self) -> bool:
        return self.is_playing and self.game.turn is not None and self.seats[self.game.turn].bot

    @property
    def only_bots_are_in(self) -> bool:
        return all(self.seats[seat].bot for seat in self.game.players_in)

    def holders_at(self, move: int) -> tuple[Holder, ...]:
        """Who held each seat as the move with that number was made; 0 is the deal."""
        earlier = {each.seat: each.before for each in reversed(self.handovers) if each.move >= move}
        return tuple(earlier.get(number) or seat.holder for number, seat in enumerate(self.seats))

    @property
    def result(self) -> Result:
        game, moves = self.game, self.game.move_number
        holders = self.holders_at(moves)
        return Result(holders=holders, winners=game.winners, rounds=game.round, moves=moves)


def _is_finished(game: Game) -> bool:
    return game.over or game.move_number >= MOVE_CAP


def _progress(game: Game) -> Progress:
    return Progress(round=game.round, turn=game.turn, is_finished=_is_finished(game))


def _migrated(notes: Any, moves: int, progress: Any) -> Any:
    """Notes of version 1 lack `progress`, and neither 1 nor 2 knows who held a seat when."""
    if not isinstance(notes, dict) or notes.get("table") not in (1, 2):
        return notes
    # `ono99 play --resume` once added these two keys.
    notes = {key: value for key, value in notes.items() if key not in ("humans", "bot")}
    holders = [Seat.model_validate(seat).holder for seat in notes["seats"]]
    # A bot that plays for someone took over by now at the latest.
    notes["handovers"] = [
        Handover(move=moves, seat=seat, before=now.but(bot=False), after=now)
        for seat, now in enumerate(holders)
        if now.bot and now.mark
    ]
    if notes.get("last_result"):
        result = notes["last_result"] = dict(notes["last_result"])
        marks = {holder.name: holder.mark for holder in holders}
        names = result.pop("names")
        result["holders"] = [Holder(name=name, mark=marks.get(name), bot=False) for name in names]
    return notes | {"table": 3, "progress": progress}


def summary_of(text: bytes) -> tuple[str, Notes]:
    """The name of a stored table's game, and its notes.

    It replays the game only if the notes lack its progress, or to say what is wrong.
    """
    with suppress(ValueError, LookupError, TypeError):
        save = from_json(text)
        migrated = _migrated(save["notes"], len(save["moves"]), save["notes"]["progress"])
        if (notes := Notes.model_validate(migrated)).fits(save["setup"]["players"]):
            return str(save["rules"]["name"]), notes
    record = TableRecord.from_json(text)
    return record.game.rules.name, record.notes
