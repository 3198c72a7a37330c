cimport cython
from libc.stdint cimport int64_t

from .cache cimport SituationCache
from .containers cimport Numbers, Pile, Variables


@cython.final
cdef class Settings:
    cdef readonly object rules
    cdef readonly tuple names
    cdef Pile deck
    cdef Numbers hand_sizes
    cdef int format, hand_size, turn_up, fewest_tokens_to_stay
    cdef int64_t start_total, start_tokens, most_tokens, goal, last_round
    cdef bint draws_after_card, draws_after_turn, reshuffles, loser_starts, starter_rotates
    cdef bint has_most_tokens, fewest_points_win, all_stay_active
    cdef SituationCache _turned_up

    @cython.locals(totals=dict)
    cdef int64_t turned_up_total(self, Variables table, int card) except? -1


@cython.final
@cython.no_gc
cdef class Amounts:
    cdef int mover, others, previous, next, chosen

    cdef inline bint is_any(self) noexcept


@cython.final
@cython.no_gc
cdef class Play:
    cdef int card, total, turns, skipped, forced
    cdef char is_relative, bust, names_player, picks_next, goes_again, turn_ends, discards_copies
    cdef char resets_cards_laid, eliminates, wins, round_ends, game_ends, sits_out, refills
    cdef char swaps_hands, draws, scores, settles, reaches_players, is_unusual
    cdef Amounts gained, lost, scored, drawn
