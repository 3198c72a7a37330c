"""The one loop in which bots play on a bare table: for statistics, searches and looking ahead."""

from collections.abc import Sequence
from typing import Any

from ..engine import NOBODY, Deck, LegalMove, View, sample_position
from ..engine.containers import Numbers, QuickDealer
from ..engine.inputs import Settings
from ..engine.move_cache import MoveCache, Option
from ..engine.named_table import lay_out
from ..engine.table import Seat, Table
from .choosers import Chooser, Ranking, ranking_of

_USUAL_LEAD = 10  # In a game with no goal.


class Watcher:
    """Sees each move that bots make. It must not change the table."""

    def before(self, table: Table, option: Option, target: int) -> None:
        """`target` is the seat that the move names, or `NOBODY`."""

    def after(self, table: Table) -> bool:
        """True stops the play."""
        return False


class Loop:
    """Has bots play on a table, by `luck`. If `moves` is a list, it gets each move."""

    def __init__(self, table: Table, luck: QuickDealer) -> None:
        self.table = table
        self.moves: list[LegalMove] | None = None
        self._chooser = Chooser(table, luck)

    def seat(self, bots: Sequence[Any]) -> list[Any]:
        """A line-up, in which the bots repeat round the table.

        Each is a `SimpleBot`, or a function from a view to one of that view's own legal moves.
        """
        rules = self.table.settings.rules
        seated = [ranking_of(rules, bot) if hasattr(bot, "rank") else bot for bot in bots]
        return [seated[seat % len(seated)] for seat in range(len(self.table.seats))]

    def run(self, lineup: list[Any], most_moves: int, watcher: Watcher, may_stop: bool) -> bool:
        """Plays until the game ends, for at most so many moves. True if the watcher stopped it.

        A watcher is not asked `after` a move unless it `may_stop` the play.
        """
        table, chooser = self.table, self._chooser
        for _ in range(most_moves):
            if table.over:
                break
            player = lineup[table.mover.number]
            if isinstance(player, Ranking):
                option = chooser.choose(player)
            else:
                option = chooser.take(player(chooser.view()))
            target = chooser.target
            watcher.before(table, option, target)
            if self.moves is not None:
                self.moves.append(option.move if target == NOBODY else option.move.naming(target))
            table.move_number += 1
            table.play(option.play, target)
            if may_stop and watcher.after(table):
                return True
        return False


def loop_on_a_copy(table: Table, key: int) -> Loop:
    """The copy keeps the table's own dealer, and 64 bits decide the bots' luck."""
    luck = QuickDealer()
    luck.restart(key, 0)
    return Loop(table.copy(), luck)


class Lookahead(Watcher):
    """Tries moves on deals that fit a view, with one bot playing on for everyone.

    It spends `work`: `card_work` for each card that is weighed, and `deal_work` for a deal.
    """

    def __init__(
        self,
        view: View,
        bot: Any,
        key: int,
        work: int,
        card_work: list[int],
        deal_work: int,
        horizon: int,
    ) -> None:
        rules, self._dealer = view.rules, QuickDealer()
        self._dealt = Table(rules.derived(Settings), self._dealer, len(view.tokens))
        lay_out(self._dealt, sample_position(rules.derived(Deck), view, ""))
        self._legal = rules.derived(MoveCache).legal(self._dealt)
        table = Table(rules.derived(Settings), self._dealer, len(view.tokens))
        self._loop = Loop(table, self._dealer)
        self._lineup = self._loop.seat([bot])
        self._key, self._deals, self._horizon = key, 0, horizon
        self._work_left, self._deal_work = work, deal_work
        self._card_work = Numbers(len(card_work))
        for card, amount in enumerate(card_work):
            self._card_work.at[card] = amount

    def on_a_new_deal(self, places: list[int]) -> list[float] | None:
        """How the mover stands after each of these legal moves, or None once the work runs out."""
        self._deals += 1
        self._deal()
        standings = []
        for place in places:
            if not self._try(self._legal[place]):
                return None
            table = self._loop.table
            standings.append(_standing(table, table.seats[self._dealt.mover.number]))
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

    def _try(self, move: LegalMove) -> bool:
        """Makes the move and plays on. False if the work ran out."""
        # Each move meets the same luck, so that less of their difference is chance.
        self._dealer.restart(self._key, 2 * self._deals + 1)
        table, option = self._loop.table, move._option
        table.set_from(self._dealt)
        table.play(option.play, NOBODY if move.target is None else move.target)
        self._work_left -= self._deal_work  # The round's end will deal again.
        if not self.after(table):
            self._loop.run(self._lineup, self._horizon, self, may_stop=True)
        return self._work_left > 0

    def after(self, table: Table) -> bool:
        """Stops once the round ends or someone is out, and else pays for weighing the next hand."""
        start, hand = self._dealt, table.mover.hand
        if table.over or table.round != start.round or table.players_in != start.players_in:
            return True
        for place in range(hand.size):
            self._work_left -= self._card_work.at[hand.cards[place]]
        return self._work_left <= 0


def _standing(table: Table, seat: Seat) -> float:
    """The rough chance that the player's team wins, from 0 to 1."""
    if table.over:
        return 1.0 if table.is_winner(seat) else 0.0
    settings = table.settings
    # Its share of all the losses that the players can still take.
    spare, own, theirs, opponents = 1 - settings.fewest_tokens_to_stay, 0, 0, 0
    sign, lead, points = -1 if settings.fewest_points_win else 1, 0, table.team_points(seat)
    for other in table.seats:
        if other.is_in and other.team == seat.team:
            own += other.tokens + spare
        elif other.is_in:
            theirs, opponents = theirs + other.tokens + spare, opponents + 1
            lead += sign * (points - table.team_points(other))
    if own == 0:
        return 0.0
    share = own / (own + theirs)
    # A lead moves that towards 1 or 0: half way, at a quarter of the goal over each opponent.
    half_way = max(settings.goal / 4 if settings.goal else _USUAL_LEAD, 1) * opponents
    return share + (1 - share if lead > 0 else share) * lead / (abs(lead) + half_way)
