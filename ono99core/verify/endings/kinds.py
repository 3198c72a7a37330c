"""The kinds of move that the lemmas tell apart, and what the prover says of each kind.

A kind is a question about one move. The prover speaks of one rival at a time, so a kind must hold
of a real move for some choice of rival; then "no such move" is a proof.
"""

from collections.abc import Sequence
from functools import cache
from math import inf
from typing import TYPE_CHECKING

from ...common import fold
from ...engine import Situation, turned_up_total
from ...rules import STUCK, Card, Choice, variables_read
from ..facts import Facts, Question

if TYPE_CHECKING:
    from ..proofs.prover import Prover

_HEAD_COUNTS = frozenset({"players_in", "players_present", "players_active"})
_MOST_TURNED_UP_TRIED = 50_000
RECIPIENTS = ("", "others_", "previous_", "next_", "chosen_")


def eliminates(move: Facts) -> bool:
    return bool(move["eliminated"] or move["rival_eliminated"])


def removes_a_player(move: Facts) -> bool:
    """Whether the move puts someone out of the game, or out of this round."""
    return eliminates(move) or bool(move["sits_out"])


def ends_game(move: Facts) -> bool:
    """Whether the move is sure to end the game. One that is not may still do so."""
    return bool(move["game_ends"] or move["wins"] or (move["players_in"] == 2 and eliminates(move)))


def ends_round(move: Facts) -> bool:
    """Whether the move is sure to end the round or the game. One that is not may still do so."""
    asked = move["round_ends"] or move["game_ends"] or move["wins"]
    return bool(asked or (move["players_present"] == 2 and removes_a_player(move)))


def goes_on(move: Facts) -> bool:
    """Whether the round may go on, with the same players."""
    return not ends_round(move) and not removes_a_player(move)


def shrinks(move: Facts) -> bool:
    """Whether the round may go on, with fewer players."""
    return removes_a_player(move) and not ends_round(move)


def costs(move: Facts) -> bool:
    """Whether someone is left with fewer tokens."""
    mover = move["tokens"] < move["tokens_before"]
    return bool(mover or move["rival_tokens"] < move["rival_tokens_before"])


def earns(move: Facts) -> bool:
    """Whether someone is left with more tokens."""
    mover = move["tokens"] > move["tokens_before"]
    return bool(mover or move["rival_tokens"] > move["rival_tokens_before"])


def scores(move: Facts) -> bool:
    return any(move[f"{who}scored"] > 0 for who in RECIPIENTS)


def takes_points(move: Facts) -> bool:
    return any(move[f"{who}scored"] < 0 for who in RECIPIENTS)


def draws_more(move: Facts) -> bool:
    """Whether an effect has someone draw."""
    return bool(move["refills"]) or any(move[f"{who}drawn"] > 0 for who in RECIPIENTS)


def swaps_hands(move: Facts) -> bool:
    return bool(move["swaps_hands"])


def discards_copies(move: Facts) -> bool:
    return bool(move["discards_copies"])


def sits_out(move: Facts) -> bool:
    return bool(move["sits_out"])


def is_stuck(move: Facts) -> bool:
    return bool(move["card"] == STUCK)


def changes_order(move: Facts) -> bool:
    """Whether the turn may go to anyone but the next player in the old direction."""
    return bool(move["reversed"] or move["skipped"] or move["picks_next"] or move["goes_again"])


def in_mid_round(move: Facts) -> bool:
    return not ends_round(move)


def in_mid_game(move: Facts) -> bool:
    return not ends_game(move)


class Kinds:
    """Asks the prover about the moves that are of all the given kinds. It may run out of time.

    `present` narrows a question to moves made with that many players in the round.
    """

    def __init__(self, prover: "Prover") -> None:
        self.prover, self.rules = prover, prover.rules
        self._counts_heads = not _HEAD_COUNTS.isdisjoint(variables_read(self.rules))
        self._happens = cache(self._ask_if_it_happens)
        self._gains = cache(self._ask_for_gains)

    def happens(self, *kinds: Question, present: int | None = None, card: str = "") -> bool:
        """False is a proof that no such move happens; True is only that one might."""
        return self._happens(kinds, self._sizes(present), fold(card))

    def least_gains(
        self,
        *kinds: Question,
        plays: Sequence[tuple[Card | None, Choice | None]],
        present: int | None = None,
    ) -> list[float]:
        """The least that each play adds to the total; `inf` if it is never such a move."""
        names = tuple((card and card.name, choice) for card, choice in plays)
        return self._gains(kinds, self._sizes(present), names)

    def each_uses_up_a_token(self, kind: Question) -> bool:
        """Whether a game has no more than `most_losses` such moves after which it goes on."""
        is_ever_free = self.happens(kind, in_mid_game, _is_free)
        return not is_ever_free and not self.happens(earns, in_mid_game)

    def most_losses(self, players: int) -> int:
        """If nobody gains, two players are in while the game goes on, and each can lose again."""
        tokens = self.rules.tokens
        return players * (tokens.start + (tokens.eliminated == "at_next_loss")) - 2

    def most(
        self, name: str, low: int, high: int, *kinds: Question, sign: int = 1, card: str = ""
    ) -> int:
        """The least number from `low` up that `sign` times that fact never exceeds, or `high`."""
        step = 1
        while low < high:
            guess = min(low + step - 1, (low + high) // 2)
            if self.happens(_above(name, sign, guess), *kinds, card=card):
                low, step = guess + 1, step * 4
            else:
                high = guess
        return low

    def lowest_opening(self, players: int) -> int | None:
        """A total below which no round that is dealt to that many starts, if one is known."""
        rules = self.rules
        totals = {rules.total.start}
        for _ in range(self.turned_up(players)):
            if len(totals) * len(rules.cards) * self.turned_up(players) > _MOST_TURNED_UP_TRIED:
                return self.prover.lowest_total
            situations = [
                Situation(t, players, 1, 0, 1, 1, players, players, 0, "") for t in totals
            ]
            totals = {turned_up_total(rules, card, s) for card in rules.cards for s in situations}
        return min(totals)

    def turned_up(self, players: int) -> int:
        """How many cards are turned up after a deal to that many players."""
        rules = self.rules
        stock = rules.deck_size - players * rules.hand_size_for(players)
        return stock if rules.turn_up == "rest" else min(rules.turn_up, stock)

    def _sizes(self, present: int | None) -> range:
        """The numbers of players that are asked about together, to save time."""
        if present is None:
            return range(2, self.rules.players.max + 1)
        if present == 2 or self._counts_heads:
            return range(present, present + 1)
        return range(3, self.rules.players.max + 1)

    def _ask_if_it_happens(self, kinds: tuple[Question, ...], sizes: range, card: str) -> bool:
        if card and not self._happens(kinds, sizes, ""):
            return False
        question = _all_of(kinds, sizes)
        return not self.prover.rules_out(lambda m: (not card or m["card"] == card) and question(m))

    def _ask_for_gains(
        self,
        kinds: tuple[Question, ...],
        sizes: range,
        names: tuple[tuple[str | None, Choice | None], ...],
    ) -> list[float]:
        cards: dict[str | None, Card] = {card.name: card for card in self.rules.cards}
        plays = [(cards.get(name), choice) for name, choice in names]
        found = self.prover.least_gains(_all_of(kinds, sizes), plays)
        return [inf if gain is None else gain for gain in found]


def _is_free(move: Facts) -> bool:
    return not costs(move) and not eliminates(move)


@cache
def _above(name: str, sign: int, number: int) -> Question:
    return lambda move: move[name] * sign > number


def _all_of(kinds: Sequence[Question], sizes: range) -> Question:
    def question(move: Facts) -> bool:
        is_of_size = sizes.start <= move["players_present"] < sizes.stop
        return is_of_size and all(kind(move) for kind in kinds)

    return question
