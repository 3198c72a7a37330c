cimport cython
from libc.stdint cimport int64_t

from ..engine.cache cimport Row, Shelf, StretchCache
from ..engine.containers cimport Pile, QuickDealer, Stretch
from ..engine.inputs cimport Play
from ..engine.move_cache cimport CardMoves, MoveCache, Option, Trials
from ..engine.table cimport Seat, Table

cdef int NO_CARD, NOBODY
cdef int64_t _A_TOTAL, _NO_MOVE


@cython.locals(score=int64_t, slope=int64_t)
cdef int64_t _score(bot, rules, move, int64_t total) except? -1
@cython.locals(best=list, highest=int64_t)
cdef list _best_of(bot, rules, tuple moves, int64_t total)


@cython.final
cdef class Best(Stretch):
    cdef int64_t score, slope
    cdef Option only
    cdef list plain, naming

    cdef inline int64_t count_moves(self, Table table) except -1


@cython.final
cdef class Ranking:
    cdef object rules, bot
    cdef bint avoids_costs
    cdef MoveCache moves
    cdef StretchCache cache

    @cython.locals(best=Best, option=Option)
    cpdef Best _work_out(self, Table table, int card, int copies, Shelf shelf)


@cython.final
cdef class Chooser:
    cdef int target
    cdef Table _table
    cdef QuickDealer _luck
    cdef Trials _trials

    @cython.locals(best=Best, card=int, chosen=int, score=int64_t, highest=int64_t)
    cdef Option choose(self, Ranking ranking)
    @cython.locals(place=Py_ssize_t, passed=Py_ssize_t, seat=Seat)
    cdef Option _one_of(self, Best best)
    cdef Option _without_cost(self, Ranking ranking, Option option)
