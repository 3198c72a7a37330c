"""One formula that every move satisfies, made by running symbols through the kernel."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from ...common import fold
from ...engine import NO_CARD, Outcome, Situation, legal_outcome, resolve, turned_up_total
from ...rules import STUCK, VARIABLES, Card, Choice, Ruleset, hands_stay_full, most_turned_up
from ..budget import OutOfTime
from ..facts import ASKED_FIELDS, EFFECTIVE_FIELDS, choices_of, spread
from .symbols import Solver, Term
from .terms import bounds_of

_STUCK_CHOICES = 8
_CARDS_TURNED_UP_ONE_BY_ONE = 8

# Whether a move is legal, and each field of its outcome.
_Summary = dict[str, Any]
_SUMMARY_FIELDS = ("legal", *ASKED_FIELDS)
_asked = attrgetter(*ASKED_FIELDS)


class Moves:
    """Any card with any choice, or `stuck`, in any situation that the language allows.

    A card's number is its place in the ruleset, and `stuck` comes after the last.
    """

    def __init__(self, solver: Solver, rules: Ruleset) -> None:
        self.solver, self.rules = solver, rules
        names = [fold(card.name) for card in rules.cards]
        choices = [choice for card in rules.cards for choice in card.choices or ()]
        self.words = list(
            dict.fromkeys([*names, STUCK, *(fold(c) for c in choices if isinstance(c, str))])
        )
        self.numbers = {"": NO_CARD} | {word: number for number, word in enumerate(self.words)}
        self.card = self._word("card", 0, len(names))
        chosen = [0, 1, *map(self.number, choices)]
        self.choice = self._word("choice", min(chosen), max(chosen))
        self.situation = self._any_situation()
        # False if some card had too many branches, and so is taken to be able to do anything.
        self.is_exact = True
        self._summaries = [self._summarise(card) for card in (*rules.cards, None)]
        self.outcome = Outcome(**{f: self._any(f) for f in ASKED_FIELDS})
        # For the move `stuck`, how many of each card the mover holds.
        self.stuck_hand = [self._variable("copies") for _ in rules.cards]
        solver.assume(solver.any(*map(self._is_played, rules.cards), self._is_stuck()))

    def number(self, value: Choice | None) -> int:
        return self.numbers[fold(value)] if isinstance(value, str) else value or 0

    def is_card(self, card: Card | None) -> Any:
        return self.card == self.number(card.name if card else STUCK)

    def is_illegal(self, card: Card) -> Term:
        return self.if_held(card, self._summary(card)["legal"] == 0)

    def if_held(self, card: Card, condition: Any) -> Term:
        """The condition for some choice and copies of a card, whatever move is really made."""
        solver, choice = self.solver, self.solver.variable("choice")
        copies, most = solver.variable("copies"), bounds_of(self.situation.copies)[1]
        term = solver.substitute(solver.condition(condition), self.choice, choice)
        term = solver.substitute(term, self.situation.copies, copies)
        is_a_choice = solver.among(choice, map(self.number, choices_of(card)))
        return solver.all(term, is_a_choice, copies >= 1, copies <= min(most, card.count))

    def is_unmatched_by(self, other: Card) -> Term:
        """No play of the other card has this move's outcome."""
        matches = self._has_outcome(self._summary(other), EFFECTIVE_FIELDS)
        return self.solver.none(*(self._choosing(matches, choice) for choice in choices_of(other)))

    def opening_total(self) -> Any:
        """A symbol whose range has every total that cards turned up after a deal can make."""
        rules, solver = self.rules, self.solver
        low = high = rules.total.start
        if rules.turn_up:
            total, players = self._variable("total_before"), self._variable("players_in")
            stock = solver.symbol("stock_size", 0, rules.deck_size)
            situation = Situation.at_the_deal(total=total, players=players, stock_size=stock)
            made = solver.symbol("made", rules.total.lowest, rules.total.highest)
            runs = (partial(_turned_up, rules, card, situation) for card in rules.cards)
            is_made = solver.any(*(made == solver.results(run)[0] for run in runs))
            if (most := most_turned_up(rules)) > _CARDS_TURNED_UP_ONE_BY_ONE:
                most, low, high = 0, rules.total.lowest, rules.total.highest
            for _ in range(most):
                step = (is_made, total >= low, total <= high)
                low = min(low, solver.least(made, *step) or 0)
                high = max(high, -(solver.least(-made, *step) or 0))
        return solver.symbol("opening", low, high)

    def _word(self, name: str, low: int, high: int) -> Any:
        symbol = self.solver.symbol(name, low, high)
        symbol.words = self.numbers
        return symbol

    def _variable(self, name: str) -> Any:
        return self.solver.symbol(name, *VARIABLES[name].bounds(self.rules))

    def _any_situation(self) -> Situation:
        values = {
            "total": self._variable("total_before"),
            "players_in": self._variable("players_in"),
            "last_card": self._word("last_card", NO_CARD, len(self.rules.cards) - 1),
        }
        if hands_stay_full(self.rules):
            values["players_present"] = values["players_active"] = values["players_in"]
        others = (name for name in Situation._fields if name not in values)
        return Situation(**values, **{name: self._variable(name) for name in others})

    def _summarise(self, card: Card | None) -> _Summary:
        total = self.situation.total

        def run() -> Sequence[Any]:
            if card is None:
                outcome: Outcome | None = resolve(self.rules, None, None, self.situation)
            else:
                choice = self.choice if card.choices else None
                outcome = legal_outcome(self.rules, card, choice, self.situation)
            return [outcome is not None, *_asked(outcome or Outcome(total, total))]

        solver = self.solver
        try:
            with solver.under(solver.budget.share(1 / 2)):
                return dict(zip(_SUMMARY_FIELDS, solver.results(run), strict=True))
        except OutOfTime:  # Claims about the other cards still stand.
            solver.budget.check()
            self.is_exact = False
            return {field: solver.symbol(field) for field in _SUMMARY_FIELDS}

    def _summary(self, card: Card) -> _Summary:
        return self._summaries[self.number(card.name)]

    def _any(self, field: str) -> Any:
        """A symbol for a field of the outcome, or its value if no move has another."""
        lows, highs = zip(*(bounds_of(each[field]) for each in self._summaries), strict=True)
        return self.solver.symbol(field, min(lows), max(highs))

    def _has_outcome(self, summary: _Summary, fields: Sequence[str] = ASKED_FIELDS) -> Term:
        equal = [getattr(self.outcome, field) == summary[field] for field in fields]
        return self.solver.all(summary["legal"] == 1, *(each for each in equal if each is not True))

    def _is_played(self, card: Card) -> Term:
        copies, held = self.situation.copies, self.situation.held
        return self.solver.all(
            self.is_card(card),
            self.solver.among(self.choice, map(self.number, choices_of(card))),
            *(copies >= 1, copies <= card.count, copies <= held),
            held - copies <= self.rules.deck_size - card.count,
            self._has_outcome(self._summary(card)),
        )

    def _is_stuck(self) -> Term:
        """Some hand that the deck could supply holds no legal card."""
        solver, copies = self.solver, self.situation.copies
        conditions = [self.is_card(None), copies == 0, self.choice == self.number(None)]
        for card, held in zip(self.rules.cards, self.stuck_hand, strict=True):
            legal = solver.condition(self._summary(card)["legal"] == 1)
            legal = solver.substitute(legal, copies, held)
            # Asking that only some of the choices be illegal admits more, which is safe.
            tried = [self._choosing(legal, c) for c in spread(choices_of(card), _STUCK_CHOICES)]
            none_legal = solver.all(held <= card.count, solver.none(*tried))
            conditions.append(solver.any(held == 0, none_legal))
        conditions.append(sum(self.stuck_hand) == self.situation.held)
        return solver.all(*conditions, self._has_outcome(self._summaries[-1]))

    def _choosing(self, term: Term, choice: Choice | None) -> Term:
        self.solver.budget.check()
        return self.solver.substitute(term, self.choice, self.number(choice))


def _turned_up(rules: Ruleset, card: Card, situation: Situation) -> list[int]:
    return [turned_up_total(rules, card, situation)]
