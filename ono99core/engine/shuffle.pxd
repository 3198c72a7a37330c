from .containers cimport Dealer, Pile


cdef class SeededDealer(Dealer):
    cdef object _seed, _orders

    cpdef Dealer copy(self)
    cdef int shuffle(self, Pile stock) except -1
