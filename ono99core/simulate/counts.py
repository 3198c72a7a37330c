"""Plays a plan's games on one bare table, and counts what a tally keeps of them."""

from collections.abc import Callable, Sequence
from typing import Any

from ..engine.containers import Numbers, Pile, QuickDealer
from ..engine.inputs import Settings
from ..engine.move_cache import Option
from ..engine.table import Table
from ..play.loop import Loop, Watcher
from ..rules import STUCK
from .plan import Plan
from .tally import CardSums, GameCounts, Tally

COUNTS, SUMS = len(GameCounts._fields), len(CardSums._fields)


def count_games(
    plan: Plan, numbers: range, bots: Sequence[Any], begin: Callable[[int], object] | None
) -> Tally:
    """`bots` are the plan's contenders, as `Loop.seat` takes them. `begin` gets each number."""
    dealer, counts = QuickDealer(), Counts(plan)
    table = Table(plan.rules.derived(Settings), dealer, plan.players)
    loop, key, max_moves = Loop(table, dealer), plan.key, plan.max_moves
    lineups = [loop.seat([bots[bot] for bot in lineup]) for lineup in plan.lineups]
    for number in range(numbers.start, numbers.stop):
        if begin is not None:
            begin(number)
        dealer.restart(key, number)
        table.start(0)
        counts.start_game(table)
        loop.run(lineups[number % len(lineups)], max_moves, counts, may_stop=False)
        counts.end_game(table, number % len(lineups))
    return counts.tally()


class Counts(Watcher):
    """Watches each game between `start_game` and `end_game`."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._kinds = plan, len(plan.rules.cards)
        self._game, self._products = Numbers(COUNTS), Numbers(COUNTS * COUNTS)
        self._game_lengths = Numbers(plan.max_moves + 1)
        self._round_lengths = Numbers(plan.max_moves + 1)
        self._longest_game = 0
        # By the card's number plus one, which makes room for `stuck`.
        self._plays, self._busts = Numbers(self._kinds + 1), Numbers(self._kinds + 1)
        self._held = Numbers(self._kinds)
        self._first_hands = [Pile(plan.rules.deck_size) for _ in range(plan.players)]
        self._holders, self._winning_holders = Numbers(self._kinds), Numbers(self._kinds)
        self._hands_counted, self._last_seen_in = 0, Numbers(self._kinds)
        self._card_sums = Numbers((plan.players + 1) * self._kinds * SUMS)
        # Games by their line-up and winners, of whom each is a bit.
        self._endings: dict[int, int] = {}

    def start_game(self, table: Table) -> None:
        self._round, self._round_start, self._rounds, self._game_busts = 1, 0, 0, 0
        for seat in table.seats:
            hand = self._first_hands[seat.number]
            hand.fill_from(seat.hand)

    def before(self, table: Table, option: Option, target: int) -> None:
        if table.round != self._round:
            self._end_round(table)
        cards, held = table.mover.hand.cards, self._held.at
        for place in range(table.held):
            held[cards[place]] += 1
        self._plays.at[option.card + 1] += 1
        if option.play.bust:
            self._busts.at[option.card + 1] += 1
            self._game_busts += 1

    def _end_round(self, table: Table) -> None:
        self._round_lengths.at[table.move_number - self._round_start] += 1
        self._round, self._round_start = table.round, table.move_number
        self._rounds += 1

    def end_game(self, table: Table, lineup: int) -> None:
        if table.over or table.round != self._round:
            self._end_round(table)
        game, moves = self._game.at, table.move_number
        # In the order of GameCounts.
        game[0], game[1], game[2], game[3] = 1, table.over, moves, moves * table.over
        game[4], game[5] = self._rounds, self._round_start
        game[6], game[7] = table.dealer.shuffles - table.round, self._game_busts
        for first in range(COUNTS):
            for second in range(first + 1):
                self._products.at[first * COUNTS + second] += game[first] * game[second]
        self._longest_game = max(self._longest_game, moves)
        if table.over:
            self._game_lengths.at[moves] += 1
            self._count_winners(table, lineup)

    def _count_winners(self, table: Table, lineup: int) -> None:
        ending, winners = lineup, 0
        for seat in table.seats:
            won = table.is_winner(seat)
            ending, winners = 2 * ending + won, winners + won
            hand = self._first_hands[seat.number]
            self._hands_counted += 1
            for place in range(hand.size):
                card = hand.cards[place]
                is_first_copy = self._last_seen_in.at[card] != self._hands_counted
                self._last_seen_in.at[card] = self._hands_counted
                self._holders.at[card] += is_first_copy
                self._winning_holders.at[card] += won & is_first_copy
        self._endings[ending] = self._endings.get(ending, 0) + 1
        for card in range(self._kinds):
            sums, at = self._card_sums.at, (winners * self._kinds + card) * SUMS
            holders, winning = self._holders.at[card], self._winning_holders.at[card]
            self._holders.at[card] = self._winning_holders.at[card] = 0
            # In the order of CardSums.
            sums[at] += holders > 0
            sums[at + 1] += holders
            sums[at + 2] += holders * holders
            sums[at + 3] += winning
            sums[at + 4] += winning * winning
            sums[at + 5] += winning * holders

    def tally(self) -> Tally:
        plan, tally = self._plan, Tally()
        for first, one in enumerate(GameCounts._fields):
            for second, other in enumerate(GameCounts._fields):
                place = max(first, second) * COUNTS + min(first, second)
                tally.products[one, other] = self._products.at[place]
        for length in range(self._longest_game + 1):
            if self._game_lengths.at[length] or self._round_lengths.at[length]:
                tally.game_lengths[length] = self._game_lengths.at[length]
                tally.round_lengths[length] = self._round_lengths.at[length]
        lineups, seats = plan.lineups, range(plan.players)
        for ending, games in self._endings.items():
            lineup, bits = divmod(ending, 2**plan.players)
            winners = [seat for seat in seats if bits >> (plan.players - 1 - seat) & 1]
            tally.add_wins(lineups[lineup], winners, games)
        self._tally_cards(tally)
        return tally + Tally()  # Adding drops the counts that are 0.

    def _tally_cards(self, tally: Tally) -> None:
        names = [card.name for card in self._plan.rules.cards]
        tally.held.update(dict(zip(names, self._held.to_list(), strict=True)))
        tally.plays.update(dict(zip([STUCK, *names], self._plays.to_list(), strict=True)))
        tally.busts.update(dict(zip([STUCK, *names], self._busts.to_list(), strict=True)))
        for place, value in enumerate(self._card_sums.to_list()):
            if value:
                winners, card = divmod(place // SUMS, self._kinds)
                tally.card_sums[names[card], winners, CardSums._fields[place % SUMS]] = value
