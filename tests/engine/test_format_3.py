"""Teams, and the five other rules of format 3: at the table, in JSON and in the rulebook."""

import json
from hashlib import shake_128

import pytest

import ono99core as ono
from ono99core.frontends.faces import face_of
from tests.support import CLASSIC, after, at, play_on, problems, refusal, variant, with_card

TEAMS = variant("teams: 2")
BY_LOT = variant("next_starter: random")
NEW_KEYS = {"teams": None, "next_direction": "clockwise", "refill_to": None}
RULES = {
    "teams: 2": ("unknown_key", "unknown_key"),
    "next_starter: random": ("unknown_word", "unknown_word"),
    "next_direction: kept": ("unknown_key", "unknown_key"),
    "reshuffle: all": ("unknown_key", "wrong_type"),
    "refill_to: 4": ("unknown_key", "unknown_key"),
    "after_card: [add: stock_size % 2]": ("unknown_variable", "unknown_variable"),
}


@pytest.mark.parametrize("line", RULES)
def test_each_rule_needs_format_3_and_survives_json_yaml_and_a_save(line):
    rules = variant(line)
    assert rules.format == 3
    assert rules.to_dict().keys() >= {*NEW_KEYS, "turn_up"}
    assert ono.make_rules(rules.to_dict()) == ono.parse_rules(rules.to_yaml()) == rules
    game = play_on(ono.Game(rules, 4, seed=1), moves=200)
    assert json.loads(game.to_json())["format"] == 3
    assert ono.Game.from_json(game.to_json()).position() == game.position()
    for older, code in enumerate(RULES[line], 1):
        (problem,) = problems(f"format: {older}\nextends: classic\n{line}")
        assert (problem.code, problem.line) == (code, 3)
        assert "to 'format: 3'" in problem.message


@pytest.mark.parametrize(("more", "format"), [("", 1), ("turn_up: 1", 2)])
def test_defaults_claims_and_colours_leave_the_format_and_the_keys_alone(more, format):
    rules = variant(
        "teams: none\nnext_direction: clockwise\nrefill_to: none\ncards: {2: {color: red}}\n"
        f"claims: {{a: {{possible: stock_size == 0}}}}\n{more}"
    )
    data = rules.to_dict()
    assert (data["format"], data.keys() & NEW_KEYS) == (format, set())
    assert [card["color"] for card in data["cards"] if "color" in card] == ["red"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("teams: 1", "out_of_range"),
        ("teams: 3\nplayers: {min: 4, max: 5}", "out_of_range"),
        ("refill_to: 0", "out_of_range"),
        ("refill_to: 5", "out_of_order"),
        ("refill_to: 2\nhand_size: all\ndraw: never", "needs_setting"),
        ("reshuffle: some", "wrong_type"),
        ("next_direction: keep", "unknown_word"),
        ("cards: {2: {color: beige}}", "unknown_word"),
    ],
)
def test_a_setting_that_cannot_be_played_is_refused(text, code):
    assert [problem.code for problem in problems(f"extends: classic\n{text}")] == [code]


def test_a_table_must_make_equal_teams():
    rules = variant("teams: 3")
    assert (rules.table_sizes, rules.usual_players) == ((3, 6), 3)
    error = refusal(ono.Game, rules, 4)
    assert (error.code, "must be 3 or 6" in str(error)) == ("bad_players", True)
    assert refusal(at, TEAMS, "2 / 3 / 4").code == "bad_players"
    assert refusal(at, TEAMS, "2 / - / 4 / -").code == "bad_position"


def test_the_last_team_in_wins_with_its_members_who_are_out():
    game = at(TEAMS, "9 / 2 / - / 3", total=95, tokens=[0, 3, 0, 3])
    assert after(game, "9").winners == (1, 3)
    game = at(TEAMS, "9 / 2 / 4 / 3")
    assert not after(game, "forfeit@0", "forfeit@1").over
    assert after(game, "forfeit@3").winners == (0, 2)


@pytest.mark.parametrize(
    ("winner", "points", "winners"),
    [
        ("most", [3, 8, 6, 0], (0, 2)),
        ("fewest", [3, 8, 6, 0], (1, 3)),
        ("most", [3, 5, 6, 5], (0, 1, 2, 3)),
        ("most", [2, 9, 6, 0], ()),
    ],
)
def test_a_teams_points_are_the_sum_of_all_its_members(winner, points, winners):
    rules = with_card("[score: 1]", f"teams: 2\npoints: {{goal: 10, winner: {winner}}}")
    assert after(at(rules, "x / 2 / - / 3", points=points), "x").winners == winners


def test_a_random_starter_follows_from_the_seed_and_is_in():
    def starter(seed, **given):
        position = {"hands": [["9"], [], ["2"], ["3"]], "players_in": [0, 2, 3], "total": 95}
        return after(ono.Game.at(BY_LOT, position, seed, **given), "9").turn

    for seed in range(12):
        lot = int.from_bytes(shake_128(f"{seed}:0:starter".encode()).digest(8), "big")
        assert starter(seed) == starter(seed, starters=[None]) == (0, 2, 3)[lot % 3]
    assert [starter(0, starters=[seat]) for seat in range(4)] == [0, 2, 2, 3]


def test_only_a_game_that_draws_lots_saves_its_starters():
    def saved(rules):
        return json.loads(ono.Game(rules, 3, starters=[None, 2]).to_json())["setup"]

    assert (saved(BY_LOT)["starters"], "starters" in saved(CLASSIC)) == ([None, 2], False)
    for wrong in (2, [3], ["0"]):
        assert refusal(ono.Game, BY_LOT, 3, starters=wrong).code == "bad_seat"


@pytest.mark.parametrize(("setting", "direction"), [("kept", -1), ("clockwise", 1)])
def test_the_direction_may_outlast_a_deal(setting, direction):
    game = after(
        at(with_card("[reverse, end_round]", f"next_direction: {setting}"), "x / 2 / 3"), "x"
    )
    assert (game.round, game.direction, game.turn, game.dealer) == (2, direction, 1, 0)


@pytest.mark.parametrize(("setting", "left"), [("all", ()), ("true", ("9",))])
def test_a_reshuffle_may_take_the_top_discard_too(setting, left):
    rules = variant(f"reshuffle: {setting}\nhand_size: 1")
    rest = at(rules, "9 / 2").stock
    game = after(at(rules, "9 / 2", discards=rest), "9")
    assert (game.discards, len(game.stock)) == (left, len(rest) - len(left))


def test_hands_are_dealt_at_one_size_and_refilled_to_another():
    rules = with_card("[refill]", "refill_to: 2")
    assert [len(hand) for hand in ono.Game(rules, 2).hands] == [4, 4]
    for hands, sizes in [("x 2 3 4 / 5", [3, 2]), ("x / 2 3 4", [2, 3])]:
        assert [len(hand) for hand in after(at(rules, hands), "x").hands] == sizes


def test_stock_size_is_the_stock_as_the_card_is_played_or_has_been_turned_up():
    rules = with_card("[set: stock_size]", "turn_up: 1")
    game = at(rules, "x x / x", owed=2)
    for _ in range(3):
        stock = len(game.stock)
        assert after(game, "x").total == stock
    dealt = ono.Game(rules, 2, shuffles=[[*"2345", *"6789", "x"]])
    assert dealt.total == len(dealt.stock) == 58 - 9


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("teams: 2", "For 2, 4, 6 or 8 players in two teams"),
        ("teams: 2", "The last team with a player in wins."),
        ("teams: 2\npoints: {goal: 9}\nafter_card: [score: 1]", "as soon as a team has nine"),
        ("next_starter: random", "The first to play is chosen by lot"),
        ("next_direction: kept", "but play keeps its direction"),
        ("reshuffle: all", "shuffle all the discards to make a new one"),
        ("refill_to: 2", "if you hold fewer than two cards"),
        ("after_card: [{if: stock_size < 3, then: [win]}]", "the stock has fewer than three cards"),
    ],
)
def test_the_rulebook_tells_each_rule(line, words):
    assert words in " ".join(ono.rulebook(variant(line)).split())


@pytest.mark.parametrize(
    ("name", "keys", "colour"),
    [
        ("ten", {}, "blue"),
        ("ten", {"color": "red"}, "red"),
        ("Black 10", {}, "black"),
        ("red 10", {"color": "purple"}, "violet"),
        ("redo", {}, "blue"),
    ],
)
def test_a_card_has_its_own_colour_or_that_in_its_name(name, keys, colour):
    rules = CLASSIC.extend({"cards": {name: {"count": 1, "effects": [{"add": 10}], **keys}}})
    assert face_of(rules.cards[-1]).colour == colour
