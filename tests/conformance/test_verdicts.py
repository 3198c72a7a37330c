"""The suite passes what is right, tells a ruling from a bug, and fails what is wrong."""

from functools import partial

import pytest

from ono99core.conformance import conform, select_cases
from ono99core.protocol import FEATURES, Server
from tests.conformance.suite import named, served_as_classic, shipped, tampered, third_party


def classic():
    return select_cases(shipped(), rulesets=["classic"])


def results(report, verdict):
    return [result for result in report.results if result.verdict == verdict]


def assert_only_differs(report, ruling):
    assert [str(result) for result in results(report, "failed")] == []
    assert any(ruling in r.case.clauses for r in results(report, "differs") if not r.case.recorded)
    assert report.passed()
    assert not report.passed(strict=True)


def test_this_engine_passes_every_case():
    report = conform(cases=shipped())
    assert report.counts["passed"] == len(shipped()) >= 150, str(report)
    assert report.passed(strict=True)


@pytest.mark.parametrize("quirks", [[], ["bare_ending"]])
def test_three_methods_are_enough_for_eighty_cases(quirks):
    report = conform(third_party(*quirks), shipped())
    assert report.passed(strict=True), str(report)
    assert sum(not result.case.rests_on_ruling for result in results(report, "passed")) >= 80
    assert all("needs" in result.reason for result in results(report, "skipped"))


OTHER_RULINGS = {
    "floor": "R1",
    "debt_passes": "R2",
    "doubles_stack": "R3",
    "no_reshuffle": "R4",
    "eager_reshuffle": "R4",
    "draws_late": "R5",
    "must_play_safe": "R6",
    "loser_opens": "R7",
    "keeps_direction": "R8",
}


@pytest.mark.parametrize(("quirk", "ruling"), OTHER_RULINGS.items())
def test_a_basic_program_with_another_ruling_only_differs(quirk, ruling):
    assert_only_differs(conform(third_party(quirk), classic()), ruling)


def test_a_program_with_every_ruling_otherwise_only_differs():
    assert_only_differs(conform(third_party(*OTHER_RULINGS), classic()), "R1")


@pytest.mark.parametrize(
    ("changes", "ruling"),
    [
        ("total: {floor: 0}", "R1"),
        ("cards: {hold: {effects: [{if: owed == 2, then: [force: 2, end_turn]}]}}", "R2"),
        ("cards: {reverse: {playable_if: owed == 1 and played == 0}}", "R2"),
        ("cards: {double: {effects: [force: 2 * owed, end_turn]}}", "R3"),
        ("cards: {double: {playable_if: owed == 1}}", "R3"),
        ("draw: after_turn", "R5"),
        ("bust: {voluntary: false}", "R6"),
        ("next_starter: loser", "R7"),
        ("next_starter: after_loser", "R7"),
    ],
)
def test_a_full_program_with_another_ruling_only_differs(changes, ruling):
    assert_only_differs(conform(served_as_classic(changes), classic()), ruling)


@pytest.mark.parametrize(
    ("bug", "case"),
    [
        ("any_seat", "out-of-turn-with-a-card-that-the-mover-holds"),
        ("limit_98", "9-on-90-makes-99-and-is-safe"),
        ("late_bust", "4-a-bust-on-the-first-*"),
        ("counts_seats", "reverse-is-a-hold-with-two-left-of-four"),
        ("reverse_skips", "8-reverse-does-not-skip-*"),
        ("draws_bottom", "a-move-lays-a-card-and-draws-one"),
        ("copies_top", "6-a-reshuffle-*"),
        ("out_on_third", "the-third-bust-*"),
        ("deals_to_all", "2-the-eliminated-*"),
        ("next_too_early", "5-the-turn-never-*"),
    ],
)
def test_a_bug_fails_the_case_that_is_about_it(bug, case):
    (result,) = conform(third_party(bug), named(case)).results
    assert result.verdict == "failed"


@pytest.mark.parametrize(
    ("changes", "clause"),
    [
        ("total: {limit: 100}", "C12"),
        ("total: {start: 1}", "C14"),
        ("tokens: {start: 4}", "C2"),
        ("tokens: {eliminated: at_zero}", "C15"),
        ("bust: {effects: [lose: 1]}", "C14"),
        ("bust: {effects: [lose: 2, end_round]}", "C13"),
        ("cards: {hold: {count: 5}}", "C1"),
        ("cards: {7: {effects: [add: 8]}}", "C5"),
        ("cards: {-10: {effects: [add: 10]}}", "C6"),
        ("cards: {hold: {effects: [skip: 1]}}", "C7"),
        ("cards: {reverse: {effects: []}}", "C8"),
        ("cards: {reverse: {effects: [reverse]}}", "C9"),
        ("cards: {double: {effects: [force: 3]}}", "C10"),
        ("cards: {99: {effects: [add: 99]}}", "C11"),
    ],
)
def test_a_variant_with_a_real_fault_fails_the_clause_that_it_breaks(changes, clause):
    report = conform(served_as_classic(changes), select_cases(classic(), clauses=[clause]))
    assert results(report, "failed")
    assert not report.passed()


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
