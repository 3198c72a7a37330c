"""The suite passes what is right, tells a ruling from a bug, and fails what is wrong."""

from functools import partial

import pytest

from ono99core.conformance import conform, select_cases
from ono99core.protocol import FEATURES, Server
from tests.conformance.suite import named, served_as_classic, shipped, tampered


def classic():
    return select_cases(shipped(), rulesets=["classic"])


def test_this_engine_passes_every_case():
    report = conform(cases=shipped())
    assert report.counts["passed"] == len(shipped()) >= 150, str(report)
    assert report.passed(strict=True)


OTHER_RULINGS = {
    "total: {floor: 0}": "R1",
    "cards: {hold: {effects: [{if: owed == 2, then: [force: 2, end_turn]}]}}": "R2",
    "cards: {reverse: {playable_if: owed == 1 and played == 0}}": "R2",
    "cards: {double: {effects: [force: 2 * owed, end_turn]}}": "R3",
    "cards: {double: {playable_if: owed == 1}}": "R3",
    "draw: after_turn": "R5",
    "bust: {voluntary: false}": "R6",
    "next_starter: loser": "R7",
    "next_starter: after_loser": "R7",
}


@pytest.mark.parametrize(("changes", "ruling"), OTHER_RULINGS.items())
def test_a_program_with_every_feature_and_another_ruling_only_differs(changes, ruling):
    """The example engine has been held to the basic cases."""
    cases = [case for case in classic() if case.needs or ruling in case.clauses]
    report = conform(served_as_classic(changes), cases)
    assert report.counts["failed"] == 0, str(report)
    differing = [result.case for result in report.results if result.verdict == "differs"]
    assert any(ruling in case.clauses and not case.recorded for case in differing)


@pytest.mark.parametrize(
    ("changes", "clause"),
    [
        ("cards: {hold: {count: 5}}", "C1"),
        ("tokens: {start: 4}", "C2"),
        ("total: {start: 1}", "C2"),
    ],
)
def test_a_fault_in_the_first_deal_fails_the_clause_that_it_breaks(changes, clause):
    assert conform(served_as_classic(changes), select_cases(classic(), clauses=[clause])).counts[
        "failed"
    ]


def test_a_secret_in_an_extra_field_of_a_view_is_caught():
    server = Server()

    def leaky(method, params):
        result = server.call(method, params)
        return {**result, "peek": server.call("state")["stock"][0]} if method == "view" else result

    (result,) = conform(leaky, named("hidden-cards-and-the-seed-*")).results
    assert result.verdict == "failed"
    assert result.failure.differences[0].field == "peek"


def seed_in_an_event(server, method, params):
    result = server.call(method, params)
    if method == "events":
        result["events"][0]["seed"] = server.call("save")["setup"]["seed"]
    return result


def the_eliminated_see_all(server, method, params):
    seat = params.get("seat")
    if method == "events" and seat is not None and seat not in server.call("state")["players_in"]:
        params = {**params, "seat": "referee"}
    return server.call(method, params)


def a_most_of_0_is_none(server, method, params):
    if method == "setup":
        params["ruleset"]["tokens"]["max"] = params["ruleset"]["tokens"]["max"] or None
    return server.call(method, params)


def a_seat_has_one_digit(server, method, params):
    return server.call(method, {k: v % 10 if k == "target" else v for k, v in params.items()})


@pytest.mark.parametrize(
    ("bug", "case"),
    [
        (seed_in_an_event, "the-referee's-events-*"),
        (the_eliminated_see_all, "events-of-an-eliminated-seat-*"),
        (a_most_of_0_is_none, "a-most-of-0-tokens-is-not-none"),
        (a_seat_has_one_digit, "seat-10-can-be-picked"),
    ],
)
def test_a_subtle_bug_in_a_full_port_is_caught(bug, case):
    (result,) = conform(partial(bug, Server()), named(case)).results
    assert result.verdict == "failed"
    assert result.failure.differences


def test_a_wrong_code_for_an_invalid_ruleset_is_caught():
    def refuses_anything(method, params):
        return Server().call(method, {"ruleset": {"yaml": ""}} if method == "check" else params)

    assert conform(refuses_anything, named("invalid-rulesets")).counts["passed"] == 1


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_opens_cases(feature):
    rest = [each for each in FEATURES if each != feature]
    without = tampered("hello", lambda hello: {**hello, "features": rest})
    opened = [case for case in shipped() if feature in case.needs] or named("language-effects")
    report = conform(without, opened)
    assert {result.reason for result in report.results} == {f"needs the feature '{feature}'"}
    assert not report.passed()


def test_a_shipped_game_that_is_not_listed_is_sent_resolved():
    server, sent = Server(), []

    def call(method, params):
        sent.append(params.get("ruleset"))
        result = server.call(method, params)
        return {**result, "rulesets": []} if method == "hello" else result

    assert conform(call, named("recorded-neu/2-players")).passed()
    assert sent[1]["name"] == "Neu"
