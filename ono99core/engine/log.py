"""An append-only list that forks in constant time, so that copying a long game is cheap."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

Entry = TypeVar("Entry")


class _Past(NamedTuple, Generic[Entry]):
    earlier: "_Past[Entry] | None"
    entries: list[Entry]
    end: int


class Log(Generic[Entry]):
    __slots__ = ("_past", "_recent", "append")

    append: Callable[[Entry], None]

    def __init__(self, past: _Past[Entry] | None = None) -> None:
        self._begin(past)

    def _begin(self, past: _Past[Entry] | None) -> None:
        self._past = past
        self._recent: list[Entry] = []
        self.append = self._recent.append

    def __len__(self) -> int:
        return (self._past.end if self._past else 0) + len(self._recent)

    def fork(self) -> "Log[Entry]":
        """What has been logged so far is sealed, and shared between the two."""
        if self._recent:
            self._begin(_Past(self._past, self._recent, len(self)))
        return Log(self._past)

    def since(self, start: int) -> list[Entry]:
        parts = []
        part: _Past[Entry] | None = _Past(self._past, self._recent, len(self))
        while part and part.end > start:
            parts.append(part.entries[start - part.end :])
            part = part.earlier
        return [entry for entries in reversed(parts) for entry in entries]
