"""What a game's cases set out to cover, and which of that a move shows.

A move has marks, each of which says something of it in words. A goal asks for one or more.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...engine import Move, Outcome, Ran, Situation, View, card_variables, playable, resolve
from ...rules import (
    ASKED,
    STUCK,
    TOTAL_BOUND,
    Action,
    Branch,
    Card,
    Choice,
    Effect,
    Expression,
    Ruleset,
    Touch,
    all_effects,
    live_effects,
    may_be_stuck,
    variables_read,
    walk_effects,
)
from .edges import Edge, Values, deciding_links, edges, links

REFUSALS = "illegal moves"
_CARDS, _BRANCHES, _EDGES = "cards and choices", "branches", "edges of comparisons"
_BOUNDS, _EFFECTS = "the limit and the floor", "effects"
_TURNS, _TOKENS = "seats, turns and rounds", "token steps"

AFTER_ANOTHER = "after another player's turn"
_ON_LIMIT, _WOULD_BUST = "played on the limit", "refused as a bust"
_WHO = {"mover": "the mover", "others": "the others"}
_MOST_TOKEN_STEPS = 10
_TOKEN = Touch.TOKEN_LOSS | Touch.TOKEN_GAIN
_TAKES_OUT = Touch.TOKEN_LOSS | Touch.ELIMINATION
_ENDS = Touch.ROUND_END | Touch.GAME_END


class Goal(NamedTuple):
    """`group` is its heading in the report.

    A goal that is not `required` may well be impossible, so it is taken if play comes upon it, and
    is not missed otherwise. `card`, `choice` and `total` are what it needs, as far as is known.
    """

    marks: tuple[str, ...]
    group: str
    clauses: tuple[str, ...]
    required: bool = True
    card: str | None = None
    choice: Choice | None = None
    total: int | None = None

    @property
    def words(self) -> str:
        return ", ".join(self.marks)

    def beside(self, other: "Goal", required: bool = False) -> "Goal":
        """The goal of a move that meets both."""
        clauses = tuple(dict.fromkeys(self.clauses + other.clauses))
        return self._replace(marks=self.marks + other.marks, clauses=clauses, required=required)


def _goal(mark: str, group: str, clause: str, required: object = True) -> Goal:
    return Goal((mark,), group, (clause,), bool(required))


def _actions(effects: Sequence[Effect]) -> list[Action]:
    return [each for each in walk_effects(effects) if isinstance(each, Action)]


def _on_the_total(effects: Sequence[Effect]) -> list[Action]:
    return [action for action in _actions(effects) if action.spec.touches & Touch.TOTAL]


def _live_actions(rules: Ruleset) -> list[Action]:
    live = live_effects(rules)
    return [each for each in all_effects(rules) if isinstance(each, Action) and each.name in live]


def _called(field: str) -> str:
    effect, who = ASKED[field]
    whom = _WHO.get(who, f"the {who} player")
    return f"{effect.called} for {whom}" if effect.takes_who else effect.called


class _Condition:
    """An `if` or a `playable_if`: it should be seen true, false, and at each of its edges."""

    def __init__(self, place: str, verb: str, condition: Expression, clause: str) -> None:
        self._tree = condition.tree
        rule = f"{place}: {verb} {condition}"
        self._ways = {True: f"{rule}, true", False: f"{rule}, false"}
        self._edges: dict[tuple[int, int], list[Edge]] = {
            (id(node), index): [
                edge._replace(words=f"{place}: {edge.words}") for edge in edges((node, index))
            ]
            for node, index in links(self._tree)
        }
        ways = [bool(condition.evaluate({}))] if not condition.variables else self._ways
        self.goals = [_goal(self._ways[way], _BRANCHES, clause) for way in ways]
        for found in self._edges.values():
            self.goals += [_goal(edge.words, _EDGES, clause, edge.required) for edge in found]

    def marks(self, values: Values) -> Iterator[str]:
        yield self._ways[bool(self._tree.evaluate(values))]
        for node, index in deciding_links(self._tree, values):
            yield from (edge.words for edge in self._edges[id(node), index] if edge.is_met(values))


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
        fields = dict.fromkeys(each.field for each in _live_actions(rules) if each.field in ASKED)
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
        self.effects = [_goal(_called(f), _EFFECTS, ASKED[f].effect.clause) for f in fields]
        bounded = rules.total.limit is not None or rules.total.below_floor == "bust"
        if bounded and not rules.bust.voluntary:
            self.goals.append(_goal(_WOULD_BUST, REFUSALS, "L4.2"))

    def _of_card(self, card: Card, beside: Sequence[Goal]) -> Iterator[Goal]:
        place, goals = f"the card {card.name}", list[Goal]()
        if card.playable_if:
            goals += self._watch(card, place, "playable if", card.playable_if, "L4.2")
        if _may_be_played(card):
            for choice in card.choices or [None]:
                goal = _goal(f"the move {Move(card.name, choice)}", _CARDS, "L5.6")
                goals.append(goal._replace(choice=choice))
            goals += [_goal(place, _CARDS, "L5.6").beside(other) for other in beside]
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
        goal = _goal(f"the card {card.name}", _BOUNDS, "L5.6")._replace(card=card.name)
        for mark, clause, sign, totals in self._bounds:
            near = goal.beside(_goal(mark, _BOUNDS, clause), any(sign * n > 0 for n in added))
            is_known = len(totals) == len(actions) == len(added) == 1
            yield near._replace(total=totals[0] - added[0] if is_known else None)
        yield goal.beside(_goal(_ON_LIMIT, _BOUNDS, "L5.7"))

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
                yield _called(effect.field)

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


class Made(NamedTuple):
    """A legal move, with what the mover saw before it and what anyone sees after."""

    before: View
    seat: int
    move: Move
    outcome: Outcome
    after: View

    @property
    def deals(self) -> bool:
        return self.after.round != self.before.round

    @property
    def reshuffles(self) -> bool:
        laid = len(self.before.discards) + (self.move != STUCK)
        return not self.deals and len(self.after.discards) < laid

    @property
    def goes_out(self) -> bool:
        return self.seat not in self.after.players_in

    @property
    def others_out(self) -> set[int]:
        return {*self.before.players_in} - {*self.after.players_in, self.seat}

    def takes_from_another(self, had: int) -> bool:
        pairs = enumerate(zip(self.before.tokens, self.after.tokens, strict=True))
        return any(seat != self.seat and before == had > after for seat, (before, after) in pairs)


class TableGoals:
    """Goals about where a move is made (`places`), and what comes of it (`happenings`).

    `beside_cards` are the places in which to try each card.
    """

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._actions = rules, _live_actions(rules)
        self._touched = Touch(0)
        for action in self._actions:
            self._touched |= action.spec.touches
        self._of_a_place: dict[str, Callable[[View], object]] = {}
        self._of_a_move: dict[str, Callable[[Made], object]] = {}
        self.beside_cards: list[Goal] = []
        self.happenings, self.places = list(self._happenings()), list(self._places())
        self.token_steps = list(self._token_steps())

    def place_marks(self, view: View) -> frozenset[str]:
        return frozenset([words for words, test in self._of_a_place.items() if test(view)])

    def move_marks(self, made: Made) -> list[str]:
        return [words for words, test in self._of_a_move.items() if test(made)]

    def needs_play(self, goal: Goal) -> bool:
        return any(mark in self._of_a_move for mark in goal.marks)

    def _place(
        self, words: str, clause: str, test: Callable[[View], object], required: object = False
    ) -> Goal:
        self._of_a_place[words] = test
        return _goal(words, _TURNS, clause, required)

    def _move(
        self, words: str, clause: str, test: Callable[[Made], object], required: object = True
    ) -> Goal:
        self._of_a_move[words] = test
        return _goal(words, _TURNS, clause, required)

    def _happenings(self) -> Iterator[Goal]:
        rules, goal = self._rules, self._move
        yield goal("a card", "L5.17", lambda m: not (m.outcome.bust or m.deals))
        if rules.bust.voluntary and rules.total.limit is not None:
            yield goal("a bust", "L5.7", lambda m: m.outcome.bust and m.move != STUCK)
        if may_be_stuck(rules):
            yield goal("being stuck", "L4.4", lambda m: m.move == STUCK, not rules.bust.voluntary)
        if rules.draw != "never" and rules.reshuffle:
            yield goal("a reshuffle", "L5.15", lambda m: m.reshuffles)
        is_one_round = rules.points and rules.points.rounds == 1
        has_more_rounds = self._touched & Touch.ROUND_END and not is_one_round
        yield goal("a new round", "L5.13", lambda m: m.deals, has_more_rounds)
        if rules.next_direction == "kept" and self._touched & Touch.DIRECTION:
            words = "a new round that keeps a reversed direction"
            yield goal(words, "L5.13", lambda m: m.deals and m.after.direction < 0, has_more_rounds)
        if rules.teams and rules.teams < rules.table_sizes[-1]:
            yield goal("a win for two of a team", "L5.12", _is_won_by_partners)
            words = "a win for a partner who is out"
            yield goal(words, "L5.12", _is_won_by_one_who_is_out, self._touched & _TAKES_OUT)
        yield goal("the end of the game", "L5.12", lambda m: m.after.over)
        if self._touched & _TAKES_OUT and rules.table_sizes[-1] > 2:
            yield goal(
                "the mover's elimination in mid-round",
                "L5.17",
                lambda m: m.goes_out and not (m.deals or m.after.over),
                self._may_go_out_in_mid_round(),
            )
            words = "the mover's elimination before a deal"
            yield goal(words, "L5.13", lambda m: m.goes_out and m.deals, required=False)
            asked = self._asks(Touch.TOKEN_LOSS, of_the_mover=False)
            yield goal("another player's elimination", "L5.9", lambda m: m.others_out, asked)

    def _asks(self, touch: Touch, of_the_mover: bool) -> bool:
        actions = (action for action in self._actions if action.spec.touches & touch)
        return any((action.who == "mover") == of_the_mover for action in actions)

    def _may_go_out_in_mid_round(self) -> bool:
        """Whether some list of effects takes the mover's tokens, and never ends the round."""
        rules = self._rules
        for effects in (*(c.effects for c in rules.cards), rules.after_card, rules.bust.effects):
            own = [action.spec.touches for action in _actions(effects) if action.who == "mover"]
            if any(each & _TAKES_OUT for each in own) and not any(each & _ENDS for each in own):
                return True
        return False

    def _places(self) -> Iterator[Goal]:
        rules, place, most = self._rules, self._place, self._rules.table_sizes[-1]

        def among_many(words: str, test: Callable[[View], object]) -> Goal:
            return place(words, "L5.17", lambda v: len(v.players_in) > 2 and test(v), most > 2)

        can_be_two = 2 in rules.table_sizes or self._touched & _TAKES_OUT
        two = place("with two players in", "L5.17", lambda v: len(v.players_in) == 2, can_be_two)
        self.beside_cards.append(two)
        yield two
        yield place("at the largest table", "L5.4", lambda v: len(v.players_in) == most, True)
        yield among_many("from the first seat", lambda v: v.turn == 0)
        yield among_many("from the last seat", lambda v: v.turn == len(v.tokens) - 1)
        # The seat that the case starts from counts as the round's starter.
        yield _goal(AFTER_ANOTHER, _TURNS, "L5.13", required=False)
        yield place("beside an empty seat", "L5.17", _is_beside_an_empty_seat)
        yield place(
            "with two left of more", "L5.17", lambda v: len(v.players_in) == 2 < len(v.tokens)
        )
        yield place("on an empty stock", "L5.15", lambda v: v.stock_size == 0)
        yield place("on a stock of one", "L5.15", lambda v: v.stock_size == 1)
        if self._touched & Touch.DIRECTION:
            yield among_many("clockwise", lambda v: v.direction > 0)
            yield among_many("anticlockwise", lambda v: v.direction < 0)
        if any(a.spec.touches & Touch.CARDS_OWED and a.amount for a in self._actions):
            owed = "of several cards owed"
            self.beside_cards += [
                place(f"as the first {owed}", "L5.14", lambda v: v.owed > 1 > v.played, True),
                place(f"as the last {owed}", "L5.16", lambda v: v.owed == 1 <= v.played, True),
            ]
            yield from self.beside_cards[1:]
        if (refill := rules.refill_to) and refill != rules.hand_size and rules.draw != "never":
            words = "with a hand that"
            yield place(f"{words} needs no refill", "L5.14", lambda v: len(v.hand) > refill, True)
            yield place(f"{words} needs a refill", "L5.14", lambda v: len(v.hand) == refill, True)
        if rules.draw == "never" or not rules.reshuffle:
            yield place("as the last card of a hand", "L5.16", lambda v: len(v.hand) == 1)
            words = "with one player left holding cards"
            yield place(words, "L5.16", lambda v: sum(v.hand_sizes) == len(v.hand))

    def _token_steps(self) -> Iterator[Goal]:
        """A loss, and a gain, from each number of tokens; of many, the lowest and the highest."""
        rule = self._rules.tokens
        most = rule.max if rule.max and self._touched & Touch.TOKEN_GAIN else rule.start
        steps = range(int(rule.eliminated == "at_zero"), most + 1)
        own = {a.field: a for a in self._actions if a.who == "mover" and a.spec.touches & _TOKEN}
        for count in sorted({*steps[:_MOST_TOKEN_STEPS], *steps[-_MOST_TOKEN_STEPS:]}):
            has = self._place(f"who has {count}", "L5.10", partial(_mover_has, count))
            for field, action in own.items():
                yield _goal(_called(field), _TOKENS, action.spec.clause).beside(has, required=True)
            if count and self._asks(Touch.TOKEN_LOSS, of_the_mover=False):
                words = f"a loss for another player who has {count}"
                goal = self._move(words, "L5.10", partial(Made.takes_from_another, had=count))
                yield goal._replace(group=_TOKENS)


def _is_won_by_partners(made: Made) -> bool:
    winners_in = {*made.after.winners} & {*made.after.players_in}
    return len(winners_in) > len({made.after.rules.team_of(seat) for seat in winners_in})


def _is_won_by_one_who_is_out(made: Made) -> bool:
    return not {*made.after.winners} <= {*made.after.players_in}


def _mover_has(tokens: int, view: View) -> bool:
    return view.turn is not None and view.tokens[view.turn] == tokens


def _is_beside_an_empty_seat(view: View) -> bool:
    assert view.turn is not None
    sizes = view.hand_sizes
    return not sizes[(view.turn + view.direction) % len(sizes)] and sum(map(bool, sizes)) > 2
