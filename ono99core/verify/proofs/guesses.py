"""What to guess about the states of a game: first a little, then more for a claim that needs it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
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
    hands = [0, 1, rules.refill_size, rules.hand_size_for(rules.players.max)]
    hands += filter(None, VARIABLES["held"].bounds(rules))
    guesses = [
        _span("total", (rules.total.lowest, rules.total.highest), 32),
        *(_span(each, debts, 8) for each in ("owed", "played", "force", _sum(owed=1, played=1))),
        _span("tokens", tokens, 8),
    ]
    # With draws and no refills a hand may be of any size, which Z3 is slow to find out.
    may_be_any_size = rules.draw == "never" and Touch.DRAWING in touched_by(rules)
    keys = ["sitting_out", "is_mover"] if rules.draw == "after_turn" else ["sitting_out"]
    guesses.append(_span(_capped("held", 1) if may_be_any_size else "held", hands, 0, keys))
    if rules.draw == "after_turn":
        guesses.append(_span(_sum(held=1, played=1), hands, 0, ["is_mover"]))
    if may_be_any_size or (rules.draw != "never" and not hands_stay_full(rules)):
        # Whether there is always a card to draw.
        guesses.append(_span(_sum(stock=1, discards=1), (0, 1, 2), -1))
    if "stock_size" in read:
        guesses.append(_span("stock", (0, rules.deck_size), -1))
    if "cards_laid" in read:
        guesses.append(_span("cards_laid", (0,), 8))
    return guesses


class Subject:
    """The numbers of a state that bear on a claim, and guesses about them at three depths."""

    def __init__(self, steps: Steps, conditions: Sequence[Expression]) -> None:
        self._steps, self._rules = steps, steps.rules
        reads = sorted({name for each in conditions for name in each.variables})
        named = [_TELLS_OF[name] for name in reads if name in _TELLS_OF]
        implied = [number for name in reads for number in _RESTS_ON.get(name, ())]
        by_cards = [_TELLS_OF[n] for n in sorted(variables_read(self._rules)) if n in _TELLS_OF]
        self._names = self._varying([*named, *implied] or ["total"])
        self._context = self._varying([*self._names, "total", *by_cards])
        nodes = [node for each in conditions for node in each.tree.walk()]
        self._own_sums = [each for node in nodes for each in _sums_at(node)]
        items = (x for node in nodes for x in (node.items if isinstance(node, Options) else [node]))
        self._constants = {each.value for each in items if isinstance(each, Constant)}
        numbers = [0, *(each for each in self._constants if isinstance(each, int))]
        near = {sign * each + step for each in numbers for sign in (1, -1) for step in (-1, 0, 1)}
        settings = [self._rules.total.start, self._rules.total.lowest, self._rules.total.highest]
        if points := self._rules.points:
            settings += [(points.goal or 1) - 1, points.rounds or 1]
        self._thresholds = sorted({*near, *settings})

    def relations(self) -> list[Guess]:
        """The claim's own sums and remainders, and how its quantities move together."""
        numbers = [name for name in self._names if name != "last_card"]
        guesses = [*self._spans(self._names), Guess(numbers, Equations)]
        for one, other in combinations(numbers[:_MOST_RELATED], 2):
            if "total" not in (one, other) or "cards_laid" in (one, other):
                guesses += [self._span(_sum(**{one: 1, other: sign})) for sign in (1, -1)]
        if "round" in numbers:
            # With each token and each player that goes, a game may have one round more.
            lives = int(self._rules.tokens.eliminated == "at_next_loss")
            guesses.append(self._span(_sum(round=1, tokens_in_play=1, players_in=lives)))
        return guesses

    def cases(self) -> list[Guess]:
        """The same for each part of a turn, and for each value of what has few values."""
        turn = [_capped("owed", 4), _capped("played", 2), _capped("force", 1)]
        keys = [[_capped(name, _CASES[name])] for name in self._context if name in _CASES]
        numbers = [name for name in self._context if name != "last_card"]
        guesses = []
        for key in (turn, *keys):
            guesses += [*self._spans(self._context, key), Guess(numbers, Equations, key)]
        return guesses

    def counts(self) -> list[Guess]:
        """What the cards in the discards must have done, and when the stock can run out."""
        rules, cards = self._rules, range(len(self._rules.cards))
        keys: list[Quantity] = ["reshuffled"]
        keys += [_capped("round", 2)] * ("round" in self._names)
        sizes, each_once = (0, rules.deck_size), [1] * len(cards)
        ends = [int(self._least_change("total", 1, card) is None) for card in cards]
        guesses = [
            _span(_sum(*each_once, stock=1), sizes, 8, keys),
            _span(_sum(*each_once, stock=1, in_hands=1), sizes, 0, keys),
            *self._spans(self._context, keys),
            _span(_sum(*ends), (0,), -1),
        ]
        for name in self._context:
            for sign in (1, -1) if name in ("total", "tokens", "points", "cards_laid") else ():
                # How far it is beyond the least that the cards in the discards can have made it.
                weights = [-(self._least_change(name, sign, card) or 0) for card in cards]
                guesses.append(self._span(_sum(*weights, **{name: sign}), keys))
        followed = [card for card in cards if fold(rules.cards[card].name) in self._constants]
        followed += [card for card in cards if rules.cards[card].count <= _RARE]
        names = self._varying([*self._names, "owed", "force"])
        for card in list(dict.fromkeys(followed))[:_MOST_CARDS_FOLLOWED]:
            guesses += self._spans(names, [*keys, _copies_laid(card)])
        return guesses

    def _varying(self, names: Iterable[str]) -> list[str]:
        before = reading(self._steps.before, 1)
        return [name for name in dict.fromkeys(names) if not isinstance(before[name], int)]

    def _spans(self, names: Sequence[str], keys: Sequence[Quantity] = ()) -> list[Guess]:
        return [self._span(each, keys) for each in (*names, *self._own_sums)]

    def _span(self, quantity: Quantity, keys: Sequence[Quantity] = ()) -> Guess:
        return _span(quantity, self._thresholds, 3, keys)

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
    quantity: Quantity, thresholds: Sequence[int], widen_after: int, keys: Sequence[Quantity] = ()
) -> Guess:
    return Guess([quantity], partial(Span, thresholds, widen_after), keys)


def _capped(name: str, most: int) -> Quantity:
    return lambda now: at_most(now[name], most)


def _copies_laid(card: int) -> Quantity:
    return lambda now: at_most(now["laid"][card], 4)


def _sum(*of_cards: int, **of_numbers: int) -> Quantity:
    """Given a weight for each card in the discards, and for some numbers by name."""

    def weighed(now: Reading) -> Any:
        laid = sum(weight * now["laid"][card] for card, weight in enumerate(of_cards))
        return laid + sum(weight * now[name] for name, weight in of_numbers.items())

    return weighed


def _sums_at(node: Node) -> Iterator[Quantity]:
    """A claim's arithmetic, or the difference of each two numbers that it compares."""
    if isinstance(node, Arithmetic):
        yield from _read_off_a_state(node)
    elif isinstance(node, Crossing) and (step := node.step):
        yield lambda now: now["total"] % step
    elif isinstance(node, Comparison):
        for pair in pairwise(node.operands):
            if all(isinstance(side, Arithmetic | Variable) for side in pair):
                yield from _read_off_a_state(*pair)


def _read_off_a_state(node: Node, less: Node | None = None) -> Iterator[Quantity]:
    """One part of a claim, less another, if a state has numbers for all their variables."""
    parts = (*node.walk(), *(less.walk() if less else ()))
    variables = {each.name for each in parts if isinstance(each, Variable)}

    def value(now: Reading) -> Any:
        values = {variable: now[_TELLS_OF[variable]] for variable in variables}
        return node.evaluate(values) - (less.evaluate(values) if less else 0)

    if variables and variables <= _TELLS_OF.keys() - {"last_card"}:
        yield value
