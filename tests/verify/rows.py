"""Short ways to make a report, and to read one. No verdict here depends on the machine's speed."""

from unittest.mock import patch

import yaml

from ono99core import parse_rules
from ono99core.verify import Report, budget, verify
from ono99core.verify.advice import advice_on_claims
from ono99core.verify.budget import Budget
from ono99core.verify.claims import search_for, settle
from ono99core.verify.proofs import make_prover
from ono99core.verify.suite import Study

NO_HURRY = 100_000


def verified(rules, effort=20_000, run=verify, seconds=NO_HURRY, **options):
    with patch.object(budget, "_MOVES_A_SECOND", effort / seconds):
        return run(rules, budget=seconds, **options)


def studied(rules, play=True, table=True):
    """A study that has its prover, for a test that wants only one of the later stages."""
    study = Study(rules, all_checks=True)
    if play:
        study.playtest.play_a_little(Budget(NO_HURRY))
    study.prover = make_prover(rules, study.playtest.seen, Budget(NO_HURRY), study.notes)
    assert not study.notes
    assert not table or study.prover.learn_the_table(at_any_size=True), study.prover.obstacle
    return study


def judged(rules, effort=180_000, study=None):
    """The rows of the claims, and the advice on their wording."""
    study, whole = study or studied(rules, table=False), Budget(NO_HURRY, effort)
    study.take_up(rules.claims)
    inquiries, playtest, prover = study.inquiries, study.playtest, study.prover
    list(settle(rules, inquiries, playtest, prover, whole))
    advice = advice_on_claims(inquiries, playtest, prover, whole)
    search_for(rules, [each for each in inquiries if each.is_open], whole)
    return Report(rules.name, (*(each.result() for each in inquiries), *advice))


def claiming(claims, changes="", parent="classic"):
    return parse_rules(f"extends: {parent}\n{changes}\n{yaml.dump({'claims': claims})}")


def row(report, name, players=None):
    (found,) = [r for r in report.results if (r.name, r.players) == (name, players)]
    return found


def verdicts(report, name):
    return {r.players: r.verdict for r in report.results if r.name == name}


def failures(report, strict=False):
    return {r.name for r in report.results if r.fails(strict)}
