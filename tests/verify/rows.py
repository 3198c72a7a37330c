"""Short ways to read a report."""

from unittest.mock import patch

import yaml

from ono99core import parse_rules
from ono99core.verify import suite, verify


def verified(rules):
    """With time to spare, so that no verdict depends on the machine, and a short search."""
    with patch.object(suite, "_PLAYS_PER_SECOND", 2_000):
        return verify(rules, budget=90)


def claiming(claims, changes="", parent="classic"):
    return parse_rules(f"extends: {parent}\n{changes}\n{yaml.dump({'claims': claims})}")


def row(report, name, players=None):
    (found,) = [r for r in report.results if (r.name, r.players) == (name, players)]
    return found


def verdicts(report, name):
    return {r.players: r.verdict for r in report.results if r.name == name}


def failures(report, strict=False):
    return {r.name for r in report.results if r.fails(strict)}
