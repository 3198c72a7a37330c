"""Why rounds end: the cards that go through the stock must add up to more than nothing.

With n players in and hands of h, S = deck - n * h cards are in no hand, and between two reshuffles
at least S different cards are discarded. A card's least gain is the least that it adds to the total
in a move after which play goes on. If the S lowest gains sum to G > 0, each pass through the stock
raises the total by G or more, so play cannot go on for ever. Forfeits are left aside.
"""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import TYPE_CHECKING

from ...common import fold
from ...rules import STUCK, Card, Choice, variables_read
from ..facts import Facts, Question, spread

if TYPE_CHECKING:
    from .prover import Prover

_CHOICES_TRIED = 4


def _eliminates(move: Facts) -> bool:
    return bool(move["eliminated"] or move["rival_eliminated"])


def _ends(move: Facts) -> bool:
    """Whether the move is sure to end the round or the game."""
    asked = move["round_ends"] or move["game_ends"] or move["wins"]
    return bool(asked or (move["players_in"] == 2 and _eliminates(move)))


def _goes_on(move: Facts) -> bool:
    return not _ends(move) and not _eliminates(move)


def _goes_on_at_no_cost(move: Facts) -> bool:
    kept = move["tokens"] >= move["tokens_before"]
    return _goes_on(move) and kept and move["rival_tokens"] >= move["rival_tokens_before"]


class Lemmas:
    """What can be proved of rounds, by the number of players in. Any method may run out of time."""

    def __init__(self, prover: "Prover") -> None:
        self.prover, self.rules = prover, prover.rules
        self._minds_players = "players_in" in variables_read(self.rules)
        self._deck_size = len(self.rules.deck)
        self._happens = cache(self._ask_prover)
        self._deepest_fall = cache(self._find_deepest_fall)
        self._gains = cache(self._least_gains)
        self.can_end = cache(self._can_end)

    def nothing_ends(self, players_in: int) -> bool:
        """No move ends the round or the game, or puts a player out."""
        table = self._table(players_in)
        return not self._happens(table, _ends) and not self._happens(table, _eliminates)

    def bound(self, players_in: int) -> int | None:
        """The most moves in a round that is dealt to that many players."""
        rules, rise = self.rules, self._forced_rise(players_in, _goes_on)
        if rise <= 0:
            return None
        one_by_one = rules.draw == "after_card" and not self._may_discard_copies(players_in)
        longest = self._spare(players_in) if one_by_one else self._longest_pass(players_in)
        moves = self._passes(rules.total.start, rise) * longest
        if not self._shrinks(players_in):
            return moves
        # After an elimination a smaller table takes over, part of the way through the stock.
        lowest = rules.total.start
        for fewer in reversed(range(2, players_in)):
            rise = self._forced_rise(fewer, _goes_on)
            if rise <= 0:
                return None
            lowest -= self._deepest_fall(fewer + 1)
            passes = 1 + self._passes(lowest - self._dip(fewer), rise)
            moves += passes * self._longest_pass(fewer)
        return moves

    def _longest_pass(self, players_in: int) -> int:
        """Drawing several cards at once can make a pass through the stock up to a hand longer."""
        return self._spare(players_in) + self.rules.hand_size

    def _dip(self, players_in: int) -> int:
        """The most that the total can fall between two reshuffles."""
        gains = self._gains(self._table(players_in), _goes_on, False)
        return -sum(int(gain) for gain in gains if gain < 0)

    def _find_deepest_fall(self, players_in: int) -> int:
        """Whole passes only rise. That leaves the first, the last, and the move that eliminates."""
        question = _at(self._table(players_in), _eliminates_and_goes_on)
        plays = [(card, None) for card in (*self.rules.cards, None)]
        last = min(0, *(gain or 0 for gain in self.prover.least_gains(question, plays)))
        return 2 * self._dip(players_in) - last

    def _may_discard_copies(self, players_in: int) -> bool:
        return self._happens(self._table(players_in), _discards_copies)

    def _can_end(self, players_in: int) -> bool:
        """Whether the players can end the round from any position, whatever the shuffles.

        It is enough that they can always reach an end, an elimination or, if nobody ever gains
        one, the loss of a token: the last two cannot happen for ever.
        """
        goes_on = _goes_on
        table = self._table(players_in)
        if self._happens(table, _costs_and_goes_on) and not self._happens(table, _earns):
            goes_on = _goes_on_at_no_cost
        if (
            self._forced_rise(players_in, goes_on) <= 0
            and self._chosen_rise(players_in, goes_on) <= 0
        ):
            return False
        return not self._shrinks(players_in) or all(map(self.can_end, range(2, players_in)))

    def _forced_rise(self, players_in: int, goes_on: Question) -> float:
        """The least that a pass through the stock adds, whatever is played; 0 if unknown."""
        table = self._table(players_in)
        if self._happens(table, _stuck_while(goes_on)):
            return 0
        gains = self._gains(table, goes_on, False)
        return sum(gains[: self._spare(players_in)])

    def _chosen_rise(self, players_in: int, goes_on: Question) -> float:
        """The same for players who always play their highest card, and so never the h - 1 lowest.

        That needs a full hand at every move, in which every card is legal.
        """
        table, rules = self._table(players_in), self.rules
        if rules.draw != "after_card" or self._may_discard_copies(players_in):
            return 0
        if not all(map(self.prover.is_always_legal, rules.cards)):
            return 0
        gains = self._gains(table, goes_on, True)
        return sum(gains[rules.hand_size - 1 :][: self._spare(players_in)])

    def _least_gains(self, table: range, goes_on: Question, choose: bool) -> list[float]:
        """One for each card of the deck, ascending. Players who `choose` take their best choice."""
        cards = self.rules.cards
        plays: list[tuple[Card, Choice | None]] = [(card, None) for card in cards]
        if choose:
            plays += [
                (c, x) for c in cards for x in spread(sorted(c.choices or ()), _CHOICES_TRIED)
            ]
        found = self.prover.least_gains(_at(table, goes_on), plays)
        best: dict[str, float] = {}
        for (card, _), gain in zip(plays, found, strict=True):
            best[card.name] = max(best.get(card.name, -inf), inf if gain is None else gain)
        if self._happens(table, _discards_copies):
            # A copy that is discarded with its card passes through the stock, and adds nothing.
            for card in cards:
                if self._happens(table, _discarding(fold(card.name))):
                    best[card.name] = min(best[card.name], 0)
        return sorted(best[name] for name in self.rules.deck)

    def _shrinks(self, players_in: int) -> bool:
        return self._happens(self._table(players_in), _eliminates_and_goes_on)

    def _spare(self, players_in: int) -> int:
        return self._deck_size - players_in * self.rules.hand_size

    def _passes(self, total: int, rise: float) -> int:
        """So many passes through the stock, from this total, cannot all be completed."""
        floor = self.prover.lowest_total
        room = self.rules.total.limit - (total if floor is None else max(total, floor))
        return 1 if rise == inf else room // int(rise) + 1

    def _table(self, players_in: int) -> range:
        """The numbers of players in that are asked about together, to save time."""
        if players_in == 2 or self._minds_players:
            return range(players_in, players_in + 1)
        return range(3, self.rules.players.max + 1)

    def _ask_prover(self, table: range, question: Question) -> bool:
        """False is a proof that no such move happens; True is only that one might."""
        return not self.prover.rules_out(_at(table, question))


def _at(table: range, question: Question) -> Question:
    return lambda move: table.start <= move["players_in"] < table.stop and question(move)


def _eliminates_and_goes_on(move: Facts) -> bool:
    return _eliminates(move) and not _ends(move)


def _costs_and_goes_on(move: Facts) -> bool:
    return _goes_on(move) and not _goes_on_at_no_cost(move)


def _earns(move: Facts) -> bool:
    return bool(move["tokens"] > move["tokens_before"]) and not _ends(move)


def _discards_copies(move: Facts) -> bool:
    return bool(move["discards_copies"]) and not _ends(move)


def _discarding(card: str) -> Question:
    return lambda move: move["card"] == card and _discards_copies(move)


@cache
def _stuck_while(goes_on: Callable[[Facts], bool]) -> Question:
    return lambda move: move["card"] == STUCK and goes_on(move)
