"""Answers questions about any move of any game, from the kernel and the table run on symbols.

Its formula admits more than real games can do, since it knows little of where the cards are. So
when it rules a move out, that is a proof; when it offers one, that is only a candidate.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, partial
from typing import Any

from ...rules import VARIABLES, Card, Choice, Expression, Ruleset, Touch, touched_by
from ..budget import Budget, OutOfTime
from ..facts import Facts, NotedFacts, Question, facts_of_the_card, spread
from ..playtests.expected import Check
from ..playtests.playtest import Scene
from ..standing import Standing, from_the_mover
from .agreement import Agreement, scene
from .guesses import Subject, first_guesses
from .induction import Induction, Reading, Span, reading
from .moves import Moves
from .steps import State, Steps
from .symbols import Model, Solver, Term
from .terms import pick

_MOVES_HELD_AGAINST_THE_FORMULA = 12
# With more seats the table's formula takes seconds, so it is made only for what needs it.
_FEW_SEATS = 12
_LEAST_WORK = 2_000_000
_WORK_FOR_A_PLAY = 12
_OFTEN_FAR_OFF = frozenset(
    {"total", "total_before", "tokens", "tokens_in_play", "points", "round", "busts", "cards_laid"}
)
_LEAVE_THE_DISCARDS_ALONE = (
    Touch.TOTAL | Touch.TURN_ORDER | Touch.CARDS_OWED | Touch.PILE_COUNT | Touch.LASTING
) | (Touch.DRAWING | Touch.DISCARDING | Touch.SWAPPING | Touch.PRESENCE)
# The facts about one other player, each with the variable that is the same for the mover.
_OF_A_RIVAL = {f"rival_{name}": name for name in ("tokens_before", "tokens", "eliminated")}


class Prover:
    """Each method may raise `OutOfTime`, and so proves nothing.

    Beside the `Facts` of a real move, a question may read `rival_tokens_before`, `rival_tokens` and
    `rival_eliminated`, which are about any one of the other players who are in.

    At first it knows only the cards, which is quick, and takes the table to be able to do anything.
    If `learn_the_table` fails, and not for lack of time, `obstacle` says why, and `table_fault` may
    be where the table goes wrong.
    """

    def __init__(self, rules: Ruleset, seen: Sequence[Facts], budget: Budget) -> None:
        self.rules, self._real_moves = rules, seen
        self._solver = solver = Solver(budget)
        self._moves = moves = Moves(solver, rules)
        self.knows_the_table = False
        self.obstacle: str | None = None
        self.table_fault: Scene | None = None
        self.lowest_total: int | None = None
        self._seconds_in_vain = 0.0
        self._meanings: dict[str, Any] = {}
        self._deeper: dict[tuple[str, ...], list[Term]] = {}
        facts = facts_of_the_card(rules, moves.card, moves.choice, moves.situation, moves.outcome)
        for name in (*VARIABLES, *_OF_A_RIVAL):
            if name not in facts:
                facts[name] = solver.symbol(name, *_range_of(_OF_A_RIVAL.get(name, name), rules))
        self.facts: Facts = facts

    def within(self, budget: Budget, effort: float | None = None) -> AbstractContextManager[None]:
        """Puts the questions inside the block under another deadline.

        With an `effort`, as a search counts it, each also stops at a count of Z3's own work, which
        is the same on any machine.
        """
        work = 0 if effort is None else _LEAST_WORK + _WORK_FOR_A_PLAY * effort
        return self._solver.under(budget, work)

    def learn_the_table(self, at_any_size: bool = False) -> bool:
        """Adds what the table does to the formula, if it can. Says whether it `knows_the_table`."""
        budget = self._solver.budget.share(9 / 10)
        seconds, is_wanted = budget.seconds, at_any_size or self.rules.players.max <= _FEW_SEATS
        if self.knows_the_table or self.obstacle or not is_wanted or not self._moves.is_exact:
            return self.knows_the_table
        try:
            if seconds <= 2 * self._seconds_in_vain:
                raise budget.give_up()
            with self.within(budget):
                self._learn_the_table()
        except OutOfTime:
            self._seconds_in_vain = max(seconds, self._seconds_in_vain)
        # It needs the table's source, in Python that the interpreter knows.
        except (TypeError, AttributeError, OSError) as error:
            self.obstacle = str(error)
        return self.knows_the_table

    # Questions

    def candidate(self, question: Question) -> Facts | None:
        """A move that might answer yes, or None if it is proved that no move of any game does.

        What the question reads is kept as near to a first move's as a few tries can bring it.
        """
        solver, facts = self._solver, NotedFacts(self.facts)
        with solver.assuming(self._holds(question, facts)):
            if (model := solver.example()) is None:
                return None
            for name in dict.fromkeys([*facts.read, "total_before"]):
                if name in _OFTEN_FAR_OFF:
                    start = self.rules.total.start if "total" in name else 0
                    sign = 1 if model(self.facts[name]) >= start else -1
                    distance = sign * (self.facts[name] - start)
                    solver.assume(distance >= 0)
                    solver.assume(distance == solver.least(distance, floor=0))
                    model = solver.example() or model
        return self._read(model)

    def rules_out(self, question: Question, card: Card | None = None) -> bool:
        """Whether it is proved that no move, or no play of that card, answers yes."""
        narrowed = [self._moves.is_card(card)] if card else []
        return self._solver.example(self._holds(question), *narrowed) is None

    def is_always_legal(self, card: Card) -> bool:
        """Whether it is proved that whoever holds the card may play it, with any choice."""
        return self._solver.example(self._moves.is_illegal(card)) is None

    def admits(self, moves: Sequence[Facts], meanings: Facts | None = None) -> bool:
        """Whether the formula covers a sample of these real moves, as it must.

        `meanings` are those of the table's facts, while it is being learnt.
        """
        meanings = meanings or self._meanings
        with self._solver.assuming(*(self.facts[name] == meanings[name] for name in meanings)):
            sample = spread(moves, _MOVES_HELD_AGAINST_THE_FORMULA)
            return all(self._admits(facts, at_the_table=bool(meanings)) for facts in sample)

    def _admits(self, facts: Facts, at_the_table: bool) -> bool:
        number = self._moves.number
        known = {**facts, **{name: number(facts[name]) for name in ("card", "choice", "last_card")}}
        equal = [value == known[name] for name, value in self.facts.items() if name in known]
        if at_the_table and "before" in facts:
            real = from_the_mover(facts["before"], self._steps.seats)
            sides = (side.numbers(Standing._fields) for side in (self._steps.before.standing, real))
            equal += [symbol == value for symbol, value in zip(*sides, strict=True)]
        return self._solver.example(*equal) is not None

    def unlike(self, card: Card, other: Card, when: Question) -> Facts | None:
        """A candidate play of `card` that no play of `other` matches in the same situation."""
        conditions = (self._moves.is_card(card), self._moves.is_unmatched_by(other))
        return self._read(self._solver.example(self._holds(when), *conditions))

    def most(self, value: Callable[[Facts], Any], question: Question) -> int | None:
        """The most that a bounded value can be in a move that answers yes, if there is one."""
        least = self._solver.least(-value(self.facts), self._holds(question))
        return None if least is None else -least

    def least_gains(
        self, question: Question, plays: Sequence[tuple[Card | None, Choice | None]]
    ) -> list[int | None]:
        """The least that each play adds to the total in a move that answers yes, if there is one.

        No card is `stuck`, and no choice is any choice.
        """
        moves, solver = self._moves, self._solver
        gain = moves.outcome.total - moves.situation.total
        with solver.assuming(self._holds(question)):
            return [
                solver.least(
                    gain,
                    moves.is_card(card),
                    choice is None or moves.choice == moves.number(choice),
                )
                for card, choice in plays
            ]

    def never_true(self, card: Card | None, run: Callable[..., Sequence[bool]]) -> list[bool]:
        """For each flag from `run(choice, situation)`, whether no holder of the card can raise it.

        The card need not be legal there. No card is a player who is stuck.
        """
        moves, solver = self._moves, self._solver
        flags = solver.results(partial(run, moves.choice, moves.situation))
        raised = (
            moves.if_held(card, f) if card else solver.all(moves.is_card(None), f) for f in flags
        )
        return [solver.example(condition) is None for condition in raised]

    def needs_no_cards(self, question: Question) -> bool:
        """Whether the ranges of the variables alone rule the move out, whatever the cards do."""
        facts = self._unrelated_facts
        (answer,) = self._solver.results(lambda: [bool(question(facts))])
        return self._solver.example(answer) is None

    @cached_property
    def _unrelated_facts(self) -> Facts:
        facts = {}
        for name, spec in VARIABLES.items():
            low, high = _range_of("total_before" if name == "total" else name, self.rules)
            if name in ("deck_size", "copies", "held", "attempted_total"):
                low, high = (None if name == "attempted_total" else 0), None
            facts[name] = self._solver.symbol(name, low, high)
            if spec.kind in (str, object):
                facts[name].words = self._moves.numbers
        return facts

    def doubt(self, check: Check) -> Scene | None:
        """Where the table might break an invariant, or None if it is proved that it never does."""
        assert self.knows_the_table
        return self._agreement.doubt(check)

    @contextmanager
    def deepened(self, conditions: Sequence[Expression], depth: int, most: float) -> Iterator[None]:
        """For the questions inside the block, it knows more of what bears on a claim.

        Depths are 0, 1 and 2, and each builds on those before. It gives up once it has had to mend
        its guesses `most` times.
        """
        solver, known = self._solver, self._deeper.setdefault(tuple(map(str, conditions)), [])
        subject = Subject(self._steps, conditions)
        counting = self._cards_in_the_discards() if depth == 2 else ()
        with solver.assuming(*known, *counting):
            guesses = (subject.relations, subject.cases, subject.counts)[depth]()
            holds = self._induction.prove(guesses, self._seen if depth < 2 else (), most)
            solver.assume(holds)
            yield
        known += [holds] * (depth < 2)

    # The table

    def _learn_the_table(self) -> None:
        solver = self._solver
        self._steps = steps = Steps(self._moves)
        self._induction = Induction(steps)
        before, after = steps.before.standing, steps.move.after.standing
        rival = solver.symbol("rival", 1, steps.seats - 1)
        meanings = steps.facts() | {
            "rival_tokens_before": pick(before.tokens, rival),
            "rival_tokens": pick(after.tokens, rival),
            "rival_eliminated": pick(after.is_in, rival) == 0,
        }
        with solver.assuming(steps.is_well_formed):
            guesses = first_guesses(steps)
            holds = self._induction.narrow(guesses, self._induction.prove(guesses, self._seen))
            solver.assume(holds)
            for step in (steps.move, steps.forfeit, *steps.starts):
                if model := solver.counterexample(map(solver.none, step.faults)):
                    self.obstacle = "it might fail, or leave a position that makes no sense"
                    self.table_fault = scene(steps, step, model)
                    return
            solver.assume(is_in := pick(before.is_in, rival))
            if not self.admits(self._real_moves, meanings):
                self.obstacle = "its formula rules out a real move"
                return
        solver.assume(steps.is_well_formed, holds, is_in)
        self.facts = {**self.facts, **{n: solver.stand_in(value) for n, value in meanings.items()}}
        self.knows_the_table, self._meanings = True, meanings
        totals = guesses[0].regions[()]
        assert isinstance(totals, Span)
        self.lowest_total = totals.ends[0]

    @cached_property
    def _seen(self) -> list[Reading]:
        """States of real games, which save the induction from finding each value for itself."""
        readings = []
        for facts in self._real_moves:
            if "before" in facts:
                standing, busts = facts["before"], facts["busts"] - facts["bust"]
                state = State(standing, [busts] * len(standing.is_in), (), 0)
                readings.append(reading(state, standing.turn))
        return readings

    @cached_property
    def _agreement(self) -> Agreement:
        return Agreement(self._steps)

    def _cards_in_the_discards(self) -> Iterator[Term]:
        """A card that is in the discards is in no hand, and the last one laid is there.

        That holds as long as nothing but a shuffle takes a card from the discards.
        """
        if touched_by(self.rules) not in _LEAVE_THE_DISCARDS_ALONE:
            return
        moves, solver, before = self._moves, self._solver, self._steps.before
        is_laid = moves.is_card(None) == 0
        yield solver.condition(sum(before.laid) <= before.standing.discards)
        for number, (card, laid) in enumerate(zip(self.rules.cards, before.laid, strict=True)):
            yield solver.any(moves.card != number, moves.situation.copies + laid <= card.count)
            yield solver.any(is_laid, moves.stuck_hand[number] + laid <= card.count)
            if self.rules.reshuffle != "all":
                yield solver.any(before.standing.last_card != number, laid >= 1)

    # Between terms and facts

    def _holds(self, question: Question, facts: NotedFacts | None = None) -> Term:
        """Z3 is told the meaning of only those facts that the question reads."""
        facts = facts or NotedFacts(self.facts)
        (answer,) = self._solver.results(lambda: [bool(question(facts))])
        read = (name for name in facts.read if name in self._meanings)
        return self._solver.all(answer, *(self.facts[n] == self._meanings[n] for n in read))

    def _read(self, model: Model | None) -> Facts | None:
        if model is None:
            return None
        facts: dict[str, Any] = {n: model(v) for n, v in {**self.facts, **self._meanings}.items()}
        words = [*self._moves.words, ""]
        card = facts["card"]
        if card < len(self.rules.cards):
            choices = self.rules.cards[card].choices or ()
            is_word = any(isinstance(choice, str) for choice in choices)
            facts["choice"] = words[facts["choice"]] if is_word else facts["choice"]
        return facts | {name: words[facts[name]] for name in ("card", "last_card")}


def _range_of(variable: str, rules: Ruleset) -> tuple[int | None, int | None]:
    spec = VARIABLES[variable]
    return (0, 1) if spec.kind is bool else spec.bounds(rules)
