import re
from xml.etree import ElementTree

import pytest

from ono99core.conformance import conform
from ono99core.protocol import RpcError
from tests.conformance.engines import FLOOR
from tests.conformance.suite import basic, named, tampered


@pytest.fixture(scope="module")
def one_of_each(planted):
    cases = named("hold-on-0", "8-reverse-*", "minus-10-on-0-*", "the-mover's-view")
    return conform(planted("a reverse skips the opponent, as in UNO", FLOOR), cases)


def test_a_failure_shows_the_clause_the_position_the_move_and_expected_beside_got(one_of_each):
    text = str(one_of_each)
    assert "FAILED mistakes/8-reverse-does-not-skip-the-opponent" in text
    assert "C9        With two players in, also in a game that began with more" in text
    assert "total 0, turn 0, direction 1" in text
    assert 'seat 0 holds ["' in text
    assert 'sent      play {"seat": 0, "card": "reverse"}' in text
    assert "            expected  got\n  turn      1         0" in text
    assert "1 skipped: needs the feature 'views'" in text
    assert text.endswith("Failed. 4 cases: 1 passed, 1 failed, 1 differs, 1 skipped")


def test_json_has_the_counts_and_the_cases(one_of_each):
    data = one_of_each.to_dict()
    assert [data[key] for key in ("ok", "passed", "failed", "differs", "skipped")] == [
        0,
        1,
        1,
        1,
        1,
    ]
    (differing,) = (case for case in data["cases"] if case["verdict"] == "differs")
    assert differing["failure"]["differences"] == [
        {"field": "total", "expected": "-10", "got": "0"}
    ]
    assert differing["ruling"]


def test_junit_counts_a_difference_as_a_failure(one_of_each):
    suite = ElementTree.fromstring(one_of_each.to_junit().encode()).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "2", "1"]
    assert "With two players in" in suite.findall("testcase/failure")[-1].text


def test_junit_has_times_and_only_the_attributes_that_jenkins_takes(one_of_each):
    """They are those of the xUnit plugin's junit-10.xsd."""
    counts = {"name", "time", "tests", "failures", "errors"}
    allowed = {"testsuites": counts, "testsuite": {*counts, "skipped"}}
    allowed["testcase"] = {"name", "classname", "time"}
    for element in ElementTree.fromstring(one_of_each.to_junit().encode()).iter():
        assert element.attrib.keys() == allowed.get(element.tag, {"message"})
        assert re.fullmatch(r"\d+\.\d{3}", element.get("time", "0.000"))
    assert one_of_each.results[0].seconds > 0


def test_a_failure_on_a_ruleset_written_in_the_case_shows_what_the_card_does():
    call = tampered("play", lambda state: {**state, "direction": -1})
    text = " ".join(str(conform(call, named("a-card-and-after_card-add-up"))).split())
    assert "The total starts at 0" in text
    assert "x 4 Skips" in text
    assert '"effects"' not in text


def test_the_first_difference_in_a_list_is_marked():
    def with_another_top(state):
        stock, discards = state["stock"], state["discards"]
        return {
            **state,
            "stock": [discards[-1], *stock[1:]],
            "discards": [*discards[:-1], stock[0]],
        }

    report = conform(tampered("play", with_another_top), named("a-move-lays-a-card-*"))
    differences = report.to_dict()["cases"][0]["failure"]["differences"]
    assert "discards[2]" in [each["first"]["field"] for each in differences]
    assert re.search(r"\^ discards\[2\] +\S+ +\S+  <- first difference", str(report))


def test_the_requests_that_led_to_a_failure_are_shown(planted):
    report = conform(planted("a debt is never cleared"), [c for c in basic() if "C10" in c.clauses])
    earlier = report.causes[0].example.to_dict()["failure"]["earlier"]
    assert earlier[0].startswith("setup")
    assert f"  earlier   {earlier[1]}\n" in str(report)


def test_a_programs_words_stay_text():
    def call(method, params):
        raise RpcError(5, "<b>\x1b[2J\x00\ud800\uffff]]>")

    report = conform(call, named("hold-on-0"))
    assert "\x1b" not in str(report)
    errors = ElementTree.fromstring(report.to_junit().encode()).findall(".//error")
    assert "<b>" in errors[0].text
