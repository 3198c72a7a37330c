"""A live table: it takes moves, moves the bots, and stores each change before anyone sees it."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ... import OnoError
from ...common.files import file_error, write_file
from ...engine import is_save
from . import seating
from .bots import Bots, choose_move
from .records import Skill, TableRecord
from .scene import Story

# A bust or an elimination stays on the screen for this many of the bots' ordinary pauses.
PAUSES_A_MOMENT = 2.5
# Long enough for a reload, so that it does not count as leaving.
SECONDS_UNTIL_AWAY = 5.0
# A page may be left open by someone who has gone.
SECONDS_UNTIL_IDLE = 60.0
_MOVES_AT_ONCE = 100
_SECONDS_TO_RETRY = 3

Change = Callable[[TableRecord], TableRecord]


@dataclass(eq=False)
class Watcher:
    """One open page. `key` is its seat's, if it has one. It `is_connected` once it has loaded."""

    on_change: Callable[[], None]
    key: str | None = None
    is_connected: bool = True


class Table:
    """Lives on the event loop. Whatever takes time runs in a thread, on a copy of the game.

    `story` is that of the record's game. `on_stored` is called after each change has been stored.
    """

    def __init__(
        self,
        record: TableRecord,
        story: Story,
        path: Path,
        pace: float,
        bots: Bots,
        on_stored: Callable[["Table"], None],
    ) -> None:
        self.record, self.story = record, story
        self.path, self.pace = path, pace
        self.trouble = ""
        self.is_hurried = False
        self.is_closed = False
        self._bots, self._on_stored = bots, on_stored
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

    # What a player can do. A `game_number` is that of the game which they were looking at.

    async def play(
        self,
        key: str,
        move: str,
        game_number: int,
        move_number: int | None,
        said: int | None = None,
    ) -> None:
        await self._change(lambda it: seating.play(it, key, move, game_number, move_number, said))

    async def sit(
        self, name: str, key: str, known: Collection[str] = (), *, says_total: bool = False
    ) -> None:
        await self._change(lambda record: seating.sit(record, name, key, known, says_total))

    async def leave(self, key: str) -> None:
        """When its last person leaves, the table is removed."""
        await self._change(partial(seating.leave, key=key))

    async def fill_with_bots(self) -> None:
        await self._change(seating.fill_with_bots)

    async def hand_to_bot(self, seat: int, *, offered: bool = False) -> None:
        if seat in self.absent:
            await self._change(partial(seating.hand_to_bot, seat=seat, offered=offered))

    async def take_back(self, key: str) -> None:
        await self._change(partial(seating.take_back, key=key))

    async def play_again(self, key: str, game_number: int, *, at_once: bool = False) -> None:
        waited_for = set() if at_once else self.waited_for

        def ask(record: TableRecord) -> TableRecord:
            if record.game_number != game_number:  # The others did not wait: join their game.
                return seating.take_back(record, key)
            return seating.deal_again(seating.ask_to_play_again(record, key), waited_for)

        await self._change(ask)

    def hurry(self) -> None:
        self.is_hurried = self.record.only_bots_are_in
        self._announce()

    async def close(self) -> None:
        """Refuses every later change. One that is under way is finished first."""
        async with self._lock:
            self._mark_closed()
        self._announce()

    def _mark_closed(self) -> None:
        self.is_closed, self.trouble = True, "This table has been removed."

    # Changing

    async def _change(self, change: Change) -> None:
        """If the change is refused or cannot be stored, the table stays as it was."""
        async with self._lock:
            if self.is_closed:
                raise OnoError("table_closed", self.trouble)
            before = self.record
            self.record, self.story = await asyncio.to_thread(self._store, change)
            self._note_change_from(before)
            self._on_stored(self)
        self._announce()

    def _store(self, change: Change) -> tuple[TableRecord, Story]:
        before = self.record
        record = change(before.but(game=before.game.copy()))
        is_same_game = record.game_number == before.game_number
        story = Story.of(record.game, self.story if is_same_game else None)
        store(record, self.path)
        return record, story

    def _note_change_from(self, before: TableRecord) -> None:
        after, self.trouble = self.record, ""
        if not after.people:
            self._mark_closed()
        if not after.only_bots_are_in:
            self.is_hurried = False
        if _turn_of(after) != _turn_of(before):
            self._turn_began_at = time.monotonic()
            self._pause = self.pace * (PAUSES_A_MOMENT if self.story.has_a_moment else 1)

    async def _go_on(self) -> None:
        """Does what needs nobody's click. An abandoned table waits, and so costs nothing."""
        while self._is_watched:
            try:
                if self.record.bot_is_to_move:
                    await (self._change(_play_out) if self.is_hurried else self._move_bot())
                elif (here := self.waited_for) and seating.can_deal(self.record, here):
                    await self._change(partial(seating.deal_again, waited_for=here))
                else:
                    return
            except OnoError as error:
                self.trouble = error.message
                self._announce()
                await asyncio.sleep(_SECONDS_TO_RETRY)

    async def _move_bot(self) -> None:
        """The bot thinks during its pause, and the table stays free for others meanwhile."""
        seen = self.record
        thought = self._bots.choose(seen.game, seen.skill)
        move, _ = await asyncio.gather(thought, asyncio.sleep(self._pause))

        def play_unless_stale(record: TableRecord) -> TableRecord:
            if _turn_of(record) == _turn_of(seen):
                record.game.play(move)
            return record

        await self._change(play_unless_stale)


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
            record.game.play(choose_move(record.game, skill))
    return record


def store(record: TableRecord, path: Path) -> None:
    """Writes the table's file, or removes it if nobody is left at the table."""
    try:
        if record.people:
            write_file(path, record.to_json(), replaces=is_save, private=True)
        else:
            remove(path)
    except OnoError as error:
        logging.getLogger(__name__).error("ono99: %s", error)
        # The cause names a path on the server, which is not the players' business.
        message = "The server cannot save this table; check its disk and data folder."
        raise OnoError("cannot_store", message) from error


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise file_error("remove", path, error) from None
