"""Looks for a round or a game that goes on for ever: real moves that bring the position back.

Each try follows a policy that never varies. So if play goes on and the total does not drift, a
position must come again.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from random import Random

from ...engine import NO_CARD, Table
from .circling import Circling
from .effort import Effort
from .loops import Loop, first_loop
from .options import Option
from .sketch import Sketch, turn_of
from .sweep import one_of_each_effect

_TRIES = 24
_MOST_SHUFFLES = 60
_MOST_SHUFFLES_OF_A_GAME = 400
# A blank is named up to a whole loop after it is drawn, so the real position lags by one loop.
_VISITS = 3

Policy = Callable[[Sketch], Sketch | None]


def find_endless_round(start: Sketch, effort: Effort) -> Loop | None:
    """A loop in the round that is being played, in which nobody leaves."""
    circling = Circling(start, effort)
    for number in range(_TRIES):
        random = Random(number)
        for policy in (circling.policy(number, random), _at_random(start, random, effort)):
            if not effort:
                return None
            totals: list[int] = []
            for sketch, has_looped in _follow(start, policy, _MOST_SHUFFLES, effort):
                totals.append(sketch.table.total)
                if has_looped and (loop := _loop_in(sketch, start, True, effort)):
                    return loop
                if drift := _steady_drift(totals):
                    circling.cancel(drift, policy, random)
                    break
    return None


def find_endless_game(start: Sketch, effort: Effort) -> Loop | None:
    """A loop that may run through several rounds."""
    for number in range(_TRIES):
        policy = _at_random(start, Random(number), effort, in_one_round=False)
        for sketch, has_looped in _follow(start, policy, _MOST_SHUFFLES_OF_A_GAME, effort):
            if has_looped and (loop := _loop_in(sketch, start, False, effort)):
                return loop
    return None


def _loop_in(sketch: Sketch, start: Sketch, in_one_round: bool, effort: Effort) -> Loop | None:
    effort.spend(3 * sketch.table.move_number)
    game = sketch.realise()
    return game and first_loop(game, start.table.move_number, in_one_round, effort.clock)


def _follow(
    sketch: Sketch, policy: Policy, most: int, effort: Effort
) -> Iterator[tuple[Sketch, bool]]:
    """Yields after each shuffle or wait, with whether the policy has gone round a loop twice."""
    visits = Counter[Hashable]()
    while effort and visits.total() < most and (following := policy(sketch)):
        is_shuffled = following.dealer.shuffles != sketch.dealer.shuffles
        has_waited = following.table.discards.size == sketch.table.discards.size
        sketch = following
        if is_shuffled or has_waited:
            visits[shape := _shape(sketch)] += 1
            yield sketch, visits[shape] == _VISITS
            if visits[shape] == _VISITS:
                return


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


def _steady_drift(totals: list[int]) -> int:
    """How far the total falls in two passes, once it has fallen for several."""
    recent = totals[-7::2]
    is_falling = len(totals) >= 9 and all(a > b for a, b in pairwise(recent))
    return (recent[-1] - recent[0]) // 3 if is_falling else 0


def _at_random(start: Sketch, random: Random, effort: Effort, in_one_round: bool = True) -> Policy:
    """Each card has a liking of its own, and the total is drawn, more or less, to one value."""
    total = start.rules.total
    span = min(total.highest - total.start, 200) + 1
    aim, pull = total.start + random.randint(-span, span), random.choice((0.0, 0.1, 1.0, 10.0))
    liking = {card: random.random() for card in range(NO_CARD, len(start.rules.cards))}

    def dislike(option: Option) -> float:
        return pull * abs(option.outcome.total - aim) - liking[option.card]

    def policy(sketch: Sketch) -> Sketch | None:
        before = sketch.table
        tried = one_of_each_effect(sketch, sorted(sketch.moves(), key=dislike), effort)
        alive = (s for s in tried if not s.table.over and s.table.players_in == before.players_in)
        if not in_one_round:
            return min(alive, key=lambda each: _nearness_of_the_end(each.table), default=None)
        fallback = None
        for each in alive:
            if (each.table.round, each.table.players_present) == (
                before.round,
                before.players_present,
            ):
                if _nearness_of_the_end(each.table) <= _nearness_of_the_end(before):
                    return each
                fallback = fallback or each
        return fallback

    return policy


def _nearness_of_the_end(table: Table) -> int:
    counts_points = bool(table.settings.goal)
    return sum(seat.points * counts_points - seat.tokens for seat in table.seats)
