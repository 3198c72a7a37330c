"""The home page's list of the tables at which this browser has a seat."""

import time
from collections.abc import Iterable
from typing import Any

from ...common import listed
from .records import Notes, names_of, seat_of, table_id
from .room import Listed


def rows_of(listing: Iterable[Listed]) -> list[dict[str, Any]]:
    """Unfinished games first; then the latest first."""
    rows = [_row(each) for each in listing]
    return sorted(rows, key=lambda row: (row["isFinished"], row["secondsAgo"]))


def _row(table: Listed) -> dict[str, Any]:
    notes = table.summary.notes
    own = seat_of(notes.seats, table.key)
    names = names_of(notes.seats, own)
    others = [n for n, seat in enumerate(notes.seats) if n != own and not seat.is_free]
    others.sort(key=lambda number: notes.seats[number].key is None)
    is_shared = any(notes.seats[number].key for number in others)
    stage, is_own_turn = _stage(notes, own, names)
    return {
        "key": table.key,
        "address": f"/table/{table_id(notes.invitation)}",
        "game": table.summary.rules.name,
        "company": f"with {listed([names[number] for number in others])}" if others else "",
        "stage": stage,
        "isOwnTurn": is_own_turn,
        "isFinished": notes.progress.is_finished,
        "secondsAgo": max(0, time.time() - table.changed_at),
        "warning": "You will give up your seat." if is_shared else "The game will be deleted.",
    }


def _stage(notes: Notes, own: int | None, names: list[str]) -> tuple[str, bool]:
    turn = notes.progress.turn
    if any(seat.is_free for seat in notes.seats):
        return "Waiting for friends", False
    if notes.progress.is_finished or turn is None:
        return "Finished", False
    whose = "your turn" if turn == own else f"{names[turn]} to play"
    return f"Round {notes.progress.round}, {whose}", turn == own
