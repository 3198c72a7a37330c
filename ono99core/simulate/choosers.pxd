cimport cython
from libc.stdint cimport int64_t

from ..engine.cache cimport SituationCache
from ..engine.containers cimport Pairs, Pile, QuickDealer
from ..engine.inputs cimport Play
from ..engine.table cimport Seat, Table

cdef int MOST_HELD, NO_CARD, NOBODY
cdef int64_t _NOT_RANKED, _NO_MOVE


@cython.final
cdef class BestPlays(Pairs):
    cdef dict moves
    cdef Play stuck
    cdef Py_ssize_t stride

    cdef inline Py_ssize_t place_of(self, int card, Pile hand) noexcept


@cython.final
cdef class Ranking:
    cdef SituationCache cache
    cdef object _rules, _rank, _ways_out, _plays

    @cython.locals(row=BestPlays)
    cpdef BestPlays _new_row(self)
    cdef int rank_hand(self, Table table, BestPlays row) except -1
    cdef Play stuck(self, Table table, BestPlays row)
    cdef int _rank_card(self, BestPlays row, Py_ssize_t place, int number, situation) except -1


@cython.final
cdef class Chooser:
    cdef int target
    cdef QuickDealer _dealer

    @cython.locals(row=BestPlays, play=Play)
    cdef Play choose(self, Table table, Ranking ranking)
    cdef inline int64_t _draw_lots(self, Pile hand, BestPlays row) noexcept
    @cython.locals(play=Play)
    cdef Play _one_of_several(self, Table table, list moves)
    cdef int _name_player(self, Table table, Py_ssize_t passed) except -1


cdef int64_t _further_moves(int64_t entry) noexcept
