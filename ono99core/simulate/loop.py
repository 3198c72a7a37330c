"""The compiled loop: steps 3 to 7 of a move, as the engine's table does them.

It knows no effect. What a card does comes from a hash table of the real kernel's answers, and on
a miss the loop returns, having changed nothing, so that Python can ask. All that is compiled stands
in this one file, since numba's cache on disk notices changes to no other.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Record = Any  # One of the records of layout.py, passed by reference.
Array = Any
Function = TypeVar("Function", bound=Callable[..., Any])

DONE, PAUSED, MISSED = range(3)
NEXT_STARTERS = ("rotate", "loser", "after_loser")
ENTRIES = 2**16
NOBODY = 2**31 - 1
UNKNOWN = 0  # The rank of a card that the kernel has not been asked about.
NO_MOVE = -(2**62)  # The rank of a card that cannot be played.

_ROTATE, _LOSER = range(2)
_BYTE = np.uint64(0xFF)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
# Nothing here allocates, and without its runtime numba counts no references.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def _step(function: Function) -> Function:
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS, **options)(function))


def _cached_on_disk(function: Function) -> Function:
    """Beside this file, or else in the user's cache folder, or else not at all."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**_OPTIONS)(function))


@_cached_on_disk
def play(
    tables: Array,
    index: Array,
    slots: Array,
    outcomes: Array,
    results: Array,
    round_lengths: Array,
    moves: int,
) -> int:
    """Plays on until there is a game for each of the results, or for that many moves."""
    table = tables[0]
    for _ in range(moves):
        if table.turn == NOBODY:
            if table.games_done == len(results):
                return DONE
            _start_game(table)
        if not _choose(table, index, slots):
            return MISSED
        mover, outcome = table.turn, outcomes[table.outcome]
        table.moves += 1
        _lay_card(table, mover, outcome)
        _settle_tokens(table, mover, outcome)
        is_over = outcome.game_ends or table.players_in == 1
        if is_over or outcome.round_ends:
            round_lengths[table.moves - table.round_moves] += 1
            table.rounds += 1
            table.round_moves = table.moves
            if not is_over:
                _deal(table, _next_starter(table, mover))
        elif _pay_and_draw(table, mover, outcome):
            _pass_turn(table, mover)
        if is_over or table.moves == table.max_moves:
            _end_game(table, results[table.games_done], is_over)
    return PAUSED


# The bots


@_step
def _choose(table: Record, index: Array, slots: Array) -> bool:
    """Picks at random among the moves that the mover's bot ranks best. False on a miss."""
    hand, held = table.hands[table.turn], table.hand_sizes[table.turn]
    shelf, best = _shelf(table, index, 0), NO_MOVE
    for place in range(held):
        card = hand[place]
        if table.reads_copies:
            shelf = _shelf(table, index, _copies(table, card))
        found = table.found[place] = shelf + card
        if slots[found].rank == UNKNOWN:
            table.card, table.asked = card, found
            return False
        best = max(best, slots[found].rank)
    if best == NO_MOVE:
        table.card, table.asked = table.stuck, shelf + table.stuck
        table.outcome = slots[table.asked].first
        return bool(slots[table.asked].rank != UNKNOWN)
    table.place = _draw_lots(table, slots, best)
    table.card = hand[table.place]
    _pick_move(table, slots[table.found[table.place]])
    return True


@_step
def _draw_lots(table: Record, slots: Array, best: int) -> int:
    """The place of the card with the highest lot: one for each move, and the same for each copy."""
    urn, highest = _random(table), np.uint64(0)
    for place in range(table.hand_sizes[table.turn]):
        slot = slots[table.found[place]]
        lot = seed = urn * slot.salt
        if slot.several:
            for move in range(1, _moves(table, slot)):
                lot = max(lot, _mixed(seed + np.uint64(move) * _GOLDEN))
        # The low byte carries the place. A mask, since a branch here could not be foreseen.
        entered = np.uint64(~((slot.rank - best) >> 63))
        highest = max(highest, (lot & ~_BYTE | np.uint64(place)) & entered)
    return int(highest & _BYTE)


@_step
def _pick_move(table: Record, slot: Record) -> None:
    move = _below(table, _moves(table, slot)) if slot.several else 0
    if move >= slot.plain:
        row, passed = divmod(move - slot.plain, table.players_in - 1)
        move, table.target = slot.plain + row, _seat_after(table, table.turn, 1, passed + 1)
    table.outcome = slot.first + move


@_step
def _moves(table: Record, slot: Record) -> int:
    return int(slot.plain + slot.picking * (table.players_in - 1))


@_step
def _copies(table: Record, card: int) -> int:
    copies = 0
    for place in range(table.hand_sizes[table.turn]):
        copies += table.hands[table.turn, place] == card
    return copies


@_step
def _shelf(table: Record, index: Array, copies: int) -> Any:
    """Where the slots of this situation begin. A new one gets shelf 0, which is always empty."""
    key = 1 + table.lineups[table.lineup, table.turn]
    key = key << 8 | table.players_in * table.reads_players_in
    key = key << 8 | table.owed * table.reads_owed
    key = key << 8 | table.played * table.reads_played
    key = key << 8 | copies
    entry = np.uint16(np.uint64(key ^ table.total << 40) * _GOLDEN >> np.uint64(48))
    while index[entry].key != key or index[entry].total != table.total:
        if index[entry].key == 0:
            table.free_entry, table.asked_key = entry, key
            break
        entry = np.uint16(entry + 1)
    return index[entry].shelf


# The steps of a move


@_step
def _lay_card(table: Record, mover: int, outcome: Record) -> None:
    card = table.card
    if card != table.stuck:
        table.top = card
        _remove(table, mover, table.place)
    if outcome.discards_copies:
        for place in range(table.hand_sizes[mover] - 1, -1, -1):
            if table.hands[mover, place] == card:
                _remove(table, mover, place)
    if outcome.bust:
        table.skip, table.force, table.picked = 0, 0, NOBODY
        table.busts += 1
        table.busts_by_card[card] += 1
    table.total = outcome.total
    table.skip += outcome.skipped
    table.clockwise ^= outcome.reversed
    table.force = outcome.forced if outcome.forced else table.force
    table.picked = table.target if outcome.picks_next else table.picked


@_step
def _settle_tokens(table: Record, mover: int, outcome: Record) -> None:
    if outcome.wins or outcome.others_lost:
        for seat in range(table.players):
            if seat != mover and table.is_in[seat]:
                _settle(table, seat, 0, outcome.others_lost, outcome.wins)
    if outcome.lost or outcome.gained or outcome.eliminates:
        _settle(table, mover, outcome.gained, outcome.lost, outcome.eliminates)


@_step
def _settle(table: Record, seat: int, gained: int, lost: int, eliminate: int) -> None:
    tokens = min(table.tokens[seat] + gained, table.most_tokens)
    if table.players_in == 1:
        table.tokens[seat] = tokens
    elif eliminate or (lost > 0 and tokens - lost < table.fewest_to_stay):
        table.tokens[seat], table.is_in[seat] = 0, False
        table.players_in -= 1
        table.hand_sizes[seat] = 0
        _link_seats(table)
    else:
        table.tokens[seat] = tokens - lost


@_step
def _next_starter(table: Record, mover: int) -> int:
    if table.next_starter == _LOSER and table.is_in[mover]:
        return mover
    return _seat_after(table, table.starter if table.next_starter == _ROTATE else mover, 1, 1)


@_step
def _pay_and_draw(table: Record, mover: int, outcome: Record) -> bool:
    table.played += 1
    table.owed = 0 if outcome.turn_ends else table.owed - 1
    if not table.is_in[mover]:
        return True
    turn_ends: bool = table.owed == 0 or not (table.hand_sizes[mover] or table.draws_after_card)
    if turn_ends or table.draws_after_card:
        while table.hand_sizes[mover] < table.hand_size:
            if table.drawn == table.stock_size:
                _reshuffle(table)
            _draw(table, mover)
    return turn_ends


@_step
def _pass_turn(table: Record, mover: int) -> None:
    seat, steps = mover, table.skip + 1
    if table.picked != NOBODY:
        seat, steps = table.picked, table.skip + (not table.is_in[table.picked])
    _start_turn(table, _seat_after(table, seat, table.clockwise, steps), max(table.force, 1))


@_step
def _start_turn(table: Record, seat: int, owed: int) -> None:
    table.turn, table.owed = seat, owed
    table.played, table.skip, table.force, table.picked = 0, 0, 0, NOBODY


@_step
def _seat_after(table: Record, seat: int, clockwise: int, steps: int) -> int:
    while steps:
        seat, steps = table.next_in[np.uint8(clockwise), seat], steps - 1
    return seat


@_step
def _link_seats(table: Record) -> None:
    """Finds the next player in after each seat, both ways, by going twice round the table."""
    before = after = 0
    for _ in range(2):
        for seat in range(table.players):
            opposite = table.players - 1 - seat
            table.next_in[0, seat], table.next_in[1, opposite] = before, after
            before = seat if table.is_in[seat] else before
            after = opposite if table.is_in[opposite] else after


# Games and rounds


@_step
def _start_game(table: Record) -> None:
    number = table.first_game + table.games_done
    table.chance = _mixed(table.key + np.uint64(number) * _GOLDEN)
    table.lineup, table.players_in = number % table.lineup_count, table.players
    table.moves = table.rounds = table.round_moves = table.reshuffles = table.busts = 0
    for seat in range(table.players):
        table.tokens[seat], table.is_in[seat] = table.start_tokens, True
    _link_seats(table)
    _deal(table, 0)


@_step
def _end_game(table: Record, result: Record, is_over: bool) -> None:
    """`winners` has a bit for each, and is 0 for a game stopped at the cap."""
    result.winners = 0
    for seat in range(table.players if is_over else 0):
        result.winners |= np.int64(table.is_in[seat]) << seat
    result.lineup, result.moves, result.busts = table.lineup, table.moves, table.busts
    result.rounds, result.round_moves = table.rounds, table.round_moves
    result.reshuffles = table.reshuffles
    table.games_done += 1
    table.turn = NOBODY


@_step
def _deal(table: Record, starter: int) -> None:
    for index in range(table.deck_size):
        table.stock[index] = table.deck[index]
    table.stock_size, table.drawn = table.deck_size, 0
    for seat in range(table.players):
        if table.is_in[seat]:
            table.hand_sizes[seat] = 0
            for _ in range(table.hand_size):
                _draw(table, seat)
    table.starter, table.total, table.clockwise = starter, table.start_total, 1
    _start_turn(table, starter, 1)


# Cards and chance


@_step
def _remove(table: Record, seat: int, place: int) -> None:
    table.hand_sizes[seat] -= 1
    table.hands[seat, place] = table.hands[seat, table.hand_sizes[seat]]


@_step
def _draw(table: Record, seat: int) -> None:
    index = np.uint32(table.drawn + _below(table, table.stock_size - table.drawn))
    table.hands[seat, table.hand_sizes[seat]] = table.stock[index]
    table.hand_sizes[seat] += 1
    table.stock[index] = table.stock[table.drawn]
    table.drawn += 1


@_step
def _reshuffle(table: Record) -> None:
    """The new stock is the deck, less the hands and the top discard."""
    elsewhere = table.elsewhere
    for card in range(table.stuck):
        elsewhere[card] = card == table.top
    for seat in range(table.players):
        for place in range(table.hand_sizes[seat]):
            elsewhere[table.hands[seat, place]] += 1
    table.stock_size = table.drawn = 0
    for index in range(table.deck_size):
        card = table.stock[table.stock_size] = table.deck[index]
        table.stock_size += elsewhere[card] <= 0
        elsewhere[card] -= 1
    table.reshuffles += 1


@_step
def _below(table: Record, bound: int) -> int:
    return int(np.int64(_random(table) >> np.uint64(24)) * np.int64(bound) >> 40)


@_step
def _random(table: Record) -> np.uint64:
    """The next 64 bits of SplitMix64."""
    table.chance += _GOLDEN
    return _mixed(table.chance)


@_step
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
