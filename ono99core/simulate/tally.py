"""What is kept of the games played: whole numbers only, so that the order of adding is no matter.

Its size depends on the ruleset and the move cap, not on the number of games.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple


class GameCounts(NamedTuple):
    """One game's counts. A round that the move cap cut short is not among its `rounds`."""

    games: int
    finished: int
    moves: int
    finished_moves: int
    rounds: int
    round_moves: int
    reshuffles: int
    busts: int


class CardSums(NamedTuple):
    """Sums over finished games, about the players who held a card in the first deal.

    `games` counts those in which anyone did, and `winning` the holders who were among the winners.
    """

    games: int
    holders: int
    holders_squared: int
    winning: int
    winning_squared: int
    winning_by_holders: int


@dataclass
class Tally:
    # For each two fields of GameCounts, the sum of their products: enough for any variance.
    products: Counter[tuple[str, str]] = field(default_factory=Counter)
    game_lengths: Counter[int] = field(default_factory=Counter)
    round_lengths: Counter[int] = field(default_factory=Counter)
    busts: Counter[str] = field(default_factory=Counter)
    plays: Counter[str] = field(default_factory=Counter)
    # The copies of each card in the mover's hand, added up over all the moves.
    held: Counter[str] = field(default_factory=Counter)
    # By (the card, how many winners the game had, a field of CardSums).
    card_sums: Counter[tuple[str, int, str]] = field(default_factory=Counter)
    # Games, by how many winners they had.
    winners: Counter[int] = field(default_factory=Counter)
    # Games, by (the seat or bot, how many of the winners it was, how many winners there were).
    seat_wins: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    bot_wins: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    # The seats that each bot took, over the finished games.
    bot_seats: Counter[int] = field(default_factory=Counter)

    def total(self, name: str) -> int:
        """The sum over games of a field of GameCounts."""
        return self.products["games", name]

    def add_wins(self, lineup: Sequence[int], winners: Sequence[int], games: int = 1) -> None:
        self.winners[len(winners)] += games
        for seat in winners:
            self.seat_wins[seat, 1, len(winners)] += games
        for bot, seats in Counter(lineup[seat] for seat in winners).items():
            self.bot_wins[bot, seats, len(winners)] += games
        for bot in lineup:
            self.bot_seats[bot] += games

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))
