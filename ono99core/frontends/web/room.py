"""All the tables of one server, and the folder that keeps them."""

import asyncio
import logging
import os
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from ... import OnoError
from ...common import printable
from ...common.files import file_error
from ...simulate import Pool
from .records import Notes, TableRecord, mark_of, summary_of
from .table import Table, store

_ABANDONED_AFTER = 24 * 60 * 60
_Read = TypeVar("_Read")


class _Entry(NamedTuple):
    """All that stays in memory of an idle table. `trial_of` is a draft, if it is played alone."""

    links: tuple[str, ...]
    changed_at: float
    is_finished: bool
    trial_of: str | None


class Listed(NamedTuple):
    """A table as one of its players finds it in a list."""

    key: str
    title: str
    notes: Notes
    changed_at: float


class Room:
    """Holds the folder's lock until it is closed. A table is in memory only while it is in use.

    A stored table that cannot be read is named in the log, and its file is left alone.
    """

    def __init__(self, folder: Path, most_tables: int, pace: float) -> None:
        self._folder, self._most_tables, self._pace = folder, most_tables, pace
        # Tables are known by their file's name.
        self._entries: dict[str, _Entry] = {}
        self._by_link: dict[str, str] = {}
        # While anything can still change a table it is found here, so no file has two.
        self._loaded: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._loading = asyncio.Lock()
        # One process, started by the first search: a second would hold every ruleset again.
        self._pool = Pool(1, background=True)
        self._folder_lock = _lock(folder)
        for path in sorted(folder.glob("table-*.json")):
            if summary := _read(path, summary_of):
                self._index(path.name, summary[1], path.stat().st_mtime)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()
        self._folder_lock.release()

    # Finding

    async def find(self, kind: str, link: str) -> Table | None:
        """By a `seat`'s key, by the invitation to `join`, or by the `table`'s public id."""
        if kind == "watch":  # The first release's have the invitation in place of the id.
            return await self.find("table", link) or await self.find("join", link)
        if table := self._loaded.get(self._by_link.get(f"{kind}/{link}", "")):
            return table
        async with self._loading:
            return await self._load(f"{kind}/{link}")

    async def listing(self, keys: Iterable[str]) -> list[Listed]:
        """The tables at which these keys have a seat. It loads none of them."""
        listing = []
        for key in dict.fromkeys(keys):
            if name := self._by_link.get(f"seat/{key}"):
                changed_at = self._entries[name].changed_at
                if summary := await asyncio.to_thread(_read, self._folder / name, summary_of):
                    listing.append(Listed(key, *summary, changed_at))
        return listing

    async def _load(self, link: str) -> Table | None:
        if (name := self._by_link.get(link)) is None:
            return None
        if table := self._loaded.get(name):
            return table
        if record := await asyncio.to_thread(_read, self._folder / name, TableRecord.from_json):
            return self._table(name, record)
        self._forget(name)
        return None

    def _table(self, name: str, record: TableRecord) -> Table:
        table = Table(record, self._folder / name, self._pace, self._pool, self._note)
        return self._loaded.setdefault(name, table)

    # Opening and clearing

    async def open(self, record: TableRecord) -> Table:
        """The new table; or the one that its host already has, after a double click."""
        async with self._loading:
            if table := await self._load(f"seat/{record.seats[0].key}"):
                return table
            surplus = self._earlier_trials(record.draft) or self._surplus()
            name = f"table-{secrets.token_hex(8)}.json"
            await asyncio.to_thread(store, record, self._folder / name)
            self._index(name, record.notes, time.time())
            for old in surplus:
                await self._clear(old)
            return self._table(name, record)

    def _earlier_trials(self, draft: str | None) -> list[str]:
        if draft is None:
            return []
        trials = (name for name, entry in self._entries.items() if entry.trial_of == draft)
        return [name for name in trials if not self._is_open(name)]

    def _surplus(self) -> list[str]:
        """The table that must go to make room: the oldest finished one, or else abandoned one."""
        if len(self._entries) < self._most_tables:
            return []
        long_ago = time.time() - _ABANDONED_AFTER
        spare = [
            (not entry.is_finished, entry.changed_at, name)
            for name, entry in self._entries.items()
            if (entry.is_finished or entry.changed_at < long_ago) and not self._is_open(name)
        ]
        if not spare:
            message = (
                f"This server is full: it has {len(self._entries)} tables in use. Remove one from "
                "Your tables, or start the server with a higher --max-tables."
            )
            raise OnoError("too_many_tables", message)
        return [min(spare)[-1]]

    def _is_open(self, name: str) -> bool:
        return bool((table := self._loaded.get(name)) and table.is_open)

    async def _clear(self, name: str) -> None:
        if self._is_open(name):
            return
        if table := self._loaded.pop(name, None):
            await table.close()
        self._forget(name)
        with suppress(OnoError):  # It is in the log, and the new table stands all the same.
            await asyncio.to_thread(store, None, self._folder / name)

    # The index

    def _note(self, table: Table) -> None:
        self._forget(table.path.name)
        if not table.is_closed:
            self._index(table.path.name, table.record.notes, time.time())

    def _index(self, name: str, notes: Notes, changed_at: float) -> None:
        seats = [f"seat/{seat.key}" for seat in notes.seats if seat.key]
        links = (f"join/{notes.invitation}", f"table/{mark_of(notes.invitation)}", *seats)
        is_alone = sum(seat.key is not None or seat.is_free for seat in notes.seats) == 1
        trial_of = notes.draft if is_alone else None
        self._entries[name] = _Entry(links, changed_at, notes.progress.is_finished, trial_of)
        for link in links:
            self._by_link.setdefault(link, name)

    def _forget(self, name: str) -> None:
        entry = self._entries.pop(name, None)
        for link in entry.links if entry else ():
            if self._by_link.get(link) == name:  # A copy of a file has the same links.
                del self._by_link[link]


def _lock(folder: Path) -> FileLock:
    """The system releases the lock with its process, so a crash leaves none behind."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            raise OSError(0, "permission denied")
        lock = FileLock(folder / "server.lock", blocking=False)
        lock.acquire()
    except Timeout:
        message = (
            f"another 'ono99 web' is keeping its tables in {folder}; use that server, stop it, "
            "or give this one another folder with --data"
        )
        raise OnoError("folder_in_use", printable(message)) from None
    except OSError as error:
        raise file_error("keep tables in", folder, error) from None
    return lock


def _read(path: Path, parse: Callable[[bytes], _Read]) -> _Read | None:
    try:
        if not path.is_file():
            raise OSError(0, "it is not a regular file")
        return parse(path.read_bytes())
    except (OSError, OnoError) as error:
        reason = error.strerror if isinstance(error, OSError) else error.message
        message = printable(f"skipping the table in {path}: {reason}")
        logging.getLogger(__name__).error("ono99: %s", message)
        return None
