"""The prover and the search, held against games that are solved exactly."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings

from ono99core.verify import Verifier
from ono99core.verify.budget import Budget, OutOfTime
from ono99core.verify.facts import last_facts
from ono99core.verify.strategies import pick_ruleset
from tests.verify.exact import Solved, is_spoken_of, is_telling
from tests.verify.rows import judged, studied, verified

pytestmark = pytest.mark.slow

# The deep profile multiplies the work.
SCALE = settings().max_examples / 60
SECONDS = 300


def generated(seed, claims):
    return pick_ruleset(Random(seed).randint, claims, format=1 + seed % 3)


def learn_the_table(prover):
    """A few generated tables take minutes. Less is then proved, which these tests allow."""
    with prover.within(Budget(SECONDS)):
        prover.learn_the_table()
    assert prover.obstacle is None
    return prover.knows_the_table


def judge(seed):
    """Each claim's verdict, or that the search missed a witness which brute force has."""
    rules = generated(seed, claims=8)
    moves = Solved(rules, most=250).facts
    # The prover is shown no real move, so nothing but the proof can be wrong.
    study = studied(rules, play=False, table=False)
    assert study.prover.admits(moves), seed
    report = judged(rules, effort=6_000, study=study)
    assert learn_the_table(study.prover) <= study.prover.admits(moves), seed
    for claim, result in zip(rules.claims, report.results, strict=False):
        is_told = any(is_telling(rules, claim, move) for move in moves)
        if result.witness:
            assert is_telling(rules, claim, last_facts(result.witness)), seed
        elif result.verdict == "vacuous":
            assert not any(is_spoken_of(claim, move) for move in moves), seed
        elif result.method == "z3" and result.verdict != "unknown":
            assert not is_told, seed
        yield "missed" if is_told and not result.witness else result.verdict


def test_no_claim_is_proved_that_brute_force_refutes():
    seen = Counter(verdict for seed in range(int(8 * SCALE)) for verdict in judge(seed))
    assert min(seen["proved"], seen["refuted"], seen["vacuous"]) >= 3
    assert seen["missed"] <= seen.total() / 25


def hold_against_play(seed):
    """Runs all checks, and returns how many of the deeper proofs were then finished."""
    rules, verifier, finished = generated(seed, claims=1), Verifier(), 0
    report = verified(rules, 3_000, verifier.verify, seconds=SECONDS, all_checks=True)
    engine = {row.verdict for row in report.results if row.kind == "invariant"}
    assert engine == {"proved", "tested"}, seed
    assert not any("fault" in note for note in report.notes), seed
    prover, seen = verifier._study.prover, verifier._study.playtest.seen
    with suppress(OutOfTime), prover.within(Budget(SECONDS), effort=0):
        for depth in range(3):
            with prover.deepened(rules.claims[0].conditions, depth, most=150):
                assert prover.admits(seen[depth:]), (seed, depth)
            finished += 1
    return finished


def test_all_checks_find_the_engine_sound_and_what_induction_proves_is_true_of_real_games():
    seeds = range(1_000, 1_000 + int(3 * SCALE))
    assert sum(map(hold_against_play, seeds)) >= 2 * len(seeds)
