"""Goes outwards from the deal, and on only from positions that are new in some way that matters."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from ...engine import Seat, Situation
from ...rules import Ruleset, variables_read
from ..facts import spread
from .effort import Effort
from .options import Option
from .sketch import Sketch, scores_of, turn_of

_OPENINGS = 16
_ALWAYS_TOLD_APART = ("players_in", "players_present", "owed", "played", "force")


class Novelty(NamedTuple):
    """A position is new if none of its `kind` had its total; with `highest`, one as high."""

    kind: Callable[[Sketch], Hashable]
    highest: bool = False
    minds_cards: bool = False


def deals(rules: Ruleset, sizes: Iterable[int], effort: Effort) -> list[Sketch]:
    """A new game of each size. If cards are turned up, one for each card that could be first."""
    openings = spread(range(len(rules.cards)), _OPENINGS) if rules.turn_up else [0]
    found = []
    for players in sizes:
        for card in openings:
            effort.spend(1)
            found.append(Sketch(rules, players, card))
    return found


def sweep(
    starts: Sequence[Sketch], novelty: Novelty, effort: Effort, sparing: int | None = None
) -> Iterator[Sketch]:
    """Yields each new position, nearest first, but taking turns between stages of the game.

    No move on the way lays the card `sparing`.
    """
    order, queued = count(), Counter[Hashable]()
    queue: list[tuple[int, int, Sketch]] = []
    highest: dict[Hashable, int] = {}

    def is_new(kind: Hashable, total: int) -> bool:
        key = kind if novelty.highest else (kind, total)
        if key in highest and total <= highest[key]:
            return False
        highest[key] = total
        return True

    def enqueue(sketch: Sketch) -> None:
        stage = stage_of(sketch)
        queued[stage] += sketch.table.players_in**2
        heapq.heappush(queue, (queued[stage], next(order), sketch))

    for start in starts:
        enqueue(start)
    while queue and effort:
        sketch = heapq.heappop(queue)[2]
        yield sketch
        kind, moves = novelty.kind(sketch), sketch.moves()
        effort.spend(1 + len(moves) / 4)
        for option in sorted(moves, key=lambda option: -option.outcome.total):
            # Like moves from like positions lead to like positions, so one of them is enough.
            step, total = (
                (kind, option.effect, novelty.minds_cards and option.card),
                option.play.total,
            )
            key = step if novelty.highest else (step, total)
            if option.card == sparing or (key in highest and total <= highest[key]):
                continue
            effort.spend_on(sketch.table)
            if (following := sketch.after(option)) and is_new(step, total):
                table = following.table
                if not table.over and is_new(novelty.kind(following), table.total):
                    enqueue(following)


def one_of_each_effect(
    sketch: Sketch, options: Sequence[Option], effort: Effort
) -> Iterator[Sketch]:
    """The positions after these moves, less each move that has the effect of an earlier one."""
    effort.spend(1 + len(options) / 4)
    done: set[Hashable] = set()
    for option in options:
        if option.effect not in done:
            effort.spend_on(sketch.table)
            if following := sketch.after(option):
                done.add(option.effect)
                yield following


def stage_of(sketch: Sketch) -> Hashable:
    """How far the game has come: who is left, and the tokens of one player, the first who is in."""
    return sketch.table.players_in, sketch.table.players_present, _first_in(sketch).tokens


def by_situation(rules: Ruleset, reads: Iterable[str] = ()) -> Novelty:
    """Tells positions apart by what a card of the ruleset, or a question, can know of them."""
    read = {*variables_read(rules), *reads}
    names = [name for name in Situation._fields if name in read - {"total", "copies"}]
    if not read.isdisjoint({"direction", "direction_before", "next_player"}):
        names += ["direction", "skip"]
    if "seat" in read:
        names.append("mover.number")
    values = attrgetter(*_ALWAYS_TOLD_APART, *names)
    return Novelty(lambda sketch: values(sketch.table), minds_cards="last_card" in read)


def at_each_stage(novelty: Novelty) -> Novelty:
    return novelty._replace(kind=lambda sketch: (_seating(sketch), novelty.kind(sketch)))


def _first_in(sketch: Sketch) -> Seat:
    return sketch.table.seats[-1].next_in(1)


def _seating(sketch: Sketch) -> Hashable:
    table = sketch.table
    place = sum(seat.is_in for seat in table.seats[: table.mover.number])
    return stage_of(sketch), sketch.dealt_to, place, table.direction, table.owed, table.force


def _cards(sketch: Sketch) -> Hashable:
    hidden = tuple(tuple(cards.items()) for cards in sketch.dealer.hidden.values())
    return turn_of(sketch.table), scores_of(sketch.table), sketch.table.stock.size, hidden


# Hurries to a bust by each player in turn, and so through the rounds.
BY_HIGHEST_TOTAL = Novelty(_seating, highest=True)
BY_CARDS_LEFT = Novelty(_cards, minds_cards=True)
