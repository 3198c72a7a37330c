"""House choices and known failures let a run pass, and hide nothing else."""

import pytest

from ono99core import OnoError
from ono99core.conformance import KnownDifferences, conform
from tests.conformance.engines import COUNTS_SEATS, FLOOR, KEEPS_DIRECTION, LIMIT_98, OUT_EARLY
from tests.conformance.suite import basic, named, tampered


def run(program, *clauses, **known):
    cases = [case for case in basic() if not clauses or {*clauses} & {*case.clauses}]
    return conform(program, cases, known=KnownDifferences(**known))


@pytest.mark.parametrize(
    ("habit", "field"), [("anyone starts", "turn"), (KEEPS_DIRECTION, "direction")]
)
def test_a_field_can_be_ignored_after_a_deal(planted, habit, field):
    assert not run(planted(habit), "R7", "R8").passed()
    assert run(planted(habit), ignore=[f"{field}:after-deal"]).passed()


def test_a_field_that_is_ignored_after_a_deal_is_still_looked_at_elsewhere(planted):
    assert not run(planted(COUNTS_SEATS), "C9", ignore=["direction:after-deal"]).passed()
    assert not run(planted(OUT_EARLY), "C15", ignore=["turn:after-deal"]).passed()


@pytest.mark.parametrize("field", ["discards", "stock", "owed", "tokens", "direction", "hands"])
def test_a_field_that_is_always_ignored_may_be_missing(planted, field):
    def call(method, params):
        return {key: value for key, value in program(method, params).items() if key != field}

    program = planted()
    assert [cause.known for cause in run(call, "C9").causes] == [f"ignore {field}"]
    assert run(call, "C3", "C10", "C14", "C17", "C18", "R4", ignore=[field]).passed()


def test_a_broken_invariant_is_shown_with_the_fields_that_are_wrong():
    call = tampered("play", lambda state: {**state, "stock": state["stock"][1:], "total": 5})
    (result,) = conform(call, named("9-on-90-makes-99-and-is-safe")).results
    assert "cards were lost" in result.failure.message
    assert [each.field for each in result.failure.differences] == ["total", 'copies of "2"']


def test_a_case_or_a_clause_can_be_skipped(planted):
    report = run(planted(FLOOR), "C6", skip=["r1", "recorded-*"])
    assert report.passed(strict=True)
    assert "skipped: told to skip 'r1'" in str(report)


def test_an_expected_failure_passes_and_is_counted_but_another_failure_does_not(planted):
    report = run(planted(COUNTS_SEATS), "C9", expect_failure=["C9"])
    assert report.passed(strict=True)
    assert report.to_dict()["expected"] == report.to_junit().count('message="expected: ') > 0
    assert str(report).endswith(f", {report.counts['expected']} failed as expected")
    assert not run(planted(COUNTS_SEATS, LIMIT_98), "C9", "C11", expect_failure=["C9"]).passed()


def test_an_expected_failure_that_does_not_come_is_told_and_fails_only_a_strict_run(planted):
    report = run(planted(), "C9", expect_failure=["C9", "recorded-classic"])
    assert report.stale == ("Every case of 'C9' passed; stop expecting it to fail.",)
    assert report.passed()
    assert not report.passed(strict=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_type_it(tmp_path, encoding):
    text = (
        "# Ours.\n\nignore turn:after-deal  # Random.\n--skip R7\nSkip: 'a b'\nexpect_failure=C9\n"
    )
    (tmp_path / "known.txt").write_text(text, encoding, newline="\r\n")
    assert KnownDifferences.read(tmp_path / "known.txt") == KnownDifferences(
        ["turn:after-deal"], ["R7", "a b"], ["C9"]
    )


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("skpi R7", "did you mean 'skip'?"),
        ("skip", "say what to skip"),
        ("ignore trun", "did you mean 'turn'?"),
        ("ignore move:stuk", "did you mean 'stuck'?"),
        ("ignore turn:deal", "write 'turn:after-deal'"),
    ],
)
def test_a_faulty_line_is_refused_with_its_place(tmp_path, line, told):
    (tmp_path / "known.txt").write_text(f"skip R1\n{line}")
    with pytest.raises(OnoError) as caught:
        KnownDifferences.read(tmp_path / "known.txt")
    assert "known.txt:2: " in str(caught.value)
    assert told in str(caught.value)


def test_a_word_that_names_no_case_or_clause_is_refused():
    KnownDifferences(skip=["L13", "hold-on-*"]).check(named("hold-on-0"))
    with pytest.raises(OnoError, match="did you mean 'classic-cards/hold-on-0'"):
        KnownDifferences(skip=["classic-cards/hold-on-o"]).check(named("hold-on-0"))
