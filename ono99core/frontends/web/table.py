"""A live table: it takes moves, moves the bots, and stores each change before anyone sees it."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from ... import Game, IllegalMove, OnoError
from ...simulate import get_bot
from ..files import write_atomically
from .records import Record, bot, person

# A bust or an elimination stays on the screen for this many of the bots' ordinary pauses.
PAUSES_A_MOMENT = 2.5
_MOVES_AT_ONCE = 100
_SECONDS_TO_RETRY = 3


class Table:
    """Lives on the event loop. Whatever takes time runs in a thread, on a copy of the game."""

    def __init__(self, record: Record, path: Path, pace: float, changed_at: float) -> None:
        self.record = record
        self.path = path
        self.pace = pace
        self.changed_at = changed_at
        self.games_dealt = 1
        self.trouble = ""
        self.is_hurried = False
        self._is_closed = False
        self._watchers: dict[Callable[[], None], int | None] = {}
        self._lock = asyncio.Lock()
        self._bots: asyncio.Task[None] | None = None
        self._pause = pace

    # Watching

    def watch(self, on_change: Callable[[], None], seat: int | None) -> None:
        self._watchers[on_change] = seat
        self._announce()

    def unwatch(self, on_change: Callable[[], None]) -> None:
        if on_change in self._watchers:
            del self._watchers[on_change]
            self._announce()

    @property
    def present(self) -> set[int | None]:
        """The seats that have the table open; None is an onlooker."""
        return set(self._watchers.values())

    def _announce(self) -> None:
        for on_change in list(self._watchers):
            on_change()
        if self._bots is None or self._bots.done():
            self._bots = asyncio.create_task(self._move_bots())

    # What a player can do

    async def play(self, seat: int, move: str, move_number: int | None) -> None:
        def make_move(record: Record) -> Record:
            if not record.is_playing:
                raise IllegalMove("not_playing", "No game is being played at this table now.")
            record.game.play(move, seat, move_number)
            return record

        await self._change(make_move)

    async def sit(self, name: str, key: str) -> None:
        """Gives the first free seat to the holder of `key`, unless they have one already."""

        def take_seat(record: Record) -> Record:
            if record.seat_of(key) is not None:
                return record
            if not record.free_seats:
                raise OnoError("table_full", "Every seat at this table is taken.")
            seats, seat = list(record.seats), record.free_seats[0]
            seats[seat] = person(name, key, seat)
            return replace(record, seats=tuple(seats))

        await self._change(take_seat)

    async def seat_bots(self) -> None:
        def fill(record: Record) -> Record:
            seats = (bot(n) if seat.is_free else seat for n, seat in enumerate(record.seats))
            return replace(record, seats=tuple(seats))

        await self._change(fill)

    async def deal_again(self) -> None:
        def deal(record: Record) -> Record:
            if not record.is_finished:
                return record
            return replace(record, game=Game(record.game.rules, record.game.players))

        await self._change(deal)

    def hurry(self) -> None:
        self.is_hurried = self.record.only_bots_are_in
        self._announce()

    async def close(self) -> None:
        """Removes the table for good."""
        async with self._lock:
            self._is_closed = True
            self.trouble = "This table was cleared away to make room for a new one."
            self.path.unlink(missing_ok=True)
        self._announce()

    # Changing

    async def _change(self, change: Callable[[Record], Record]) -> None:
        """If the change is refused or cannot be stored, the table stays as it was."""
        async with self._lock:
            if self._is_closed:
                raise OnoError("table_closed", self.trouble)
            before = self.record
            draft = replace(before, game=before.game.copy())
            self.record = await asyncio.to_thread(self._store, change, draft)
            self.changed_at, self.trouble = time.time(), ""
            self._note(before.game, self.record.game)
        self._announce()

    def _store(self, change: Callable[[Record], Record], draft: Record) -> Record:
        record = change(draft)
        store(record, self.path)
        return record

    def _note(self, before: Game, after: Game) -> None:
        if after.move_number < before.move_number:
            self.games_dealt += 1
            self.is_hurried = False
        is_quiet = all(
            getattr(before, name) == getattr(after, name)
            for name in ("round", "tokens", "players_in")
        )
        self._pause = self.pace if is_quiet else self.pace * PAUSES_A_MOMENT

    async def _move_bots(self) -> None:
        """Bots wait while nobody is watching, so that an abandoned table costs nothing."""
        while self._watchers and self.record.bot_is_to_move and not self._is_closed:
            await asyncio.sleep(0 if self.is_hurried else self._pause)
            try:
                await self._change(_hurry_bots if self.is_hurried else _move_bot)
            except OnoError as error:
                self.trouble = error.message
                self._announce()
                await asyncio.sleep(_SECONDS_TO_RETRY)


def store(record: Record, path: Path) -> None:
    try:
        write_atomically(path, record.to_json())
    except OnoError as error:
        logging.getLogger(__name__).error("ono99: %s", error)
        # The cause names a path on the server, which is not the players' business.
        message = "The server cannot save this table; check its disk and data folder."
        raise OnoError("cannot_store", message) from error


def _move_bot(record: Record, skill: str | None = None) -> Record:
    game = record.game
    if record.bot_is_to_move:
        game.play(get_bot(skill or record.skill)(game.view(game.turn), Random()))
    return record


def _hurry_bots(record: Record) -> Record:
    for _ in range(_MOVES_AT_ONCE if record.only_bots_are_in else 1):
        _move_bot(record, "greedy" if record.skill == "search" else None)
    return record
