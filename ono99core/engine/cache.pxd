cimport cython

from .containers cimport Memo, Variables


@cython.final
cdef class SituationCache:
    cdef readonly object rules
    cdef readonly bint reads_copies
    cdef readonly long long entries
    cdef object _new_row, _distinctions
    cdef Memo memo
    cdef dict _rows

    cdef object row(self, Variables table, int copies)
    cdef int grow(self, long long entries) except -1
    cdef object _add(self, Variables table, int copies)
