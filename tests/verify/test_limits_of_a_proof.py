"""What is said when there is no Z3, or no time."""

import sys

import pytest
import z3

from ono99core.verify import verify
from ono99core.verify.clock import Clock
from tests.support import refusal
from tests.verify.rows import claiming, row, verified

pytestmark = pytest.mark.slow

RULES = claiming(
    {
        "true": {"never": "bust and total_before <= 89"},
        "false": {"never": "total <= -40"},
        "possible": {"possible": "total < 0"},
        "impossible": {"possible": "gained > 0"},
    },
    "players: {max: 2}",
)


def claims(report):
    return {result.name: result.verdict for result in report.results if result.kind == "claim"}


def is_proved_only_by_real_games(report):
    return all(r.witness for r in report.results if r.verdict == "proved")


def test_without_z3_games_still_settle_what_they_can(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    report = verified(RULES, plays_a_second=20)
    assert claims(report)["true"] == "tested"
    assert claims(report)["impossible"] == "unknown"
    assert claims(report)["possible"] == "proved"
    assert is_proved_only_by_real_games(report)
    assert 'pip install ".[prove]"' in report.notes[0]


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda self, *switches: z3.unknown)
    report = verified(RULES, plays_a_second=20)
    assert is_proved_only_by_real_games(report)
    assert claims(report)["impossible"] == "unknown"
    assert "a larger budget may settle more" in report.notes[-1]


@pytest.mark.parametrize("checks", [0, 300, 2900, 3100, 3300, 3500, 3700])
def test_wherever_the_time_runs_out_nothing_false_is_said(checks, monkeypatch):
    left = iter(range(checks))

    def check(clock):
        if next(left, None) is None:
            raise clock.give_up()

    monkeypatch.setattr(Clock, "check", check)
    report = verified(RULES, plays_a_second=20)
    assert claims(report)["false"] != "proved"
    assert claims(report)["true"] in ("proved", "tested", "unknown")
    assert claims(report)["impossible"] in ("refuted", "unknown")
    assert row(report, "round-is-bounded", 2).bound in (46, None)
    assert "a larger budget may settle more" in report.notes[-1]


def test_a_spent_budget_is_unknown_and_fails_only_strict():
    report = verify(RULES, budget=1e-9)
    assert set(claims(report).values()) == {"unknown"}
    assert (report.passed(), report.passed(strict=True)) == (True, False)


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf"), "9", None])
def test_a_budget_is_a_number_of_seconds(budget):
    assert refusal(verify, RULES, budget=budget).code == "bad_budget"
