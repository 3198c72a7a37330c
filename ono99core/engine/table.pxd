cimport cython
from libc.stdint cimport int64_t

from .containers cimport Dealer, Pile
from .inputs cimport Amounts, Play, Settings
from .records cimport SeatState, TableState

cdef int MOST_CARDS_LAID, MOST_HELD, NO_CARD, NOBODY


@cython.final
cdef class Seat(SeatState):
    cdef readonly int number, team
    cdef readonly Pile hand
    cdef Seat left, right

    cdef inline bint is_present(self) noexcept
    cdef inline Seat next_in(self, int direction)
    cdef inline Seat next_active(self, int direction)


@cython.final
cdef class Table(TableState):
    cdef readonly Settings settings
    cdef readonly Dealer dealer
    cdef readonly Pile stock, discards
    cdef readonly list seats
    cdef readonly Seat mover
    cdef readonly object log
    cdef readonly int64_t move_number, events_logged
    cdef int _previous, _next, _chosen

    @cython.locals(seat=Seat, right=Seat)
    cdef int _link_seats(self) except -1
    @cython.locals(seat=Seat)
    cdef int start(self, int starter) except -1
    cdef int play(self, Play play, int target) except -1
    @cython.locals(seat=Seat)
    cdef int forfeit(self, int number) except -1
    cdef bint may_name(self, Seat seat) noexcept
    @cython.locals(other=Seat, is_in=bint, merit=int64_t)
    cpdef bint is_winner(self, Seat seat) except -1
    @cython.locals(other=Seat)
    cdef inline int64_t team_points(self, Seat seat) noexcept
    @cython.locals(seat=Seat)
    cdef inline int count_active(self) except -1
    cdef int record(self, event, tuple facts) except -1
    cpdef tuple names_of(self, Pile pile)
    @cython.locals(twin=Table)
    cdef Table copy(self)
    @cython.locals(seat=Seat, source=Seat)
    cdef int set_from(self, Table other) except -1

    cdef inline int _lay_card(self, Seat mover, Play play, int target) except -1
    cdef int _discard_copies(self, Seat mover, int card) except -1
    cdef inline int _choose_who_is_next(self, Seat mover, Play play, int target) except -1
    cdef int _settle(self, Seat mover, Play play) except -1
    @cython.locals(seat=Seat)
    cdef inline bint _is_won(self) except -1
    @cython.locals(seat=Seat)
    cdef bint _is_one_team_in(self) except -1
    @cython.locals(seat=Seat)
    cdef int _end_game(self) except -1
    cdef int _end_round(self, Seat mover) except -1
    @cython.locals(first=Seat)
    cdef Seat _next_starter(self, Seat mover)
    cdef inline int _pay_and_draw(self, Seat mover, Play play) except -1
    @cython.locals(seat=Seat, turn_ends=bint)
    cdef inline int _pass_turn(self, Seat mover, bint may_change_hands) except -1
    cdef inline int _start_turn(self, Seat seat, int owed) except -1

    cdef int _find_whom_it_reaches(self, Seat mover, int target) except -1
    cdef inline int _due(self, Amounts amounts, Seat seat) noexcept
    cdef inline int _score(self, Seat seat, int points) except -1
    @cython.locals(is_out=bint)
    cdef int _settle_tokens(self, Seat seat, int gained, int lost, bint eliminate) except -1

    cdef int _leave_round(self, Seat seat, event) except -1
    cdef int _swap_hands(self, Seat mover, Seat other) except -1
    cdef inline int _draw(self, Seat seat, int count) except -1
    cdef inline int _take(self, Seat seat, int count) except -1
    cdef int _reshuffle(self) except -1
    cdef int _deal(self, Seat starter) except -1
    cdef int _turn_up(self) except -1
