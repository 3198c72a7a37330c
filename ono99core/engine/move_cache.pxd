cimport cython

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
    cdef bint is_legal, may_cost


@cython.final
cdef class CardMoves(Stretch):
    cdef readonly tuple options, moves
    cdef tuple not_busting
    cdef bint names_player, may_cost

    @cython.locals(option=Option)
    cdef int _gather(self, list options) except -1


@cython.final
cdef class MoveCache:
    cdef object _rules
    cdef readonly StretchCache cache

    cpdef CardMoves of_card(self, Table table, int card, int copies)
    cpdef tuple legal(self, Table table)
    cpdef tuple safe(self, Table table, Trials trials)
    @cython.locals(of_card=CardMoves, listed=tuple, card=int, names_player=bint, is_doubtful=bint)
    cdef tuple _listed(self, Table table, bint only_safe, Trials trials)
    @cython.locals(part=Shelf)
    cpdef CardMoves _work_out(self, Table table, int number, int copies, Shelf shelf)


@cython.locals(option=Option, seat=Seat)
cdef tuple _with_targets(Table table, tuple moves)
cdef bint _may_cost(Play play) noexcept


@cython.final
cdef class Trials:
    cdef Table _table, _copy

    @cython.locals(may_end_round=bint, is_last_round=bint)
    cdef int cost(self, Play play, int target) except -1
    @cython.locals(seat=Seat, cost=int)
    cdef int _try(self, Play play, int target) except -1
    @cython.locals(option=Option)
    cpdef int cost_of(self, move) except -1
    cdef tuple without_cost(self, tuple moves)
