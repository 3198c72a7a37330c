"""Every situation that two rulesets allow, as symbols, and what Z3 can tell of it."""

from collections.abc import Sequence
from typing import Any

from ...common import fold
from ...engine import Situation, turned_up_total
from ...rules import TOTAL_BOUND, VARIABLES, Card, Ruleset, Touch, hands_stay_full, touched_by
from ..budget import Budget
from ..proofs.symbols import Solver, Symbol, Term
from .behaviour import Pair
from .region import Region
from .sorting import Case, Sorter

# Totals further from 0 than this are set aside at first: the language's bound distorts them.
_NEAR = TOTAL_BOUND // 2


class Space:
    """Every situation that both rulesets allow, as symbols. Any method may raise `OutOfTime`.

    It admits more than real games can come to, so what is true throughout it is proved.
    """

    def __init__(self, before: Ruleset, after: Ruleset, budget: Budget) -> None:
        self._rulesets = before, after
        self._solver = solver = Solver(budget)
        cards = [fold(card.name) for card in (*before.cards, *after.cards)]
        choices = [
            c for rules in self._rulesets for card in rules.cards for c in card.choices or ()
        ]
        words = [fold(choice) for choice in choices if isinstance(choice, str)]
        self._words = list(dict.fromkeys(["", *cards, *words]))
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._choice = self._word("choice")
        self._situation = self._any_situation()
        solver.assume(solver.among(self._situation.last_card, range(len(set(cards)) + 1)))
        self._cases: dict[str, Case] = {}

    def _word(self, name: str) -> Any:
        return Symbol(self._solver, self._solver.variable(name), self._numbers)

    def _any_situation(self) -> Situation:
        values = {"last_card": self._word("last_card")}
        for field in (name for name in Situation._fields if name != "last_card"):
            spec = VARIABLES["total_before" if field == "total" else field]
            lows, highs = zip(*map(spec.bounds, self._rulesets), strict=True)
            # Where the two ranges do not meet, the settings already show that the games differ.
            values[field] = self._solver.symbol(field, max(lows), max(max(lows), min(highs)))
        if not any(touched_by(rules) & Touch.PRESENCE for rules in self._rulesets):
            values["players_present"] = values["players_in"]
        # Until two games part they are one, so what holds of either holds of both.
        if any(map(hands_stay_full, self._rulesets)):
            values["players_active"] = values["players_present"]
        now = Situation(**values)
        self._solver.assume(now.copies <= now.held, now.players_active <= now.players_present)
        self._solver.assume(now.players_present <= now.players_in)
        return now

    # Questions

    def regions(self, pairs: Sequence[Pair], is_own: bool, is_near: bool) -> list[Region]:
        """Where these moves differ because a card's own text does, or else a rule for all cards."""
        with self._solver.assuming(self._is_near(is_near)):
            cases = [self._case(pair) for pair in pairs]
            return Sorter(self._solver, cases, self._words, is_own).regions()

    def turned_up_differently(self, pair: Pair, is_near: bool) -> int | None:
        """A total at which turning up the card leaves another total under each ruleset."""
        assert pair.old is not None
        assert pair.new is not None
        old, new = self._turned_up(pair.before, pair.old), self._turned_up(pair.after, pair.new)
        model = self._solver.example(old != new, self._is_near(is_near))
        return model and model(self._situation.total)

    def stays_near(self, pairs: Sequence[Pair], moves: int) -> bool:
        """Whether it is proved that no round gets far from 0 within that many of these moves."""
        solver, total, rules = self._solver, self._situation.total, self._rulesets[1]
        # A move may take the total anywhere within `free` of 0, or else one step further out.
        free = max(_NEAR // 100, abs(rules.total.start))
        step = (_NEAR - free) // (moves + rules.deck_size)
        for pair in pairs:
            ways = [(self._case(pair).traits["after.total"], self._is_played(pair))]
            if pair.new and rules.turn_up:
                ways.append((self._turned_up(rules, pair.new), solver.all()))
            for result, is_possible in ways:
                falls = solver.all(result < total - step, result < -free)
                rises = solver.all(result > total + step, result > free)
                if solver.example(is_possible, self._is_near(True), solver.any(falls, rises)):
                    return False
        return True

    # Terms

    def _case(self, pair: Pair) -> Case:
        if pair.name not in self._cases:
            traits = pair.traits(self._choice, self._situation, self._solver.results)
            self._cases[pair.name] = Case(pair, self._is_played(pair), traits)
        return self._cases[pair.name]

    def _turned_up(self, rules: Ruleset, card: Card) -> Any:
        any_time = self._situation
        now = Situation.at_the_deal(
            total=any_time.total, players=any_time.players_in, stock_size=any_time.stock_size
        )
        return self._solver.results(lambda: [turned_up_total(rules, card, now)])[0]

    def _is_played(self, pair: Pair) -> Term:
        solver, copies = self._solver, self._situation.copies
        choices = [self._numbers[c] if isinstance(c, str) else c or 0 for c in pair.choices]
        most = min(pair.old.count, pair.new.count) if pair.old and pair.new else 0
        held = solver.all(copies >= min(most, 1), copies <= most)
        return solver.all(solver.among(self._choice, choices), held)

    def _is_near(self, is_near: bool) -> Term:
        near = self._solver.all(self._situation.total >= -_NEAR, self._situation.total <= _NEAR)
        return near if is_near else self._solver.none(near)
