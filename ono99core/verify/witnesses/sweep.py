"""The directed search: outwards from the deal, by positions that are new in a way that matters.

With no aim it keeps them all, and so finds the shortest games. With one it keeps only those nearest
to the aim, and so can go on for hundreds of moves.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cache
from math import inf
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ...engine import Situation
from ..budget import Budget
from .sketch import Sketch, Step, cost_of_listing

# Further than any measure goes.
FAR = 2**31

# What an aim can be about. All the players work for the first seat.
MEASURES: dict[str, Callable[[Sketch], float]] = {
    "tokens": lambda sketch: sketch.table.seats[0].tokens,
    "points": lambda sketch: sketch.table.seats[0].points,
    # A token to spare is a step towards the next bust.
    "busts": lambda sketch: sketch.busts[0] + min(sketch.table.seats[0].tokens, 1) / 2,
    "held": lambda sketch: sketch.table.seats[0].hand.size,
    "tokens_in_play": lambda sketch: sum(seat.tokens for seat in sketch.table.seats),
    **{
        name: attrgetter(f"table.{name}")
        for name in ("round", *Situation._fields)
        if name not in ("copies", "held", "last_card")
    },
}

_OF_THE_TURN = ("players_in", "players_present", "owed", "played", "force")
_OF_THE_ORDER = frozenset({"direction", "direction_before", "next_player"})
_PASSES_WITHOUT_A_RECORD = 3
_LONGEST_WITHOUT_A_RECORD = 400


class Aim(NamedTuple):
    """Values to bring some measures to. Until they are reached, the total is brought to `pace`.

    A high pace hurries through the rounds, a low one keeps a round going, and None wanders.
    """

    values: tuple[tuple[str, int], ...] = ()
    pace: int | None = None
    width: float = inf

    def distance(self, sketch: Sketch) -> float:
        """The total changes with every move, so it counts only in the end."""
        gaps = {name: abs(MEASURES[name](sketch) - value) for name, value in self.values}
        of_the_total, of_the_rest = gaps.pop("total", 0), sum(gaps.values())
        return of_the_rest if of_the_rest >= 1 else of_the_total - 4 * FAR

    def total_wanted(self, sketch: Sketch) -> int | None:
        is_near = self.distance(sketch) < 0
        return dict(self.values).get("total", self.pace) if is_near else self.pace


_NO_AIM = Aim()


class Visit(NamedTuple):
    """A position, its moves, and the position after each, which is made once it is asked for."""

    sketch: Sketch
    steps: list[Step]
    after: Callable[[Step], Sketch | None]


class Sweep:
    """`reads` names the facts by which positions are told apart. Each `seed` takes other roads."""

    def __init__(
        self, reads: Collection[str], budget: Budget, aim: Aim = _NO_AIM, seed: int = 0
    ) -> None:
        self._budget, self._aim, self._random = budget, aim, Random(seed)
        self._minds_cards, self._counts_copies = "last_card" in reads, "copies" in reads
        names = [name for name in Situation._fields if name in reads]
        names = [*_OF_THE_TURN, *(name for name in names if name not in ("total", "copies"))]
        if aim.values or not _OF_THE_ORDER.isdisjoint(reads):
            names += ["direction", "skip", "mover.number"]
        if aim.values:
            names += ["stock.size", "dealer.shuffles"]
        self._of_the_table = attrgetter(*names)
        self._measures = [MEASURES[name] for name, _ in aim.values if name != "total"]
        self._seen: set[Hashable] = set()

    def visits(self, starts: Iterable[Sketch]) -> Iterator[Visit]:
        """Nearest first. It ends when nothing is new, or an aim has long come no nearer."""
        layer, record, since = starts, inf, 0
        while True:
            following: list[tuple[tuple[float, ...], Sketch]] = []
            for sketch in layer:
                if not self._budget:
                    return
                visit = self._visit(sketch)
                yield visit
                following += self._new_after(visit)
            if not following:
                return
            if self._aim.values:
                following.sort(key=lambda each: each[0])
                del following[int(self._aim.width) :]
                (distance, *_), best = following[0]
                since += 1
                if distance < record:
                    record, since = distance, 0
                passes = _PASSES_WITHOUT_A_RECORD * best.rules.deck_size
                if since > min(passes, _LONGEST_WITHOUT_A_RECORD):
                    return
            layer = [sketch for _, sketch in following]

    def _visit(self, sketch: Sketch) -> Visit:
        @cache
        def after(step: Step) -> Sketch | None:
            self._budget.spend(sketch.cost)
            return sketch.after(step)

        steps = sketch.steps(self._counts_copies)
        self._budget.spend(cost_of_listing(steps))
        total = self._aim.total_wanted(sketch) if self._aim.values else FAR
        if total is None:
            self._random.shuffle(steps)
        else:
            steps.sort(key=lambda step: abs(step.outcome.attempted_total - total))
        return Visit(sketch, steps, after)

    def _new_after(self, visit: Visit) -> Iterator[tuple[tuple[float, ...], Sketch]]:
        """The new positions one move on, each after its rank, of which the lowest is best."""
        kind, tried = self._kind(visit.sketch), Counter[Hashable]()
        for place, step in enumerate(visit.steps):
            # Like moves from like positions lead to like positions, so one of them is enough.
            effect = step.effect
            road = kind, effect, step.outcome.total, self._minds_cards and step.card
            if road in self._seen or tried[effect] >= self._aim.width:
                continue
            if following := visit.after(step):
                self._seen.add(road)
                tried[effect] += 1
                table = following.table
                cell = self._kind(following), table.total
                if not table.over and cell not in self._seen:
                    self._seen.add(cell)
                    yield self._rank(visit.sketch, following, place), following

    def _kind(self, sketch: Sketch) -> Hashable:
        return self._of_the_table(sketch.table), *(measure(sketch) for measure in self._measures)

    def _rank(self, before: Sketch, sketch: Sketch, place: int) -> tuple[float, ...]:
        aim, table = self._aim, sketch.table
        if not aim.values:
            return ()
        if not table.seats[0].is_in:
            return (inf,)
        is_calm = (table.round, table.players_in) == (before.table.round, before.table.players_in)
        is_restless = aim.pace is not None and aim.pace < 0 and not is_calm
        return aim.distance(sketch), table.seats[0].sitting_out, is_restless, place
