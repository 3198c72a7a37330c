"""Bots that look no further than this move. Each picks at random among the moves it ranks best."""

from collections.abc import Callable
from operator import attrgetter
from random import Random

from ..engine import Move, Outcome, Situation, View, legal_plays
from ..rules import Ruleset

Bot = Callable[[View, Random], str]

# How a bot ranks a move, from its outcome and whether its card is a way out. Higher is better.
Rank = Callable[[Ruleset, Outcome, bool], int]

_DECISIVE = 8_000  # Any other stake is held below this, so that a rank fits in 37 bits.
_FURTHEST_TOTAL = 2**21 - 1  # Twice as far as any limit, and totals beyond it rank alike.
_AMOUNTS = {
    field: attrgetter(
        field, *(f"{who}_{field}" for who in ("others", "previous", "next", "chosen"))
    )
    for field in ("scored", "gained", "lost")
}


def random(view: View, rng: Random) -> Move:
    """Any legal move."""
    return rng.choice(view.legal_moves)


def safe(view: View, rng: Random) -> Move:
    """Any move that does not bust, if there is one."""
    return rng.choice(view.safe_moves or view.legal_moves)


def greedy(view: View, rng: Random) -> Move:
    """Saves its tokens or scores, then keeps its ways out, and leaves the highest total."""
    ranks = greedy_ranks(view)
    best = max(ranks)
    return rng.choice([m for m, rank in zip(view.legal_moves, ranks, strict=True) if rank == best])


def greedy_ranks(view: View) -> list[int]:
    kept = ways_out(view.rules)
    moves = zip(view.legal_moves, view.outcomes, strict=True)
    return [greedy_rank(view.rules, outcome, move.card in kept) for move, outcome in moves]


def greedy_rank(rules: Ruleset, outcome: Outcome, is_way_out: bool) -> int:
    """It is one integer, so that bulk play can keep it in a row of numbers."""
    total = min(max(outcome.total, -_FURTHEST_TOTAL), _FURTHEST_TOTAL)
    return (2 * stake(rules, outcome) - is_way_out) * 2**22 + total


RANKS: dict[str, Rank] = {
    "random": lambda rules, outcome, is_way_out: 0,
    "safe": lambda rules, outcome, is_way_out: not outcome.bust,
    "greedy": greedy_rank,
}


def stake(rules: Ruleset, outcome: Outcome) -> int:
    """What the move wins or loses at once, in half tokens or half points.

    Even a free bust counts against it, and so does sitting out.
    """
    if outcome.wins:
        return _DECISIVE
    if outcome.eliminates:
        return -_DECISIVE
    if outcome.game_ends and not outcome.lost and rules.points is None:
        return _DECISIVE
    points = _lead(outcome, "scored")
    if rules.points and rules.points.winner == "fewest":
        points = -points
    tokens = _lead(outcome, "gained") - _lead(outcome, "lost")
    total = 2 * (points + tokens) - outcome.bust - outcome.sits_out
    return min(max(total, 1 - _DECISIVE), _DECISIVE - 1)


def _lead(outcome: Outcome, field: str) -> int:
    """How much more of something the move gives the mover than it gives any opponents."""
    own, *theirs = _AMOUNTS[field](outcome)
    return int(own - sum(theirs))


def ways_out(rules: Ruleset) -> frozenset[str]:
    """The cards that can still be played, at no cost, when the total is at the limit."""
    return rules.derived(_ways_out)


def _ways_out(rules: Ruleset) -> frozenset[str]:
    if rules.total.limit is None:
        return frozenset()
    players = rules.players.max
    at_limit = Situation(
        total=rules.total.limit,
        players_in=players,
        owed=1,
        played=0,
        copies=1,
        held=rules.hand_size_for(players),
        players_present=players,
        players_active=players,
        cards_laid=0,
        last_card="",
    )
    return frozenset(
        card.name
        for card in rules.cards
        for _, outcome in legal_plays(rules, card, at_limit)
        if stake(rules, outcome) >= 0
    )
