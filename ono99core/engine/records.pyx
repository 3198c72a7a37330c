"""The twin in C of records.py. All that these classes have is in records.pxd."""

cdef class Variables:
    pass

cdef class TableState(Variables):
    pass

cdef class SeatState:
    pass

cdef class Requests:
    pass
