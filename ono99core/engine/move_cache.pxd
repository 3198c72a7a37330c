cimport cython
from libc.stdint cimport int64_t

from .cache cimport Row, Shelf, StretchCache
from .containers cimport Dealer, Pile, Stretch
from .inputs cimport Play
from .table cimport Seat, Table

cdef int NO_CARD, NOBODY


@cython.final
cdef class Option(Stretch):
    cdef readonly object move
    cdef readonly Play play
    cdef readonly int card
    cdef bint is_legal, may_cost, may_harm, only_loses, may_end_round
    cdef int64_t most_scored


@cython.final
cdef class CardMoves(Stretch):
    cdef readonly tuple options, moves
    cdef bint names_player

    @cython.locals(option=Option)
    cdef int _gather(self, list options) except -1


@cython.final
cdef class MoveCache:
    cdef object _rules
    cdef readonly StretchCache cache

    cpdef CardMoves of_card(self, Table table, int card, int copies)
    @cython.locals(of_card=CardMoves, listed=tuple, card=int)
    cpdef tuple legal(self, Table table)
    @cython.locals(part=Shelf)
    cpdef CardMoves _work_out(self, Table table, int number, int copies, Shelf shelf)


@cython.locals(option=Option, seat=Seat)
cdef tuple _named(Table table, CardMoves of_card)


@cython.final
cdef class Trials:
    cdef Table _table, _copy

    @cython.locals(option=Option)
    cdef tuple safe(self, tuple moves)
    @cython.locals(seat=Seat, can_win=bint)
    cdef bint costs(self, Option option, int target) except -1
    @cython.locals(seat=Seat, most=int64_t, is_last_card=bint, is_last_round=bint)
    cdef inline bint _may_end_on_points(self, Option option) except -1
