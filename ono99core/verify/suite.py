"""Runs every check on a ruleset, within one budget of time."""

import importlib
from collections.abc import Callable, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from ..common import OnoError, install_advice, quote
from ..rules import Ruleset, load_rules
from .claims import Inquiry, deepen, open_inquiries, seek_witnesses
from .clock import Clock, OutOfTime
from .endings import check_termination
from .facts import Facts, spread
from .playtests.invariants import invariant_rows, prove_invariants
from .playtests.playtest import Playtest
from .proofs.advice import give_advice
from .report import Report, Result
from .wording import Wording

if TYPE_CHECKING:
    from .proofs.prover import Prover

DEFAULT_BUDGET = 30.0

_LONGEST_BUDGET = 1_000_000
# The search stops by a count and not by the clock, so that it finds the same on any machine.
_PLAYS_PER_SECOND = 12_000
_MOVES_HELD_AGAINST_THE_FORMULA = 24
_ORDER = ("invariant", "claim", "termination", "advice")
_OUR_FAULT = "It is a fault in ono99core."


def verify(
    rules: Ruleset | str | PathLike[str],
    *,
    budget: float = DEFAULT_BUDGET,
    progress: Callable[[str], object] | None = None,
) -> Report:
    """Tests the invariants, and proves or refutes the claims and that rounds end.

    `rules` is a ruleset, or what `load_rules` takes. `budget` is the most seconds to spend; what
    runs out of it is never `proved`. `progress` is called with a few words as each stage begins.
    """
    check_budget(budget)
    rules = rules if isinstance(rules, Ruleset) else load_rules(rules)
    clock = Clock(budget)
    with clock.holding_interrupts():
        return _run(rules, budget, clock, progress or (lambda stage: None))


def check_budget(budget: float) -> None:
    if not isinstance(budget, int | float) or not 0 < budget <= _LONGEST_BUDGET:
        message = f"the budget must be above 0 and at most {_LONGEST_BUDGET:,} seconds"
        raise OnoError("bad_budget", f"{message}, not {quote(budget)}")


class Stages:
    """One run of the checks. The later stages need only `play` and `make_prover` before them."""

    def __init__(self, rules: Ruleset, clock: Clock, effort: int) -> None:
        self.rules, self.clock, self.effort = rules, clock, effort
        self.notes: list[str] = []
        self.playtest = Playtest(rules)
        self.prover: Prover | None = None
        self.inquiries: list[Inquiry] = []
        self._wording = Wording([])

    @property
    def seen(self) -> list[Facts]:
        return [sighting.facts for sighting in self.playtest.sightings]

    def play(self) -> None:
        self.playtest.play_games(self.clock.share(1 / 6))
        self.playtest.play_disorderly_games(self.clock.share(1 / 10))

    def make_prover(self) -> None:
        if not self.playtest.record.broken:
            self.prover = make_prover(self.rules, self.seen, self.clock.share(3 / 4), self.notes)

    def check_invariants(self) -> list[Result]:
        """A broken invariant voids every proof."""
        share, effort = self.clock.share(1 / 2), self.effort
        proved = (
            prove_invariants(self.playtest, self.prover, share, effort) if self.prover else set()
        )
        if self.playtest.record.broken:
            self.notes.append("All else rests on the invariants, so nothing was proved.")
            self.prover, self.effort, self._wording = None, 0, Wording([])
            self.inquiries = open_inquiries(self.rules, self.playtest.sightings, None, self.clock)
        return invariant_rows(self.playtest, proved)

    def prove_claims(self) -> None:
        """Proofs and searches take turns, the quicker of each first."""
        rules, prover, clock = self.rules, self.prover, self.clock.share(2 / 3)
        self.inquiries = open_inquiries(rules, self.playtest.sightings, prover, clock.share(1 / 2))
        if prover:
            deepen(self.inquiries, prover, 0, self.effort, clock.share(1 / 2))
            self._wording = Wording(self.inquiries)
            self._wording.examine(prover, self.playtest.sightings, clock.share(1 / 10))
            wanted = [*self.inquiries, *self._wording.inquiries]
            seek_witnesses(rules, wanted, self.effort // 3, clock.share(1 / 3), shorten=False)
            deepen(self.inquiries, prover, 1, self.effort, clock.share(1 / 2))
            deepen(self.inquiries, prover, 2, self.effort, clock.share(2 / 3))

    def give_advice(self) -> list[Result]:
        return give_advice(self.prover, self.seen, self.clock.share(1 / 5)) if self.prover else []

    def check_termination(self) -> list[Result]:
        clock = Clock(0) if self.playtest.record.broken else self.clock.share(1 / 2)
        return check_termination(self.rules, self.prover, clock)

    def finish_claims(self) -> list[Result]:
        """Their rows, and advice on their wording, after a last search for witnesses."""
        if self.effort:
            seek_witnesses(self.rules, self.inquiries, self.effort, self.clock.share(19 / 20))
        return [*(inquiry.result() for inquiry in self.inquiries), *self._wording.advice()]


def _run(rules: Ruleset, budget: float, clock: Clock, begin: Callable[[str], object]) -> Report:
    stages = Stages(rules, clock, int(budget * _PLAYS_PER_SECOND))
    begin("Playing games")
    stages.play()
    begin("Running the cards and the table on symbols")
    stages.make_prover()
    begin("Proving claims")
    stages.prove_claims()
    begin("Proving the invariants")
    rows = stages.check_invariants()
    begin("Looking for advice")
    rows += stages.give_advice()
    begin("Checking that rounds and games end")
    rows += stages.check_termination()
    begin("Searching for witnesses")
    rows += stages.finish_claims()
    if clock.ran_out:
        stages.notes.append(
            f"Some checks ran out of their share of the {budget:g} s budget, and proved nothing; "
            "a larger budget may settle more."
        )
    rows.sort(key=lambda row: _ORDER.index(row.kind))
    return Report(rules.name, tuple(rows), tuple(stages.notes))


def z3_is_missing() -> str | None:
    """Why there can be no proofs, if Z3 cannot be imported."""
    try:
        importlib.import_module("z3")
    except Exception:  # It raises an error of its own when its library will not load.
        return f"Proofs need Z3, which could not be imported; {install_advice('prove')}"
    return None


def make_prover(
    rules: Ruleset, seen: Sequence[Facts], clock: Clock, notes: list[str]
) -> "Prover | None":
    """The prover, if it can be had and trusted. Otherwise `notes` gets the reason."""
    if reason := z3_is_missing():
        notes.append(reason)
        return None
    from .proofs.prover import Prover

    try:
        prover = Prover(rules, seen, clock)
        if prover.admits(spread(seen, _MOVES_HELD_AGAINST_THE_FORMULA)):
            if prover.obstacle:
                notes.append(f"Nothing was proved of the table: {prover.obstacle}. {_OUR_FAULT}")
            elif not prover.knows_the_table:
                notes.append(
                    "There was no time to prove anything of the table, on which most proofs rest. "
                    "Raise the budget, or try the ruleset with a lower 'max' of 'players'."
                )
            return prover
    except OutOfTime:
        return None
    notes.append(f"The prover ruled out a real move, so it was not used. {_OUR_FAULT}")
    return None
