"""Whatever a program answers, the runner gives a verdict and goes on."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ono99core import load_rules
from ono99core.conformance import KnownDifferences, ProgramError, conform, runner
from ono99core.protocol import RpcError, Server
from tests.conformance.suite import JSON, named, shipped, tampered, with_three_methods

PLAIN, RULING = "9-on-90-makes-99-and-is-safe", "minus-10-on-0-makes-minus-10"


def only_result(call, name=PLAIN):
    (result,) = conform(call, named(name)).results
    return result


def raising(method, error):
    def change(_result):
        raise error

    return tampered(method, change)


def assert_can_be_told(report):
    str(report).encode()
    json.dumps(report.to_dict())
    ElementTree.fromstring(report.to_junit().encode())


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda state: {"stock": state["stock"][1:]}, 'copies of "2"'),
        (lambda state: {"discards": [*state["discards"], "joker"]}, 'copies of "joker"'),
        (lambda state: {"turn": 7}, "turn"),
        (lambda state: {"players_in": [0, 1]}, "hands[2]"),
        (lambda state: {"direction": True}, "direction"),
        (lambda state: {"over": 0}, "over"),
        (lambda state: {"discards": [9]}, "discards"),
    ],
)
def test_an_impossible_state_fails_even_where_a_ruling_applies(change, field):
    result = only_result(tampered("play", lambda state: {**state, **change(state)}), RULING)
    assert result.verdict == "failed"
    assert [difference.field for difference in result.failure.differences] == [field]


def test_a_finished_game_may_not_gain_cards():
    call = tampered("play", lambda state: {**state, "stock": state["stock"] * 2})
    assert only_result(call, "the-last-player-left-wins").verdict == "failed"


def test_order_of_hands_and_seats_and_unknown_fields_and_whole_floats_do_not_matter():
    def loosely(state):
        hands, seats = [hand[::-1] for hand in state["hands"]], state["players_in"][::-1]
        return {**state, "hands": hands, "players_in": seats, "total": 1.0 * state["total"], "x": 1}

    assert only_result(tampered("setup", loosely), "setup-returns-*").verdict == "passed"


def test_a_field_that_must_be_absent_may_not_even_be_null():
    def with_more(view):
        return {**view, "outcomes": [{**view["outcomes"][0], "scored": None}]}

    failure = only_result(tampered("view", with_more), "the-fields-of-format-2-are-*").failure
    assert [each[:3] for each in failure.differences] == [
        ("outcomes[0].scored", "(missing)", "null")
    ]


def test_order_of_the_discards_matters():
    call = tampered("play", lambda state: {**state, "discards": state["discards"][::-1]})
    assert only_result(call, "a-move-lays-a-card-*").verdict == "failed"


@pytest.mark.parametrize(
    ("method", "code", "verdict"),
    [("play", 1, "differs"), ("play", -32603, "failed"), ("setup", -32000, "differs")],
)
def test_only_a_refusal_can_come_of_a_ruling(method, code, verdict):
    assert only_result(raising(method, RpcError(code, "no")), RULING).verdict == verdict


def test_an_illegal_move_needs_code_1():
    def call(method, params):
        if method == "play":
            raise RpcError(-32602, "no")
        return server.call(method, params)

    server = Server()
    failure = only_result(call, "a-move-out-of-turn-*").failure
    assert failure.differences[0][1:3] == ("error 1 (not_your_turn)", 'error -32602: "no"')


def test_a_bust_that_is_refused_both_ways_is_told_by_its_card():
    result = only_result(raising("play", RpcError(1, "no")), "9-on-91-busts")
    assert result.failure.request == 'play {"seat": 0, "card": "9"}'


def test_a_function_that_raises_fails_its_case_and_the_run_goes_on():
    report = conform(raising("play", KeyError("oops")), named("hello-*", "setup-returns-*"))
    assert [result.verdict for result in report.results] == ["passed", "failed", "passed"]
    assert "KeyError: 'oops'" in str(report)


@pytest.mark.parametrize(("hung", "failed"), [(True, 3), (False, 10)])
def test_the_run_stops_when_the_program_keeps_breaking_down(hung, failed):
    cases = named("classic-cards")
    report = conform(raising("play", ProgramError("gone", hung=hung)), cases)
    assert (report.counts["failed"], report.counts["skipped"]) == (failed, len(cases) - failed)
    assert "The run stopped" in report.problems[0]


def test_the_run_stops_at_its_time_limit():
    report = conform(cases=named("classic-cards"), time_limit=-1)
    assert "time limit" in report.untested[0]
    assert (report.verdict(), report.passed()) == ("undecided", False)


@pytest.mark.parametrize(
    "hello",
    [None, {}, {"protocol": 2, "rulesets": [], "features": []}, {"protocol": 1, "rulesets": []}],
)
def test_a_bad_hello_stops_the_run_and_shows_a_good_one(hello):
    report = conform(tampered("hello", lambda _: hello), named(PLAIN))
    assert '"protocol": 1' in report.problems[0]
    assert not report.passed()


def test_a_run_in_which_no_case_ran_is_no_pass():
    assert not conform(cases=[]).passed()
    report = conform(
        tampered("hello", lambda hello: {**hello, "rulesets": [], "features": []}), named(PLAIN)
    )
    assert not report.passed()
    assert "No case ran." in str(report)


@pytest.fixture
def loaded_once(monkeypatch):
    monkeypatch.setattr(runner, "load_cases", lambda: list(shipped()))


@pytest.mark.usefixtures("loaded_once")
def test_cases_are_made_for_a_shipped_game_that_a_program_has_in_code():
    rules = load_rules("fifty-one").extend({"total": {"limit": 999}})
    report = conform(with_three_methods("fifty-one", rules))
    assert report.counts["passed"] > 20
    assert report.counts["failed"] > 0


@pytest.mark.usefixtures("loaded_once")
def test_a_listed_game_that_went_untested_is_named_and_is_no_pass(planted):
    program = planted(('rulesets: ["classic"]', 'rulesets: ["classic", "house"]'))
    report = conform(program)
    assert (report.verdict(), report.counts["failed"]) == ("undecided", 0)
    assert "lists the game 'house', and no case tested it" in str(report)
    assert "--rules house.yaml" in str(report)
    assert conform(program, known=KnownDifferences(skip=["house"])).passed()


def test_given_cases_that_test_none_of_a_programs_games_are_no_pass():
    report = conform(with_three_methods("neu", load_rules("neu")), shipped())
    assert not report.passed()
    assert "--rules neu." in str(report)


def test_progress_is_told_of_each_case():
    seen = []
    assert conform(cases=named("hello-*"), progress=seen.append).results == tuple(seen)


VARIED = ("10-*", "no-move-follows-the-end", "a-finished-game-*", "a-move-lays-*", "no-text")


@given(
    st.sampled_from(["hello", "setup", "play", "view", "events", "save", "load"]), JSON, st.data()
)
def test_garbage_in_any_field_gives_a_report(method, garbage, data):
    pick = data.draw(st.integers(0, 17))

    def garble(result):
        return {**result, list(result)[pick % len(result)]: garbage} if pick < 17 else garbage

    report = conform(tampered(method, garble), cases := named(*VARIED))
    assert len(report.results) == len(cases)
    assert_can_be_told(report)


@given(st.integers(0, 2), JSON)
def test_garbage_in_an_error_gives_a_report(code, garbage):
    for data in (garbage, {"code": garbage, "problems": garbage}):
        report = conform(raising("setup", RpcError(code, str(garbage), data)), named(PLAIN))
        assert report.counts["failed"] == 1
        assert_can_be_told(report)
