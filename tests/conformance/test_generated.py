"""Cases made from a ruleset: what they cover, and that they ask no more than three methods."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from ono99core import Game, load_rules, parse_rules
from ono99core.conformance import Export, conform, fuzz, generate_cases, load_cases, select_cases
from ono99core.verify.strategies import pick_ruleset
from tests.conformance.suite import generated, recording, with_three_methods

HOUSE = """
players: {min: 2, max: 4}
hand_size: 2
total: {limit: 12, floor: 0}
tokens: {start: 2, eliminated: at_zero}
bust: {voluntary: false, effects: [lose: 1]}
cards:
  1: {count: 4, effects: [add: 1]}
  A: {count: 4, choices: [5, -5], effects: [add: choice]}
  turn: {count: 3, effects: [{if: players_in > 2 and total <= 7, then: [reverse]}]}
  shot: {count: 3, playable_if: total != 4, effects: [pick_next, force: 2]}
  never: {count: 1, effects: [{if: total > 50, then: [win]}]}
"""


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    path = tmp_path_factory.mktemp("house") / "house.yaml"
    path.write_text(HOUSE)
    return path


def words(made, which):
    return {each for heading in made.coverage.values() for each in getattr(heading, which)}


def wrong_fields(call, cases):
    """Lazily, so that a search for one stops when it is found."""
    failures = (conform(call, [case]).results[0].failure for case in cases)
    return (each.field for failure in filter(None, failures) for each in failure.differences)


def test_each_kind_of_goal_is_covered_and_only_the_impossible_is_missed(house):
    made = generate_cases(house)
    assert words(made, "covered") >= {
        "the move A:-5",
        "the card turn: if players_in > 2 and total <= 7, false",
        "the card turn: total <= 7 when equal",
        "the card turn: total <= 7 when one more",
        "the card shot: total != 4 when equal",
        "the card 1, going one over the limit",
        "a loss for the mover, who has 1",
        "the mover's elimination in mid-round",
        "as the last of several cards owed",
        "anticlockwise",
        "from the last seat",
        "a reshuffle",
        "being stuck",
        "naming a seat that is out",
    }
    assert words(made, "missed") == {
        "the card never: if total > 50, true",
        "the card never: total > 50 when equal",
        "the card never: total > 50 when one more",
    }
    assert "Not covered" in str(made)
    assert "  the card never: if total > 50, true" in str(made)


def test_three_methods_and_another_shuffle_pass_them_all(house):
    sent, cases = [], generated(house, work=500).cases
    report = conform(recording(with_three_methods("house", load_rules(house)), sent), cases)
    assert report.counts["passed"] == len(cases), str(report)
    assert {method for method, _ in sent} == {"hello", "setup", "play"}
    positions = [params["position"] for method, params in sent if method == "setup"]
    assert {position["played"] for position in positions} == {0}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("total <= 7", "total < 7"),
        ("total <= 7", "total <= 8"),
        ("players_in > 2", "players_in > 3"),
        ("2 and total", "2 or total"),
        ("total != 4", "total != 5"),
        ("[5, -5]", "[5, -5, 6]"),
        ("limit: 12", "limit: 13"),
        ("floor: 0", "floor: -1"),
        ("at_zero", "at_next_loss"),
        ("voluntary: false", "voluntary: true"),
        ("pick_next, force: 2", "pick_next, force: 2, end_turn"),
        ("hand_size: 2", "hand_size: 2\ndraw: after_turn"),
    ],
)
def test_a_program_with_one_rule_otherwise_fails(house, old, new):
    call = with_three_methods("house", parse_rules(HOUSE.replace(old, new)))
    assert any(wrong_fields(call, generated(house, work=500).cases))


def test_each_case_starts_at_a_total_that_a_game_can_reach(tmp_path):
    path = tmp_path / "even.yaml"
    path.write_text(
        "hand_size: 1\nplayers: {min: 2, max: 3}\ntotal: {limit: 9}\n"
        "cards: {2: {count: 9, effects: [add: 2]}}"
    )
    made = generated(path, work=100)
    totals = {case.to_dict()["steps"][0]["setup"]["position"]["total"] for case in made.cases}
    assert totals <= {0, 2, 4, 6, 8}
    assert words(made, "missed") >= {"the card 2, making exactly the limit"}


def test_a_hand_that_chance_does_not_deal_is_made_from_the_unseen_cards(tmp_path):
    path = tmp_path / "rare.yaml"
    path.write_text(
        "extends: ninety-eight\ncards: {x: {count: 4, effects: [{if: copies == 4, then: [win]}]}}"
    )
    (case,) = select_cases(
        generated(path, work=1500).cases, names=["the-card-x-copies-eq-4-when-equal*"]
    )
    assert conform(cases=[case]).passed()
    assert ["x"] * 4 in case.to_dict()["steps"][0]["setup"]["position"]["hands"]


def test_a_card_that_can_never_be_played_is_not_looked_for():
    made = generated("ono99-1980", work=20)
    assert not {"the move 99", "the card 99: playable if false, true"} & words(made, "missed")
    assert "the card 99: playable if false, false" in words(made, "covered")


def test_a_name_tells_of_every_move_in_its_case_and_is_true_of_the_one_that_it_names():
    rules, busts = load_rules("lobo-77"), 0
    for case in generated("lobo-77").cases:
        setup, *steps = case.to_dict()["steps"]
        before, after = (
            int(found[1]) if (found := re.search(pattern, case.id)) else 0
            for pattern in (r"-(\d+)-moves?-in", r"-then-(\d+)-more")
        )
        assert len(steps) == before + 1 + after
        if case.id.startswith("lobo-77/a-bust"):
            game = Game.at(rules, setup["setup"]["position"])
            for step in steps[:before]:
                game.play(step["play"]["card"])
            assert game.preview(steps[before]["play"]["card"]).bust
            busts += 1
    assert busts > 5


def test_a_format_2_game_is_tested_by_its_name_with_only_the_fields_that_it_uses():
    rules, cases = load_rules("hundert"), generated("hundert", work=500).cases

    def lean(state):
        return {k: v for k, v in state.items() if k not in ("last_card", "cards_laid", "round")}

    assert conform(with_three_methods("hundert", rules, lean), cases).counts["passed"] == len(cases)
    for changes, field in (
        ({"points": {"rounds": 5}}, "over"),
        ({"points": {"winner": "fewest"}}, "winners"),
        ({"after_card": []}, "points"),
    ):
        assert field in wrong_fields(with_three_methods("hundert", rules.extend(changes)), cases)


TEAMS = """
players: {min: 2, max: 4}
teams: 2
hand_size: 3
refill_to: 2
reshuffle: all
next_starter: random
next_direction: kept
total: {limit: 9}
tokens: {start: 1}
cards:
  2: {count: 9, effects: [add: 2]}
  turn: {count: 3, effects: [reverse]}
  late: {count: 3, effects: [{if: stock_size <= 1, then: [add: 3]}]}
"""


@pytest.fixture(scope="module")
def teams(tmp_path_factory):
    path = tmp_path_factory.mktemp("teams") / "teams.yaml"
    path.write_text(TEAMS)
    return path


def test_a_program_with_teams_and_its_own_random_starter_passes_the_cases_and_the_fuzzer(teams):
    made, call = generated(teams, work=500), with_three_methods("teams", load_rules(teams))
    assert words(made, "covered") >= {
        "a win for a partner who is out",
        "a new round that keeps a reversed direction",
        "with a hand that needs no refill",
        "the card late: stock_size <= 1 when one more",
    }
    assert conform(call, made.cases).counts["passed"] == len(made.cases)
    assert not fuzz(call, rules=[teams], most_games=4).result


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("teams: 2", "", "over"),
        ("refill_to: 2", "", "stock_size"),
        ("reshuffle: all", "", "stock_size"),
        ("next_direction: kept", "", "direction"),
        ("stock_size <= 1", "stock_size < 1", "total"),
    ],
)
def test_a_program_without_one_rule_of_format_3_fails(teams, old, new, field):
    call = with_three_methods("teams", parse_rules(TEAMS.replace(old, new)))
    assert field in wrong_fields(call, generated(teams, work=500).cases)


def test_the_total_after_a_deal_is_held_to_the_cards_that_the_program_turned_up():
    def forgetful(state):
        return {**state, "total": 0} if state["cards_laid"] == 0 else state

    call = with_three_methods("hundert", load_rules("hundert"), forgetful)
    assert set(wrong_fields(call, generated("hundert", work=500).cases)) == {"total"}


def test_the_work_is_bounded_and_the_report_says_when_it_ran_out(house):
    made = generated(house, work=3)
    assert 0 < len(made.cases) < 60
    assert "the ruleset is too large" in str(made)


def test_a_program_that_does_not_list_the_game_is_told_which_to_list(house):
    report = conform(with_three_methods("classic", load_rules()), generated(house, work=500).cases)
    assert "needs 'house' to be listed by 'hello'" in str(report)
    assert not report.passed()


def test_the_same_ruleset_gives_the_same_cases(house):
    first, second = (generated.__wrapped__(house, work=30).cases for _ in range(2))
    assert [case.to_dict() for case in first] == [case.to_dict() for case in second]
    assert max(Counter(case.id for case in first).values()) == 1


def test_exported_cases_load_from_their_own_folder_and_are_the_same(house, tmp_path, monkeypatch):
    cases, path = generated(house, work=500).cases, tmp_path / "house.json"
    path.write_text(Export(path).text(cases), encoding="utf-8")
    monkeypatch.chdir(Path(__file__).parent)
    loaded = load_cases(path)
    assert [case.to_dict() for case in loaded] == [case.to_dict() for case in cases]
    assert all(case.recorded for case in loaded)


def test_an_export_drops_no_recorded_case(house, tmp_path):
    export, cases, others = (
        Export(tmp_path / "all.json"),
        generated(house, work=500).cases,
        generated("lobo-77").cases[:40],
    )
    export.write(cases, complete=True)
    export.write(cases[:1])
    for _ in range(2):
        export.write(others, complete=True)
    loaded = load_cases(export.path)
    assert Counter(case.ruleset for case in loaded) == {"house": len(cases), "lobo-77": 40}
    export.write(cases[:5], complete=True)
    assert Counter(case.ruleset for case in load_cases(export.path)) == {"house": 5, "lobo-77": 40}


def test_a_hand_that_was_drawn_from_a_reshuffle_is_not_expected_after_a_swap(tmp_path):
    (tmp_path / "swap.yaml").write_text(
        "players: {min: 2, max: 2}\nhand_size: 1\ntotal: {limit: 9}\nafter_card: [swap_hands]\n"
        "cards: {a: &a {count: 2, effects: []}, b: *a, c: *a}"
    )
    made = generated(tmp_path / "swap.yaml", work=100)
    assert "a reshuffle" in words(made, "covered")
    assert conform(
        with_three_methods("swap", load_rules(tmp_path / "swap.yaml")), made.cases
    ).passed()


@pytest.mark.parametrize("seed", range(8))
def test_any_ruleset_gives_cases_that_its_own_game_passes(seed, tmp_path):
    rules = pick_ruleset(random.Random(seed).randint, format=3)
    (tmp_path / "any.yaml").write_text(rules.to_yaml(), encoding="utf-8")
    cases = generated(tmp_path / "any.yaml", work=40).cases
    report = conform(with_three_methods("any", rules), cases)
    assert report.counts["passed"] == len(cases) > 0, str(report)
