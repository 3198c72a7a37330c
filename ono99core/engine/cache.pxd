cimport cython
from libc.stdint cimport int64_t

from .containers cimport Memo, Slots, Stretch
from .records cimport Variables


@cython.final
cdef class Shelf:
    cdef list _stretches, parts

    @cython.locals(stretch=Stretch)
    cdef object get(self, int64_t total)
    cdef int put(self, Stretch stretch) except -1
    @cython.locals(stretch=Stretch, low=Py_ssize_t, high=Py_ssize_t, middle=Py_ssize_t)
    cdef Py_ssize_t _place_of(self, int64_t total) except -1


@cython.final
cdef class Row(Slots):
    cdef dict shelves


@cython.final
cdef class StretchCache:
    cdef readonly int64_t size
    cdef object _rules, _work_out, _kinds
    cdef set _counts_copies
    cdef Memo memo
    cdef dict _rows, _shelves

    @cython.locals(row=Row)
    cdef Row row(self, Variables table, int copies)
    @cython.locals(shelf=Shelf)
    cdef object find(self, Variables table, int card, int copies)
    cdef int grow(self, int64_t size) except -1
    @cython.locals(row=Row)
    cdef Row _new_row(self, Variables table, int copies)
