"""Many games on one bare table, with no names, views or checks: for statistics, and for search."""

from typing import TYPE_CHECKING, Any

from ..engine import NOBODY, Deck, View, sample_position
from ..engine.containers import Numbers, QuickDealer
from ..engine.inputs import Settings
from ..engine.named_table import lay_out
from ..engine.table import Seat, Table
from .choosers import Chooser, rankings
from .counts import Counts
from .tally import Tally

if TYPE_CHECKING:
    from .plan import Plan

_USUAL_LEAD = 10  # In a game with no goal.


def play_games(plan: "Plan", numbers: range) -> Tally:
    """The tally of those games of a plan whose bots are all simple."""
    dealer, by_name, names = QuickDealer(), plan.rules.derived(rankings), plan.names
    table = Table(plan.rules.derived(Settings), dealer, plan.players)
    lineups = [[by_name[names[bot]] for bot in bots] for bots in plan.lineups]
    chooser, counts = Chooser(dealer), Counts(plan)
    key, max_moves = plan.key, plan.max_moves
    for number in range(numbers.start, numbers.stop):
        lineup = lineups[number % len(lineups)]
        dealer.restart(key, number)
        table.start(0)
        counts.start_game(table)
        while not table.over and table.move_number < max_moves:
            play = chooser.choose(table, lineup[table.mover.number])
            counts.count_move(table, play.card, play.bust)
            table.move_number += 1
            table.play(play, chooser.target)
        counts.end_game(table, number % len(lineups))
    return counts.tally()


class Playouts:
    """Tries moves on deals that fit a view, with `greedy` playing on for everyone.

    It spends `work`: `card_work` for each card that is weighed, and `deal_work` for a deal.
    """

    def __init__(
        self, view: View, key: int, work: int, card_work: list[int], deal_work: int, horizon: int
    ) -> None:
        rules = view.rules
        self._dealer = QuickDealer()
        self._dealt = Table(rules.derived(Settings), self._dealer, len(view.tokens))
        self._table = Table(rules.derived(Settings), self._dealer, len(view.tokens))
        lay_out(self._dealt, sample_position(rules.derived(Deck), view, ""))
        self._greedy = rules.derived(rankings)["greedy"]
        self._chooser = Chooser(self._dealer)
        self._key, self._deals, self._horizon = key, 0, horizon
        self._work_left, self._deal_work = work, deal_work
        self._card_work = Numbers(len(card_work))
        for card, amount in enumerate(card_work):
            self._card_work.at[card] = amount

    def on_a_new_deal(self, moves: list[Any]) -> list[float] | None:
        """How the mover stands after each of their legal moves, or None once the work runs out."""
        self._deals += 1
        self._deal()
        standings = []
        for move in moves:
            # Each move meets the same luck, so that less of their difference is chance.
            self._dealer.restart(self._key, 2 * self._deals + 1)
            self._table.set_from(self._dealt)
            self._table.play(move._play, NOBODY if move.target is None else move.target)
            if not self._play_on():
                return None
            standings.append(_standing(self._table, self._table.seats[self._dealt.mover.number]))
        return standings

    def _deal(self) -> None:
        dealt = self._dealt
        self._work_left -= self._deal_work
        self._dealer.restart(self._key, 2 * self._deals)
        sizes = [seat.hand.size for seat in dealt.seats]
        for seat in dealt.seats:
            if seat is not dealt.mover:
                seat.hand.put_under(dealt.stock)
        for seat in dealt.seats:
            self._dealer.give(dealt.stock, seat.hand, sizes[seat.number] - seat.hand.size, 1)

    def _play_on(self) -> bool:
        """Plays until the round ends, someone is out, or the horizon. False if work ran out."""
        table, start = self._table, self._dealt
        self._work_left -= self._deal_work  # The round's end will deal again.
        for _ in range(self._horizon):
            if table.over or table.round != start.round or table.players_in != start.players_in:
                break
            hand = table.mover.hand
            for place in range(hand.size):
                self._work_left -= self._card_work.at[hand.cards[place]]
            if self._work_left <= 0:
                break
            play = self._chooser.choose(table, self._greedy)
            table.play(play, self._chooser.target)
        return self._work_left > 0


def _standing(table: Table, seat: Seat) -> float:
    """The player's rough chance of winning, from 0 to 1."""
    if table.over or not seat.is_in:
        return 1.0 if table.is_winner(seat) else 0.0
    settings = table.settings
    # Their share of all the losses that the players can still take.
    spare, losses = 1 - settings.fewest_tokens_to_stay, 0
    sign, lead = -1 if settings.fewest_points_win else 1, 0
    for other in table.seats:
        if other.is_in:
            losses += other.tokens + spare
            lead += sign * (seat.points - other.points)
    share = (seat.tokens + spare) / losses
    # A lead moves that towards 1 or 0: half way, at a quarter of the goal over each opponent.
    half_way = max(settings.goal / 4 if settings.goal else _USUAL_LEAD, 1) * (table.players_in - 1)
    return share + (1 - share if lead > 0 else share) * lead / (abs(lead) + half_way)
