"""Policies for an endless round, in which the players sit on their highest cards.

Each plays the card that they drew last, so the lowest cards go round through the reshuffles.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ...engine import NO_CARD
from .effort import Effort
from .options import Option
from .sketch import Sketch

_NEVER = 2**60
_FURTHEST_TOTAL_TRIED = 200


class _Gain(NamedTuple):
    """About the least and the most that a card need add to the total: enough to rank it."""

    least: int
    most: int
    forces: bool


class Circling:
    """Makes the policies, and keeps which cards go round."""

    def __init__(self, start: Sketch, effort: Effort) -> None:
        self.start, self.effort = start, effort
        self.gains = _gains(start, effort)
        self.deck = Counter({number: card.count for number, card in enumerate(start.rules.cards)})
        sat_on = sum(max(seat.hand.size - 1, 0) for seat in start.table.seats)
        number = self.deck.total() - sat_on
        # A player who owes two cards may have to play one that they sit on, so the cards that force
        # that are kept out of every other try.
        by_gain = sorted(self.deck.elements(), key=self.gains.__getitem__)
        forcing_last = sorted(by_gain, key=lambda card: self.gains[card].forces)
        self._circling = [Counter(by_gain[:number]), Counter(forcing_last[:number])]
        if self._circling[0] == self._circling[1]:
            self._circling.pop()

    def policy(self, number: int, random: Random) -> "_Plan":
        """The first tries play their cards from high to low, and later ones in any order."""
        which = number % len(self._circling)
        order = [-gain.least if number == which else random.random() for gain in self.gains]
        return _Plan(self, self._circling[which], order)

    def cancel(self, drift: int, policy: object, random: Random) -> None:
        """Swaps one card that goes round under that policy for one that is sat on."""
        if not isinstance(policy, _Plan):
            return
        gains, circling = self.gains, policy.circling
        swaps = [
            (out, back)
            for out in +circling
            for back in self.deck - circling
            if gains[out] != gains[back] and not gains[back].forces
        ]
        # A card is played in every pass through the stock, or in every other one.
        times = random.choice((1, 2))
        random.shuffle(swaps)
        if swaps:
            out, back = min(
                swaps, key=lambda s: abs(drift + times * (gains[s[1]].least - gains[s[0]].least))
            )
            circling.update({out: -1, back: 1})


def _gains(start: Sketch, effort: Effort) -> list[_Gain]:
    total, table = start.rules.total, start.table.copy()
    top = (
        min(total.highest, total.start + _FURTHEST_TOTAL_TRIED)
        if total.limit is None
        else total.limit
    )
    table.owed, table.played = 1, 0
    gains = []
    for card in range(len(start.rules.cards)):
        found, forces = [], False
        for table.total in sorted({total.start, (total.start + top) // 2, top}):
            options = start.options.of_card(table, card, 1)
            effort.spend(1 + len(options) / 4)
            safe = [o.outcome for o in options if not o.play.round_ends and not o.play.game_ends]
            found += [min(outcome.total for outcome in safe) - table.total] if safe else []
            forces = forces or any(outcome.forced > 1 for outcome in safe)
        gains.append(_Gain(min(found, default=_NEVER), max(found, default=_NEVER), forces))
    return gains


class _Plan:
    """How the players and the shuffles co-operate."""

    def __init__(self, maker: Circling, circling: Counter[int], order: list[float]) -> None:
        self.circling, self._order = circling, order
        self._gains, self._effort = maker.gains, maker.effort
        self._sat_on = maker.deck - circling
        self._deal = min(maker.start.dealer.hidden, default=0)
        # Of two cards that can add as little, the one that needs the right moment is never late.
        self._rank = [(g.least, -g.most, order[card]) for card, g in enumerate(self._gains)]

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

        self._effort.spend_on(sketch)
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


def _is_harmless(option: Option) -> bool:
    play = option.play
    ends = play.round_ends or play.game_ends or play.wins or play.eliminates or play.sits_out
    return not ends and not (play.lost.is_any() and not play.gained.is_any())
