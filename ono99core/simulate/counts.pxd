cimport cython
from libc.stdint cimport int64_t, uint64_t

from ..engine.containers cimport Numbers, Pile, QuickDealer
from ..engine.inputs cimport Settings
from ..engine.move_cache cimport Option
from ..engine.table cimport Seat, Table
from ..play.loop cimport Loop, Watcher

cdef int COUNTS, SUMS


@cython.locals(
    dealer=QuickDealer, table=Table, loop=Loop, counts=Counts, lineups=list, key=uint64_t,
    number=int64_t, max_moves=int64_t,
)
cpdef count_games(plan, numbers, bots, begin)


cdef class Counts(Watcher):
    cdef object _plan
    cdef int _kinds
    cdef int64_t _round, _round_start, _rounds, _game_busts, _longest_game, _hands_counted
    cdef Numbers _game, _products, _game_lengths, _round_lengths, _plays, _busts, _held
    cdef Numbers _holders, _winning_holders, _last_seen_in, _card_sums
    cdef list _first_hands
    cdef dict _endings

    @cython.locals(seat=Seat, hand=Pile)
    cdef int start_game(self, Table table) except -1
    cpdef before(self, Table table, Option option, int target)
    cdef int _end_round(self, Table table) except -1
    cdef int end_game(self, Table table, int lineup) except -1
    @cython.locals(seat=Seat, hand=Pile, ending=int64_t, won=int, card=int, is_first_copy=int)
    cdef int _count_winners(self, Table table, int lineup) except -1
