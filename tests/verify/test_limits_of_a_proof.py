"""What is said when there is no Z3, or no time."""

import sys
from itertools import count, pairwise

import pytest
import z3

from ono99core.verify import verify
from ono99core.verify.budget import Budget
from tests.support import refusal
from tests.verify.rows import claiming, row, verified

RULES = claiming(
    {
        "true": {"never": "bust and total_before <= 89"},
        "false": {"never": "total <= -40"},
        "possible": {"possible": "total < 0"},
        "impossible": {"possible": "gained > 0"},
        "of the table": {"never": "tokens > 3"},
    },
    "players: {max: 2}",
)


def claims(report):
    return {result.name: result.verdict for result in report.results if result.kind == "claim"}


def is_proved_only_by_real_games(report):
    return all(r.witness for r in report.results if r.kind == "claim" and r.verdict == "proved")


def test_without_z3_games_still_settle_what_they_can(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    report = verified(RULES, effort=3_000)
    assert claims(report)["true"] == "tested"
    assert claims(report)["impossible"] == "unknown"
    assert claims(report)["possible"] == "proved"
    assert is_proved_only_by_real_games(report)
    assert '[prove]"' in report.notes[0]


def test_a_claim_that_is_only_tested_is_no_pass(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    report = verified(claiming({"true": {"never": "total > 99"}}, "players: {max: 2}"), 3_000)
    assert (claims(report), report.answer()) == ({"true": "tested"}, "undecided")


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda self, *switches: z3.unknown)
    report = verified(RULES, effort=3_000)
    assert is_proved_only_by_real_games(report)
    assert claims(report)["impossible"] == "unknown"
    assert "a larger budget may settle more" in report.notes[-1]


@pytest.mark.slow
def test_wherever_the_time_runs_out_nothing_false_is_said(monkeypatch):
    """The time runs out at the first, middle and last look at the clock of each stage."""

    def run(last_look, on_results=None):
        def check(budget):
            looks[0] = next(numbers)
            if looks[0] >= last_look:
                raise budget.give_up()

        numbers = count()
        monkeypatch.setattr(Budget, "check", check)
        return verified(RULES, effort=3_000, all_checks=True, on_results=on_results)

    looks, marks = [0], [0]
    whole = run(float("inf"), lambda rows: marks.append(looks[0]))
    assert len(set(marks)) > 4
    for last_look in {0, *((one + next) // 2 for one, next in pairwise(marks))}:
        report = run(last_look)
        for name, verdict in claims(report).items():
            assert verdict in (claims(whole)[name], "tested", "unknown")
        assert row(report, "round-is-bounded", 2).bound in (46, None)
        if any(result.is_undecided for result in report.results):
            assert "a larger budget may settle more" in report.notes[-1]


def test_a_spent_budget_is_undecided():
    report = verify(RULES, budget=1e-9)
    assert set(claims(report).values()) == {"unknown"}
    assert (report.answer(), report.answer(strict=True)) == ("undecided", "failed")
    assert not report.passed()


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf"), "9", None])
def test_a_budget_is_a_number_of_seconds(budget):
    assert refusal(verify, RULES, budget=budget).code == "bad_budget"
