"""Goals about the cards: each card and choice, each branch and edge, the limit and the floor.

The real kernel runs a copy of the ruleset whose expressions note the values that they are given.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from ...engine import Move, Situation, playable, resolve
from ...rules import (
    STUCK,
    Action,
    Branch,
    Card,
    Choice,
    Effect,
    Expression,
    Ruleset,
    variables_read,
    walk_effects,
)
from .edges import Values, deciding_links, edges, links
from .goals import Goal

Model = TypeVar("Model", bound=BaseModel)

_CARDS, _BRANCHES, _EDGES = "cards and choices", "branches", "edges of comparisons"
_BOUNDS, REFUSALS = "the limit and the floor", "illegal moves"
_AT_LIMIT, _PAST_LIMIT = "making exactly the limit", "going one over the limit"
_AT_FLOOR, _PAST_FLOOR = "making exactly the floor", "going one under the floor"
_FAR_PAST_FLOOR, _NEGATIVE = "going well under the floor", "making a total below zero"
_ON_LIMIT, _WOULD_BUST = "played on the limit", "refused as a bust"
_ZERO = "making a total of zero"
_REMEMBERED = 50_000


@dataclass(frozen=True, slots=True)
class _Watched(Expression):
    note: Callable[[Values, Any], None]

    def evaluate(self, values: Values) -> Any:
        value = self.tree.evaluate(values)
        self.note(values, value)
        return value


def _watched(expression: Expression, note: Callable[[Values, Any], None]) -> Expression:
    return _Watched(expression.text, expression.tree, expression.variables, note)


def _changed(model: Model, **changes: Any) -> Model:
    """Unlike a ruleset's own `model_copy`, this does not read the expressions afresh."""
    return BaseModel.model_copy(model, update=changes)


def _moves_total(effects: Sequence[Effect], test: Callable[[Action], object] = bool) -> bool:
    actions = (each for each in walk_effects(effects) if isinstance(each, Action))
    return any(action.name in ("add", "set") and test(action) for action in actions)


def _adds(card: Card, sign: int) -> bool:
    def has_sign(action: Action) -> bool:
        return action.name == "add" and sign * ((action.amount and action.amount.constant) or 0) > 0

    return _moves_total(card.effects, has_sign)


class CardGoals:
    """`goals` are those that the ruleset gives rise to; each card is also tried `beside` those."""

    def __init__(self, rules: Ruleset, beside: Sequence[Goal]) -> None:
        self._rules = rules
        self._reads = variables_read(rules) | {"total", "card"}
        self.goals: list[Goal] = []
        self._marks: set[str] = set()
        # Marks that a bust would make void, so that no program's answer would show them.
        self._void_in_a_bust: set[str] = set()
        self._times_seen = Counter[str]()
        self._known: dict[object, frozenset[str]] = {}
        self._cards = {card.name: self._watch_card(card, beside) for card in rules.cards}
        self._watched = _changed(
            rules,
            after_card=self._watch_effects("after a card", rules.after_card),
            bust=_changed(rules.bust, effects=self._watch_effects("in a bust", rules.bust.effects)),
        )
        self.goals += self._bounds()
        self._fields_read = [i for i, f in enumerate(Situation._fields) if f in self._reads]

    def marks(self, name: str, choice: Choice | None, situation: Situation) -> frozenset[str]:
        """Those of a card, or `stuck`, in the mover's hand, whether or not it is legal."""
        key = (name, choice, *(situation[index] for index in self._fields_read))
        if key not in self._known:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            self._marks = set()
            self._run(None if name == STUCK else self._cards[name], choice, situation)
            self._known[key] = frozenset(self._marks)
        return self._known[key]

    def _run(self, card: Card | None, choice: Choice | None, situation: Situation) -> None:
        if card and not playable(card, choice, situation):
            return
        total, before_effects = self._rules.total, set(self._marks)
        outcome = resolve(self._watched, card, choice, situation)
        if card is None:
            return
        if outcome.bust and self._rules.bust.voluntary:
            self._marks -= self._void_in_a_bust
        elif outcome.bust:
            self._marks = {_WOULD_BUST, *before_effects, *self._marks & {_PAST_FLOOR}}
        else:
            self._marks.add(f"the move {Move(card.name, choice)}")
        made, moved = outcome.attempted_total, outcome.attempted_total != situation.total
        facts = {
            f"the card {card.name}": True,
            _AT_LIMIT: moved and made == total.limit,
            _PAST_LIMIT: made - 1 == total.limit,
            _ON_LIMIT: situation.total == total.limit,
            _NEGATIVE: moved and made < 0,
            _ZERO: moved and made == 0,
        }
        self._marks.update(mark for mark, holds in facts.items() if holds)

    def _goal(self, mark: str, group: str, clause: str, required: bool = True) -> Goal:
        return Goal((mark,), group, (clause,), self._reads, required)

    def _bounds(self) -> Iterator[Goal]:
        total, cards = self._rules.total, self._rules.cards
        bounds = []
        if total.limit is not None:
            bounds += [(_AT_LIMIT, "L5.7", 1), (_PAST_LIMIT, "L5.7", 1), (_ON_LIMIT, "L5.7", 0)]
        if total.floor is not None:
            bounds += [
                (_AT_FLOOR, "L2.2", -1),
                (_PAST_FLOOR, "L2.2", -1),
                (_FAR_PAST_FLOOR, "L2.2", 0),
            ]
        if total.floor is None or total.floor < 0:
            bounds += [(_NEGATIVE, "L2.2", -1), (_ZERO, "L2.2", -1)]
        busts = [_PAST_LIMIT, *([_PAST_FLOOR] if total.below_floor == "bust" else [])]
        refused = [] if self._rules.bust.voluntary else busts
        for mark, clause, sign in bounds:
            for card in cards:
                marks = (f"the card {card.name}", mark)
                reads = frozenset() if mark in refused else self._reads
                yield Goal(marks, _BOUNDS, (clause,), reads, _adds(card, sign), card.name)
        if refused:
            yield Goal((_WOULD_BUST,), REFUSALS, ("L4.2",))

    def _watch_card(self, card: Card, beside: Sequence[Goal]) -> Card:
        place, first = f"the card {card.name}", len(self.goals)
        for choice in card.choices or [None]:
            self.goals.append(self._goal(f"the move {Move(card.name, choice)}", _CARDS, "L5.6"))
        self.goals += [self._goal(place, _CARDS, "L5.6").beside(other) for other in beside]
        condition = card.playable_if and self._watch(place, "playable if", card.playable_if, "L4.2")
        effects = self._watch_effects(place, card.effects, of_card=True)
        self.goals[first:] = [goal._replace(card=card.name) for goal in self.goals[first:]]
        return _changed(card, playable_if=condition, effects=effects)

    def _watch_effects(
        self, place: str, effects: Sequence[Effect], of_card: bool = False
    ) -> tuple[Effect, ...]:
        return tuple(self._watch_effect(place, effect, of_card) for effect in effects)

    def _watch_effect(self, place: str, effect: Effect, of_card: bool) -> Effect:
        if isinstance(effect, Branch):
            first = len(self.goals)
            condition = self._watch(place, "if", effect.condition, "L2.16")
            if of_card and not _moves_total([effect]):
                self._void_in_a_bust.update(goal.marks[0] for goal in self.goals[first:])
            return _changed(
                effect,
                condition=condition,
                then=self._watch_effects(place, effect.then, of_card),
                otherwise=self._watch_effects(place, effect.otherwise, of_card),
            )
        floor = self._rules.total.floor
        if not (of_card and effect.amount and floor is not None and _moves_total([effect])):
            return effect

        def note(values: Values, amount: int) -> None:
            under = floor - amount - (values["total"] if effect.name == "add" else 0)
            if under >= 0:
                self._marks.add((_AT_FLOOR, _PAST_FLOOR, _FAR_PAST_FLOOR)[min(under, 2)])

        return replace(effect, amount=_watched(effect.amount, note))

    def _watch(self, place: str, verb: str, condition: Expression, clause: str) -> Expression:
        rule = f"{verb} {condition}"
        self._times_seen[key := f"{place} {rule}"] += 1
        place += f" ({self._times_seen[key]})" if self._times_seen[key] > 1 else ""
        ways = {True: f"{place}: {rule}, true", False: f"{place}: {rule}, false"}
        self.goals += [self._goal(mark, _BRANCHES, clause) for mark in ways.values()]
        edges_of = {
            (id(node), index): [
                edge._replace(words=f"{place}: {edge.words}") for edge in edges((node, index))
            ]
            for node, index in links(condition.tree)
        }
        for found in edges_of.values():
            self.goals += [self._goal(e.words, _EDGES, clause, e.required) for e in found]

        def note(values: Values, holds: bool) -> None:
            self._marks.add(ways[bool(holds)])
            for node, index in deciding_links(condition.tree, values):
                self._marks.update(e.words for e in edges_of[id(node), index] if e.is_met(values))

        return _watched(condition, note)
