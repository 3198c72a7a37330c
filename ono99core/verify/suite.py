"""Runs every check on a ruleset, within one budget of time."""

import importlib
from collections.abc import Callable, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from ..common import OnoError, install_advice, quote
from ..rules import Ruleset, load_rules
from .claims import Inquiry, open_inquiries, seek_witnesses
from .clock import Clock, OutOfTime
from .facts import Facts, spread
from .playtests.invariants import check_invariants
from .playtests.playtest import Playtest
from .proofs.advice import give_advice
from .report import Report, Result
from .termination import check_termination

if TYPE_CHECKING:
    from .proofs.prover import Prover

DEFAULT_BUDGET = 30.0

_LONGEST_BUDGET = 1_000_000
# The search stops by a count and not by the clock, so that it finds the same on any machine.
_PLAYS_PER_SECOND = 12_000
_MOVES_HELD_AGAINST_THE_FORMULA = 40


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
    if not isinstance(budget, int | float) or not 0 < budget <= _LONGEST_BUDGET:
        message = f"the budget must be above 0 and at most {_LONGEST_BUDGET:,} seconds"
        raise OnoError("bad_budget", f"{message}, not {quote(budget)}")
    rules = rules if isinstance(rules, Ruleset) else load_rules(rules)
    clock = Clock(budget)
    with clock.holding_interrupts():
        return _run(rules, budget, clock, progress or (lambda stage: None))


def _run(rules: Ruleset, budget: float, clock: Clock, begin: Callable[[str], object]) -> Report:
    notes: list[str] = []

    begin("Playing games")
    playtest = Playtest(rules)
    playtest.play_games(clock.share(1 / 6))
    playtest.play_disorderly_games(clock.share(1 / 5))
    seen = [sighting.facts for sighting in playtest.sightings]

    begin("Running the cards on symbols")
    prover = (
        None if playtest.record.broken else _make_prover(rules, seen, clock.share(1 / 2), notes)
    )
    invariants = check_invariants(playtest, prover)
    if any(row.fails() for row in invariants):
        notes.append("All else rests on the invariants, so nothing was proved or searched for.")
        inquiries = open_inquiries(rules, playtest.sightings, None, clock)
        claims = [inquiry.result() for inquiry in inquiries]
        termination = check_termination(rules, None, Clock(0))
        return Report(rules.name, (*invariants, *claims, *termination), tuple(notes))

    begin("Proving claims")
    inquiries = open_inquiries(rules, playtest.sightings, prover, clock.share(1 / 2))
    begin("Looking for advice")
    advice = give_advice(prover, seen, clock.share(1 / 5)) if prover else []
    begin("Checking that rounds end")
    termination = check_termination(rules, prover, clock.share(1 / 2))
    begin("Searching for witnesses")
    seek_witnesses(rules, inquiries, int(budget * _PLAYS_PER_SECOND), clock.share(19 / 20))

    claims = [inquiry.result() for inquiry in inquiries]
    advice += [_doubt(inquiry) for inquiry in inquiries if inquiry.is_unexercised]
    if clock.ran_out:
        notes.append(
            f"Some checks ran out of their share of the {budget:g} s budget, and proved nothing; "
            "a larger budget may settle more."
        )
    return Report(rules.name, (*invariants, *claims, *termination, *advice), tuple(notes))


def _make_prover(
    rules: Ruleset, seen: Sequence[Facts], clock: Clock, notes: list[str]
) -> "Prover | None":
    """The prover, if it can be had and trusted. Otherwise `notes` gets the reason."""
    try:
        importlib.import_module("z3")
    except Exception:  # It raises an error of its own when its library will not load.
        notes.append(f"Proofs need Z3, which could not be imported; {install_advice('prove')}")
        return None
    from .proofs.prover import Prover

    try:
        prover = Prover(rules, seen, clock)
        if all(map(prover.admits, spread(seen, _MOVES_HELD_AGAINST_THE_FORMULA))):
            return prover
    except OutOfTime:
        return None
    notes.append(
        "The prover ruled out a real move, so it was not used. It is a fault in ono99core."
    )
    return None


def _doubt(inquiry: Inquiry) -> Result:
    detail = (
        f"The claim {quote(inquiry.claim.name)} is proved, but no game was found with a move that "
        "it speaks of. If there is none, it says nothing: check its 'when'."
    )
    return Result("advice", "claim-may-be-vacuous", "unknown", "search", detail)
