"""Goals about what a card does: its choices, branches and effects, and the bounds of the total."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...engine import Move, Outcome, Ran, Situation, card_variables, playable, resolve
from ...rules import (
    ASKED,
    TOTAL_BOUND,
    Action,
    Branch,
    Card,
    Choice,
    Effect,
    Expression,
    Ruleset,
    Touch,
    variables_read,
    walk_effects,
)
from .edges import Values, deciding_links, links
from .goals import REFUSALS, Goal, actions_in, goal_of, live_actions, mark_of_effect

_CARDS, _BRANCHES, _EDGES = "cards and choices", "branches", "edges of comparisons"
_BOUNDS, _EFFECTS = "the limit and the floor", "effects"
_ON_LIMIT, _WOULD_BUST = "played on the limit", "refused as a bust"


def _on_the_total(effects: Sequence[Effect]) -> list[Action]:
    return [action for action in actions_in(effects) if action.spec.touches & Touch.TOTAL]


class _Condition:
    """An `if` or a `playable_if`: it should be seen true, false, and at each of its edges."""

    def __init__(self, place: str, verb: str, condition: Expression, clause: str) -> None:
        self._tree = condition.tree
        rule = f"{place}: {verb} {condition}"
        self._ways = {True: f"{rule}, true", False: f"{rule}, false"}
        self._edges = {
            link: [edge._replace(words=f"{place}: {text} {edge.words}") for edge in edges]
            for link, text, edges in links(self._tree)
        }
        ways = [bool(condition.evaluate({}))] if not condition.variables else self._ways
        self.goals = [goal_of(self._ways[way], _BRANCHES, clause) for way in ways]
        for found in self._edges.values():
            self.goals += [goal_of(edge.words, _EDGES, clause, edge.required) for edge in found]

    def marks(self, values: Values) -> Iterator[str]:
        yield self._ways[bool(self._tree.evaluate(values))]
        for link in deciding_links(self._tree, values):
            yield from (edge.words for edge in self._edges[link] if edge.is_met(values))


class CardGoals:
    """The goals that the kernel decides. Each card is also tried `beside` those given."""

    def __init__(self, rules: Ruleset, beside: Sequence[Goal]) -> None:
        self._rules, self._cards = rules, {card.name: card for card in rules.cards}
        self._conditions: dict[int, _Condition] = {}  # By the id of a branch, or of a card.
        self._bounds = list(_bounds(rules))
        self._times_seen = Counter[str]()
        read = variables_read(rules) | {"total", "copies"}
        self._fields_read = [i for i, name in enumerate(Situation._fields) if name in read]
        self._known: dict[object, frozenset[str]] = {}
        self.work = 0  # The effects that have been run.
        fields = dict.fromkeys(each.field for each in live_actions(rules) if each.field in ASKED)
        self.goals = [
            *(goal for card in rules.cards for goal in self._of_card(card, beside)),
            *self._of_branches("after a card", rules.after_card),
            *self._of_branches("in a bust", rules.bust.effects),
            *(
                goal
                for card in rules.cards
                if _may_be_played(card)
                for goal in self._at_the_bounds(card)
            ),
        ]
        self.effects = [
            goal_of(mark_of_effect(f), _EFFECTS, ASKED[f].effect.clause) for f in fields
        ]
        bounded = rules.total.limit is not None or rules.total.below_floor == "bust"
        if bounded and not rules.bust.voluntary:
            self.goals.append(goal_of(_WOULD_BUST, REFUSALS, "L4.2"))

    def _of_card(self, card: Card, beside: Sequence[Goal]) -> Iterator[Goal]:
        place, goals = f"the card {card.name}", list[Goal]()
        if card.playable_if:
            goals += self._watch(card, place, "playable if", card.playable_if, "L4.2")
        if _may_be_played(card):
            for choice in card.choices or [None]:
                goal = goal_of(f"the move {Move(card.name, choice)}", _CARDS, "L5.6")
                goals.append(goal._replace(choice=choice))
            goals += [goal_of(place, _CARDS, "L5.6").beside(other) for other in beside]
            goals += self._of_branches(place, card.effects)
        return (goal._replace(card=card.name) for goal in goals)

    def _of_branches(self, place: str, effects: Sequence[Effect]) -> Iterator[Goal]:
        for effect in walk_effects(effects):
            if isinstance(effect, Branch):
                yield from self._watch(effect, place, "if", effect.condition, "L2.16")

    def _watch(
        self, owner: Card | Branch, place: str, verb: str, condition: Expression, clause: str
    ) -> list[Goal]:
        self._times_seen[key := f"{place} {verb} {condition}"] += 1
        place += f" ({self._times_seen[key]})" if self._times_seen[key] > 1 else ""
        watched = self._conditions[id(owner)] = _Condition(place, verb, condition, clause)
        return watched.goals

    def _at_the_bounds(self, card: Card) -> Iterator[Goal]:
        """A card that adds must be seen at the limit, and one that subtracts at the floor."""
        actions = _on_the_total(card.effects)
        added = [a.amount.constant or 0 for a in actions if a.amount and a.name == "add"]
        goal = goal_of(f"the card {card.name}", _BOUNDS, "L5.6")._replace(card=card.name)
        for mark, clause, sign, totals in self._bounds:
            near = goal.beside(goal_of(mark, _BOUNDS, clause), any(sign * n > 0 for n in added))
            is_known = len(totals) == len(actions) == len(added) == 1
            yield near._replace(total=totals[0] - added[0] if is_known else None)
        yield goal.beside(goal_of(_ON_LIMIT, _BOUNDS, "L5.7"))

    def marks(self, name: str, choice: Choice | None, situation: Situation) -> frozenset[str]:
        """Those of a card, or `stuck`, in the mover's hand, whether or not it is legal."""
        key = (name, choice, *[situation[index] for index in self._fields_read])
        if key not in self._known:
            self._known[key] = frozenset(self._marks(self._cards.get(name), choice, situation))
        return self._known[key]

    def _marks(self, card: Card | None, choice: Choice | None, now: Situation) -> Iterator[str]:
        if card and card.playable_if:
            yield from self._conditions[id(card)].marks(card_variables(card, choice, now))
            if not playable(card, choice, now):
                return
        ran: list[Ran] = []
        outcome = resolve(self._rules, card, choice, now, ran)
        self.work += 1 + len(ran)
        if card:
            yield from self._of_the_total(card, now, ran)
            if outcome.bust and not self._rules.bust.voluntary:
                yield _WOULD_BUST
                return
            if not outcome.bust:
                yield f"the move {Move(card.name, choice)}"
        # A bust makes the rest of a card void, so that no program's answer would show it.
        own = walk_effects(card.effects) if card and outcome.bust else ()
        void = {id(effect) for effect in own if not _on_the_total([effect])}
        for effect, values, _ in ran:
            if id(effect) in void:
                continue
            if isinstance(effect, Branch):
                yield from self._conditions[id(effect)].marks(values)
            elif _shows(effect, outcome, now):
                yield mark_of_effect(effect.field)

    def _of_the_total(self, card: Card, now: Situation, ran: list[Ran]) -> Iterator[str]:
        yield f"the card {card.name}"
        if now.total == self._rules.total.limit:
            yield _ON_LIMIT
        # The floor may stop the total, so only the effect itself shows how far it would have gone.
        own = {id(action) for action in _on_the_total(card.effects)}
        for effect, values, _ in [each for each in ran if id(each.effect) in own][-1:]:
            assert isinstance(effect, Action)
            if effect.amount and (amount := effect.spec.amount):
                made = amount.combine(values["total"], effect.amount.evaluate(values))
                if made != now.total:
                    yield from (mark for mark, _, _, totals in self._bounds if made in totals)


def _bounds(rules: Ruleset) -> Iterator[tuple[str, str, int, range]]:
    """A mark, its clause, the sign of the cards that must be seen with it, and the totals made."""
    limit, floor = rules.total.limit, rules.total.floor
    if limit is not None:
        yield "making exactly the limit", "L5.7", 1, range(limit, limit + 1)
        yield "going one over the limit", "L5.7", 1, range(limit + 1, limit + 2)
    if floor is not None:
        yield "making exactly the floor", "L2.2", -1, range(floor, floor + 1)
        yield "going one under the floor", "L2.2", -1, range(floor - 1, floor)
        yield "going well under the floor", "L2.2", 0, range(-TOTAL_BOUND, floor - 1)
    if floor is None or floor < 0:
        yield "making a total below zero", "L2.2", -1, range(-TOTAL_BOUND, 0)
        yield "making a total of zero", "L2.2", -1, range(1)


def _may_be_played(card: Card) -> bool:
    condition = card.playable_if
    return condition is None or bool(condition.variables or condition.evaluate({}))


def _shows(action: Action, outcome: Outcome, situation: Situation) -> bool:
    """Whether the effect, which ran, makes a difference that a program's answer could show."""
    spec = action.spec
    if action.field not in ASKED or (spec.overruled_by and getattr(outcome, spec.overruled_by)):
        return False
    has_nothing_to_discard = spec.touches & Touch.DISCARDING and situation.copies < 2
    return bool(getattr(outcome, action.field)) and not has_nothing_to_discard
