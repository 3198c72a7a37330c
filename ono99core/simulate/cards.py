"""What the games say of each card."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from .plan import Plan
from .statistics import Estimate, Share, holm, share_of_each
from .tally import Tally

# A card is dead if it is played less than this part as readily as the deck's cards together.
_DEAD = 0.1
_FEWEST_PLAYS_DUE = 100


@dataclass(frozen=True)
class CardFigures:
    """`dealt_win_share` is the share of the wins of a player who holds the card in the first deal.

    It is `beyond_chance` if it differs from `fair`. `moves_held` counts its holder's moves with a
    copy in hand, for each time that it is played: None if it never was.
    """

    name: str
    dealt_win_share: Estimate
    fair: float
    beyond_chance: bool
    plays_per_game: float | None
    moves_held: float | None
    dead: bool


def card_figures(plan: Plan, tally: Tally) -> tuple[CardFigures, ...]:
    names, games = [card.name for card in plan.rules.cards], tally.total("games")
    shares, fair = _dealt_win_shares(names, tally), 1 / plan.players
    beyond = holm([each.chance_if(fair) for each in shares])
    usual_rate = sum(tally.plays[name] for name in names) / (tally.held.total() or 1)
    figures = []
    for name, share, is_beyond in zip(names, shares, beyond, strict=True):
        plays, held = tally.plays[name], tally.held[name]
        due = held * usual_rate
        is_dead = due >= _FEWEST_PLAYS_DUE and plays < _DEAD * due
        per_game, moves_held = plays / games if games else None, held / plays if plays else None
        figures.append(CardFigures(name, share, fair, is_beyond, per_game, moves_held, is_dead))
    return tuple(figures)


def _dealt_win_shares(names: list[str], tally: Tally) -> list[Share]:
    # Several winners split a game, so each sum is divided by them once for each `winning` in it.
    powers = {"winning": 1, "winning_squared": 2, "winning_by_holders": 1}
    sums: dict[str, Counter[str]] = {name: Counter() for name in names}
    for (name, winners, field), value in tally.card_sums.items():
        sums[name][field] += Fraction(value, winners ** powers.get(field, 0))  # type: ignore[assignment]
    return [
        share_of_each(
            games=int(each["games"]),
            won=(each["winning"], each["winning_squared"]),
            players=(each["holders"], each["holders_squared"]),
            products=each["winning_by_holders"],
        )
        for each in sums.values()
    ]
