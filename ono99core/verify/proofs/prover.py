"""One formula that every move of every game satisfies, made by running symbols through the kernel.

It admits more than real games can do, since it knows nothing of the order of the cards. So when it
rules a move out, that is a proof; when it offers one, that is only a candidate.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ...common import fold
from ...engine import Outcome, Situation, legal_outcome, lowest_total, resolve, settle_tokens
from ...rules import MOST_PER_EFFECT, STUCK, Card, Choice, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import EFFECTIVE_FIELDS, Facts, Question, choices_of, situation_of, spread
from .bounds import Quantity, Span, make_inductive
from .symbols import Model, Solver, Symbol, Term

_PATIENCE = 32
_STUCK_CHOICES = 8

# Terms for whether a move is legal, and for each field of its outcome.
_Summary = dict[str, Term]
_SUMMARY_FIELDS = ("legal", *EFFECTIVE_FIELDS)


class Prover:
    """Answers questions about one move. Each method may raise `OutOfTime`, and so proves nothing.

    Beside the `Facts` of a real move, a question may read `rival_tokens_before`, `rival_tokens` and
    `rival_eliminated`, which are about any one of the other players.
    """

    def __init__(self, rules: Ruleset, seen: Sequence[Facts], clock: Clock) -> None:
        self.rules = rules
        self._solver = solver = Solver(clock)
        self._cards = {fold(card.name): card for card in rules.cards}
        words = [c for card in rules.cards for c in choices_of(card) if isinstance(c, str)]
        self._words = list(dict.fromkeys([*self._cards, STUCK, *map(fold, words)]))
        self._numbers = {word: number for number, word in enumerate(self._words)}

        names = ("card", "choice", "total_before", *Situation._fields[1:], *EFFECTIVE_FIELDS)
        names += ("tokens_before", "tokens", "eliminated")
        names += ("rival_tokens_before", "rival_tokens", "rival_eliminated")
        self._terms = {name: solver.variable(name) for name in names}
        self.facts = self._symbolic_facts()
        self._summaries = {name: self._summarise(card) for name, card in self._cards.items()}
        solver.assume(self._is_a_turn(), self._settles_tokens())
        solver.assume(solver.any(*map(self._is_played, self._cards), self._is_stuck()))
        self.lowest_total: int | None = None
        self._assume_bounds(seen)

    @contextmanager
    def within(self, clock: Clock) -> Iterator[None]:
        """Puts the questions inside the block under another deadline."""
        outer, self._solver.clock = self._solver.clock, clock
        try:
            yield
        finally:
            self._solver.clock = outer

    # Questions

    def candidate(self, question: Question) -> Facts | None:
        """A move that might answer yes, or None if it is proved that no move of any game does."""
        return self._read(self._solver.example(self._holds(question)))

    def rules_out(self, question: Question, card: Card | None = None) -> bool:
        """Whether it is proved that no move, or no play of that card, answers yes."""
        narrowed = [self._is(card)] if card else []
        return self._solver.example(self._holds(question), *narrowed) is None

    def is_always_legal(self, card: Card) -> bool:
        """Whether it is proved that whoever holds the card may play it, with any choice."""
        solver, illegal = self._solver, self._summaries[fold(card.name)]["legal"] == 0
        choice, copies = solver.variable("choice"), solver.variable("copies")
        illegal = solver.substitute(illegal, self._terms["choice"], choice)
        illegal = solver.substitute(illegal, self._terms["copies"], copies)
        is_a_choice = solver.among(choice, map(self._number, choices_of(card)))
        return solver.example(illegal, is_a_choice, copies >= 1) is None

    def admits(self, facts: Facts) -> bool:
        """Whether the formula covers this real move, as it must."""
        known = {**facts, "card": self._number(facts["card"])}
        known["choice"] = self._number(facts["choice"])
        equal = [term == int(known[name]) for name, term in self._terms.items() if name in known]
        return self._solver.example(*equal) is not None

    def unlike(self, card: Card, other: Card, when: Question) -> Facts | None:
        """A candidate play of `card` that no play of `other` matches in the same situation."""
        solver, summary = self._solver, self._summaries[fold(other.name)]
        equal = (summary[field] == self._terms[field] for field in EFFECTIVE_FIELDS)
        matches = solver.all(summary["legal"] == 1, *equal)
        unmatched = solver.none(*(self._choosing(matches, choice) for choice in choices_of(other)))
        return self._read(solver.example(self._is(card), self._holds(when), unmatched))

    def least_gains(
        self, question: Question, plays: Sequence[tuple[Card | None, Choice | None]]
    ) -> list[int | None]:
        """The least that each play adds to the total in a move that answers yes, if there is one.

        No card is `stuck`, and no choice is any choice.
        """
        terms, holds = self._terms, self._holds(question)
        gain = terms["total"] - terms["total_before"]
        return [
            self._solver.least(gain, holds, self._is(card), self._chosen(choice))
            for card, choice in plays
        ]

    def never_true(self, card: Card | None, run: Callable[..., Sequence[bool]]) -> list[bool]:
        """For each flag from `run(choice, situation)`, whether no play of the card raises it."""
        flags = self._solver.summary(partial(run, self.facts["choice"], self._situation()))
        return [self._solver.example(self._is(card), flag == 1) is None for flag in flags]

    def counterexample(self, check: Callable[..., bool], arguments: int) -> tuple[int, ...] | None:
        """Integers of which a function is false, or None if it is proved true of all."""
        solver = self._solver
        numbers = [solver.variable("number") for _ in range(arguments)]
        (holds,) = solver.summary(lambda: [check(*(Symbol(solver, term) for term in numbers))])
        model = solver.example(holds == 0)
        return None if model is None else tuple(map(model, numbers))

    # The formula: a card or `stuck`, through the kernel

    def _summarise(self, card: Card | None) -> _Summary:
        def run() -> Sequence[Any]:
            if card is None:
                outcome: Outcome | None = resolve(self.rules, None, None, self._situation())
            else:
                choice = self.facts["choice"] if card.choices else None
                outcome = legal_outcome(self.rules, card, choice, self._situation())
            return [outcome is not None, *(getattr(outcome, f, 0) for f in EFFECTIVE_FIELDS)]

        solver = self._solver
        try:
            with self.within(solver.clock.share(1 / 2)):
                return dict(zip(_SUMMARY_FIELDS, solver.summary(run), strict=True))
        except OutOfTime:  # Such a card might do anything; claims about the others still stand.
            solver.clock.check()
            return {field: solver.variable(field) for field in _SUMMARY_FIELDS}

    def _has_outcome(self, summary: _Summary) -> Term:
        equal = (self._terms[field] == summary[field] for field in EFFECTIVE_FIELDS)
        return self._solver.all(summary["legal"] == 1, *equal)

    def _is_played(self, name: str) -> Term:
        card, copies = self._cards[name], self._terms["copies"]
        return self._solver.all(
            self._is(card),
            self._solver.among(self._terms["choice"], map(self._number, choices_of(card))),
            *(copies >= 1, copies <= card.count, copies <= self._most_held()),
            self._has_outcome(self._summaries[name]),
        )

    def _is_stuck(self) -> Term:
        """Some hand that the deck could supply holds no legal card."""
        solver, terms = self._solver, self._terms
        held = {name: solver.variable("held") for name in self._cards}
        conditions = [self._is(None), terms["copies"] == 0, terms["choice"] == self._number(None)]
        for name, card in self._cards.items():
            legal = self._summaries[name]["legal"] == 1
            legal = solver.substitute(legal, terms["copies"], held[name])
            # Asking that only some of the choices be illegal admits more, which is safe.
            tried = [self._choosing(legal, c) for c in spread(choices_of(card), _STUCK_CHOICES)]
            none_legal = solver.all(held[name] > 0, held[name] <= card.count, solver.none(*tried))
            conditions.append(solver.any(held[name] == 0, none_legal))
        size, full = sum(held.values()), self.rules.hand_size
        conditions += [size >= 1, size <= self._most_held()]
        may_be_short = self.rules.draw == "after_turn"
        conditions.append(solver.any(size == full, *[terms["played"] > 0] * may_be_short))
        return solver.all(*conditions, self._has_outcome(self._summarise(None)))

    # The formula: what it takes on trust from the game

    def _is_a_turn(self) -> Term:
        players_in = self._terms["players_in"]
        # Eliminations and forfeits can take any table down to two.
        return self._solver.all(players_in >= 2, players_in <= self.rules.players.max)

    def _most_held(self) -> Any:
        spent = self._terms["played"] if self.rules.draw == "after_turn" else 0
        return self.rules.hand_size - spent

    def _settles_tokens(self) -> Term:
        """Step 3. The rival is one who stays in, if any does; if none does, the mover is last."""
        move, rule = self.facts, self.rules.tokens

        def run() -> Sequence[Any]:
            asked = (move["others_lost"], move["wins"])
            rival = settle_tokens(rule, move["rival_tokens_before"], 0, *asked, False)
            asked_of_mover = (move["gained"], move["lost"], move["eliminates"])
            return (*rival, *settle_tokens(rule, move["tokens_before"], *asked_of_mover, rival[1]))

        names = ("rival_tokens", "rival_eliminated", "tokens", "eliminated")
        after = zip(names, self._solver.summary(run), strict=True)
        return self._solver.all(*(self._terms[name] == term for name, term in after))

    def _assume_bounds(self, seen: Sequence[Facts]) -> None:
        solver = self._solver
        for patience in (_PATIENCE, -1):
            quantities = self._quantities(seen, patience)
            with suppress(OutOfTime), self.within(solver.clock.share(1 / 2)):
                solver.assume(make_inductive(solver, quantities))
                self.lowest_total = quantities[0].span.low
                return

    def _quantities(self, seen: Sequence[Facts], patience: int) -> list[Quantity]:
        """How steps 3 to 7 hand the total, a turn's debt and the tokens on to the next move."""
        rules, solver, now = self.rules, self._solver, self._terms

        def span(first: int, name: str, *fences: Any) -> Span:
            return Span([first, *(facts[name] for facts in seen)], fences, patience)

        game_goes_on = solver.all(now["game_ends"] == 0, now["wins"] == 0)
        round_goes_on = solver.all(game_goes_on, now["round_ends"] == 0)
        turn_goes_on = solver.all(round_goes_on, now["turn_ends"] == 0, now["owed"] != 1)
        forces = solver.all(round_goes_on, now["forced"] != 0)
        return [
            Quantity(
                span(rules.total.start, "total_before", lowest_total(rules), rules.total.limit),
                [now["total_before"]],
                [(round_goes_on, now["total"])],
            ),
            Quantity(
                span(1, "owed", 1, MOST_PER_EFFECT),
                [now["owed"]],
                [(forces, now["forced"]), (turn_goes_on, now["owed"] - 1)],
            ),
            Quantity(
                span(0, "played", 0, MOST_PER_EFFECT - 1),
                [now["played"]],
                [(turn_goes_on, now["played"] + 1)],
            ),
            Quantity(
                Span([1], (1, MOST_PER_EFFECT), patience),
                [now["owed"] + now["played"]],
                [(forces, now["forced"])],
            ),
            Quantity(
                span(rules.tokens.start, "tokens_before", 0, rules.tokens.max),
                [now["tokens_before"], now["rival_tokens_before"]],
                [
                    (solver.all(game_goes_on, now["eliminated"] == 0), now["tokens"]),
                    (solver.all(game_goes_on, now["rival_eliminated"] == 0), now["rival_tokens"]),
                ],
            ),
        ]

    # Between terms and facts

    def _symbolic_facts(self) -> Facts:
        known: dict[str, Any] = {
            name: Symbol(self._solver, term, self._numbers) for name, term in self._terms.items()
        }
        known["deck_size"] = sum(card.count for card in self.rules.cards)
        return known

    def _situation(self) -> Situation:
        return situation_of(self.facts)

    def _holds(self, question: Question) -> Term:
        (answer,) = self._solver.summary(lambda: [bool(question(self.facts))])
        return answer == 1

    def _number(self, value: Choice | None) -> int:
        return self._numbers[fold(value)] if isinstance(value, str) else value or 0

    def _is(self, card: Card | None) -> Term:
        return self._terms["card"] == self._number(card.name if card else STUCK)

    def _chosen(self, choice: Choice | None) -> Term:
        chosen = self._terms["choice"] == self._number(choice)
        return self._solver.all() if choice is None else chosen

    def _choosing(self, term: Term, choice: Choice | None) -> Term:
        self._solver.clock.check()
        value = self._solver.term(self._number(choice))
        return self._solver.substitute(term, self._terms["choice"], value)

    def _read(self, model: Model | None) -> Facts | None:
        if model is None:
            return None
        facts = {name: model(term) for name, term in self._terms.items()}
        return {**facts, "card": self._words[facts["card"]]}
