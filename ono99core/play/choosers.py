"""How a simple bot picks at random among the moves that it ranks best: from a view, or at a table.

A move's score is its rank and then the total that it leaves, as one integer. At a table, each card
draws a lot into the bits below its best score, and the card with the highest sum is played.
"""

from collections.abc import Callable, Sequence
from random import Random

from ..engine import NO_CARD, NOBODY, LegalMove, Outcome, View, check_turn
from ..engine.cache import Shelf, StretchCache
from ..engine.containers import QuickDealer, Stretch
from ..engine.move_cache import MoveCache, Option, Trials
from ..engine.table import Table
from ..rules import Ruleset

Rank = Callable[[Ruleset, str, Outcome], int]

HIGHEST_RANK = 2**14 - 2

_A_TOTAL = 2**17  # Above every lot.
_A_RANK = 2**31 * _A_TOTAL  # Above the widest gap between two totals.
_NO_MOVE = -(2**63) + _A_RANK
_BYTES_A_BEST = 300


class SimpleBot:
    """`rank(rules, card, outcome)` is higher for a better move, and must not read the two totals.

    Among equals, a `total_weight` of 1 prefers to leave a high total, and -1 a low one. A bot that
    `avoids_costs` keeps to the safe moves while it has any.
    """

    def __init__(
        self, name: str, rank: Rank, total_weight: int = 0, avoids_costs: bool = False
    ) -> None:
        self.__name__, self.rank = name, rank
        self.total_weight, self.avoids_costs = total_weight, avoids_costs

    def __call__(self, view: View, rng: Random) -> LegalMove:
        check_turn(view)
        moves = (self.avoids_costs and view.safe_moves) or view.legal_moves
        return rng.choice(_best_of(self, view.rules, moves, view.total))

    def scores(self, rules: Ruleset, moves: Sequence[LegalMove], total: int) -> list[int]:
        return [_score(self, rules, move, total) for move in moves]


def _score(bot: SimpleBot, rules: Ruleset, move: LegalMove, total: int) -> int:
    line = move._scores.get(bot)
    if line is None:
        rank = max(-HIGHEST_RANK, min(bot.rank(rules, move.card, move._asks), HIGHEST_RANK))
        weight = bot.total_weight * _A_TOTAL
        at_zero = rank * _A_RANK + weight * move._asks.total
        line = move._scores[bot] = (at_zero, weight * move._slopes[0])
    score, slope = line
    return int(score + slope * total)


def _best_of(
    bot: SimpleBot, rules: Ruleset, moves: tuple[LegalMove, ...], total: int
) -> list[LegalMove]:
    best, highest = [], _NO_MOVE
    for move in moves:
        score = _score(bot, rules, move, total)
        if score > highest:
            best, highest = [move], score
        elif score == highest:
            best.append(move)
    return best


class Best(Stretch):
    """A bot's best options with one card. Their score is `score + slope * total`.

    `naming` has those that name a player, and `plain` the others. `only` is the one plain option,
    if there is no other.
    """

    def __init__(self) -> None:
        self.score, self.slope = _NO_MOVE, 0
        self.plain: list[Option] = []
        self.naming: list[Option] = []
        self.only: Option | None = None

    def count_moves(self, table: Table) -> int:
        return len(self.plain) + len(self.naming) * (table.players_present - 1)


class Ranking:
    """One bot's `Best` of each card of one ruleset. Get it with `ranking_of`."""

    def __init__(self, rules: Ruleset, bot: SimpleBot) -> None:
        self.rules, self.bot, self.avoids_costs = rules, bot, bot.avoids_costs
        self.moves = rules.derived(MoveCache)
        self.cache = StretchCache(rules, self._work_out)

    def _work_out(self, table: Table, card: int, copies: int, shelf: Shelf) -> Best:
        of_card, best = self.moves.of_card(table, card, copies), Best()
        best.lowest, best.highest = of_card.lowest, of_card.highest
        if self.bot.total_weight and len({move._slopes[0] for move in of_card.moves}) > 1:
            best.lowest = best.highest = table.total  # Another move may be best at the next total.
        moves = _best_of(self.bot, self.rules, of_card.moves, table.total)
        for move in moves:
            option = move._option
            (best.naming if option.play.names_player else best.plain).append(option)
        if moves:
            best.score, best.slope = moves[0]._scores[self.bot]
        if len(best.plain) == len(moves) == 1:
            best.only = best.plain[0]
        self.cache.grow(_BYTES_A_BEST + 8 * len(moves))
        return best


def _rankings(rules: Ruleset) -> dict[SimpleBot, Ranking]:
    return {}


def ranking_of(rules: Ruleset, bot: SimpleBot) -> Ranking:
    rankings = rules.derived(_rankings)
    return rankings.get(bot) or rankings.setdefault(bot, Ranking(rules, bot))


class Chooser:
    """Picks the mover's moves at one table. `target` is the seat that the last one names."""

    def __init__(self, table: Table, luck: QuickDealer) -> None:
        self._table, self._luck, self.target = table, luck, NOBODY
        self._trials = Trials(table)

    def choose(self, ranking: Ranking) -> Option:
        table, luck = self._table, self._luck
        hand, total, row = table.mover.hand, table.total, ranking.cache.row(table, 0)
        highest, chosen = _NO_MOVE + _A_TOTAL, NO_CARD
        luck.advance()
        # Copies of a card draw the same lot, so that holding more of it does not favour it.
        for place in range(hand.size):
            card = hand.cards[place]
            best = row.get(card, total)
            if best is None:
                best = ranking.cache.find(table, card, hand.count(card))
            score = best.score + best.slope * total
            if best.only is not None:
                score += luck.lot(card)
            elif score > _NO_MOVE:
                score += luck.highest_lot(card, best.count_moves(table))
            chosen = card if score > highest else chosen
            highest = max(score, highest)
        best = row.get(chosen, total)
        if best is None:
            best = ranking.cache.find(table, chosen, hand.count(chosen))
        self.target = NOBODY
        option = best.only if best.only is not None else self._one_of(best)
        play = option.play
        if ranking.avoids_costs and not play.bust and self._trials.cost(play, self.target):
            return self._without_cost(ranking, option)
        return option

    def _one_of(self, best: Best) -> Option:
        table = self._table
        place = self._luck.below(best.count_moves(table)) - len(best.plain)
        if place < 0:
            return best.plain[place + len(best.plain)]
        seat, passed = table.mover, place // len(best.naming)
        while passed >= 0:
            seat = seat.left
            passed -= table.may_name(seat)
        self.target = seat.number
        return best.naming[place % len(best.naming)]

    def _without_cost(self, ranking: Ranking, option: Option) -> Option:
        """Picking again only after a costly pick leaves the safe moves equally likely."""
        table = self._table
        table.mover.hand.sort()
        safe = ranking.moves.safe(table, self._trials)
        if not safe:
            return option
        moves = _best_of(ranking.bot, ranking.rules, safe, table.total)
        move = moves[self._luck.below(len(moves))]
        self.target = NOBODY if move.target is None else move.target
        chosen: Option = move._option
        return chosen
