"""What a table is told: a ruleset's settings, and what one move asks of it."""

from ..rules import Ruleset
from . import kernel
from .cache import SituationCache
from .containers import Numbers, Pile, Variables
from .deck import Deck
from .kernel import Outcome
from .situations import situation_of


class Settings:
    """A ruleset's settings, as the table reads them. Get them with `rules.derived(Settings)`."""

    def __init__(self, rules: Ruleset) -> None:
        deck, tokens, points = rules.derived(Deck), rules.tokens, rules.points
        self.rules, self.format, self.names = rules, rules.format, deck.names
        self.deck = Pile(rules.deck_size)
        self.deck.set_cards(deck.numbered(rules.deck))
        self.hand_sizes = Numbers(rules.players.max + 1)
        for players in range(1, rules.players.max + 1):
            self.hand_sizes.at[players] = rules.hand_size_for(players)
        self.hand_size = rules.hand_size_for(rules.players.max)
        self.draws_after_card = rules.draw == "after_card"
        self.draws_after_turn = rules.draw == "after_turn"
        self.reshuffles = rules.reshuffle
        self.turn_up = rules.deck_size if rules.turn_up == "rest" else rules.turn_up
        self.loser_starts = rules.next_starter == "loser"
        self.starter_rotates = rules.next_starter == "rotate"
        self.start_total, self.start_tokens = rules.total.start, tokens.start
        self.has_most_tokens, self.most_tokens = tokens.max is not None, tokens.max or 0
        self.fewest_tokens_to_stay = 1 if tokens.eliminated == "at_zero" else 0
        # A goal or a last round of 0 is none.
        self.goal = (points.goal or 0) if points else 0
        self.last_round = (points.rounds or 0) if points else 0
        self.fewest_points_win = points is not None and points.winner == "fewest"
        self.all_stay_active = rules.format == 1
        self._turned_up = SituationCache(rules, dict)

    def turned_up_total(self, table: Variables, card: int) -> int:
        totals: dict[int, int] = self._turned_up.row(table, 1)
        if card not in totals:
            situation = situation_of(self.rules, table, 1)
            totals[card] = kernel.turned_up_total(self.rules, self.rules.cards[card], situation)
            self._turned_up.grow(1)
        return totals[card]


class Amounts:
    """The tokens, points or cards that a move asks for, by `who`."""

    def __init__(self, outcome: Outcome, field: str) -> None:
        self.mover: int = getattr(outcome, field)
        self.others: int = getattr(outcome, f"others_{field}")
        self.previous: int = getattr(outcome, f"previous_{field}")
        self.next: int = getattr(outcome, f"next_{field}")
        self.chosen: int = getattr(outcome, f"chosen_{field}")

    def is_any(self) -> bool:
        return bool(self.mover or self.others or self.previous or self.next or self.chosen)


class Play:
    """A card, or `NO_CARD` for the move `stuck`, with what it asks of the table.

    If it `is_relative`, the outcome's total is a change, so that one play can serve at many totals.
    """

    def __init__(self, card: int, outcome: Outcome, is_relative: bool = False) -> None:
        self.is_relative = is_relative
        self.card, self.total, self.bust = card, outcome.total, outcome.bust
        self.turns = -1 if outcome.reversed else 1
        self.skipped, self.forced = outcome.skipped, outcome.forced
        self.names_player, self.picks_next = outcome.names_player, outcome.picks_next
        self.goes_again, self.turn_ends = outcome.goes_again, outcome.turn_ends
        self.discards_copies = outcome.discards_copies
        self.resets_cards_laid = outcome.resets_cards_laid
        self.eliminates, self.wins = outcome.eliminates, outcome.wins
        self.round_ends, self.game_ends = outcome.round_ends, outcome.game_ends
        self.sits_out, self.refills = outcome.sits_out, outcome.refills
        self.swaps_hands = outcome.swaps_hands
        self.gained, self.lost = Amounts(outcome, "gained"), Amounts(outcome, "lost")
        self.scored, self.drawn = Amounts(outcome, "scored"), Amounts(outcome, "drawn")
        # Most moves ask nothing of step 3, and deal nobody extra cards.
        self.draws = outcome.refills or self.drawn.is_any()
        self.scores = self.scored.is_any()
        self.settles = (
            (outcome.eliminates or outcome.wins or outcome.sits_out)
            or (self.gained.is_any() or self.lost.is_any())
            or self.scores
        )
        self.reaches_players = self.settles or self.draws or self.swaps_hands
        self.is_unusual = (outcome.bust or outcome.goes_again or outcome.picks_next) or (
            outcome.resets_cards_laid or outcome.discards_copies
        )
