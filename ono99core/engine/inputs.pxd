cimport cython
from libc.stdint cimport int64_t

from .cache cimport StretchCache
from .containers cimport Numbers, Pile, Stretch
from .records cimport Requests, Variables


@cython.final
cdef class Settings:
    cdef readonly object rules
    cdef readonly tuple names
    cdef Pile deck
    cdef Numbers hand_sizes
    cdef int teams, refill_size, turn_up, fewest_tokens_to_stay
    cdef int64_t start_total, start_tokens, most_tokens, goal, last_round
    cdef bint draws_after_card, draws_after_turn, reshuffles, loser_starts, starter_rotates
    cdef bint has_most_tokens, fewest_points_win, reshuffles_all, starter_is_random, keeps_direction
    cdef bint shows_laid
    cdef StretchCache _turned_up

    @cython.locals(stretch=Stretch)
    cdef int64_t turned_up_total(self, Variables table, int card) except? -1


@cython.final
@cython.no_gc
cdef class Amounts:
    cdef int mover, others, previous, next, chosen


@cython.final
@cython.no_gc
cdef class Play(Requests):
    cdef int card, turns
    cdef char is_relative, scores, draws, settles, reaches_players
    cdef Amounts gained, lost, scored, drawn
