"""Keeps what is worked out from the kernel's answers, for each situation that play reaches."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable
from typing import Any

from ..common import fold
from ..rules import (
    ON_THE_TABLE,
    VARIABLES,
    Branch,
    Effect,
    Ruleset,
    Situation,
    constants_compared,
    walk_effects,
)
from .containers import Memo, Slots, Stretch
from .deck import NO_CARD
from .records import Variables

MOST_BYTES = 50_000_000

_BYTES_A_ROW, _BYTES_IN_THE_MEMO = 1000, 150
# The first kinds of situation that are met are the common ones, and get a slot for each total.
_ROOMY_ROWS, _MOST_TOTALS_A_ROW = 64, 256


def situation_of(rules: Ruleset, table: object, copies: int) -> Situation:
    """The one place where a situation is built: the table has an attribute for each variable."""
    values = {name: getattr(table, name) for name in ON_THE_TABLE}
    card = values["last_card"]
    values["last_card"] = "" if card == NO_CARD else fold(rules.cards[card].name)
    return Situation(copies=copies, **values)


class Shelf:
    """Stretches that do not overlap, in order. Whoever fills it may keep `parts` of the work."""

    def __init__(self) -> None:
        self._stretches: list[Stretch] = []
        self.parts: list[Shelf] = []

    def get(self, total: int) -> Any:
        place = self._place_of(total)
        if place > 0:
            stretch = self._stretches[place - 1]
            if stretch.lowest <= total <= stretch.highest:
                return stretch
        return None

    def put(self, stretch: Stretch) -> None:
        self._stretches.insert(self._place_of(stretch.lowest), stretch)

    def _place_of(self, total: int) -> int:
        """How many stretches begin at or below the total. `bisect` would box each number."""
        low, high = 0, len(self._stretches)
        while low < high:
            middle = (low + high) // 2
            stretch = self._stretches[middle]
            if stretch.lowest <= total:
                low = middle + 1
            else:
                high = middle
        return low


class Row(Slots):
    """The stretches of one kind of situation: all of them on `shelves`, and the latest in slots."""

    def __init__(self, cards: int, totals: int) -> None:
        super().__init__(cards, totals)
        self.shelves: dict[int, Shelf] = {}


class StretchCache:
    """Keeps what `work_out(table, card, copies, shelf)` gives for each card, or for `NO_CARD`.

    `work_out` reports the memory that it takes to `grow`, and a full cache starts again. Threads
    may share it, since a stretch is checked against the total whenever it is read.
    """

    def __init__(self, rules: Ruleset, work_out: Callable[[Any, int, int, Shelf], Stretch]) -> None:
        self._rules, self._work_out = rules, work_out
        self._kinds = rules.derived(Kinds)
        self._counts_copies = self._kinds.counts_copies
        self.memo = Memo(self._kinds.spans)
        self._rows: dict[Hashable, Row] = {}
        self._shelves: dict[Hashable, Shelf] = {}
        self.size = 0

    def row(self, table: Variables, copies: int) -> Row:
        """With 0 copies, its slots hold every card that does not read `copies`."""
        row: Row | None = self.memo.get(table, copies)
        return self._new_row(table, copies) if row is None else row

    def find(self, table: Variables, card: int, copies: int) -> Any:
        """The stretch for a card of which the mover holds so many."""
        copies = copies if card in self._counts_copies else 0
        row = self.row(table, copies)
        stretch = row.get(card, table.total)
        if stretch is None:
            shelf = row.shelves.get(card)
            if shelf is None:
                kind = self._kinds.for_card(card, situation_of(self._rules, table, copies))
                shelf = row.shelves[card] = self._shelves.setdefault(kind, Shelf())
            stretch = shelf.get(table.total)
            if stretch is None:
                stretch = self._work_out(table, card, copies, shelf)
                shelf.put(stretch)
            row.put(card, table.total, stretch)
        return stretch

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MOST_BYTES:
            self.memo.clear()
            self._rows, self._shelves, self.size = {}, {}, 0

    def _new_row(self, table: Variables, copies: int) -> Row:
        kind = self._kinds.for_all(situation_of(self._rules, table, copies))
        row = self._rows.get(kind)
        if row is None:
            cards, total = len(self._rules.cards), self._rules.total
            totals = min(2 ** (total.highest - total.lowest).bit_length(), _MOST_TOTALS_A_ROW)
            if len(self._rows) >= _ROOMY_ROWS:
                totals = 1
            self.grow(_BYTES_A_ROW + 8 * cards * totals)
            row = self._rows[kind] = Row(cards, totals)
        self.grow(_BYTES_IN_THE_MEMO)
        self.memo.put(table, copies, row)
        return row


class Kinds:
    """Apart from the total, a card tells situations apart only by the variables that it reads.

    If the ruleset only compares one with constants, then only by where its value lies among those.
    """

    def __init__(self, rules: Ruleset) -> None:
        compared = constants_compared(rules)
        self._constants = {
            name: None if compared[name] is None else sorted(compared[name] or ())
            for name in Situation._fields
            if name in compared and name != "total"
        }
        shared = _read_by(rules.after_card + rules.bust.effects)
        self._read = {NO_CARD: shared}
        for number, card in enumerate(rules.cards):
            self._read[number] = shared | _read_by(card.effects)
            if card.playable_if:
                self._read[number] |= card.playable_if.variables
        self.counts_copies = {card for card, read in self._read.items() if "copies" in read}
        # A memo needs at least one variable.
        on_the_table = [name for name in self._constants if name != "copies"] or ["players_in"]
        self.spans = {name: _span(rules, name) for name in on_the_table}

    def for_all(self, situation: Situation) -> Hashable:
        """Equal for two situations only if every card does the same in both."""
        traits = [self._trait(name, situation) for name in self._constants]
        return (situation.copies > 0, *traits)

    def for_card(self, card: int, situation: Situation) -> Hashable:
        """Equal for two situations only if this card does the same in both."""
        read = self._read[card]
        return (card, *[self._trait(name, situation) for name in self._constants if name in read])

    def _trait(self, name: str, situation: Situation) -> Any:
        value, constants = getattr(situation, name), self._constants[name]
        if constants is None:
            return value
        if isinstance(value, str):
            return value if value in constants else None
        return bisect_left(constants, value) + bisect_right(constants, value)


def _read_by(effects: tuple[Effect, ...]) -> frozenset[str]:
    parts = [e.condition if isinstance(e, Branch) else e.amount for e in walk_effects(effects)]
    return frozenset([name for part in parts if part for name in part.variables])


def _span(rules: Ruleset, name: str) -> int:
    if VARIABLES[name].kind is str:
        return len(rules.cards) + 1
    least, most = VARIABLES[name].bounds(rules)
    assert least is not None
    assert most is not None
    return most - least + 1
