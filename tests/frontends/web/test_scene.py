import json
import re
from html import unescape

import pytest

import ono99core as ono
from ono99core.frontends.faces import Face, face_of
from ono99core.frontends.printing import book_of
from ono99core.frontends.web import scene as scenes

NAMES = ["You", *"BCDEFGHIJKLMNOPQRSTUVWXYZ"]


def scene_of(game, seat=0):
    return scenes.scene_of(game, seat, NAMES[: game.players])


def at(rules, hand, total, secret="3", **position):
    """Seat 0 is to move. Seat 1 holds a 2 and the `secret` card."""
    rules = ono.load_rules(rules)
    others = (["2", secret, "6", "7", "8"], ["2", "3", "6", "7", "8"])
    hands = [hand, *(each[: rules.hand_size] for each in others)]
    return ono.Game.at(rules, {"hands": hands, "total": total, "turn": 0, **position}, seed=1)


def labels(game):
    return [f"{c['face']['name']}: {c['result']['spoken']}" for c in scene_of(game)["hand"]]


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_the_rulebook_has_a_face_for_every_card(name):
    book = book_of(rules := ono.load_rules(name))
    faces = re.findall(r'class="name"[^>]*>(.*?)<', book)
    assert list(map(unescape, faces)) == [card.name for card in rules.cards]


@pytest.mark.parametrize("seat", [0, None])
def test_a_scene_does_not_depend_on_hidden_cards(seat):
    hand = ["4", "5", "6", "7"]
    one = at("classic", hand, 9, "3", stock=["10", "9"])
    other = at("classic", hand, 9, "99", stock=["10", "hold"])
    for game in (one, other):
        game.play("4")
        game.play("2")
    assert scene_of(one, seat) == scene_of(other, seat)
    assert scene_of(one, 1) != scene_of(other, 1)


def test_each_card_says_what_it_would_do():
    assert labels(at("classic", ["4", "5", "reverse", "double"], 95)) == [
        "4: makes 99",
        "5: makes 100: bust, lose 1 token",
        "reverse: makes 95, reverses",
        "double: makes 95, next owes 2",
    ]
    assert labels(at("ninety-nine-taiwan", ["5", "9", "10", "Q", "K"], 85)) == [
        "5: makes 85, picks next",
        "9: makes 94",
        "10: makes 75 or 95",
        "Q: makes 65",
        "K: makes 99",
    ]
    assert labels(at("ono99-2022", ["0", "9", "9", "ono99"], 95))[2:] == [
        "9: cannot be played: it would make 104",
        "ono99: cannot be played now",
    ]
    assert labels(at("one-hundred", ["black A", "9", "K"], 5))[0] == "black A: makes 0 to 100"


def test_a_bust_is_shown_with_its_card_although_a_new_round_has_been_dealt():
    game = at("classic", ["4", "5", "9", "double"], 95)
    game.play("9")
    scene = scene_of(game)
    moment = scene["moment"]
    assert (scene["total"], scene["discards"]) == (0, [])
    assert (moment["title"], moment["total"], moment["face"]["name"]) == ("Bust!", 104, "9")
    assert moment["lines"] == ["You played 9, making 104: bust.", "You lost 1 token, leaving 2."]
    game.play(game.legal_moves()[0])
    assert scene_of(game)["moment"] is None


def test_several_winners_are_all_named():
    game = at("ninety-eight", ["4", "5", "9", "K"], 95)
    game.play("9")
    assert scene_of(game)["ending"]["title"] == "B and C win"


@pytest.mark.parametrize(
    ("rules", "face"),
    [
        ("classic", Face("7", "blue")),
        ("classic", Face("-10", "green")),
        ("classic", Face("99", "red", hint="= 99")),
        ("classic", Face("hold", "teal", "pause")),
        ("classic", Face("reverse", "violet", "sync")),
        ("one-hundred", Face("J", "green", hint="-10")),
        ("one-hundred", Face("2S", "pink", "calculate")),
        ("one-hundred", Face("black A", "black", "alt_route")),
    ],
)
def test_a_face_shows_what_the_card_does(rules, face):
    assert face in map(face_of, ono.load_rules(rules).cards)


def variant(text):
    return ono.parse_rules(f"name: Variant\nplayers: {{min: 2, max: 4}}\nhand_size: 2\n{text}")


def from_hands(rules, *hands, total=0):
    return ono.Game.at(rules, {"hands": list(hands), "total": total, "turn": 0}, seed=1)


def kinds(game):
    return {card["face"]["name"]: card["result"]["kind"] for card in scene_of(game)["hand"]}


def test_a_move_that_costs_a_token_or_the_game_is_never_labelled_safe():
    rules = variant("""
total: {limit: 9}
tokens: {start: 2}
cards:
  fine: {count: 9, effects: [lose: 1]}
  quit: {count: 9, effects: [eliminate]}
  either: {count: 9, choices: [1, 2], effects: [add: choice, {if: choice == 2, then: [lose: 1]}]}
""")
    game = from_hands(rules, ["fine", "quit"], ["fine", "fine"])
    assert kinds(game) == {"fine": "costly", "quit": "costly"}
    assert labels(game) == ["fine: makes 0, lose 1 token", "quit: makes 0, you lose the game"]
    card = scene_of(from_hands(rules, ["either"] * 2, ["fine"] * 2))["hand"][0]
    assert [option["kind"] for option in card["options"]] == ["safe", "costly"]
    assert card["result"]["text"] == "1"


POINTS = """
draw: never
turn_up: 2
total: {limit: none}
points: {goal: 3, rounds: 4, winner: fewest}
cards:
  one: {count: 9, effects: [add: 1, score: 1]}
  three: {count: 9, effects: [add: 3, score: 3]}
  rest: {count: 9, effects: [sit_out]}
  swap: {count: 9, effects: [swap_hands]}
"""


def test_points_are_shown_by_seat_and_ranked_at_the_end():
    game = from_hands(variant(POINTS), ["one", "three"], ["three", "one"], ["one", "one"])
    assert kinds(game) == {"one": "costly", "three": "costly"}
    game.play("one")
    scene = scene_of(game)
    assert [seat["points"] for seat in scene["seats"]] == [1, 0, 0]
    assert (scene["facts"], scene["rounds"], scene["limit"]) == ("ends at 3, fewest win", 4, None)
    game.play("three")
    standings = scene_of(game)["ending"]["standings"]
    assert [(each["name"], each["points"]) for each in standings] == [
        ("C", 0),
        ("You", 1),
        ("B", 3),
    ]


def test_cards_turned_up_lie_on_the_discards():
    deal = ["swap"] * 4 + ["one", "three"]
    scene = scene_of(ono.Game(variant(POINTS), 2, 1, shuffles=[deal]))
    shown = [(card["face"]["name"], card["seat"]) for card in scene["discards"]]
    assert shown == [("one", None), ("three", None)]
    assert "three" in scene["latest"]
    assert "4" in scene["latest"]


def test_whoever_sits_out_is_told_and_cannot_be_named():
    game = from_hands(variant(POINTS), ["rest", "one"], ["swap", "one"], ["three", "three"])
    game.play("rest")
    assert scene_of(game)["prompt"] == "You sit out this round. B to play."
    assert [card["options"][0]["move"] for card in scene_of(game, 1)["hand"]] == ["one", "swap@2"]
    game.play("swap@2")
    assert scene_of(game)["moment"]["title"] == "Swap!"
    assert "three" not in json.dumps(scene_of(game))


def test_a_card_that_would_go_below_the_floor_is_too_low():
    rules = variant("""
total: {start: 9, limit: 9, floor: 0, below_floor: bust}
bust: {voluntary: false}
cards: {down: {count: 9, effects: [add: -5]}, stay: {count: 9, effects: []}}
""")
    scene = scene_of(from_hands(rules, ["down", "stay"], ["stay", "stay"], total=3))
    assert (scene["floor"], scene["hand"][0]["result"]["note"]) == (0, "too low")


def test_teams_are_shown_with_their_points_and_win_together():
    rules = variant(POINTS.replace("fewest", "most") + "teams: 2")
    hands = [["one"], ["three"], [], ["one"]]
    game = ono.Game.at(rules, {"hands": hands, "points": [0, 1, 2, 0], "players_in": [0, 1, 3]})
    scene = scene_of(game)
    assert [seat["team"] for seat in scene["seats"]] == [1, 2, 1, 2]
    assert scene["facts"] == "team 1: 2, team 2: 1 · first team to 3"
    assert labels(game) == ["one: makes 1, you win, score 1"]
    game.play("one")
    ending = scene_of(game)["ending"]
    assert ending["title"] == "You and C win!"
    assert [tuple(each.values()) for each in ending["standings"]] == [
        ("You and C", 3),
        ("B and D", 1),
    ]
