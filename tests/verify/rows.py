"""Short ways to read a report."""

from unittest.mock import patch

import yaml

from ono99core import parse_rules
from ono99core.verify import Report, suite, verify
from ono99core.verify.clock import Clock

NO_HURRY = 100_000


def verified(rules, plays_a_second=200):
    """With time to spare, so that no verdict depends on the machine, and a short search."""
    with patch.object(suite, "_PLAYS_PER_SECOND", plays_a_second):
        return verify(rules, budget=900)


def stages(rules, play=True, effort=180_000):
    """A run that has its prover, for a test that wants only one of the later stages."""
    run = suite.Stages(rules, Clock(NO_HURRY), effort)
    if play:
        run.playtest.play_games(run.clock, moves=300)
    run.make_prover()
    assert not run.notes
    return run


def judged(rules, **options):
    """The rows of the claims, and the advice on their wording."""
    run = stages(rules, **options)
    run.prove_claims()
    return Report(rules.name, tuple(run.finish_claims()))


def claiming(claims, changes="", parent="classic"):
    return parse_rules(f"extends: {parent}\n{changes}\n{yaml.dump({'claims': claims})}")


def row(report, name, players=None):
    (found,) = [r for r in report.results if (r.name, r.players) == (name, players)]
    return found


def verdicts(report, name):
    return {r.players: r.verdict for r in report.results if r.name == name}


def failures(report, strict=False):
    return {r.name for r in report.results if r.fails(strict)}
