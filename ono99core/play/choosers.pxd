cimport cython
from libc.stdint cimport int64_t

from ..engine.cache cimport Row, Shelf, StretchCache
from ..engine.containers cimport Pile, QuickDealer, Stretch
from ..engine.move_cache cimport CardMoves, MoveCache, Option, Trials
from ..engine.table cimport Seat, Table

cdef int NO_CARD, NOBODY
cdef int64_t _A_TOTAL, NO_NUMBER, _NO_MOVE


@cython.locals(at_zero=int64_t, slope=int64_t)
cdef int64_t _score(bot, rules, move, int64_t total, tuple partners) except? -1


@cython.final
cdef class Best(Stretch):
    cdef Option only
    cdef list plain, naming

    cdef inline int64_t count_moves(self, Table table) except -1


@cython.final
cdef class Ranking:
    cdef object rules, bot
    cdef bint avoids_costs, minds_partners, singles_out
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
    cdef MoveCache _moves

    @cython.locals(option=Option, may_cost=bint)
    cdef Option choose(self, Ranking ranking)
    @cython.locals(row=Row, best=Best, card=int, chosen=int, score=int64_t, highest=int64_t)
    cdef inline Option _pick(self, Ranking ranking)
    cdef view(self)
    cdef Option take(self, move)
    cdef tuple _legal(self)
    @cython.locals(best=Best)
    cdef inline Best _best(self, Ranking ranking, Row row, int card)
    cdef int64_t _score_with_lots(self, Best best, int card) except? -1
    @cython.locals(place=Py_ssize_t, passed=Py_ssize_t, seat=Seat)
    cdef Option _one_of(self, Best best)
    cdef Option _any_of(self, list moves)
