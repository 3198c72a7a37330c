"""What to guess about the states of a game: first a little, then more for a claim that needs it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise
from operator import itemgetter
from typing import Any

from ...common import fold
from ...rules import (
    MOST_PER_EFFECT,
    VARIABLES,
    Arithmetic,
    Comparison,
    Constant,
    Crossing,
    Expression,
    Node,
    Options,
    Ruleset,
    Touch,
    Variable,
    hands_stay_full,
    touched_by,
    variables_read,
)
from .induction import OF_A_SEAT, Equations, Guess, Quantity, Reading, Span, reading
from .steps import Steps
from .terms import at_most

# What each variable of a claim tells of, among the numbers of a state.
_TELLS_OF = {
    **dict.fromkeys(("total", "total_before", "attempted_total"), "total"),
    **dict.fromkeys(("tokens", "tokens_before"), "tokens"),
    **dict.fromkeys(("points", "points_before"), "points"),
    **dict.fromkeys(("players_in", "players_in_after"), "players_in"),
    **dict.fromkeys(("direction", "direction_before"), "direction"),
    **dict.fromkeys(("owed", "next_owes"), "owed"),
    **{name: name for name in ("played", "held", "busts", "round", "cards_laid", "last_card")},
    "tokens_in_play": "tokens_in_play",
    "stock_size": "stock",
}
# And what else it rests on.
_RESTS_ON = {
    "bust": ("total",),
    "copies": ("held",),
    "eliminated": ("tokens",),
    "forced": ("owed",),
    "busts": ("tokens", "round"),
    "round": ("tokens_in_play", "players_in"),
    "points": ("round",),
    "points_before": ("round",),
    "game_over": ("tokens", "points", "round"),
    "winners": ("points",),
    "next_player": ("skip", "has_picked"),
    "next_owes": ("force",),
}
# Those that a guess may take case by case, each with the value from which on all are one case.
_CASES = {"last_card": 1_000, "players_in": 50, "direction": 1, "round": 3, "cards_laid": 4}
_MOST_RELATED = 4
_MOST_CARDS_FOLLOWED = 4
_RARE = 2
_LARGEST_WEIGHT = 1_000


def first_guesses(steps: Steps) -> list[Guess]:
    """Ranges for what the cards read, and for the tokens."""
    rules, read = steps.rules, variables_read(steps.rules)
    debts = (0, 1, MOST_PER_EFFECT)
    tokens = (0, 1, *filter(None, [rules.tokens.max]))
    hands = (
        0,
        1,
        rules.refill_size,
        rules.hand_size_for(rules.players.max),
        *_declared(rules, "held"),
    )
    guesses = [
        _span("total", (rules.total.lowest, rules.total.highest), 32),
        *(_span(name, debts, 8) for name in ("owed", "played", "force")),
        _span(lambda now: now["owed"] + now["played"], debts, 8),
        _span("tokens", tokens, 8),
    ]
    # With draws and no refills a hand may be of any size, which Z3 is slow to find out.
    may_be_any_size = rules.draw == "never" and Touch.DRAWING in touched_by(rules)
    held = _capped("held", 1) if may_be_any_size else itemgetter("held")
    keys = ["sitting_out", "is_mover"] if rules.draw == "after_turn" else ["sitting_out"]
    guesses.append(_span(held, hands, 0, keys, of_each_player=True))
    if rules.draw == "after_turn":
        guesses.append(_span(lambda now: now["held"] + now["played"], hands, 0, ["is_mover"], True))
    if may_be_any_size or (rules.draw != "never" and not hands_stay_full(rules)):
        # Whether there is always a card to draw.
        guesses.append(_span(lambda now: now["stock"] + now["discards"], (0, 1, 2), -1))
    if "stock_size" in read:
        guesses.append(_span("stock", (0, rules.deck_size), -1))
    if "cards_laid" in read:
        guesses.append(_span("cards_laid", (0,), 8))
    return guesses


class Subject:
    """The numbers of a state that bear on a claim, and guesses about them at three depths."""

    def __init__(self, steps: Steps, conditions: Sequence[Expression]) -> None:
        self._steps, self._rules, self._conditions = steps, steps.rules, conditions
        reads = sorted({name for each in conditions for name in each.variables})
        named = [_TELLS_OF[name] for name in reads if name in _TELLS_OF]
        implied = [number for name in reads for number in _RESTS_ON.get(name, ())]
        by_cards = [_TELLS_OF[n] for n in sorted(variables_read(self._rules)) if n in _TELLS_OF]
        self._names = self._varying([*named, *implied] or ["total"])
        self._context = self._varying([*self._names, "total", *by_cards])
        constants = {
            0,
            *(c for each in conditions for c in constants_in(each) if isinstance(c, int)),
        }
        settings = [self._rules.total.start, self._rules.total.lowest, self._rules.total.highest]
        if points := self._rules.points:
            settings += [(points.goal or 1) - 1, points.rounds or 1]
        near = {constant + step for constant in constants for step in (-1, 0, 1)}
        self._thresholds = sorted({*near, *settings})

    def relations(self) -> list[Guess]:
        """The claim's own sums and remainders, and how its quantities move together."""
        numbers = [name for name in self._names if name != "last_card"]
        guesses = [*self._spans(()), self._equations(numbers, ())]
        for one, other in combinations(numbers[:_MOST_RELATED], 2):
            if "total" not in (one, other) or "cards_laid" in (one, other):
                guesses += [
                    self._span(partial(_sum, {one: 1, other: k}), {one, other}) for k in (1, -1)
                ]
        if "round" in numbers:
            # With each token and each player that goes, a game may have one round more.
            lives = int(self._rules.tokens.eliminated == "at_next_loss")
            weights = {"round": 1, "tokens_in_play": 1, "players_in": lives}
            guesses.append(self._span(partial(_sum, weights), set()))
        return guesses

    def cases(self) -> list[Guess]:
        """The same for each part of a turn, and for each value of what has few values."""
        turn = [_capped("owed", 4), _capped("played", 2), _capped("force", 1)]
        keys = [[_capped(name, _CASES[name])] for name in self._context if name in _CASES]
        numbers = [name for name in self._context if name != "last_card"]
        guesses = []
        for key in (turn, *keys):
            guesses += [*self._spans(key, self._context), self._equations(numbers, key)]
        return guesses

    def counts(self) -> list[Guess]:
        """What the cards in the discards must have done, and when the stock can run out."""
        rules = self._rules
        keys: list[Quantity] = [itemgetter("reshuffled")]
        keys += [_capped("round", 2)] * ("round" in self._names)
        sizes = (0, rules.deck_size)
        guesses = [
            _span(lambda now: now["stock"] + sum(now["laid"]), sizes, 8, keys),
            _span(lambda now: now["stock"] + sum(now["laid"]) + now["in_hands"], sizes, 0, keys),
            *self._spans(keys, self._context),
        ]
        ends = [
            int(self._least_change("total", 1, card) is None) for card in range(len(rules.cards))
        ]
        guesses.append(_span(partial(_weighed, ends), (0,), -1))
        for name in self._context:
            for sign in (1, -1) if name in ("total", "tokens", "points", "cards_laid") else ():
                weights = [self._least_change(name, sign, card) or 0 for card in range(len(ends))]
                guesses.append(self._span(partial(_beyond, name, sign, weights), {name}, keys))
        words = {word for each in self._conditions for word in constants_in(each)}
        followed = [n for n, card in enumerate(rules.cards) if fold(card.name) in words]
        followed += [n for n, card in enumerate(rules.cards) if card.count <= _RARE]
        for card in list(dict.fromkeys(followed))[:_MOST_CARDS_FOLLOWED]:
            names = self._varying([*self._names, "owed", "force"])
            guesses += self._spans([*keys, partial(_copies_laid, card)], names)
        return guesses

    def _varying(self, names: Iterable[str]) -> list[str]:
        before = reading(self._steps.before, 1)
        return [name for name in dict.fromkeys(names) if not isinstance(before[name], int)]

    def _spans(self, keys: Sequence[Quantity], names: Sequence[str] = ()) -> list[Guess]:
        spans = [self._span(itemgetter(name), {name}, keys) for name in names or self._names]
        return spans + [self._span(sum_, read, keys) for sum_, read in self._own_sums()]

    def _span(self, quantity: Quantity, reads: set[str], keys: Sequence[Quantity] = ()) -> Guess:
        of_each_player = not OF_A_SEAT.isdisjoint(reads)
        return Guess([quantity], partial(Span, self._thresholds, 3), keys, of_each_player)

    def _equations(self, names: Sequence[str], keys: Sequence[Quantity]) -> Guess:
        of_each_player = not OF_A_SEAT.isdisjoint(names)
        return Guess([itemgetter(name) for name in names], Equations, keys, of_each_player)

    def _own_sums(self) -> Iterator[tuple[Quantity, set[str]]]:
        """Each sum or remainder in the claim, read off a state in place of a move."""
        for condition in self._conditions:
            for evaluate, variables in sums_in(condition):
                if variables and variables <= _TELLS_OF.keys() - {"last_card"}:
                    numbers = {name: _TELLS_OF[name] for name in variables}
                    yield partial(_evaluated, evaluate, numbers), set(numbers.values())

    def _least_change(self, name: str, sign: int, card: int) -> int | None:
        """The least that a play of the card adds to a number, or its negative, within a round.

        There is none for a card after which the round never goes on.
        """
        steps = self._steps
        before, after = reading(steps.before, 0), reading(steps.move.after, 0)
        goes_on = (after["round"] == before["round"], after["over"] == 0)
        change = sign * (after[name] - before[name])
        least = steps.solver.least(
            change, steps.laid.card == card, *goes_on, floor=-_LARGEST_WEIGHT
        )
        return min(least, 0) if least and name in OF_A_SEAT else least


def _span(
    quantity: str | Quantity,
    thresholds: Sequence[int],
    widen_after: int,
    keys: Sequence[str | Quantity] = (),
    of_each_player: bool = False,
) -> Guess:
    quantities = [itemgetter(each) if isinstance(each, str) else each for each in (quantity, *keys)]
    new_span = partial(Span, thresholds, widen_after)
    return Guess(quantities[:1], new_span, quantities[1:], of_each_player or quantity in OF_A_SEAT)


def _declared(rules: Ruleset, name: str) -> list[int]:
    return [end for end in VARIABLES[name].bounds(rules) if end is not None]


def _capped(name: str, most: int) -> Quantity:
    return lambda now: at_most(now[name], most)


def _copies_laid(card: int, now: Reading) -> Any:
    return at_most(now["laid"][card], 4)


def _sum(weights: dict[str, int], now: Reading) -> Any:
    return sum(weight * now[name] for name, weight in weights.items())


def _weighed(weights: Sequence[int], now: Reading) -> Any:
    return sum(weight * laid for weight, laid in zip(weights, now["laid"], strict=True))


def _beyond(name: str, sign: int, weights: Sequence[int], now: Reading) -> Any:
    """How far a number is beyond the least that the cards in the discards can have made it."""
    return sign * now[name] - _weighed(weights, now)


def _evaluated(evaluate: Callable[[Reading], Any], numbers: dict[str, str], now: Reading) -> Any:
    return evaluate({variable: now[name] for variable, name in numbers.items()})


Sum = Callable[[Mapping[str, Any]], Any]


def constants_in(condition: Expression) -> Iterator[int | str]:
    """Its words, and each of its numbers with either sign."""
    for node in condition.tree.walk():
        for each in node.items if isinstance(node, Options) else (node,):
            if isinstance(each, Constant):
                yield from (
                    [each.value] if isinstance(each.value, str) else (each.value, -each.value)
                )


def sums_in(condition: Expression) -> Iterator[tuple[Sum, set[str]]]:
    """Its arithmetic, and the difference of each two numbers compared, with the variables read."""
    for node in condition.tree.walk():
        if isinstance(node, Arithmetic):
            yield node.evaluate, _variables(node)
        elif isinstance(node, Crossing) and node.step:
            yield partial(_remainder, node.step), {"total"}
        elif isinstance(node, Comparison):
            for pair in pairwise(node.operands):
                if all(isinstance(side, Arithmetic | Variable) for side in pair):
                    yield partial(_difference, *pair), _variables(*pair)


def _variables(*nodes: Node) -> set[str]:
    return {each.name for node in nodes for each in node.walk() if isinstance(each, Variable)}


def _remainder(step: int, values: Mapping[str, Any]) -> Any:
    return values["total"] % step


def _difference(left: Node, right: Node, values: Mapping[str, Any]) -> Any:
    return left.evaluate(values) - right.evaluate(values)
