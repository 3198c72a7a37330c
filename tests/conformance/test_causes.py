"""Failures are grouped by cause, so that house choices do not hide a bug."""

import pytest

from ono99core import load_rules
from ono99core.conformance import KnownDifferences, conform, fuzz
from ono99core.protocol import RpcError
from tests.conformance.engines import KEEPS_DIRECTION, OUT_EARLY
from tests.conformance.suite import generated, with_three_methods

HABITS = ("anyone starts", KEEPS_DIRECTION, "only the top discard is shown")


def known_from(report, folder):
    lines = [cause["known"] for cause in report.to_dict()["causes"] if cause["known"]]
    (folder / "known.txt").write_text("\n".join(lines))
    return KnownDifferences.read(folder / "known.txt")


def test_a_bug_stands_first_among_house_choices_and_is_all_that_their_lines_leave(
    planted, tmp_path
):
    program, cases = planted(*HABITS, "a 7 adds 8"), generated("classic").cases[::2]
    report = conform(program, cases)
    causes = report.to_dict()["causes"]
    assert (causes[0]["cause"], causes[0]["known"]) == ("'total' is wrong, on playing '7'", None)
    assert {cause["known"] for cause in causes} == {
        *(None, "ignore turn:after-deal", "ignore direction:after-deal", "ignore discards")
    }
    failed = [result.case for result in report.results if result.verdict == "failed"]
    assert sorted(name for cause in causes for name in cause["cases"]) == sorted(
        c.id for c in failed
    )
    assert str(report).count("FAILED") == len(causes) < 7 < 50 < len(failed)
    assert "card      7: Adds 7" in str(report)
    rest = conform(program, failed, known=known_from(report, tmp_path))
    assert {result.failure.card for result in rest.results if result.failure} == {"7"}


def test_a_stock_that_is_wrong_only_once_the_discards_are_ignored_gets_its_line(planted):
    forgets = ("this.discards.push(card);", "this.discards = [card];")
    refills = ("this.stock = shuffled(this.discards);", 'this.stock = ["10"];')
    cases = [case for case in generated("classic").cases if "a-reshuffle" in case.id]
    report = conform(planted(forgets, refills), cases, known=KnownDifferences(["discards"]))
    assert "ignore stock" in [cause.known for cause in report.causes]


def test_a_failure_tells_the_rule_in_the_rulebooks_words(planted):
    cases = [case for case in generated("classic").cases if "who-has-1" in case.id]
    text = " ".join(str(conform(planted(OUT_EARLY), cases)).split())
    assert "'tokens' or 'players_in' is wrong" in text
    assert "rules " in text
    assert "token" in text.partition("rules ")[2].partition("position")[0]


def test_a_cause_names_the_total_that_all_its_cases_make(planted):
    cases = [case for case in generated("lobo-77").cases if "66" in str(case.to_dict()["steps"])]
    report = conform(planted(("55, 66]", "55]"), game="lobo-77"), cases)
    assert [each["cause"] for each in report.to_dict()["causes"]] == [
        "'tokens' or 'players_in' is wrong, on making a total of 66"
    ]


def refusing_stuck(call):
    def refusing(method, params):
        if params.get("card") == "stuck":
            raise RpcError(1, "no such card")
        return call(method, params)

    return refusing


def stuck_by_itself(call):
    def hasty(method, params):
        state = call(method, params)
        while (
            method != "hello"
            and not state["over"]
            and call("legal_moves", {})["moves"] == ["stuck"]
        ):
            state = call("play", {"seat": state["turn"], "card": "stuck"})
        return state

    return hasty


@pytest.mark.parametrize("habit", [refusing_stuck, stuck_by_itself])
def test_a_program_without_the_move_stuck_gets_one_line_for_the_cases_and_the_fuzzer(
    habit, tmp_path
):
    rules, cases = load_rules("neu"), generated("neu", work=500).cases
    call = habit(with_three_methods("neu", rules))
    report = conform(call, [case for case in cases if "stuck" in str(case.to_dict()["steps"])])
    assert [cause.known for cause in report.causes] == ["ignore move:stuck"]
    known = known_from(report, tmp_path)
    assert conform(call, [each.case for each in report.causes[0].results], known=known).passed()
    assert fuzz(call, most_games=2).result
    for each in (known, KnownDifferences(expect_failure=["L4.4"])):
        assert not fuzz(call, most_games=2, known=each).result
    buggy = habit(with_three_methods("neu", rules.extend({"total": {"limit": 100}})))
    assert fuzz(buggy, most_games=30, known=known).result


def test_an_illegal_move_that_is_accepted_is_a_cause_of_its_own(planted):
    cases = [case for case in generated("classic").cases if "L4.6" in case.clauses]
    report = conform(planted("anyone may move"), cases)
    assert [cause.known for cause in report.causes] == ["ignore move:not_your_turn"]
