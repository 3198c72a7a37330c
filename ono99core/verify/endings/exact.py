"""Solves a small game: every deal, every move and every draw, on the real table."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ...engine import SEAT_STATE, TABLE_STATE, Table
from ...rules import Action, Ruleset, all_effects, variables_read
from ..budget import Budget
from ..witnesses.sketch import Sketch, Step

# A witness goes round its loop so often, since the order of the stock takes a lap to settle.
_LAPS = 3


class Deal(NamedTuple):
    """A round whose hands are not known yet. As the result of a move, it is the end of a round."""

    state: Hashable


class States:
    """Tells tables apart by all that they remember, less what is sure to have no bearing on an end.

    Get it with `rules.derived(States)`.
    """

    def __init__(self, rules: Ruleset) -> None:
        reached = {each.who for each in all_effects(rules) if isinstance(each, Action)}
        counts = {
            "dealt_by": False,
            "round": rules.points and rules.points.rounds,
            "points": rules.points and rules.points.goal,
            "starter": rules.next_starter == "rotate",
            "previous": "previous" in reached,
            **{name: name in variables_read(rules) for name in ("cards_laid", "last_card")},
            "stock_size": False,  # It is the stock's own size.
        }
        of_a_table, of_a_seat = (
            [name for name in names if counts.get(name, True)]
            for names in (TABLE_STATE, SEAT_STATE)
        )
        self._of_a_table = attrgetter(*of_a_table, "mover.number", "stock.size")
        self._of_a_seat = attrgetter(*of_a_seat, "hand.size")

    def without_cards(self, table: Table) -> Hashable:
        return self._of_a_table(table), *map(self._of_a_seat, table.seats)

    def with_cards(self, table: Table) -> Hashable:
        """The stock holds the rest, in any order. Of the discards, only the top one has a place."""
        hands = (tuple(seat.hand.cards) for seat in table.seats)
        discards = (*sorted(table.discards.cards[:-1]), *table.discards.cards[-1:])
        return self.without_cards(table), discards, *hands


def every_way(make: Callable[[list[int]], Sketch | None]) -> Iterator[Sketch]:
    """What `make(picks)` gives, for each way that the dealer's choices could go."""
    picks: list[int] = []
    while made := make(picks):
        yield made
        choices = made.dealer.choices
        picks += [0] * (len(choices) - len(picks))
        while picks and picks[-1] + 1 == choices[len(picks) - 1]:
            picks.pop()
        if not picks:
            return
        picks[-1] += 1


def ends_the_round(before: Table, after: Table) -> bool:
    return after.over or after.round != before.round


_OVER = Deal("the game is over")


class Solution:
    """The positions of games of some sizes, as far as the budget goes; else it `is_whole`.

    With `one_round`, no later round is dealt. `moves` has, for each position and each of its moves,
    where that can lead. A deal has one such move, which leads to each way that the cards can fall.
    """

    def __init__(
        self, rules: Ruleset, sizes: Iterable[int], budget: Budget, one_round: bool
    ) -> None:
        self._states, self._budget, self._one_round = rules.derived(States), budget, one_round
        self.moves: dict[Hashable, list[set[Hashable]]] = {}
        # The first game that came to each position, which is a shortest one.
        self.sketches: dict[Hashable, Sketch] = {}
        self._queue = deque[Hashable]()
        # Whether a round can go another way for the tokens and points that it starts with.
        self.minds_the_scores = False
        self.first_deals = {
            size: self._reach(map(self._dealt, every_way(partial(Sketch, rules, size))))
            for size in sizes
        }
        while self._queue and budget:
            node = self._queue.popleft()
            moves = [self._reach(ways) for ways in self._ways_on(node, self.sketches[node])]
            if budget:  # Else some ways may be missing.
                self.moves[node] = moves
        self.is_whole = len(self.moves) == len(self.sketches)

    def deals_to(self, players: int) -> list[Hashable]:
        return [node for node in self.with_players_in(players) if isinstance(node, Deal)]

    def with_players_in(self, players: int) -> list[Hashable]:
        return [node for node, each in self.sketches.items() if each.table.players_in == players]

    def stuck(self, with_luck: bool) -> set[Hashable]:
        """The positions from which the round cannot be ended, with the best draws or the worst."""
        pending = {node for node in self.moves if not isinstance(node, Deal)}
        # How many more of a move's results must be free, before its position is.
        lacking = Counter[tuple[Hashable, int]]()
        sources = defaultdict[Hashable, list[tuple[Hashable, int]]](list)
        free = []
        for node in pending:
            for number, results in enumerate(self.moves[node]):
                needed = 1 if with_luck else len(results)
                lacking[node, number] = needed - len(results - pending)
                free += [node] if lacking[node, number] <= 0 else []
                for result in results & pending:
                    sources[result].append((node, number))
        while free:
            if (node := free.pop()) in pending:
                pending.remove(node)
                lacking.subtract(sources[node])
                free += [move[0] for move in sources[node] if lacking[move] <= 0]
        return pending

    def longest(self, deals: Iterable[Hashable], through_deals: bool) -> int | Sketch:
        """The most moves from one of these deals to the end; or a game that goes round a loop."""
        deals = list(deals)
        came_from: dict[Hashable, Hashable | None] = dict.fromkeys(deals)
        graph: dict[Hashable, list[Hashable]] = {}
        queue = deque(deals)
        while queue:
            results = set().union(*self.moves.get(node := queue.popleft(), ()))
            graph[node] = sorted(
                (each for each in results if through_deals or not isinstance(each, Deal)), key=repr
            )
            queue += [each for each in graph[node] if each not in came_from]
            came_from |= {each: node for each in graph[node] if each not in came_from}
        moves: dict[Hashable, int] = {}
        try:
            for node in TopologicalSorter(graph).static_order():
                further = max((moves[each] for each in graph[node]), default=0)
                moves[node] = further + (not isinstance(node, Deal))
        except CycleError as error:
            loop = error.args[1][::-1]
            way = [loop[0]]
            while (earlier := came_from[way[0]]) is not None:
                way.insert(0, earlier)
            return self._walk(way + loop[1:] * _LAPS)
        return max(moves[deal] for deal in deals)

    def _walk(self, nodes: list[Hashable]) -> Sketch:
        sketch, self._budget = self.sketches[nodes[0]], Budget()
        for node, wanted in pairwise(nodes):
            ways = (way for ways in self._ways_on(node, sketch) for way in ways)
            sketch = next(following for found, following in ways if found == wanted)
        return sketch

    def _reach(self, ways: Iterable[tuple[Hashable, Sketch]]) -> set[Hashable]:
        nodes = set()
        for node, sketch in ways:
            nodes.add(node)
            if node not in self.sketches and node is not _OVER:
                self.sketches[node] = sketch
                self._queue.append(node)
            if not self._budget:
                break
        return nodes

    def _ways_on(
        self, node: Hashable, sketch: Sketch
    ) -> Iterator[Iterable[tuple[Hashable, Sketch]]]:
        if isinstance(node, Deal):
            yield self._named(sketch)
            return
        for step in sketch.steps():
            if ways := list(every_way(partial(sketch.after, step))):
                self._budget.spend(len(ways) * (1 / 2 + sketch.cost))
                self.minds_the_scores |= _minds_the_scores(step)
                yield (each for way in ways for each in self._after(sketch, way))

    def _after(self, before: Sketch, sketch: Sketch) -> Iterable[tuple[Hashable, Sketch]]:
        if not ends_the_round(before.table, sketch.table):
            return self._named(sketch)
        return [(_OVER, sketch) if sketch.table.over or self._one_round else self._dealt(sketch)]

    def _dealt(self, sketch: Sketch) -> tuple[Hashable, Sketch]:
        table = sketch.table
        return Deal((self._states.without_cards(table), *table.discards.cards)), sketch

    def _named(self, sketch: Sketch) -> Iterator[tuple[Hashable, Sketch]]:
        for each in sketch.with_cards_named(self._budget):
            yield self._states.with_cards(each.table), each


def _minds_the_scores(step: Step) -> bool:
    play = step.option.play
    return bool(play.settles and not (play.round_ends or play.game_ends))
