from functools import cache

import pytest

import ono99core as ono
from tests.support import variant
from tests.verify.rows import failures, row, verdicts, verified

SIZES = range(2, 9)


@cache
def shipped(name):
    return verified(name)


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_every_shipped_game_passes_strict(name):
    report = shipped(name)
    assert failures(report, strict=True) == set()
    assert set(verdicts(report, "round-can-end").values()) <= {"proved", "tested"}
    assert "claim-may-be-vacuous" not in {result.name for result in report.results}


def test_a_classic_round_can_always_end_and_is_bounded_for_up_to_five():
    report = shipped("classic")
    assert verdicts(report, "round-can-end") == dict.fromkeys(SIZES, "proved")
    rows = [row(report, "round-is-bounded", size) for size in SIZES]
    assert [each.verdict for each in rows] == ["proved"] * 4 + ["refuted"] * 3
    assert [each.bound for each in rows[:4]] == [46, 84, 114, 272]


@pytest.mark.parametrize("size", [6, 7, 8])
def test_an_endless_classic_round_brings_its_whole_position_back(size):
    witness = row(shipped("classic"), "round-is-bounded", size).witness
    game = ono.Game.from_json(witness.to_json())
    earlier = [game.rewind(moves).position() for moves in range(game.move_number)]
    assert game.position() in earlier
    assert (len(game.players_in), game.round) == (size, 1)


@pytest.mark.parametrize(
    "rules",
    [
        variant("bust: {effects: []}"),
        variant("tokens: {start: 0}\nbust: {effects: [gain: 1]}"),
        ono.parse_rules("""
            players: {min: 2, max: 3}
            hand_size: 2
            total: {limit: 20}
            cards: {down: {count: 4, effects: [add: -1]}, top: {count: 4, effects: [set: 20]}}
        """),
    ],
    ids=["a bust does nothing", "a bust pays", "no card can bust"],
)
def test_a_game_that_nothing_ends_has_round_can_end_refuted(rules):
    report = verified(rules)
    assert set(verdicts(report, "round-can-end").values()) == {"refuted"}
    assert failures(report) == {"round-can-end"}


def test_each_number_of_players_in_is_judged_apart():
    report = verified(variant("bust: {effects: [{if: players_in > 2, then: [eliminate]}]}"))
    assert verdicts(report, "round-can-end")[2] == "refuted"
    assert "proved" not in verdicts(report, "round-can-end").values()
    assert "proved" not in verdicts(report, "round-is-bounded").values()
