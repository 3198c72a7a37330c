"""Proves of a position in a game of any size that no round can ever end from it.

It plays on in every way until nothing new comes up, and gives up at the first move that might
bring an end nearer.
"""

from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter
from typing import TypeVar

from ...engine import Dealer, Table
from ...rules import Ruleset, Touch, fields_beyond, variables_read
from ..budget import Budget
from ..witnesses.sketch import Sketch, Step, Steps, cost_of_listing
from .exact import States, ends_the_round

_MOST_STATES = 3_000
_NO_PARTICULAR_CARD = 255
# The table shows at once whether these end the round.
_HARMLESS = (
    Touch.TOTAL
    | Touch.TURN_ORDER
    | Touch.CARDS_OWED
    | Touch.PILE_COUNT
    | Touch.DRAWING
    | Touch.DISCARDING
    | Touch.SWAPPING
    | Touch.PRESENCE
    | Touch.TOKEN_GAIN
)

_Node = TypeVar("_Node")


class Deadlocks:
    def __init__(self, rules: Ruleset, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self._steps, self._states = rules.derived(Steps), rules.derived(States)
        has_a_goal = rules.points and rules.points.goal
        harmful = fields_beyond(_HARMLESS if has_a_goal else _HARMLESS | Touch.POINTS)
        self._harm = attrgetter(*harmful)
        read = sorted(variables_read(rules) - {"copies"} & {*dir(Table)})
        self._outline = attrgetter("total", "players_in", "players_present", "owed", "force", *read)
        # What was not shown to be dead. Skipping others like it can only lose a deadlock.
        self._given_up: set[Hashable] = set()

    def is_dead(self, sketch: Sketch) -> bool:
        """Of a position in which only the stock has blanks."""
        state = lambda each: self._states.with_cards(each.table)  # noqa: E731
        return self._is_dead_with_any_cards(sketch) or self._is_closed(
            sketch, self._with_real_cards, state, state
        )

    def dead_from(self, sketch: Sketch) -> Sketch | None:
        """A position that is dead: this one, or one in which all the players have been stuck."""
        if self._is_dead_with_any_cards(sketch):
            return sketch
        stuck = self._all_stuck(sketch)
        named = stuck and next(stuck.with_cards_named(self._budget))
        return named if named and self.is_dead(named) else None

    def _is_closed(
        self,
        start: _Node,
        following: Callable[[_Node], Iterator[_Node | None]],
        state_of: Callable[[_Node], Hashable],
        outline_of: Callable[[_Node], Hashable],
    ) -> bool:
        """Whether every state from here was tried, depth first, and none was None: a way out."""
        seen = {state_of(start)}
        path = [(outline_of(start), following(start))]
        while path and path[-1][0] not in self._given_up:
            try:
                node = next(path[-1][1])
            except StopIteration:
                path.pop()
                continue
            if node is None or not self._budget or len(seen) == _MOST_STATES:
                break
            if (state := state_of(node)) not in seen:
                seen.add(state)
                path.append((outline_of(node), following(node)))
        self._given_up.update(outline for outline, _ in path)
        return not path

    def _might_end(self, step: Step) -> bool:
        return any(self._harm(step.outcome))

    def _in_order(self, steps: list[Step]) -> list[Step]:
        """The quickest way to an end, where there is one."""
        self._budget.spend(cost_of_listing(steps))
        return sorted(steps, key=lambda step: (not self._might_end(step), -step.outcome.total))

    # With every card in every hand, which is quick and admits too much

    def _is_dead_with_any_cards(self, sketch: Sketch) -> bool:
        start, state = _bare_copy(sketch.table), self._states.without_cards
        return self._is_closed(start, self._with_any_cards, state, self._outline)

    def _with_any_cards(self, table: Table) -> Iterator[Table | None]:
        steps = self._steps.of(table, range(len(self._rules.cards)))
        if self._could_be_stuck(table):
            steps.append(self._steps.stuck(table))
        for step in self._in_order(steps):
            if self._might_end(step):
                yield None
            self._budget.spend(1)
            twin = _bare_copy(table)
            hand, copies = twin.mover.hand, 1 if step.copies is None else step.copies
            hand.set_cards([step.card] * copies + [_NO_PARTICULAR_CARD] * (hand.size - copies))
            twin.play(step.option.play, step.target)
            yield None if ends_the_round(table, twin) else twin

    def _could_be_stuck(self, table: Table) -> bool:
        """Whether the deck has enough illegal cards to fill the mover's hand."""
        held, options = table.mover.hand.size, self._steps.options
        illegal = 0
        for number, card in enumerate(self._rules.cards if self._steps.may_be_stuck else ()):
            counts = range(min(card.count, held), 0, -1)
            illegal += next((n for n in counts if not options(table, number, n)), 0)
        return illegal >= held

    # With the cards where they are, and the stock in any order

    def _with_real_cards(self, sketch: Sketch) -> Iterator[Sketch | None]:
        for step in self._in_order(sketch.steps()):
            if made := sketch.after(step):
                if self._might_end(step) or ends_the_round(sketch.table, made.table):
                    yield None
                self._budget.spend(sketch.cost)
                yield from made.with_cards_named(self._budget)

    def _all_stuck(self, start: Sketch) -> Sketch | None:
        """The sketch after the players have been stuck so often that a state has come back."""
        seen: set[Hashable] = set()
        sketch = start if self._steps.may_be_stuck else None
        while sketch and self._budget and len(seen) < _MOST_STATES:
            if (state := self._states.without_cards(sketch.table)) in seen:
                return sketch
            seen.add(state)
            if self._might_end(stuck := self._steps.stuck(sketch.table)):
                return None
            self._budget.spend(sketch.cost)
            sketch = sketch.after(stuck)
            if sketch and ends_the_round(start.table, sketch.table):
                return None
        return None


def _bare_copy(table: Table) -> Table:
    twin = Table(table.settings, Dealer(), len(table.seats))
    twin.set_from(table)
    return twin
