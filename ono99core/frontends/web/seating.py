"""Who sits where. Each function takes a record and gives the record after one change."""

from collections.abc import Collection
from dataclasses import replace

from ... import Game, OnoError
from .records import Seat, TableRecord, bot, person


def own_seat(record: TableRecord, key: str) -> int:
    if (seat := record.seat_of(key)) is None:
        raise OnoError("not_seated", "You no longer have a seat at this table.")
    return seat


def open_seat(record: TableRecord) -> int | None:
    """The seat that a newcomer gets: a free one, or else a bot's, by choice one still in."""
    unowned = [number for number, seat in enumerate(record.seats) if seat.key is None]
    still_in = [number for number in unowned if number in record.game.players_in]
    return next(iter(record.free_seats or still_in or unowned), None)


def sit(record: TableRecord, name: str, key: str) -> TableRecord:
    if record.seat_of(key) is not None:
        return record
    if (seat := open_seat(record)) is None:
        raise OnoError("table_full", "Every seat at this table is taken.")
    return _with_seat(record, seat, person(name, key, seat))


def leave(record: TableRecord, key: str) -> TableRecord:
    """The seat is free again if play has not begun, and otherwise a bot's for good."""
    seat = own_seat(record, key)
    return _with_seat(record, seat, Seat() if record.free_seats else bot(seat))


def fill_with_bots(record: TableRecord) -> TableRecord:
    seats = (bot(n) if seat.is_free else seat for n, seat in enumerate(record.seats))
    return replace(record, seats=tuple(seats))


def hand_to_bot(record: TableRecord, seat: int) -> TableRecord:
    return _marked(record, seat, bot=True)


def take_back(record: TableRecord, key: str) -> TableRecord:
    return _marked(record, own_seat(record, key), bot=False)


def ask_to_play_again(record: TableRecord, key: str, waited_for: Collection[int]) -> TableRecord:
    """Deals the next game as soon as the seats in `waited_for` have all asked for it."""
    if not record.is_finished:
        return record
    record = _marked(record, own_seat(record, key), ready=True, bot=False)
    if not all(record.seats[seat].ready for seat in waited_for):
        return record
    seats = (
        seat.model_copy(update={"bot": not seat.ready, "ready": False}) for seat in record.seats
    )
    return replace(
        record,
        game=Game(record.game.rules, record.game.players),
        seats=tuple(seats),
        game_number=record.game_number + 1,
        last_result=record.result,
    )


def _marked(record: TableRecord, seat: int, **marks: bool) -> TableRecord:
    return _with_seat(record, seat, record.seats[seat].model_copy(update=marks))


def _with_seat(record: TableRecord, number: int, seat: Seat) -> TableRecord:
    return replace(record, seats=(*record.seats[:number], seat, *record.seats[number + 1 :]))
