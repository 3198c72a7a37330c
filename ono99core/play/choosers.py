"""How a simple bot picks at random among the moves that it ranks best: from a view, or at a table.

A move's score is its rank and then the total that it leaves, as one integer. At a table, each card
draws a lot into the bits below its best score, and the card with the highest sum is played.
"""

from collections.abc import Callable, Sequence
from random import Random

from ..engine import NO_CARD, NOBODY, LegalMove, Outcome, View, check_turn
from ..engine.cache import Row, Shelf, StretchCache
from ..engine.containers import NO_NUMBER, QuickDealer, Stretch
from ..engine.move_cache import MoveCache, Option, Trials
from ..engine.named_table import view_of
from ..engine.table import Table
from ..rules import ASKED, Ruleset, all_effects

Rank = Callable[[Ruleset, str, Outcome], int]

HIGHEST_RANK = 2**14 - 2

_A_TOTAL = 2**17  # Above every lot.
_A_RANK = 2**31 * _A_TOTAL  # Above the widest gap between two totals.
_NO_MOVE = NO_NUMBER + _A_RANK
_BYTES_A_BEST = 300


class SimpleBot:
    """`rank(rules, card, outcome)` is higher for a better move, and must not read the two totals.

    Among equals, a `total_weight` of 1 prefers to leave a high total, and -1 a low one. A bot that
    `avoids_costs` keeps to the safe moves while it has any. One that `minds_partners` ranks what a
    move does to a partner as the opposite done to an opponent.
    """

    def __init__(
        self,
        name: str,
        rank: Rank,
        total_weight: int = 0,
        *,
        avoids_costs: bool = False,
        minds_partners: bool = False,
    ) -> None:
        self.__name__, self.rank, self.total_weight = name, rank, total_weight
        self.avoids_costs, self.minds_partners = avoids_costs, minds_partners

    def __call__(self, view: View, rng: Random) -> LegalMove:
        return rng.choice(self.best_moves(view))

    def best_moves(self, view: View) -> list[LegalMove]:
        check_turn(view)
        moves = (self.avoids_costs and view.safe_moves) or view.legal_moves
        return _best_of(moves, self.scores(view, moves))

    def scores(self, view: View, moves: Sequence[LegalMove]) -> list[int]:
        rules, total = view.rules, view.total
        if not (rules.teams and self.minds_partners):
            return [_score(self, rules, move, total, ()) for move in moves]
        following = {turns: _next_with_cards(view, view.direction * turns) for turns in (1, -1)}
        scores, team = [], rules.team_of(view.turn or 0)
        for move in moves:
            after = following[-1 if move._asks.reversed else 1]
            reached = (("previous", view.previous), ("next", after), ("chosen", move.target))
            partners = [who for who, s in reached if s is not None and rules.team_of(s) == team]
            scores.append(_score(self, rules, move, total, tuple(partners)))
        return scores


def _next_with_cards(view: View, direction: int) -> int | None:
    sizes, mover = view.hand_sizes, view.turn or 0
    seats = [(mover + step * direction) % len(sizes) for step in range(1, len(sizes))]
    return next(filter(sizes.__getitem__, seats), None)


def _score(
    bot: SimpleBot, rules: Ruleset, move: LegalMove, total: int, partners: tuple[str, ...]
) -> int:
    """`partners` has each `who` that reaches one."""
    key = (bot, partners) if partners else bot
    line = move._scores.get(key)
    if line is None:
        line = move._scores[key] = _line(bot, rules, move, partners)
    at_zero, slope = line
    return at_zero + slope * total


def _line(
    bot: SimpleBot, rules: Ruleset, move: LegalMove, partners: tuple[str, ...]
) -> tuple[int, int]:
    asks = move._asks
    opposite = {name: -getattr(asks, name) for name, (_, who) in ASKED.items() if who in partners}
    rank = bot.rank(rules, move.card, asks._replace(**opposite))
    weight = (-1 if "next" in partners else 1) * bot.total_weight * _A_TOTAL
    at_zero = max(-HIGHEST_RANK, min(rank, HIGHEST_RANK)) * _A_RANK + weight * asks.total
    return at_zero, weight * move._slopes[0]


def _best_of(moves: Sequence[LegalMove], scores: list[int]) -> list[LegalMove]:
    highest = max(scores, default=0)
    return [moves[place] for place, score in enumerate(scores) if score == highest]


class Best(Stretch):
    """A bot's best options with one card. Their score is the stretch's number.

    `naming` has those that name a player, and `plain` the others. `only` is the one plain option,
    if there is no other.
    """

    def __init__(self) -> None:
        self.plain: list[Option] = []
        self.naming: list[Option] = []
        self.only: Option | None = None

    def count_moves(self, table: Table) -> int:
        return len(self.plain) + len(self.naming) * (table.players_present - 1)


class Ranking:
    """One bot's `Best` of each card of one ruleset. Get it with `ranking_of`."""

    def __init__(self, rules: Ruleset, bot: SimpleBot) -> None:
        self.rules, self.bot, self.avoids_costs = rules, bot, bot.avoids_costs
        self.minds_partners = bot.minds_partners and rules.teams is not None
        self.singles_out = any(
            getattr(effect, "who", None) in ("previous", "next", "chosen")
            for effect in all_effects(rules)
        )
        self.moves = rules.derived(MoveCache)
        self.cache = StretchCache(rules, self._work_out)

    def best_among(self, moves: Sequence[LegalMove], total: int) -> list[LegalMove]:
        return _best_of(moves, [_score(self.bot, self.rules, move, total, ()) for move in moves])

    def _work_out(self, table: Table, card: int, copies: int, shelf: Shelf) -> Best:
        of_card, best = self.moves.of_card(table, card, copies), Best()
        best.lowest, best.highest = of_card.lowest, of_card.highest
        if self.bot.total_weight and len({move._slopes[0] for move in of_card.moves}) > 1:
            best.lowest = best.highest = table.total  # Another move may be best at the next total.
        moves = self.best_among(of_card.moves, table.total)
        for move in moves:
            option = move._option
            (best.naming if option.play.names_player else best.plain).append(option)
        best.at_zero, best.slope = moves[0]._scores[self.bot] if moves else (_NO_MOVE, 0)
        if len(best.plain) == len(moves) == 1:
            best.only = best.plain[0]
        best.is_a_number = best.only is not None or not moves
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
        self._moves = self._table.settings.rules.derived(MoveCache)

    def choose(self, ranking: Ranking) -> Option:
        table = self._table
        # While all hold cards, the next player is an opponent.
        if ranking.minds_partners and (
            ranking.singles_out or table.players_active < len(table.seats)
        ):
            return self._any_of(ranking.bot.best_moves(self.view()))
        option = self._pick(ranking)
        may_cost = ranking.avoids_costs and option.may_cost
        if not may_cost or not self._trials.costs(option, self.target):
            return option
        # Picking again only after a costly pick leaves the safe moves equally likely.
        safe = self._trials.safe(self._legal())
        return self._any_of(ranking.best_among(safe, table.total)) if safe else option

    def _pick(self, ranking: Ranking) -> Option:
        """One of the moves that rank best, whatever they cost."""
        table, luck = self._table, self._luck
        row, cards, total = ranking.cache.row(table, 0), table.mover.hand.cards, table.total
        highest, chosen = _NO_MOVE + _A_TOTAL, NO_CARD
        luck.advance()
        # Copies of a card draw the same lot, so that holding more of it does not favour it.
        for place in range(table.held):
            card = cards[place]
            score = row.number(card, total)
            if score == NO_NUMBER:
                score = self._score_with_lots(self._best(ranking, row, card), card)
            else:
                score += luck.lot(card)
            chosen = card if score > highest else chosen
            highest = max(score, highest)
        best, self.target = self._best(ranking, row, chosen), NOBODY
        return best.only if best.only is not None else self._one_of(best)

    def view(self) -> View:
        """The mover's."""
        legal = self._legal()
        return view_of(self._table, self._table.mover.number, legal, self._trials.safe(legal))

    def take(self, move: LegalMove) -> Option:
        """Picks one of the moves in that view."""
        self.target = NOBODY if move.target is None else move.target
        option: Option = move._option
        return option

    def _legal(self) -> tuple[LegalMove, ...]:
        self._table.mover.hand.sort()
        return self._moves.legal(self._table)

    def _best(self, ranking: Ranking, row: Row, card: int) -> Best:
        best: Best | None = row.get(card, self._table.total)
        if best is None:
            best = ranking.cache.find(self._table, card, self._table.mover.hand.count(card))
        return best

    def _score_with_lots(self, best: Best, card: int) -> int:
        """Each of several best moves draws a lot."""
        score = best.at_zero + best.slope * self._table.total
        if best.is_a_number:
            return score + self._luck.lot(card)
        return score + self._luck.highest_lot(card, best.count_moves(self._table))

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

    def _any_of(self, moves: list[LegalMove]) -> Option:
        return self.take(moves[self._luck.below(len(moves))])
