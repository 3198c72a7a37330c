"""Ways to play that never vary, and put off the end. With one, a position may come again."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ...engine import NO_CARD, Outcome
from ...rules import Touch, fields_touching
from ..budget import Budget
from ..witnesses.sketch import Sketch, Step, cost_of_listing
from .exact import ends_the_round

Policy = Callable[[Sketch], Sketch | None]

_NEVER = 2**60
_FURTHEST_AIM = 100
_ENDINGS = Touch.ROUND_END | Touch.GAME_END | Touch.ELIMINATION | Touch.PRESENCE | Touch.TOKEN_LOSS
_harm = attrgetter(*fields_touching(_ENDINGS))


def does_harm(outcome: Outcome) -> bool:
    """Whether a move brings the end of the round nearer."""
    return any(_harm(outcome))


class _Gain(NamedTuple):
    """About the least and the most that a card need add to the total: enough to rank it."""

    least: int
    most: int


class Circling:
    """The players sit on their highest cards, and each plays the card that they drew last.

    So the lowest cards go round through the reshuffles. It plans a whole pass ahead, and finds
    loops that leave no room to spare. It plays them from high to low.
    """

    def __init__(self, start: Sketch, budget: Budget) -> None:
        self._budget, self._gains = budget, _gains(start, budget)
        # Of two cards that can add as little, the one that needs the right moment is never late.
        self._rank = [(gain.least, -gain.most) for gain in self._gains]
        deck = sorted(start.table.settings.deck.cards, key=self._gains.__getitem__)
        number = sum(max(seat.hand.size - 1, 0) for seat in start.table.seats)
        self._sat_on = Counter(deck[len(deck) - number :])
        self._deal = min(start.dealer.hidden, default=0)

    def __call__(self, sketch: Sketch) -> Sketch | None:
        steps = [step for step in sketch.steps() if not does_harm(step.outcome)]
        self._budget.spend(1 + len(steps) / 8)
        due = list(self._due(sketch))
        # The top discard misses the next stock, so the highest card is kept for last.
        wanted = set(due[:-1] if sketch.table.stock.size and len(due) > 1 else due[-1:])

        def urgency(step: Step) -> tuple[int, int, int]:
            if step.card not in wanted:
                return 5 if step.card == NO_CARD else 4, 0, step.outcome.total
            # Raise the total first, so that a card that sets it wastes little; lower it last.
            least = self._gains[step.card].least
            wastes = step.outcome.total - sketch.table.total > least
            stage = 3 if least < 0 else 2 if wastes else 1 if least == 0 else 0
            return stage, -least, step.outcome.total

        self._budget.spend(sketch.cost)
        following = sketch.after(min(steps, key=urgency)) if steps else None
        return None if following and ends_the_round(sketch.table, following.table) else following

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


def _gains(start: Sketch, budget: Budget) -> list[_Gain]:
    total, table = start.rules.total, start.table.copy()
    table.owed, table.played = 1, 0
    gains = []
    for card in range(len(start.rules.cards)):
        found = []
        for before in (total.start, (total.start + total.highest) // 2, total.highest):
            table.total = before
            steps = start.all_steps.of(table, [card])
            budget.spend(cost_of_listing(steps))
            safe = [step.outcome.total for step in steps if not does_harm(step.outcome)]
            found += [min(safe) - before] if safe else []
        gains.append(_Gain(min(found, default=_NEVER), max(found, default=_NEVER)))
    return gains


class Hovering:
    """Policies that keep the total near one value, and like each card a little more or less."""

    def __init__(self, start: Sketch, number: int, budget: Budget) -> None:
        total, random, self._budget = start.rules.total, Random(number), budget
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

        def dislike(step: Step) -> tuple[bool, bool, float]:
            return (
                self._keeps_old_cards and step.card not in newest,
                self._avoids_forcing and step.outcome.forced > 1,
                self._pull * abs(step.outcome.total - self._aim) - self._liking[step.card],
            )

        steps, done = sorted(sketch.steps(), key=dislike), set[Hashable]()
        self._budget.spend(cost_of_listing(steps))
        for step in steps:
            if step.effect not in done and (each := sketch.after(step)):
                self._budget.spend(sketch.cost)
                done.add(step.effect)
                if not each.table.over and each.table.players_in == sketch.table.players_in:
                    yield each


def _nearness_of_the_end(sketch: Sketch) -> int:
    counts_points = bool(sketch.table.settings.goal)
    return sum(seat.points * counts_points - seat.tokens for seat in sketch.table.seats)
