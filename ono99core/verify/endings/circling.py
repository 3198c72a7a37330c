"""A policy for an endless round, in which the players sit on their highest cards.

Each plays the card that they drew last, so the lowest cards go round through the reshuffles. It
plans a whole pass ahead, and so finds loops that leave no room to spare.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ...engine import NO_CARD
from ..witnesses.effort import Effort
from ..witnesses.options import Option
from ..witnesses.sketch import Sketch

_NEVER = 2**60


class _Gain(NamedTuple):
    """About the least and the most that a card need add to the total: enough to rank it."""

    least: int
    most: int


class Circling:
    """Plays its cards from high to low, or with `random` in an order of its own."""

    def __init__(self, start: Sketch, random: Random | None, effort: Effort) -> None:
        self._effort, self._gains = effort, _gains(start, effort)
        self._order = [random.random() if random else -gain.least for gain in self._gains]
        # Of two cards that can add as little, the one that needs the right moment is never late.
        self._rank = [(g.least, -g.most, self._order[card]) for card, g in enumerate(self._gains)]
        deck = sorted(start.table.settings.deck.cards, key=self._gains.__getitem__)
        number = sum(max(seat.hand.size - 1, 0) for seat in start.table.seats)
        self._sat_on = Counter(deck[len(deck) - number :])
        self._deal = min(start.dealer.hidden, default=0)

    def __call__(self, sketch: Sketch) -> Sketch | None:
        options = [option for option in sketch.moves() if _is_harmless(option)]
        self._effort.spend(2 + len(options) / 4)
        due = list(self._due(sketch))
        # The top discard misses the next stock, so the highest card is kept for last.
        wanted = set(due[:-1] if sketch.table.stock.size and len(due) > 1 else due[-1:])

        def urgency(option: Option) -> tuple[int, float, int]:
            if option.card not in wanted:
                return 5 if option.card == NO_CARD else 4, 0, option.outcome.total
            # Raise the total first, so that a card that sets it wastes little; lower it last.
            least = self._gains[option.card].least
            wastes = option.outcome.total - sketch.table.total > least
            stage = 3 if least < 0 else 2 if wastes else 1 if least == 0 else 0
            return stage, self._order[option.card], option.outcome.total

        self._effort.spend_on(sketch.table)
        following = sketch.after(min(options, key=urgency)) if options else None
        is_same_round = following and following.table.round == sketch.table.round
        return following if following and is_same_round and not following.table.over else None

    def _due(self, sketch: Sketch) -> Iterator[int]:
        """What the mover's newest card could be that will be played before the next reshuffle."""
        table, dealer = sketch.table, sketch.dealer
        newest = table.mover.hand.cards[-1]
        shuffle = dealer.shuffle_of(newest)
        shuffles = [dealer.shuffle_of(s.hand.cards[-1]) for s in table.seats if s.hand.size]
        number = shuffles.count(shuffle)
        if shuffle == dealer.shuffles - 1:
            number = max(1, table.stock.size + 1 - (len(shuffles) - number))
        spare = dealer.could_be(newest)
        for card in sorted(spare, key=self._rank.__getitem__):
            free = spare[card] - (self._sat_on[card] if shuffle == self._deal else 0)
            taken = max(0, min(free, number))
            yield from [card] * taken
            number -= taken


def _gains(start: Sketch, effort: Effort) -> list[_Gain]:
    total, table = start.rules.total, start.table.copy()
    table.owed, table.played = 1, 0
    gains = []
    for card in range(len(start.rules.cards)):
        found = []
        for before in (total.start, (total.start + total.highest) // 2, total.highest):
            table.total = before
            options = start.options.of_card(table, card, 1)
            effort.spend(1 + len(options) / 4)
            safe = [option.outcome.total for option in options if _is_harmless(option)]
            found += [min(safe) - before] if safe else []
        gains.append(_Gain(min(found, default=_NEVER), max(found, default=_NEVER)))
    return gains


def _is_harmless(option: Option) -> bool:
    play = option.play
    ends = play.round_ends or play.game_ends or play.wins or play.eliminates or play.sits_out
    return not ends and not play.lost.is_any()
