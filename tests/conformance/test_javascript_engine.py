"""The suite passes the example JavaScript engine, and catches each bug that is planted in it."""

import json

import pytest

from ono99core.conformance import KnownDifferences, conform
from tests.conformance.engines import BROKEN_RULES, NINETY_NINE, OTHER_RULINGS
from tests.conformance.suite import basic, shipped


def is_misplay(result):
    """Whether the program gave a wrong answer, as opposed to dying or throwing an exception."""
    failure = result.failure and result.failure.to_dict()
    return failure and failure["request"].startswith("play") and "-32603" not in json.dumps(failure)


def misplays(program, clause):
    """The verdicts on the clause's cases, lazily, so that a search for one stops at it."""
    cases = (case for case in basic() if clause in case.clauses)
    results = (conform(program, [case]).results[0] for case in cases)
    return (result.verdict for result in results if is_misplay(result))


@pytest.mark.parametrize("habits", [[], ["a finished game shows nothing"]])
def test_three_methods_are_enough_for_eighty_cases(planted, habits):
    report = conform(planted(*habits), shipped())
    assert report.passed(strict=True), str(report)
    passed = [result.case for result in report.results if result.verdict == "passed"]
    assert sum(not case.rulings for case in passed) >= 80
    assert all("needs" in each.reason for each in report.results if each.verdict == "skipped")


@pytest.mark.parametrize("bug", BROKEN_RULES, ids=lambda bug: bug.name)
def test_a_broken_rule_fails_a_case_of_its_clause(bug, planted):
    assert "failed" in misplays(planted(bug), bug.clause)


@pytest.mark.parametrize("bug", OTHER_RULINGS, ids=lambda bug: bug.name)
def test_another_ruling_only_differs_and_passes_with_the_line_that_is_printed(bug, planted):
    program = planted(bug)
    report = conform(program, basic())
    differing = [result for result in report.results if result.verdict == "differs"]
    assert any(is_misplay(each) and bug.clause in each.case.rulings for each in differing)
    assert (report.counts["failed"], report.passed()) == (0, False)
    assert [cause.known for cause in report.causes] == [f"expect-failure {bug.clause}"]
    assert f"\n  expect-failure {bug.clause} " in str(report)
    known = KnownDifferences(expect_failure=[bug.clause])
    assert conform(program, [each.case for each in differing], known=known).passed()


@pytest.mark.parametrize(
    "crash",
    [("this.starter = turn;", "this.starter = mover;"), (NINETY_NINE, "this.total = MAXIMUM;")],
)
def test_an_exception_does_not_count_as_catching_a_bug(crash, planted):
    assert list(misplays(planted(crash), "C11")) == []
