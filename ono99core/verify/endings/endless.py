"""Looks for a round or a game that goes on for ever: real moves that bring the position back.

Each try follows a policy that never varies. So if play goes on and the total does not drift, a
position must come again.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from random import Random

from ..witnesses.effort import Effort
from ..witnesses.options import Option
from ..witnesses.sketch import Sketch, turn_of
from ..witnesses.sweep import one_of_each_effect
from .circling import Circling
from .loops import Loop, first_loop

_TRIES = 120
_TRIES_TO_ONE_OF_CIRCLING = 5
_MOST_SHUFFLES = 30
_FURTHEST_AIM = 100
# A blank is named up to a whole loop after it is drawn, so the real position lags by one loop.
_VISITS = 3

Policy = Callable[[Sketch], Sketch | None]


def find_endless_round(start: Sketch, effort: Effort) -> Loop | None:
    """A loop in the round that is being played, in which nobody leaves."""
    for number in range(_TRIES):
        if number % _TRIES_TO_ONE_OF_CIRCLING == 0:
            policy: Policy = Circling(start, Random(number) if number else None, effort)
        else:
            policy = _Hovering(start, number, effort).in_one_round
        sketch = _follow(start, policy, _MOST_SHUFFLES, effort)
        loop = _loop_in(sketch, start, True, effort)
        if loop or not effort:
            return loop
    return None


def find_endless_game(start: Sketch, effort: Effort) -> Loop | None:
    """A loop that may run through several rounds."""
    for number in range(_TRIES):
        policy = _Hovering(start, number, effort).through_rounds
        # It may take a round for each player before the same one starts again.
        sketch = _follow(start, policy, _MOST_SHUFFLES + start.dealt_to, effort)
        loop = _loop_in(sketch, start, False, effort)
        if loop or not effort:
            return loop
    return None


def _loop_in(
    sketch: Sketch | None, start: Sketch, in_one_round: bool, effort: Effort
) -> Loop | None:
    if sketch is None or (game := sketch.realise()) is None:
        return None
    effort.spend(3 * game.move_number)
    return first_loop(game, start.table.move_number, in_one_round, effort.clock)


def _follow(sketch: Sketch, policy: Policy, most: int, effort: Effort) -> Sketch | None:
    """Plays until the policy has gone round a loop twice, or has shuffled too often to find one."""
    visits = Counter[Hashable]()
    totals: list[int] = []
    while len(totals) < most and not _is_drifting_down(totals):
        if not effort or not (following := policy(sketch)):
            break
        is_shuffled = following.dealer.shuffles != sketch.dealer.shuffles
        has_waited = following.table.discards.size == sketch.table.discards.size
        sketch = following
        if is_shuffled or has_waited:
            visits[shape := _shape(sketch)] += 1
            if visits[shape] == _VISITS:
                return sketch
            if is_shuffled and visits[shape] == 1:
                totals.append(sketch.table.total)
    return None


def _shape(sketch: Sketch) -> Hashable:
    """What a policy's next moves depend on. Shuffles are numbered from the oldest with a blank."""
    table, dealer = sketch.table, sketch.dealer
    ages = {shuffle: -1 - age for age, shuffle in enumerate(dealer.hidden)}
    hands = tuple(
        tuple(ages.get(dealer.shuffle_of(card), card) for card in seat.hand.cards)
        for seat in table.seats
    )
    hidden = tuple(tuple(cards.items()) for cards in dealer.hidden.values())
    return table.total, turn_of(table), table.starter, table.last_card, hands, hidden


def _is_drifting_down(totals: list[int]) -> bool:
    """Whether the total has fallen over each two of the last several passes."""
    return len(totals) >= 11 and all(a > b for a, b in pairwise(totals[-9::2]))


class _Hovering:
    """Policies that keep the total near one value, and like each card a little more or less."""

    def __init__(self, start: Sketch, number: int, effort: Effort) -> None:
        total, random, self._effort = start.rules.total, Random(number), effort
        self._nearness_at_start = _nearness_of_the_end(start)
        room = min(total.highest - total.start, _FURTHEST_AIM)
        # Most aims leave room for the total to swing, and some lie far down.
        offset = random.randint(-room, room) * 2 // 3 - room // 2 * (number % 4 == 0)
        self._aim = max(total.lowest, total.start + offset)
        self._liking = [random.random() for _ in range(len(start.rules.cards) + 1)]
        self._pull = random.choice((1, 1, 1, 0))
        # Old cards that stay in the hand are fewer things that have to come round again.
        self._keeps_old_cards = random.random() < 0.85
        self._avoids_forcing = random.random() < 0.6

    def in_one_round(self, sketch: Sketch) -> Sketch | None:
        """A move that costs is a last resort, and must be made up for before another."""
        before, costly, nearness = sketch.table, None, _nearness_of_the_end(sketch)
        for each in self._tried(sketch):
            table = each.table
            if table.round == before.round and table.players_present == before.players_present:
                if _nearness_of_the_end(each) <= nearness:
                    return each
                costly = costly or each
        return costly if nearness <= self._nearness_at_start else None

    def through_rounds(self, sketch: Sketch) -> Sketch | None:
        return min(self._tried(sketch), key=_nearness_of_the_end, default=None)

    def _tried(self, sketch: Sketch) -> Iterator[Sketch]:
        """The positions after the moves that put nobody out of the game, most liked first."""
        newest = sketch.dealer.could_be(sketch.table.mover.hand.cards[-1])

        def dislike(option: Option) -> tuple[bool, bool, float]:
            return (
                self._keeps_old_cards and option.card not in newest,
                self._avoids_forcing and option.outcome.forced > 1,
                self._pull * abs(option.outcome.total - self._aim) - self._liking[option.card],
            )

        for each in one_of_each_effect(sketch, sorted(sketch.moves(), key=dislike), self._effort):
            if not each.table.over and each.table.players_in == sketch.table.players_in:
                yield each


def _nearness_of_the_end(sketch: Sketch) -> int:
    counts_points = bool(sketch.table.settings.goal)
    return sum(seat.points * counts_points - seat.tokens for seat in sketch.table.seats)
