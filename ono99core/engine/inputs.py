"""What a table is told: a ruleset's settings, and what one move asks of it."""

from collections.abc import Iterable

from ..rules import Outcome, Ruleset, Touch, fields_beyond, fields_touching
from . import kernel
from .cache import Shelf, StretchCache, situation_of
from .containers import Numbers, Pile, Stretch
from .deck import Deck
from .position import position_fields
from .records import Requests, Variables
from .sliding import Reach

SCORES = fields_touching(Touch.POINTS)
_DRAWS = fields_touching(Touch.DRAWING)
_SETTLES = fields_touching(
    Touch.POINTS | Touch.TOKEN_GAIN | Touch.TOKEN_LOSS | Touch.ELIMINATION | Touch.PRESENCE
)
_REACHES_PLAYERS = fields_beyond(
    Touch.TURN_ORDER | Touch.CARDS_OWED | Touch.PILE_COUNT | Touch.ROUND_END
)


class Settings:
    """A ruleset's settings, as the table reads them. Get them with `rules.derived(Settings)`."""

    def __init__(self, rules: Ruleset) -> None:
        deck, tokens, points = rules.derived(Deck), rules.tokens, rules.points
        self.rules, self.names, self.teams = rules, deck.names, rules.teams or 0
        self.deck = Pile(rules.deck_size)
        self.deck.set_cards(deck.numbered(rules.deck))
        self.hand_sizes = Numbers(rules.players.max + 1)
        for players in range(1, rules.players.max + 1):
            self.hand_sizes.at[players] = rules.hand_size_for(players)
        self.refill_size = rules.refill_size
        self.draws_after_card = rules.draw == "after_card"
        self.draws_after_turn = rules.draw == "after_turn"
        self.reshuffles, self.reshuffles_all = bool(rules.reshuffle), rules.reshuffle == "all"
        self.turn_up = rules.deck_size if rules.turn_up == "rest" else rules.turn_up
        self.loser_starts = rules.next_starter == "loser"
        self.starter_rotates = rules.next_starter == "rotate"
        self.starter_is_random = rules.next_starter == "random"
        self.keeps_direction = rules.next_direction == "kept"
        self.start_total, self.start_tokens = rules.total.start, tokens.start
        self.has_most_tokens, self.most_tokens = tokens.max is not None, tokens.max or 0
        self.fewest_tokens_to_stay = 1 if tokens.eliminated == "at_zero" else 0
        # A goal or a last round of 0 is none.
        self.goal = (points.goal or 0) if points else 0
        self.last_round = (points.rounds or 0) if points else 0
        self.fewest_points_win = points is not None and points.winner == "fewest"
        # A view shows no more than a position can hold, so that a game can be made from it.
        self.shows_laid = "last_card" in position_fields(rules)
        self._turned_up = StretchCache(rules, self._turn_up)

    def turned_up_total(self, table: Variables, card: int) -> int:
        stretch: Stretch = self._turned_up.find(table, card, 1)
        return stretch.at_zero + stretch.slope * table.total

    def _turn_up(self, table: Variables, card: int, copies: int, shelf: Shelf) -> Stretch:
        reach, stretch = Reach(table.total), Stretch()
        situation = situation_of(self.rules, table, 1)._replace(total=reach.stand_in())
        total = kernel.turned_up_total(self.rules, self.rules.cards[card], situation)
        stretch.at_zero, stretch.slope = reach.settle(total)
        stretch.lowest, stretch.highest = reach.ends()
        self._turned_up.grow(100)
        return stretch


class Amounts:
    """The tokens, points or cards that a move asks for, by `who`."""

    def __init__(self, outcome: Outcome, field: str) -> None:
        self.mover: int = getattr(outcome, field)
        self.others: int = getattr(outcome, f"others_{field}")
        self.previous: int = getattr(outcome, f"previous_{field}")
        self.next: int = getattr(outcome, f"next_{field}")
        self.chosen: int = getattr(outcome, f"chosen_{field}")


class Play(Requests):
    """A card, or `NO_CARD` for the move `stuck`, with what it asks of the table.

    If it `is_relative`, the outcome's total is a change, so that one play can serve at many totals.
    """

    def __init__(self, card: int, outcome: Outcome, is_relative: bool = False) -> None:
        self.card, self.is_relative = card, is_relative
        self.copy_requests(outcome)
        self.turns = -1 if outcome.reversed else 1
        self.gained, self.lost = Amounts(outcome, "gained"), Amounts(outcome, "lost")
        self.scored, self.drawn = Amounts(outcome, "scored"), Amounts(outcome, "drawn")
        # Most moves ask for none of these, and so pass over whole steps.
        self.scores, self.draws = asks_any(outcome, SCORES), asks_any(outcome, _DRAWS)
        self.settles = asks_any(outcome, _SETTLES)
        self.reaches_players = asks_any(outcome, _REACHES_PLAYERS)


def asks_any(outcome: Outcome, fields: Iterable[str]) -> bool:
    return any(getattr(outcome, name) for name in fields)
