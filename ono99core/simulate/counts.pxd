cimport cython
from libc.stdint cimport int64_t

from ..engine.containers cimport Numbers, Pile
from ..engine.table cimport Seat, Table

cdef int COUNTS, SUMS


@cython.final
cdef class Counts:
    cdef object _plan
    cdef int _kinds
    cdef int64_t _round, _round_start, _rounds, _game_busts, _longest_game, _hands_counted
    cdef Numbers _game, _products, _game_lengths, _round_lengths, _plays, _busts, _held
    cdef Numbers _holders, _winning_holders, _last_seen_in, _card_sums
    cdef list _first_hands
    cdef dict _endings

    @cython.locals(seat=Seat, hand=Pile)
    cpdef int start_game(self, Table table) except -1
    cpdef int count_move(self, Table table, Py_ssize_t card, bint bust) except -1
    cdef int _end_round(self, Table table) except -1
    cpdef int end_game(self, Table table, int lineup) except -1
    @cython.locals(seat=Seat, hand=Pile, ending=int64_t, won=int, card=int, is_first_copy=int)
    cdef int _count_winners(self, Table table, int lineup) except -1
