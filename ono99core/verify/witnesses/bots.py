"""Bots that all play for one aim, such as the first seat's tokens, for hundreds of moves."""

from collections.abc import Callable, Iterator
from itertools import combinations, cycle, product
from random import Random

from ...engine import Table
from ...rules import Ruleset
from .effort import Effort
from .goals import Goal
from .options import Option
from .sketch import Sketch
from .sweep import one_of_each_effect

_MEASURES: dict[str, Callable[[Sketch], float]] = {
    "tokens": lambda sketch: sketch.table.seats[0].tokens,
    "points": lambda sketch: sketch.table.seats[0].points,
    # A token to spare is a step towards the next bust.
    "busts": lambda sketch: sketch.busts[0] + min(sketch.table.seats[0].tokens, 1) / 2,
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
_STYLES = ("stall", "rush", "mix", "rush", "mix", "stall", "wander", "wander")
_PASSES_WITHOUT_A_RECORD = 3
_LONGEST_TRY = 400

# Further than any measure goes.
_FAR = 2**31

# Measures, each with the value to bring it to.
Aim = tuple[tuple[str, int], ...]


def aims_at_candidate(goal: Goal) -> list[Aim]:
    """The values of the prover's candidate, in all that the goal reads."""
    candidate = goal.candidate or {}
    values = {
        measure: candidate[name]
        for name in sorted(goal.reads & candidate.keys())
        if (measure := _MEASURED_BY.get(name, name)) in _MEASURES and name.startswith(measure)
    }
    return [tuple(values.items())] if values else []


def aims_at_the_end(goal: Goal, rules: Ruleset) -> list[Aim]:
    """A game on points ends by them, or by its rounds."""
    if not rules.points or goal.reads.isdisjoint({"game_over", "winners"}):
        return []
    return [(("points" if rules.points.goal else "round", _FAR),)]


def aims_at_extremes(goal: Goal) -> list[Aim]:
    """Up and down for each measure that the goal reads, and for each two but the total."""
    read = {_MEASURED_BY.get(name, name) for name in goal.reads}
    measures = [measure for measure in _MEASURES if measure in read]
    pairs = [pair for pair in combinations(measures, 2) if "total" not in pair]
    return [
        tuple(zip(group, values, strict=True))
        for group in (*combinations(measures, 1), *pairs)
        for values in product((_FAR, -_FAR), repeat=len(group))
    ]


def aims_at_the_total(goal: Goal) -> list[Aim]:
    """Whatever a goal reads, the card that meets it may do so only at a far total."""
    is_done = any(_MEASURED_BY.get(name, name) == "total" for name in goal.reads)
    return [] if is_done else [(("total", _FAR),), (("total", -_FAR),)]


class Bots:
    """Plays on from the best position so far, in one style after another, while that does better.

    `records` has each position that was better than all before it.
    """

    def __init__(self, start: Sketch, aim: Aim) -> None:
        self.records = [start]
        self._aim = dict(aim)
        self._total = self._aim.pop("total", None)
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
                    if mover == 0 and score[0] > self._best[0]:
                        self._kept.add(sketch.table.last_card)
                    self._best, failures, moves_left = score, 0, patience
                    self.records.append(sketch)

    def _score(self, sketch: Sketch) -> tuple[float, int]:
        """How near the aim is. The total changes with every move, so it counts only in the end."""
        others = -sum(abs(_MEASURES[name](sketch) - value) for name, value in self._aim.items())
        if self._total is None or others <= -1:
            return others, -2 * _FAR
        return 0, -abs(sketch.table.total - self._total)

    def _move(self, sketch: Sketch, style: str, effort: Effort) -> Sketch | None:
        """The best position one move on. Of moves with one effect, only one is tried."""
        total = {"rush": _FAR, "stall": -_FAR}.get(style)
        if self._total is not None and style != "wander" and self._score(sketch)[0] == 0:
            total = self._total
        kept = self._kept if sketch.table.mover.number else ()

        def dislike(option: Option) -> tuple[bool, bool, float]:
            outcome = option.outcome
            gap = self._random.random() if total is None else abs(outcome.attempted_total - total)
            return option.card in kept, style == "rush" and not outcome.bust, gap

        tried = one_of_each_effect(sketch, sorted(sketch.moves(), key=dislike), effort)
        alive = [each for each in tried if not each.table.over and each.table.seats[0].is_in]
        return max(alive, key=lambda each: self._merit(sketch.table, each, style), default=None)

    def _merit(self, before: Table, sketch: Sketch, style: str) -> tuple[float, ...]:
        table, score = sketch.table, self._score(sketch)
        is_calm = table.round == before.round and table.players_in == before.players_in
        if style == "wander" and score <= self._best:
            return (False,)
        is_present = not table.seats[0].sitting_out
        return score > self._best, is_present, is_calm and style == "stall", *score
