from .containers cimport Dealer, Pile


cdef class SeededDealer(Dealer):
    cdef object _seed, _orders, _starters

    cpdef Dealer copy(self)
    cdef int shuffle(self, Pile stock) except -1
    cdef int pick_starter(self, list seats_in) except -1
