"""Who sits where. Each change takes a record and gives the record after it.

A `game_number` is that of the game which the player was looking at.
`known` is what a browser has of the seats that it has held: the marks of their keys.
"""

from collections.abc import Collection

from ... import Game, IllegalMove, OnoError
from ..practice import Sum
from .records import Handover, Seat, TableRecord, bot, person


def own_seat(record: TableRecord, key: str) -> int:
    if (seat := record.seat_of(key)) is None:
        raise OnoError("not_seated", "You no longer have a seat at this table.")
    return seat


def open_seat(record: TableRecord, known: Collection[str]) -> int:
    """The seat that a newcomer gets. Whoever has seen a hand in this game can get only that one."""
    held = [(each.seat, each.before.mark) for each in record.handovers]
    held += [(number, seat.holder.mark) for number, seat in enumerate(record.seats)]
    seen = {seat for seat, mark in held if mark in known} if record.is_playing else set()
    vacant = [number for number, seat in enumerate(record.seats) if not seat.key or seat.offered]
    if not vacant:
        raise OnoError("table_full", "Every seat at this table is taken.")
    if seen and not (vacant := [seat for seat in vacant if seat in seen]):
        message = "This device has shown a hand of this game, so it gets no other until the end."
        raise OnoError("hand_seen", message)

    def drawbacks(number: int) -> tuple[bool, ...]:
        seat, is_out = record.seats[number], number not in record.game.players_in
        may_come_back = any(mark for each, mark in held if each == number)
        return not seat.is_free, is_out, not seat.offered, may_come_back

    return min(vacant, key=drawbacks)


def sit(
    record: TableRecord, name: str, key: str, known: Collection[str] = (), says_total: bool = False
) -> TableRecord:
    if record.seat_of(key) is not None:
        return record
    seat = open_seat(record, known)
    return _with_seat(record, seat, person(name, key, seat, says_total=says_total))


def leave(record: TableRecord, key: str) -> TableRecord:
    """The seat is free again if play has not begun, and otherwise a bot's."""
    seat = own_seat(record, key)
    return _with_seat(record, seat, Seat() if record.free_seats else bot(seat))


def fill_with_bots(record: TableRecord) -> TableRecord:
    seats = (bot(n) if seat.is_free else seat for n, seat in enumerate(record.seats))
    return record.but(seats=tuple(seats))


def hand_to_bot(record: TableRecord, seat: int, *, offered: bool = False) -> TableRecord:
    """Its person can take it back, unless it is `offered` and a newcomer takes it first."""
    return _marked(record, seat, bot=True, offered=offered) if record.seats[seat].key else record


def take_back(record: TableRecord, key: str) -> TableRecord:
    return _marked(record, own_seat(record, key), bot=False, offered=False)


def play(
    record: TableRecord,
    key: str,
    move: str,
    game_number: int,
    move_number: int | None,
    said: int | None = None,
) -> TableRecord:
    """Makes the move in the record's own game. `said` is the total that its player gave."""
    seat = own_seat(record, key)
    if not record.is_playing or record.game_number != game_number or record.seats[seat].bot:
        raise IllegalMove("not_playing", "You are not playing that game now.")
    view = record.game.view(seat)
    record.game.play(move, seat, move_number)
    if said is None or not any(
        each == move and each.card in view.hand for each in view.legal_moves
    ):
        return record
    return _marked(record, seat, sums=(*record.seats[seat].sums, Sum.of(view, move, said)))


def play_again(
    record: TableRecord, key: str, game_number: int, waited_for: Collection[int]
) -> TableRecord:
    """If the others did not wait, the player joins their game."""
    record = take_back(record, key)
    if record.game_number != game_number or not record.is_finished:
        return record
    return deal_again(_marked(record, own_seat(record, key), ready=True), waited_for)


def can_deal(record: TableRecord, waited_for: Collection[int]) -> bool:
    """Whether someone has asked for another game, and so have all who are waited for."""
    ready = {number for number, seat in enumerate(record.seats) if seat.ready}
    return bool(ready) and ready >= {seat for seat in waited_for if record.seats[seat].key}


def deal_again(record: TableRecord, waited_for: Collection[int]) -> TableRecord:
    """Deals the next game if it can. Bots play for those who have not asked for it."""
    if not can_deal(record, waited_for):
        return record
    dealt = record.but(
        game=Game(record.game.rules, record.game.players),
        game_number=record.game_number + 1,
        last_result=record.result,
        handovers=(),
    )
    for number, seat in enumerate(record.seats):
        dealt = _marked(dealt, number, bot=not seat.ready, ready=False, sums=())
    return dealt


def _marked(record: TableRecord, seat: int, **changes: object) -> TableRecord:
    return _with_seat(record, seat, record.seats[seat].but(**changes))


def _with_seat(record: TableRecord, number: int, seat: Seat) -> TableRecord:
    """Every change to a seat comes through here, so none can change hands unrecorded."""
    before, after, handovers = record.seats[number].holder, seat.holder, record.handovers
    if before != after and not record.free_seats:
        move = record.game.move_number
        handovers += (Handover(move=move, seat=number, before=before, after=after),)
    seats = (*record.seats[:number], seat, *record.seats[number + 1 :])
    return record.but(seats=seats, handovers=handovers)
