"""Bots that look no further than this move. Each picks at random among the moves it ranks best."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

from ..engine import Move, Outcome, Situation, View, legal_outcome
from ..rules import TOTAL_BOUND, Ruleset

Bot = Callable[[View, Random], str]

_DECISIVE = 1_000_000  # More tokens than the effects of any one move can ask for.
_SPAN_OF_TOTALS = 4 * TOTAL_BOUND


def random(view: View, rng: Random) -> Move:
    """Any legal move."""
    return rng.choice(view.legal_moves)


def safe(view: View, rng: Random) -> Move:
    """Any move that does not bust, if there is one."""
    return rng.choice(view.safe_moves or view.legal_moves)


def greedy(view: View, rng: Random) -> Move:
    """Saves its tokens, then its ways out, and leaves the next player the highest total."""
    ranks = greedy_ranks(view)
    best = max(ranks)
    return rng.choice([m for m, rank in zip(view.legal_moves, ranks, strict=True) if rank == best])


def greedy_ranks(view: View) -> list[int]:
    kept = ways_out(view.rules)
    moves = zip(view.legal_moves, view.outcomes, strict=True)
    return [greedy_rank(outcome, move.card in kept) for move, outcome in moves]


def greedy_rank(outcome: Outcome, is_way_out: bool) -> int:
    """Higher is better. It is one integer, so that the compiled path can keep it in its table."""
    return (2 * stake(outcome) - is_way_out) * _SPAN_OF_TOTALS + outcome.total


# How each bot ranks a move, from its outcome and whether its card is a way out.
RANKS: dict[str, Callable[[Outcome, bool], int]] = {
    "random": lambda outcome, is_way_out: 0,
    "safe": lambda outcome, is_way_out: not outcome.bust,
    "greedy": greedy_rank,
}


def stake(outcome: Outcome) -> int:
    """What the move wins or loses at once, in half tokens. Even a free bust counts against it."""
    if outcome.wins:
        return _DECISIVE
    if outcome.eliminates:
        return -_DECISIVE
    if outcome.game_ends and not outcome.lost:
        return _DECISIVE
    return 2 * (outcome.gained + outcome.others_lost - outcome.lost) - outcome.bust


@lru_cache(maxsize=16)
def ways_out(rules: Ruleset) -> frozenset[str]:
    """The cards that can still be played, at no cost, when the total is at the limit."""
    at_limit = Situation(rules.total.limit, rules.players.max)
    return frozenset(
        card.name
        for card in rules.cards
        for choice in card.choices or (None,)
        if (outcome := legal_outcome(rules, card, choice, at_limit)) and stake(outcome) >= 0
    )
