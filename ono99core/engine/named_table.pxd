cimport cython

from .inputs cimport Settings
from .move_cache cimport MoveCache, Option, Trials
from .shuffle cimport SeededDealer
from .table cimport Seat, Table

cdef int NO_CARD, NOBODY


@cython.final
cdef class NamedTable:
    cdef readonly Table table
    cdef readonly object setup, history, turn, over
    cdef readonly tuple legal
    cdef MoveCache _moves

    cdef int _list_moves(self) except -1
    @cython.locals(twin=NamedTable)
    cpdef NamedTable copy(self)
    @cython.locals(option=Option)
    cpdef bint play(self, text) except -1
    cpdef int forfeit(self, move, int seat) except -1
    cpdef view(self, viewer)


@cython.locals(seat=Seat, shows_laid=bint)
cpdef view_of(Table table, viewer, tuple legal, tuple safe)


@cython.locals(table=Table, dealer=Seat)
cpdef NamedTable set_up(rules, setup, bint logged)


@cython.locals(seat=Seat, starter=Seat)
cpdef int lay_out(Table table, dict position) except -1
