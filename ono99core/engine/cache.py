"""Keeps what is worked out from the kernel's answers, for each situation that play reaches."""

from collections.abc import Callable
from typing import Any

from ..rules import Ruleset
from .containers import Memo, Variables
from .situations import Distinctions, situation_of

MOST_ENTRIES = 200_000


class SituationCache:
    """A row, made by `new_row`, for each kind of situation that the ruleset tells apart.

    Whoever fills a row reports it to `grow`, and a full cache starts again. Threads may share it.
    With `counts_targets`, rows also differ by how many players a move could name.
    """

    def __init__(
        self, rules: Ruleset, new_row: Callable[[], Any], counts_targets: bool = False
    ) -> None:
        self.rules, self._new_row = rules, new_row
        self._distinctions = Distinctions(rules, counts_targets)
        self.reads_copies = self._distinctions.reads_copies
        self.memo = Memo(self._distinctions.spans)
        self._rows: dict[tuple[Any, ...], Any] = {}
        self.entries = 0

    def row(self, table: Variables, copies: int) -> Any:
        """The row for this table. Pass 0 for `copies` unless the ruleset `reads_copies`."""
        row = self.memo.get(table, copies)
        return self._add(table, copies) if row is None else row

    def grow(self, entries: int) -> None:
        self.entries += entries
        if self.entries > MOST_ENTRIES:
            self.memo.clear()
            self._rows, self.entries = {}, 0

    def _add(self, table: Variables, copies: int) -> Any:
        kind = self._distinctions.kind_of(situation_of(self.rules, table, copies))
        row = self._rows.get(kind)
        if row is None:
            self.grow(1 + len(self.rules.cards) // 8)
            row = self._rows[kind] = self._new_row()
        if self.memo.size > MOST_ENTRIES:
            self.memo.clear()
        self.memo.put(table, copies, row)
        return row
