cimport cython
from libc.stdint cimport int64_t

from ..engine.cache cimport SituationCache
from ..engine.containers cimport Pairs, Pile, QuickDealer
from ..engine.inputs cimport Play
from ..engine.table cimport Seat, Table

cdef int NO_CARD, NOBODY
cdef int64_t _NOT_RANKED, _NO_MOVE


@cython.final
cdef class BestPlays(Pairs):
    cdef dict moves
    cdef Play stuck


@cython.final
cdef class Ranking:
    cdef SituationCache cache
    cdef object _rules, _rank, _ways_out

    @cython.locals(row=BestPlays)
    cdef BestPlays row_with(self, Table table, int card)
    @cython.locals(row=BestPlays)
    cdef Play stuck(self, Table table)
    cdef int _rank_card(self, BestPlays row, int number, situation) except -1


@cython.final
cdef class Chooser:
    cdef int target
    cdef QuickDealer _dealer
    cdef BestPlays _gathered

    @cython.locals(row=BestPlays, play=Play)
    cdef Play choose(self, Table table, Ranking ranking)
    cdef BestPlays _gather(self, Table table, Ranking ranking)
    cdef inline int64_t _draw_lots(self, Pile hand, BestPlays row) noexcept
    @cython.locals(play=Play)
    cdef Play _one_of_several(self, Table table, list moves)
    cdef int _name_player(self, Table table, Py_ssize_t passed) except -1


cdef int64_t _further_moves(int64_t entry) noexcept
