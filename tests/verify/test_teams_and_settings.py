"""Claims that rest on teams, and on the settings for deals and draws. Each pair differs in one."""

import pytest

from tests.verify.rows import claiming, judged, row, studied

TWO = "players: {max: 2}\n"
TEAMS = "players: {max: 4}\nteams: 2\ntokens: {start: 0}\n"
THREE = "players: {min: 3, max: 3}\nbust: {effects: [end_round]}\n"
SHORT = "cards: {back: {count: 9, effects: [reverse, end_round]}}\n"
DRAINED = "players: {max: 2}\nhand_size: 26\ntotal: {limit: 5000}\n"

# A claim, the changes to classic under which it is true, and those under which it is false.
CLAIMS = {
    "a partner who is out wins too": (
        {"always": "winners == players_in_after", "when": "game_over"},
        "players: {max: 4}\ntokens: {start: 0}",
        TEAMS,
    ),
    "no seat wins that a small table lacks": (
        {"always": "winners == 2", "when": "game_over"},
        "players: {min: 4, max: 4}\nteams: 2\ntokens: {start: 0}",
        TEAMS,
    ),
    "the last team need not be the last player": (
        {"never": "game_over and players_in_after == 2"},
        "players: {max: 4}\ntokens: {start: 0}",
        TEAMS,
    ),
    "partners add up their points": (
        {"always": "points >= 2", "when": "game_over and players_in_after == players_in"},
        "players: {max: 2}\npoints: {goal: 2}\nbust: {effects: [score: 1, end_round]}",
        "players: {max: 4}\nteams: 2\npoints: {goal: 2}\nbust: {effects: [score: 1, end_round]}",
    ),
    "who starts": (
        {"always": "next_player == 0", "when": "new_round"},
        THREE + "next_starter: loser",
        THREE + "next_starter: random",
    ),
    "a deal keeps the direction": (
        {"always": "direction == 0 - direction_before", "when": "card == 'back'"},
        THREE + SHORT + "next_direction: kept",
        THREE + SHORT,
    ),
    "hands shrink": ({"always": "held == 4"}, TWO, TWO + "refill_to: 3"),
    "but no further": ({"always": "held >= 3"}, TWO + "refill_to: 3", TWO + "refill_to: 2"),
    "the top discard stays": (
        {"never": "stock_size == 2 and cards_laid > 0"},
        DRAINED,
        DRAINED + "reshuffle: all",
    ),
    "the stock": ({"always": "stock_size <= 46"}, TWO, TWO + "hand_size: 3"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_is_proved_only_under_the_rules_that_make_it_true(name):
    claim, *changes = CLAIMS[name]
    found = [row(judged(claiming({name: claim}, each), 40_000), name).verdict for each in changes]
    assert found == ["proved", "refuted"]


def test_the_formula_admits_the_wins_of_teams_at_each_size_of_table():
    study = studied(claiming({}, "players: {max: 6}\nteams: 2\ntokens: {start: 0}"))
    wins = [move for move in study.playtest.seen if move["game_over"]]
    assert {move["winners"] for move in wins} == {1, 3}
    assert study.prover.admits(wins)
    assert study.prover.rules_out(lambda move: move["winners"] > 3)
