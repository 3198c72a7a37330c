"""The simple bots, which look no further than this move."""

from collections.abc import Callable
from operator import attrgetter
from random import Random

from ..engine import Outcome, Situation, View, legal_plays
from ..rules import Ruleset
from .forms import choosers

Bot = Callable[[View, Random], str]

_DECISIVE = 8_000  # Any other stake is held below this, so that greedy's rank is within bounds.
_AMOUNTS = {
    field: attrgetter(
        field, *(f"{who}_{field}" for who in ("others", "previous", "next", "chosen"))
    )
    for field in ("scored", "gained", "lost")
}


def _all_alike(rules: Ruleset, card: str, outcome: Outcome) -> int:
    return 0


def _looks_safe(rules: Ruleset, card: str, outcome: Outcome) -> int:
    """Trying a move is slow, so those that plainly ask for a loss come second, and busts last."""
    asks_for_a_loss = outcome.eliminates or outcome.lost > outcome.gained + outcome.previous_gained
    return 0 if outcome.bust else 2 - asks_for_a_loss


def _stake_then_ways_out(rules: Ruleset, card: str, outcome: Outcome) -> int:
    return 2 * stake(rules, outcome) - (card in ways_out(rules))


RANDOM = choosers.SimpleBot("random", _all_alike)
SAFE = choosers.SimpleBot("safe", _looks_safe, avoids_costs=True)
GREEDY = choosers.SimpleBot("greedy", _stake_then_ways_out, total_weight=1, minds_partners=True)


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
    held = rules.hand_size_for(players)
    at_limit = Situation.at_the_deal(
        total=rules.total.limit, players=players, stock_size=rules.left_after_a_deal(players)
    )._replace(held=held)
    return frozenset(
        card.name
        for card in rules.cards
        for _, outcome in legal_plays(rules, card, at_limit)
        if stake(rules, outcome) >= 0
    )
