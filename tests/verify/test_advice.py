import pytest

import ono99core as ono
from ono99core.verify import Report
from ono99core.verify.advice import advice_on_play
from ono99core.verify.budget import Budget
from tests.support import variant
from tests.verify.rows import judged, studied


def advice(report):
    return {(r.name, r.detail) for r in report.results if r.kind == "advice"}


def advised(rules):
    study = studied(rules, table=False)
    return Report(rules.name, tuple(advice_on_play(study.prover, study.playtest.seen, Budget())))


def test_what_is_hardly_meant_is_pointed_out_and_fails_only_strict():
    report = advised(
        variant("""
            players: {max: 3}
            bust: {effects: [end_round]}
            cards:
              boom: {count: 1, effects: [set: 200]}
              dud: {count: 1, playable_if: owed > 2, effects: []}
              late: {count: 1, effects: [{if: total > 99, then: [skip: 1]}]}
              sure: {count: 1, effects: [{if: players_in > 1, then: [], else: [skip: 1]}]}
        """)
    )
    assert advice(report) == {
        ("card-always-busts", "The card 'boom' can never be played without busting."),
        ("card-is-never-playable", "The card 'dud' can never be played."),
        (
            "branch-is-never-taken",
            "In card 'late', 'total > 99' is never true, so its 'then' is never taken.",
        ),
        (
            "branch-is-never-taken",
            "In card 'sure', 'players_in > 1' is always true, so its 'else' is never taken.",
        ),
        (
            "nobody-is-eliminated",
            "Nobody can be eliminated, so the game ends only if players forfeit.",
        ),
    }
    assert (report.answer(), report.answer(strict=True)) == ("passed", "failed")


def test_what_is_only_rare_gets_no_advice():
    rare = """
        players: {max: 3}
        cards:
          big: {count: 1, effects: [add: 130]}
          deep: {count: 1, effects: [{if: total == -38, then: [skip: 1]}]}
    """
    assert advice(advised(variant(rare))) == set()


def test_a_proved_claim_whose_when_no_game_was_seen_to_meet_is_flagged():
    rules = variant("""
        players: {max: 3}
        claims:
          deep down: {never: bust, when: total_before < -5000}
    """)
    assert {name for name, _ in advice(judged(rules, effort=3_000))} == {"claim-may-be-vacuous"}


def test_a_branch_that_only_makes_a_card_illegal_is_live():
    rules = variant(
        "players: {max: 2}\ncards: {9: {effects: [{if: total > 90, then: [add: 9]}]}}",
        "ninety-nine",
    )
    assert not rules.bust.voluntary
    assert advice(advised(rules)) == set()


def test_a_branch_that_only_a_card_turned_up_takes_is_live():
    card = "cards: {x: {count: 1, effects: [{if: held == 1, then: [add: 9]}]}}"
    assert advice(advised(variant(f"players: {{max: 2}}\n{card}"))) != set()
    turned_up = advice(advised(variant(f"players: {{max: 2}}\nturn_up: 1\n{card}")))
    assert not any("held" in detail for _, detail in turned_up)


def test_no_game_is_said_to_end_just_because_that_was_not_ruled_out():
    rules = variant("""
        players: {max: 2}
        bust: {effects: [end_round]}
        after_card: [{if: total < -500, then: [end_game]}]
    """)
    told = "Nobody can be eliminated, so if a game ends, all win."
    assert ("nobody-is-eliminated", told) in advice(advised(rules))


# Each claim is true as it is written, with what its advice must name.
LOOSE = {
    "nobody is out": ({"never": "eliminated"}, "'players_in_after < players_in'"),
    "nobody is broke": ({"never": "tokens == 0"}, "'tokens_in_play'"),
    "within the limit": ({"never": "total > 4"}, "'attempted_total'"),
    "a raid costs one": (
        {"always": "lost == 1", "when": "card == 'raid'"},
        "'tokens_before - tokens'",
    ),
    "two are owed": ({"always": "forced == 2", "when": "card == 'press'"}, "'next_owes'"),
    "a raid ends it": ({"always": "game_over", "when": "card == 'raid'"}, None),
    "even totals": ({"always": "total % 2 == 0"}, None),
    "six cards": ({"always": "deck_size == 6"}, None),
}


@pytest.fixture(scope="module")
def loosely_worded():
    cards = {
        "two": {"count": 3, "effects": [{"add": 2}]},
        "raid": {"count": 1, "effects": [{"others_lose": 2}, {"lose": 1}]},
        "press": {"count": 2, "effects": [{"force": 2}]},
    }
    settings = {"players": {"min": 2, "max": 2}, "hand_size": 2, "total": {"limit": 4}}
    settings |= {"tokens": {"start": 1}, "bust": {"effects": ["end_round"]}, "cards": cards}
    claims = {name: claim for name, (claim, _) in LOOSE.items()}
    return judged(ono.make_rules({**settings, "claims": claims}), effort=3_000)


@pytest.mark.parametrize("name", LOOSE)
def test_a_claim_that_says_less_than_its_name_is_told_what_was_meant(loosely_worded, name):
    details = [detail for _, detail in advice(loosely_worded) if f"'{name}'" in detail]
    wanted = LOOSE[name][1]
    assert [wanted in detail for detail in details] == [True] * bool(wanted)
    assert loosely_worded.passed()
