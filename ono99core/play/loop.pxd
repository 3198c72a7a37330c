cimport cython
from libc.stdint cimport int64_t, uint64_t

from ..engine.containers cimport Numbers, Pile, QuickDealer
from ..engine.inputs cimport Settings
from ..engine.move_cache cimport MoveCache, Option
from ..engine.table cimport Seat, Table
from .choosers cimport Chooser, Ranking

cdef int NOBODY


cdef class Watcher:
    cpdef before(self, Table table, Option option, int target)
    cpdef bint after(self, Table table) except -1


@cython.final
cdef class Loop:
    cdef readonly Table table
    cdef public list moves
    cdef Chooser _chooser

    @cython.locals(option=Option, target=int)
    cpdef bint run(self, list lineup, int64_t most_moves, Watcher watcher, bint may_stop) except -1


@cython.locals(luck=QuickDealer)
cpdef Loop loop_on_a_copy(Table table, uint64_t key)


cdef class Lookahead(Watcher):
    cdef QuickDealer _dealer
    cdef Table _dealt
    cdef Loop _loop
    cdef tuple _legal
    cdef list _lineup
    cdef Numbers _card_work
    cdef uint64_t _key
    cdef int64_t _deals, _horizon, _work_left, _deal_work

    @cython.locals(seat=Seat)
    cdef int _deal(self) except -1
    @cython.locals(option=Option)
    cdef bint _try(self, move) except -1
    cpdef bint after(self, Table table) except -1


@cython.locals(
    other=Seat, own=int64_t, theirs=int64_t, opponents=int64_t, lead=int64_t, share=double,
    half_way=double,
)
cdef double _standing(Table table, Seat seat) except -1
