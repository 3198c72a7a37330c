"""Bots that all play for one aim, such as the first seat's tokens, for hundreds of moves."""

from collections.abc import Callable, Iterator
from itertools import combinations, cycle, product
from random import Random

from ...engine import Table
from .effort import Effort
from .goals import Goal
from .options import Option
from .sketch import Sketch
from .sweep import one_of_each_effect

_MEASURES: dict[str, Callable[[Sketch], int]] = {
    "tokens": lambda sketch: sketch.table.seats[0].tokens,
    "points": lambda sketch: sketch.table.seats[0].points,
    "busts": lambda sketch: sketch.busts[0],
    "held": lambda sketch: sketch.table.seats[0].hand.size,
    "tokens_in_play": lambda sketch: sum(seat.tokens for seat in sketch.table.seats),
    "round": lambda sketch: sketch.table.round,
    "players_in": lambda sketch: sketch.table.players_in,
    "players_present": lambda sketch: sketch.table.players_present,
    "players_active": lambda sketch: sketch.table.players_active,
    "cards_laid": lambda sketch: sketch.table.cards_laid,
    "played": lambda sketch: sketch.table.played,
    "shuffles": lambda sketch: sketch.dealer.shuffles,
    "total": lambda sketch: sketch.table.total,
}
# The facts that go by another name than the measure that leads to them.
_MEASURED_BY = {
    "total_before": "total",
    "attempted_total": "total",
    "tokens_before": "tokens",
    "eliminated": "tokens",
    "points_before": "points",
    "copies": "held",
    "players_in_after": "players_in",
    "game_over": "players_in",
    "winners": "players_in",
    "new_round": "round",
    "reshuffled": "shuffles",
}
# These change with nearly every move, and must not drown the others.
_LIGHT = {"total": 0.01, "cards_laid": 0.1}
_STYLES = ("stall", "rush", "mix", "rush", "mix", "stall", "wander", "wander")
_PASSES_WITHOUT_A_RECORD = 3
_LONGEST_TRY = 400

# For each measure, 1 to drive it up or -1 to drive it down.
Aim = tuple[tuple[str, int], ...]


def aims_at_candidate(goal: Goal, start: Sketch) -> list[Aim]:
    """The way from the start to the prover's candidate, in all that the goal reads."""
    ways = {}
    for name in sorted(goal.reads & (goal.candidate or {}).keys()):
        measure = _MEASURED_BY.get(name, name)
        if goal.candidate and measure in _MEASURES and name.startswith(measure):
            gap = goal.candidate[name] - _MEASURES[measure](start)
            ways[measure] = (gap > 0) - (gap < 0)
    aim = tuple((measure, way) for measure, way in ways.items() if way)
    return [aim] if aim else []


def aims_at_extremes(goal: Goal, _start: Sketch) -> list[Aim]:
    """Up and down for each measure that the goal reads, and for each two of them."""
    read = {_MEASURED_BY.get(name, name) for name in goal.reads}
    measures = [measure for measure in _MEASURES if measure in read]
    return [
        tuple(zip(group, ways, strict=True))
        for group in (*combinations(measures, 1), *combinations(measures, 2))
        for ways in product((1, -1), repeat=len(group))
    ]


def aims_at_the_total(goal: Goal, _start: Sketch) -> list[Aim]:
    """Whatever a goal reads, the card that meets it may do so only at a far total."""
    is_done = any(_MEASURED_BY.get(name, name) == "total" for name in goal.reads)
    return [] if is_done else [(("total", 1),), (("total", -1),)]


class Bots:
    """Plays on from the best position so far, in one style after another, while that does better.

    `records` has each position that was better than all before it.
    """

    def __init__(self, start: Sketch, aim: Aim) -> None:
        self.records = [start]
        self._weights = [(_MEASURES[name], way * _LIGHT.get(name, 1)) for name, way in aim]
        self._way_of_total = dict(aim).get("total", 0)
        self._best = self._score(start)
        self._random = Random(0)
        # Cards that have set a record for the first seat, which the others leave to it.
        self._kept: set[int] = set()

    def play(self, effort: Effort) -> Iterator[Sketch]:
        """Yields every position on the way."""
        patience = min(_PASSES_WITHOUT_A_RECORD * self.records[0].rules.deck_size, _LONGEST_TRY)
        failures = 0
        for style in cycle(_STYLES):
            if failures == len(_STYLES):
                return
            failures += 1
            # The last record may be a dead end, so later tries start from further back.
            sketch: Sketch | None = self.records[max(-len(self.records), -1 - (failures // 3) ** 2)]
            moves_left = patience
            while sketch and moves_left:
                yield sketch
                mover, moves_left = sketch.table.mover.number, moves_left - 1
                sketch = self._move(sketch, style, effort)
                if sketch and (score := self._score(sketch)) > self._best:
                    self._best, failures, moves_left = score, 0, patience
                    self.records.append(sketch)
                    if mover == 0 and not self._way_of_total:
                        self._kept.add(sketch.table.last_card)

    def _score(self, sketch: Sketch) -> float:
        return sum(weight * measure(sketch) for measure, weight in self._weights)

    def _move(self, sketch: Sketch, style: str, effort: Effort) -> Sketch | None:
        """The best position one move on. Of moves with one effect, only one is tried."""
        before, moves = sketch.table, sketch.moves()
        tried = one_of_each_effect(
            sketch, sorted(moves, key=self._preference(before, style)), effort
        )
        alive = [each for each in tried if not each.table.over and each.table.seats[0].is_in]
        return max(alive, key=lambda each: self._merit(before, each, style), default=None)

    def _preference(self, table: Table, style: str) -> Callable[[Option], tuple[bool, float]]:
        way = self._way_of_total or {"rush": 1, "stall": -1}.get(style, 0)
        if style == "wander":
            way = 0
        kept = self._kept if table.mover.number else ()
        return lambda option: (
            option.card in kept,
            -way * option.outcome.attempted_total if way else self._random.random(),
        )

    def _merit(self, before: Table, sketch: Sketch, style: str) -> tuple[bool, bool, float]:
        table, score = sketch.table, self._score(sketch)
        is_calm = table.round == before.round and table.players_in == before.players_in
        if style == "wander" and score <= self._best:
            return False, False, 0
        return score > self._best, is_calm and style == "stall", score
