"""The simple bots, on a bare table: each picks at random among the moves that it ranks best."""

from ..engine import NO_CARD, NOBODY, Situation, legal_plays, resolve
from ..engine.cache import SituationCache
from ..engine.containers import Pairs, Pile, QuickDealer
from ..engine.inputs import Play
from ..engine.table import Table
from ..rules import Ruleset
from .bots import RANKS, Rank, ways_out

# From the top, a card's entry holds the rank of its best moves, how many there are besides the
# first (in 19 bits), and the card (in 8). With a random lot in place of that count, the highest
# entry is the card to play.
_NOT_RANKED = 2**63 - 2**27  # Above all others, so that a card that lacks a rank is noticed.
_NO_MOVE = -_NOT_RANKED


class BestPlays(Pairs):
    """For each card, in one kind of situation: its entry, and the first of a bot's best plays.

    `moves` has all of those, with a play that names a player once for each whom it could name.
    """

    def __init__(self, kinds: int, entry: int) -> None:
        super().__init__(kinds, entry)
        self.moves: dict[int, list[Play]] = {}
        self.stuck: Play | None = None


class Ranking:
    """How one bot ranks the moves of one ruleset."""

    def __init__(self, rules: Ruleset, rank: Rank) -> None:
        self._rules, self._rank, self._ways_out = rules, rank, ways_out(rules)
        self.cache = SituationCache(rules, self._new_row, counts_targets=True)

    def _new_row(self) -> BestPlays:
        return BestPlays(len(self._rules.cards), _NOT_RANKED)

    def row_with(self, table: Table, card: int) -> BestPlays:
        """The row that ranks this card of the mover's."""
        copies = table.mover.hand.count(card)
        row: BestPlays = self.cache.row(table, copies if self.cache.reads_copies else 0)
        if row.number(card) == _NOT_RANKED:
            self._rank_card(row, card, table.situation(copies))
        return row

    def stuck(self, table: Table) -> Play:
        row: BestPlays = self.cache.row(table, 0)
        if row.stuck is None:
            row.stuck = Play(NO_CARD, resolve(self._rules, None, None, table.situation(0)))
        return row.stuck

    def _rank_card(self, row: BestPlays, number: int, situation: Situation) -> None:
        card = self._rules.cards[number]
        outcomes = [outcome for _, outcome in legal_plays(self._rules, card, situation)]
        is_way_out = card.name in self._ways_out
        ranks = [self._rank(self._rules, outcome, is_way_out) for outcome in outcomes]
        best, moves = max(ranks, default=0), []
        for outcome, rank in zip(outcomes, ranks, strict=True):
            if rank == best:
                targets = situation.players_present - 1 if outcome.names_player else 1
                moves += [Play(number, outcome)] * targets
        row.moves[number] = moves
        if moves:
            row.put(number, (best << 27) + (len(moves) - 1 << 8) + number, moves[0])
        else:
            row.put(number, _NO_MOVE, None)
        self.cache.grow(1 + len(moves))


def rankings(rules: Ruleset) -> dict[str, Ranking]:
    """Each simple bot's, by its name. Get them with `rules.derived(rankings)`."""
    return {name: Ranking(rules, rank) for name, rank in RANKS.items()}


class Chooser:
    """Picks moves by the dealer's chance. `target` is the seat that the last one names."""

    def __init__(self, dealer: QuickDealer, kinds: int) -> None:
        self._dealer, self.target = dealer, NOBODY
        self._gathered = BestPlays(kinds, _NO_MOVE)

    def choose(self, table: Table, ranking: Ranking) -> Play:
        self._dealer.advance()
        row: BestPlays | None = ranking.cache.memo.get(table, 0)
        if row is None or ranking.cache.reads_copies:
            row = self._gather(table, ranking)
        best = self._draw_lots(table.mover.hand, row)
        if best >= _NOT_RANKED:
            # The same lots again, or a game would depend on what the cache held.
            row = self._gather(table, ranking)
            best = self._draw_lots(table.mover.hand, row)
        if best >> 27 == _NO_MOVE >> 27:
            return ranking.stuck(table)
        card = best & 0xFF
        play: Play = row.value(card)
        if _further_moves(row.number(card)):
            return self._one_of_several(table, row.moves[card])
        if play.names_player:
            self._name_player(table, 0)
        return play

    def _gather(self, table: Table, ranking: Ranking) -> BestPlays:
        """A row that ranks every card of the hand, each by the copies that it has."""
        hand = table.mover.hand
        for place in range(hand.size):
            card = hand.cards[place]
            row = ranking.row_with(table, card)
            self._gathered.put(card, row.number(card), row.value(card))
            if _further_moves(row.number(card)):
                self._gathered.moves[card] = row.moves[card]
        return self._gathered

    def _draw_lots(self, hand: Pile, row: BestPlays) -> int:
        """The highest entry, with one lot for each move of a card, however many copies it has."""
        best, cards = _NO_MOVE, hand.cards
        for place in range(hand.size):
            entry, lot = row.number(cards[place]), self._dealer.lot(cards[place])
            if entry & 0x7FFFF00:
                for move in range(1, _further_moves(entry) + 1):
                    lot = max(lot, self._dealer.lot(move << 8 | cards[place]))
                entry &= ~0x7FFFF00
            best = max(best, entry | lot & 0x7FFFF00)
        return best

    def _one_of_several(self, table: Table, moves: list[Play]) -> Play:
        place = self._dealer.below(len(moves))
        play = moves[place]
        if play.names_player:
            self._name_player(table, place % (table.players_present - 1))
        return play

    def _name_player(self, table: Table, passed: int) -> None:
        """Names the first player who can be named, after passing over that many."""
        seat = table.mover
        while passed >= 0:
            seat = seat.left
            passed -= table.may_name(seat)
        self.target = seat.number


def _further_moves(entry: int) -> int:
    return entry >> 8 & 0x7FFFF
