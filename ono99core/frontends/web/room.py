"""All the tables of one server, and the folder that keeps them."""

import asyncio
import os
import secrets
import time
from pathlib import Path

from ... import OnoError
from ...common import printable
from ..files import file_error
from .records import Record, matches
from .table import Table, store

_ABANDONED_AFTER = 24 * 60 * 60


class Room:
    """`warnings` tells of stored tables that could not be read. Their files are left alone."""

    def __init__(self, folder: Path, most_tables: int, pace: float) -> None:
        self.warnings: list[str] = []
        self._folder, self._most_tables, self._pace = folder, most_tables, pace
        self._tables: list[Table] = []
        self._opening = asyncio.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
                raise OSError(0, "permission denied")
            paths = sorted(folder.glob("table-*.json"))
        except OSError as error:
            raise file_error("keep tables in", folder, error) from None
        for path in paths:
            self._read(path)

    def _read(self, path: Path) -> None:
        try:
            if not path.is_file():
                raise OSError(0, "it is not a regular file")
            record = Record.from_json(path.read_bytes())
            self._tables.append(Table(record, path, self._pace, path.stat().st_mtime))
        except (OSError, OnoError) as error:
            reason = error.strerror if isinstance(error, OSError) else error.message
            self.warnings.append(printable(f"skipping the table in {path}: {reason}"))

    def by_key(self, key: str) -> Table | None:
        return next((t for t in self._tables if t.record.seat_of(key) is not None), None)

    def by_invitation(self, invitation: str) -> Table | None:
        return next((t for t in self._tables if matches(t.record.invitation, invitation)), None)

    async def open(self, record: Record) -> Table:
        """The new table; or the one that its host already has, after a double click."""
        async with self._opening:
            if table := self.by_key(record.seats[0].key or ""):
                return table
            surplus = self._surplus()
            path = self._folder / f"table-{secrets.token_hex(8)}.json"
            await asyncio.to_thread(store, record, path)
            for old in surplus:
                self._tables.remove(old)
                await old.close()
            self._tables.append(table := Table(record, path, self._pace, time.time()))
            return table

    def _surplus(self) -> list[Table]:
        """The table that must go to make room: the oldest finished one, or else abandoned one."""
        if len(self._tables) < self._most_tables:
            return []
        long_ago = time.time() - _ABANDONED_AFTER
        spare = [
            table
            for table in self._tables
            if table.changed_at < long_ago or (table.record.is_finished and not table.present)
        ]
        if not spare:
            message = (
                f"This server is full: it has {len(self._tables)} tables in use. Finish or give up "
                "a game and leave its table, or start the server with a higher --max-tables."
            )
            raise OnoError("too_many_tables", message)
        return [min(spare, key=lambda table: (not table.record.is_finished, table.changed_at))]
