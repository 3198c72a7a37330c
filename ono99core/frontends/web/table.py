"""A live table: it takes moves, moves the bots, and stores each change before anyone sees it."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Concatenate, ParamSpec

from ... import Game, OnoError
from ...common.files import write_file
from ...engine import is_save
from ...simulate import Pool, get_bot
from . import seating
from .records import Skill, TableRecord
from .scene import has_a_moment

# A bust or an elimination stays on the screen for this many of the bots' ordinary pauses.
PAUSES_A_MOMENT = 2.5
# Long enough for a reload, so that it does not count as leaving.
SECONDS_UNTIL_AWAY = 5.0
# A page may be left open by someone who has gone.
SECONDS_UNTIL_IDLE = 60.0
REMOVED = "This table has been removed."
_MOVES_AT_ONCE = 100
_SECONDS_TO_RETRY = 3

_Details = ParamSpec("_Details")


@dataclass(eq=False)
class Watcher:
    """One open page. `key` is its seat's, if it has one. It `is_connected` once it has loaded."""

    on_change: Callable[[], None]
    key: str | None = None
    is_connected: bool = True


class Table:
    """Lives on the event loop. Whatever takes time runs in a thread, on a copy of the game.

    Sharp bots think in the `pool`. `on_stored` is called after each change has been stored.
    """

    def __init__(
        self,
        record: TableRecord,
        path: Path,
        pace: float,
        pool: Pool,
        on_stored: Callable[["Table"], None],
    ) -> None:
        self.record, self.path, self.pace = record, path, pace
        self.trouble = ""
        self.is_hurried = False
        self.is_closed = False
        self._pool, self._on_stored = pool, on_stored
        self._watchers: set[Watcher] = set()
        self._loaded_at = self._turn_began_at = time.monotonic()
        self._left_at: dict[str | None, float] = {}
        self._lock = asyncio.Lock()
        self._own_steps: asyncio.Task[None] | None = None
        self._next_absence: asyncio.TimerHandle | None = None
        self._pause = pace

    # Watching

    def watch(self, watcher: Watcher) -> None:
        """Call it again when the watcher has changed."""
        self._watchers.add(watcher)
        self._announce()

    def unwatch(self, watcher: Watcher) -> None:
        if watcher in self._watchers:
            self._watchers.remove(watcher)
            if watcher.is_connected:
                self._left_at[watcher.key] = time.monotonic()
            self._announce()

    @property
    def is_open(self) -> bool:
        return bool(self._watchers)

    @property
    def absent(self) -> set[int]:
        """The people who have closed the table, or have kept the others waiting for a minute."""
        now = time.monotonic()
        return {seat for seat, moment in self._absent_from().items() if moment <= now}

    def _absent_from(self) -> dict[int, float]:
        """When each person who has left, or is waited for, counts as absent."""
        record, moments = self.record, {}
        connected = {watcher.key for watcher in self._watchers if watcher.is_connected}
        for seat in record.people:
            if (key := record.seats[seat].key) not in connected:
                moments[seat] = self._left_at.get(key, self._loaded_at) + SECONDS_UNTIL_AWAY
            elif _is_awaited(record, seat):
                moments[seat] = self._turn_began_at + SECONDS_UNTIL_IDLE
        return moments

    @property
    def waited_for(self) -> set[int]:
        """The people without whose word the next game is not dealt, unless someone insists."""
        seats = self.record.seats
        return {seat for seat in self.record.people if not seats[seat].bot} - self.absent

    @property
    def _is_watched(self) -> bool:
        return any(watcher.is_connected for watcher in self._watchers) and not self.is_closed

    def _announce(self) -> None:
        for watcher in list(self._watchers):
            watcher.on_change()
        if self._next_absence:
            self._next_absence.cancel()
        if not self._is_watched:
            return
        if self._own_steps is None or self._own_steps.done():
            self._own_steps = asyncio.create_task(self._go_on())
        now = time.monotonic()
        if waits := [moment - now for moment in self._absent_from().values() if moment > now]:
            self._next_absence = asyncio.get_running_loop().call_later(min(waits), self._announce)

    # Changing

    async def change(
        self,
        change: Callable[Concatenate[TableRecord, _Details], TableRecord],
        *details: _Details.args,
        **named: _Details.kwargs,
    ) -> None:
        """Makes one of `seating`'s changes, unless it is refused or cannot be stored."""

        def make(before: TableRecord) -> tuple[TableRecord, float]:
            after = change(before.but(game=before.game.copy()), *details, **named)
            store(after, self.path)
            return after, self.pace * (PAUSES_A_MOMENT if has_a_moment(after.game) else 1)

        async with self._lock:
            if self.is_closed:
                raise OnoError("table_closed", REMOVED)
            after, pause = await asyncio.to_thread(make, self.record)
            if _turn_of(after) != _turn_of(self.record):
                self._turn_began_at, self._pause = time.monotonic(), pause
            self.record, self.trouble, self.is_closed = after, "", not after.people
            self.is_hurried &= after.only_bots_are_in
            self._on_stored(self)
        self._announce()

    def hurry(self) -> None:
        self.is_hurried = self.record.only_bots_are_in
        self._announce()

    async def close(self) -> None:
        """Refuses every later change. One that is under way is finished first."""
        async with self._lock:
            self.is_closed = True
        self._announce()

    async def _go_on(self) -> None:
        """Does what needs nobody's click. An abandoned table waits, and so costs nothing."""
        while self._is_watched:
            try:
                if self.record.bot_is_to_move:
                    await (self.change(_play_out) if self.is_hurried else self._move_bot())
                elif (here := self.waited_for) and seating.can_deal(self.record, here):
                    await self.change(seating.deal_again, here)
                else:
                    return
            except OnoError as error:
                self.trouble = error.message
                self._announce()
                await asyncio.sleep(_SECONDS_TO_RETRY)

    async def _move_bot(self) -> None:
        """The bot thinks during its pause, and the table stays free for others meanwhile."""
        seen = self.record
        move, _ = await asyncio.gather(self._think(seen), asyncio.sleep(self._pause))

        def play_unless_stale(record: TableRecord) -> TableRecord:
            if _turn_of(record) == _turn_of(seen):
                record.game.play(move)
            return record

        await self.change(play_unless_stale)

    async def _think(self, record: TableRecord) -> str:
        """A search runs in another process, where it holds up nobody's click."""
        if record.skill != "search":
            return await asyncio.to_thread(_choose_move, record.game, record.skill)
        try:
            # To submit a game is to write its save, which takes time.
            job = await asyncio.to_thread(self._pool.submit, _choose_move, record.game, "search")
            return await asyncio.wrap_future(job)
        except (OnoError, OSError):
            raise OnoError("bot_failed", "The bot was stopped; it will try again.") from None


def _choose_move(game: Game, skill: Skill) -> str:
    return str(get_bot(skill)(game.view(game.turn), Random()))


def _is_awaited(record: TableRecord, number: int) -> bool:
    """Whether the table waits for this person: to move, or to agree to another game."""
    seat = record.seats[number]
    if record.is_finished:
        return not seat.ready and any(other.ready for other in record.seats)
    return record.is_playing and number == record.game.turn and not seat.bot


def _turn_of(record: TableRecord) -> tuple[object, ...]:
    """Changes whenever the table begins to wait for someone else, or for the same player again."""
    stage = record.is_playing, record.bot_is_to_move, any(seat.ready for seat in record.seats)
    return record.game_number, record.game.move_number, stage


def _play_out(record: TableRecord) -> TableRecord:
    skill: Skill = "greedy" if record.skill == "search" else record.skill
    for _ in range(_MOVES_AT_ONCE):
        if record.only_bots_are_in and record.bot_is_to_move:
            record.game.play(_choose_move(record.game, skill))
    return record


def store(record: TableRecord | None, path: Path) -> None:
    """Writes the table's file, or removes it if there is no table, or nobody is left at it."""
    try:
        if record and record.people:
            write_file(path, record.to_json(), replaces=is_save, private=True)
        else:
            path.unlink(missing_ok=True)
    except (OnoError, OSError) as error:
        logging.getLogger(__name__).error("ono99: %s", error)
        # The cause names a path on the server, which is not the players' business.
        message = "The server cannot save this table; check its disk and data folder."
        raise OnoError("cannot_store", message) from error
