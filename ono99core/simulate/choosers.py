"""The simple bots, on a bare table: each picks at random among the moves that it ranks best."""

from ..engine import NO_CARD, NOBODY, Situation, legal_plays, resolve
from ..engine.cache import SituationCache
from ..engine.containers import Numbers, QuickDealer
from ..engine.table import Play, Seat, Table
from ..rules import MOST_HELD, Ruleset
from .bots import RANKS, Rank, ways_out

# The numbers that a row has for each card: the rank of its best plays, where those start in
# `plays`, and how many of them name no player, and how many do. The former come first.
RANK, FIRST, PLAIN, NAMING, NUMBERS = range(5)
NOT_RANKED = 0  # Ranks are made odd, so none is this.
NO_MOVE = -(2**62)


class BestPlays:
    """A bot's best plays of each card, in one kind of situation."""

    def __init__(self, kinds: int) -> None:
        self.numbers = Numbers(kinds * NUMBERS)
        self.plays: list[Play] = []
        self.stuck: Play | None = None


class Ranking:
    """How one bot ranks the moves of one ruleset."""

    def __init__(self, rules: Ruleset, rank: Rank) -> None:
        self._rules, self._rank, self._ways_out = rules, rank, ways_out(rules)
        self.cache = SituationCache(rules, self._new_row)

    def _new_row(self) -> BestPlays:
        return BestPlays(len(self._rules.cards))

    def row_with(self, table: Table, card: int) -> BestPlays:
        """The row that ranks this card of the mover's."""
        copies = table.mover.hand.count(card)
        row: BestPlays = self.cache.row(table, copies if self.cache.reads_copies else 0)
        if row.numbers.at[card * NUMBERS + RANK] == NOT_RANKED:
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
        ranks = [2 * self._rank(self._rules, outcome, is_way_out) + 1 for outcome in outcomes]
        best = max(ranks, default=NO_MOVE)
        kept = [outcome for outcome, rank in zip(outcomes, ranks, strict=True) if rank == best]
        plain = [Play(number, outcome) for outcome in kept if not outcome.names_player]
        naming = [Play(number, outcome) for outcome in kept if outcome.names_player]
        # Another thread may be at this row too, so the plays go in at once, and the rank last.
        plays = plain + naming
        row.plays += plays
        at = number * NUMBERS
        row.numbers.at[at + FIRST] = row.plays.index(plays[0]) if plays else 0
        row.numbers.at[at + PLAIN], row.numbers.at[at + NAMING] = len(plain), len(naming)
        row.numbers.at[at + RANK] = best
        self.cache.grow(1 + len(plays))


def rankings(rules: Ruleset) -> dict[str, Ranking]:
    """Each simple bot's, by its name. Get them with `rules.derived(rankings)`."""
    return {name: Ranking(rules, rank) for name, rank in RANKS.items()}


class Chooser:
    """Picks moves by the dealer's chance. `target` is the seat that the last one names."""

    def __init__(self, dealer: QuickDealer) -> None:
        self._dealer, self.target = dealer, NOBODY
        self._moves_before = Numbers(MOST_HELD + 1)

    def choose(self, table: Table, ranking: Ranking) -> Play:
        """Numbers the moves of the hand, card by card, and draws one from the last run of bests.

        It takes no branch on a rank, since the processor could not foresee it.
        """
        hand, others = table.mover.hand, table.players_present - 1
        reads_copies, moves_before = ranking.cache.reads_copies, self._moves_before.at
        row: BestPlays = ranking.cache.row(table, 0)
        best, previous, moves, first_best = NO_MOVE, NO_CARD, 0, 0
        for place in range(hand.size):
            card = hand.cards[place]
            at = card * NUMBERS
            if reads_copies or row.numbers.at[at + RANK] == NOT_RANKED:
                row = ranking.row_with(table, card)
            numbers = row.numbers.at
            first_best = max(first_best, moves * (numbers[at + RANK] > best))
            best = max(best, numbers[at + RANK])
            counts = (numbers[at + RANK] == best) & (card != previous)
            moves += counts * (numbers[at + PLAIN] + numbers[at + NAMING] * others)
            moves_before[place + 1], previous = moves, card
        if moves == 0:
            return ranking.stuck(table)
        move, chosen = first_best + self._dealer.below(moves - first_best), 0
        for place in range(1, hand.size):
            chosen += moves_before[place] <= move
        card = hand.cards[chosen]
        if reads_copies or row.numbers.at[card * NUMBERS + RANK] == NOT_RANKED:
            row = ranking.row_with(table, card)
        return self._play_of(table, row, card * NUMBERS, move - moves_before[chosen])

    def _play_of(self, table: Table, row: BestPlays, at: int, move: int) -> Play:
        plain = row.numbers.at[at + PLAIN]
        if move >= plain:
            others = table.players_present - 1
            self.target = _named_seat(table, (move - plain) % others).number
            move = plain + (move - plain) // others
        return row.plays[row.numbers.at[at + FIRST] + move]


def _named_seat(table: Table, passed: int) -> Seat:
    """The first seat that the mover may name, after passing over that many."""
    seat = table.mover
    while passed >= 0:
        seat = seat.left
        passed -= table.may_name(seat)
    return seat
