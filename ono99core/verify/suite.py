"""Runs the checks on a ruleset in tiers: the author's questions first, and the cheapest first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from ..rules import Claim, Ruleset, load_rules, rules_of_play
from .advice import advice_on_claims, advice_on_play
from .budget import DEFAULT_BUDGET, Budget, OutOfTime
from .claims import Inquiry, inquiry_into, search_for, settle
from .endings import check_termination
from .playtests.expected import CHECKS
from .playtests.playtest import Playtest
from .proofs import make_prover
from .report import Report, Result

if TYPE_CHECKING:
    from .proofs.prover import Prover

_ORDER = ("claim", "termination", "advice", "invariant")
_BY_PROOF = ("z3", "lemma")
_VOID = "Every proof rests on the engine, so none of this run's counts."


def verify(
    rules: Ruleset | str | PathLike[str],
    *,
    all_checks: bool = False,
    budget: float = DEFAULT_BUDGET,
    on_results: Callable[[Sequence[Result]], object] | None = None,
    progress: Callable[[str], object] | None = None,
) -> Report:
    """Proves or refutes each claim and that the game cannot get stuck, and gives advice.

    `rules` is a ruleset, or what `load_rules` takes. `all_checks` adds the engine's invariants, and
    the bounds on rounds and games. `budget` is the most seconds to spend; what runs out of it is
    never `proved`. `on_results` is called with rows as they are settled, and `progress` with a few
    words as each stage begins.
    """
    return Verifier().verify(
        rules, all_checks=all_checks, budget=budget, on_results=on_results, progress=progress
    )


class Verifier:
    """Verifies one ruleset after another, and keeps its work while only the claims change.

    `report` is that of the last run, even if Ctrl-C stopped it.
    """

    def __init__(self) -> None:
        self.report: Report | None = None
        self._study: Study | None = None

    def verify(
        self,
        rules: Ruleset | str | PathLike[str],
        *,
        all_checks: bool = False,
        budget: float = DEFAULT_BUDGET,
        on_results: Callable[[Sequence[Result]], object] | None = None,
        progress: Callable[[str], object] | None = None,
        claims_only: bool = False,
    ) -> Report:
        """As the function `verify`. `claims_only` asks just the claims, with no long search."""
        self.report, whole = None, Budget.of(budget)
        rules = rules if isinstance(rules, Ruleset) else load_rules(rules)
        if self._study is None or not self._study.serves(rules, all_checks):
            self._study = Study(rules, all_checks)
        study, rows, is_whole = self._study, list[Result](), False
        study.take_up(rules.claims)

        def tell(results: Sequence[Result]) -> None:
            rows.extend(results)
            if results and on_results:
                on_results(results)

        try:
            with whole.holding_interrupts():
                for results in study.run(whole, progress or (lambda stage: None), claims_only):
                    tell(results)
            is_whole = True
        except KeyboardInterrupt:
            tell(study.untold(rows))
            raise
        finally:
            if not is_whole or study.playtest.record.broken:  # Nothing of it can be trusted.
                self._study = None
            self.report = _report(rules, study, rows, is_whole, whole.ran_out and budget)
        return self.report


class Study:
    """What is known of how one ruleset plays. None of it depends on the claims but `inquiries`."""

    def __init__(self, rules: Ruleset, all_checks: bool) -> None:
        self.rules, self.all_checks = rules, all_checks
        self.playtest = Playtest(rules)
        self.prover: Prover | None = None
        self.inquiries: list[Inquiry] = []
        self.notes: list[str] = []
        self._finished: dict[str, list[Result]] = {}

    def serves(self, rules: Ruleset, all_checks: bool) -> bool:
        asked, own = (rules_of_play(each, is_named=True) for each in (rules, self.rules))
        return all_checks == self.all_checks and asked == own

    def take_up(self, claims: Sequence[Claim]) -> None:
        known = {each.claim: each for each in self.inquiries if each.is_settled}
        self.inquiries = [known.get(claim) or inquiry_into(self.rules, claim) for claim in claims]

    def run(
        self, budget: Budget, begin: Callable[[str], object], claims_only: bool
    ) -> Iterator[list[Result]]:
        effort, playtest, inquiries = budget.moves, self.playtest, self.inquiries
        begin("Checking the claims")
        if self.prover is None:
            playtest.play_a_little(budget.share(1 / 6))
            if playtest.record.broken:
                playtest.play_at_length(budget)
                yield [row for row in playtest.results() if row.witness] + self.untold([])
                return
            self.notes.clear()
            self.prover = make_prover(self.rules, playtest.seen, budget.share(2 / 3), self.notes)
        prover = self.prover
        for settled in settle(self.rules, inquiries, playtest, prover, budget.share(2 / 3)):
            yield [each.result() for each in settled]
        still_open = [each for each in inquiries if each.is_open]
        if claims_only:
            yield [each.result() for each in still_open]
            return
        begin("Checking that the game cannot get stuck")
        yield self._once(self._endings, budget.share(1 / 2 if still_open else 2 / 3))
        begin("Looking for advice")
        yield self._once(self._advice, budget.share(1 / 4))
        yield advice_on_claims(inquiries, playtest, prover, budget.share(1 / 4))
        if self.all_checks:
            begin("Checking the engine")
            self.check_the_engine(budget.share(1 / 2 if still_open else 9 / 10), effort)
            yield playtest.results()
        begin("Searching for games that settle the other claims")
        if not playtest.record.broken:
            # With no prover every true claim is still open, and no search will ever settle it.
            search_for(self.rules, still_open, budget.share(19 / 20 if prover else 1 / 10))
        yield [each.result() for each in still_open]

    def check_the_engine(self, budget: Budget, effort: float) -> None:
        self.playtest.play_at_length(budget.share(1 / 3))
        if self.prover and not self.playtest.record.broken:
            self._learn_the_table(budget)
            self.prove_the_invariants(self.prover, budget, effort)

    def prove_the_invariants(self, prover: "Prover", budget: Budget, effort: float) -> None:
        """Where the prover has a doubt of one, the referee watches the real move."""
        if prover.table_fault:
            self.playtest.play_out(prover.table_fault)
        for check in CHECKS if prover.knows_the_table else ():
            with suppress(OutOfTime), prover.within(budget.share(2 / 3), effort):
                if scene := prover.doubt(check):
                    self.playtest.play_out(scene)
                else:
                    self.playtest.proved.add(check.name)

    def untold(self, told: Sequence[Result]) -> list[Result]:
        """The rows of the author's questions that a run did not come to."""
        named = {(row.kind, row.name) for row in told}
        rows = [each.result() for each in self.inquiries] + self._endings(Budget(0))
        return [
            replace(row, detail="This was not checked.") if row.is_undecided else row
            for row in rows
            if (row.kind, row.name) not in named
        ]

    def _once(self, check: Callable[[Budget], list[Result]], budget: Budget) -> list[Result]:
        """Rows that were cut short are worked out again in the next run."""
        if check.__name__ in self._finished:
            return self._finished[check.__name__]
        rows = check(budget)
        if self.prover and not budget.ran_out:
            self._finished[check.__name__] = rows
        return rows

    def _endings(self, budget: Budget) -> list[Result]:
        if self.all_checks:
            self._learn_the_table(budget.share(3 / 4))
        return check_termination(self.rules, self.prover, budget, bounds=self.all_checks)

    def _advice(self, budget: Budget) -> list[Result]:
        return advice_on_play(self.prover, self.playtest.seen, budget) if self.prover else []

    def _learn_the_table(self, budget: Budget) -> None:
        if self.prover:
            with self.prover.within(budget):
                self.prover.learn_the_table(at_any_size=self.all_checks)


def _report(
    rules: Ruleset, study: Study, rows: list[Result], is_whole: bool, spent_budget: float
) -> Report:
    notes = list(study.notes)
    if study.playtest.record.broken:
        notes.append(_VOID)
        rows = [_voided(row) if row.method in _BY_PROOF else row for row in rows]
    if study.prover and study.prover.obstacle:
        obstacle = study.prover.obstacle
        notes.append(f"Nothing was proved of the table: {obstacle}. It is a fault in ono99core.")
    if not is_whole:
        notes.append("It was stopped before all its checks were done.")
    elif spent_budget and not study.notes and any(row.is_undecided for row in rows):
        notes.append(
            f"Some checks ran out of their share of the {spent_budget:g} s budget; "
            "a larger budget may settle more."
        )
    places = {claim.name: place for place, claim in enumerate(rules.claims)}
    rows.sort(
        key=lambda row: (_ORDER.index(row.kind), places[row.name] if row.kind == "claim" else 0)
    )
    return Report(rules.name, tuple(rows), tuple(notes), is_whole)


def _voided(row: Result) -> Result:
    return replace(row, verdict="unknown", detail=_VOID, bound=None)
