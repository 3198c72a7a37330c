"""The simple bots, on a bare table: each picks at random among the moves that it ranks best."""

from ..engine import NO_CARD, NOBODY, Outcome, Situation, legal_plays, resolve
from ..engine.cache import SituationCache
from ..engine.containers import Pairs, Pile, QuickDealer
from ..engine.inputs import Play
from ..engine.table import Table
from ..rules import MOST_HELD, Ruleset
from .bots import RANKS, Rank, ways_out

# From the top, a card's entry holds the rank of its best moves, how many there are besides the
# first (in 19 bits), and the card (in 8). With a random lot in place of that count, the highest
# entry is the card to play.
_NOT_RANKED = 2**63 - 2**27  # Above all others, so that a card that lacks a rank is noticed.
_NO_MOVE = -_NOT_RANKED
_MOST_SHARED = 10_000


class BestPlays(Pairs):
    """For each card, in one kind of situation: its entry, and the first of a bot's best plays.

    `moves` has all of those, with a play that names a player once for each whom it could name.
    If a rule reads `copies`, a card has a place for each number of them, `stride` apart.
    """

    def __init__(self, places: int, entry: int) -> None:
        super().__init__(places, entry)
        self.stride = 0
        self.moves: dict[int, list[Play]] = {}
        self.stuck: Play | None = None

    def place_of(self, card: int, hand: Pile) -> int:
        return card + self.stride * (hand.count(card) - 1) if self.stride else card


class Ranking:
    """How one bot ranks the moves of one ruleset."""

    def __init__(self, rules: Ruleset, rank: Rank) -> None:
        self._rules, self._rank, self._ways_out = rules, rank, ways_out(rules)
        self.cache = SituationCache(rules, self._new_row, counts_targets=True)
        self._plays: dict[tuple[object, ...], Play] = {}

    def _new_row(self) -> BestPlays:
        cards = self._rules.cards
        stride = len(cards) if self.cache.reads_copies else 0
        further_places = stride * (min(max([card.count for card in cards]), MOST_HELD) - 1)
        self.cache.grow(further_places // 8)
        row = BestPlays(len(cards) + further_places, _NOT_RANKED)
        row.stride = stride
        return row

    def rank_hand(self, table: Table, row: BestPlays) -> None:
        """Fills in what the row lacks of the mover's cards."""
        hand = table.mover.hand
        situation = table.situation(1)
        for card in hand.to_list():
            place = row.place_of(card, hand)
            if row.number(place) == _NOT_RANKED:
                if row.stride:
                    situation = table.situation(hand.count(card))
                self._rank_card(row, place, card, situation)

    def stuck(self, table: Table, row: BestPlays) -> Play:
        if row.stuck is None:
            row.stuck = Play(NO_CARD, resolve(self._rules, None, None, table.situation(0)))
        return row.stuck

    def _rank_card(self, row: BestPlays, place: int, number: int, situation: Situation) -> None:
        card = self._rules.cards[number]
        outcomes = [outcome for _, outcome in legal_plays(self._rules, card, situation)]
        is_way_out = card.name in self._ways_out
        ranks = [self._rank(self._rules, outcome, is_way_out) for outcome in outcomes]
        best, moves = max(ranks, default=0), []
        for outcome, rank in zip(outcomes, ranks, strict=True):
            if rank == best:
                targets = situation.players_present - 1 if outcome.names_player else 1
                moves += [self._shared_play(number, outcome, situation.total)] * targets
        row.moves[place] = moves
        if moves:
            row.put(place, (best << 27) + (len(moves) - 1 << 8) + number, moves[0])
        else:
            row.put(place, _NO_MOVE, None)
        self.cache.grow(1 + len(moves))

    def _shared_play(self, card: int, outcome: Outcome, total: int) -> Play:
        """Most cards do the same at any total, and a few plays stay in the processor's cache."""
        if len(self._plays) > _MOST_SHARED:
            self._plays = {}
        change, asked = outcome.total - total, outcome._replace(total=0, attempted_total=0)
        play = self._plays.get((card, change, asked))
        if play is None:
            relative = outcome._replace(total=change)
            play = self._plays[card, change, asked] = Play(card, relative, is_relative=True)
        return play


def rankings(rules: Ruleset) -> dict[str, Ranking]:
    """Each simple bot's, by its name. Get them with `rules.derived(rankings)`."""
    return {name: Ranking(rules, rank) for name, rank in RANKS.items()}


class Chooser:
    """Picks moves by the dealer's chance. `target` is the seat that the last one names."""

    def __init__(self, dealer: QuickDealer) -> None:
        self._dealer, self.target = dealer, NOBODY

    def choose(self, table: Table, ranking: Ranking) -> Play:
        self._dealer.advance()
        row: BestPlays | None = ranking.cache.memo.get(table, 0)
        if row is None:
            row = ranking.cache.row(table, 0)
        hand = table.mover.hand
        best = self._draw_lots(hand, row)
        if best >= _NOT_RANKED:
            # The same lots again, or a game would depend on what the cache held.
            ranking.rank_hand(table, row)
            best = self._draw_lots(hand, row)
        if best >> 27 == _NO_MOVE >> 27:
            return ranking.stuck(table, row)
        place = row.place_of(best & 0xFF, hand)
        if _further_moves(row.number(place)):
            return self._one_of_several(table, row.moves[place])
        play: Play = row.value(place)
        if play.names_player:
            self._name_player(table, 0)
        return play

    def _draw_lots(self, hand: Pile, row: BestPlays) -> int:
        """The highest entry, with one lot for each move of a card, however many copies it has."""
        best, cards = _NO_MOVE, hand.cards
        for place in range(hand.size):
            entry = row.number(row.place_of(cards[place], hand))
            if entry & 0x7FFFF00:
                lot = self._dealer.lot(cards[place], 1 + _further_moves(entry))
                entry &= ~0x7FFFF00
            else:
                lot = self._dealer.lot(cards[place], 1)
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
