cimport cython
from libc.stdint cimport int64_t, uint64_t

from ..engine.containers cimport Numbers, Pile, QuickDealer
from ..engine.inputs cimport Play, Settings
from ..engine.table cimport Seat, Table
from .choosers cimport Chooser, Ranking
from .counts cimport Counts

cdef int NOBODY


@cython.locals(
    dealer=QuickDealer, table=Table, chooser=Chooser, counts=Counts, lineups=list, lineup=list,
    key=uint64_t, number=int64_t, max_moves=int64_t,
)
cpdef play_games(plan, numbers)


@cython.final
cdef class Playouts:
    cdef QuickDealer _dealer
    cdef Table _dealt, _table
    cdef Ranking _greedy
    cdef Chooser _chooser
    cdef Numbers _card_work
    cdef uint64_t _key
    cdef int64_t _deals, _horizon, _work_left, _deal_work

    @cython.locals(seat=Seat)
    cdef int _deal(self) except -1
    cdef bint _play_on(self) except -1


@cython.locals(other=Seat, losses=int64_t, lead=int64_t, share=double, half_way=double)
cdef double _standing(Table table, Seat seat) except -1
