cimport cython

from .cache cimport SituationCache
from .containers cimport Pile
from .shuffle cimport SeededDealer
from .inputs cimport Play, Settings
from .table cimport Seat, Table

cdef int NO_CARD, NOBODY


@cython.final
cdef class MoveLists:
    cdef object rules
    cdef SituationCache _cache
    cdef bint _names_players

    @cython.locals(row=list, legal=tuple, moves=tuple, card=int)
    cdef tuple at(self, Table table)
    cdef tuple _of_card(self, Table table, int number)
    cdef tuple _stuck(self, Table table)
    @cython.locals(seat=Seat)
    cdef tuple _with_targets(self, Table table, tuple legal)


@cython.final
cdef class NamedTable:
    cdef readonly Table table
    cdef readonly object setup, history, turn
    cdef readonly tuple legal
    cdef MoveLists _move_lists

    cdef int _list_moves(self) except -1
    @cython.locals(twin=NamedTable)
    cpdef NamedTable copy(self)
    cpdef bint play(self, text) except -1
    cpdef int forfeit(self, move, int seat) except -1
    @cython.locals(seat=Seat)
    cpdef view(self, viewer)


@cython.locals(table=Table, dealer=Seat)
cpdef NamedTable set_up(rules, setup, bint logged)


@cython.locals(seat=Seat, starter=Seat)
cpdef int lay_out(Table table, dict position) except -1
