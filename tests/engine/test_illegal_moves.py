import pickle

import pytest

import ono99core as ono
from ono99core.common import quote
from tests.support import CLASSIC, after, at, refusal, variant, with_card

RULES = variant("""
    hand_size: 6
    bust: {voluntary: false}
    cards:
      ace: {count: 1, choices: [1, 11], effects: [add: choice]}
      wild: {count: 1, choices: {min: 0, max: 8}, effects: [set: choice]}
      shot: {count: 1, effects: [pick_next]}
      pair: {count: 2, playable_if: copies == 2, effects: [add: 10 * owed + played + players_in]}
""")


def scene():
    return at(RULES, "2 10 ace wild shot pair / 3 / - / 4", total=95)


@pytest.mark.parametrize(
    ("move", "code", "params", "message"),
    [
        ("9", "card_not_held", {"card": "9"}, "You do not hold '9'."),
        ("joker", "unknown_card", {"card": "joker"}, "This game has no card 'joker'."),
        ("stuck", "not_stuck", {}, "You are not stuck: you have a card to play."),
        ("pair", "not_playable", {"card": "pair"}, "The rules do not let you play 'pair' now."),
        (
            "ace:11",
            "would_bust",
            {"card": "ace", "choice": 11, "attempted_total": 106, "limit": 99},
            "'ace:11' would make 106, and you may not go above 99.",
        ),
        (
            "ace",
            "choice_needed",
            {"card": "ace", "choices": [1, 11]},
            "'ace' needs a choice of 1 or 11, as in 'ace:1'.",
        ),
        (
            "wild:big",
            "bad_choice",
            {"card": "wild", "choices": list(range(9))},
            "'wild' needs a choice of 0, 1, 2, ... or 8, as in 'wild:0'.",
        ),
        ("2:1", "bad_choice", {"card": "2", "choices": []}, "'2' has no choices."),
        (
            "shot",
            "target_needed",
            {"card": "shot", "targets": [1, 3]},
            "'shot' names a player: seat 1 or 3, as in 'shot@1'.",
        ),
        ("shot@0", "bad_target", {"card": "shot", "targets": [1, 3]}, None),
        ("shot@2", "bad_target", {"card": "shot", "targets": [1, 3]}, None),
        ("2@1", "bad_target", {"card": "2", "targets": []}, "'2' does not name a player now."),
        ("forfeit@2", "not_in", {"seat": 2}, "Seat 2 cannot forfeit, not being in the game."),
        ("forfeit@-1", "not_in", {"seat": -1}, None),
    ],
)
def test_an_illegal_move_names_its_cause_and_changes_nothing(move, code, params, message):
    game = scene()
    error = refusal(game.play, move, ono.REFEREE)
    assert (type(error), error.code, error.params) == (ono.IllegalMove, code, params)
    assert str(error) == (message or str(error))
    assert ono.describe(error, language="eo") != ono.describe(error) == str(error)
    assert (game.position(), game.moves) == (scene().position(), ())
    if not move.startswith("forfeit"):
        assert refusal(game.preview, move).params == params


def test_the_reason_is_worked_out_in_the_present_situation():
    game = at(RULES, "pair pair / 3 / 4", total=90, owed=2, played=1)
    assert refusal(game.play, "pair").params["attempted_total"] == 114
    assert refusal(game.preview, "pair").params["attempted_total"] == 114


@pytest.mark.parametrize(
    "move",
    [
        *("", " ", "2:", "2: ", "2@", "2@x", ":1", "ace:1:1", "shot@1@1", "shot@1:1"),
        *("forfeit", "forfeit:1@0", "stuck:1", "stuck@1", 2, None, b"2", ["2"]),
    ],
)
def test_a_garbled_move_is_told_what_a_move_looks_like(move):
    error = refusal(scene().play, move)
    assert error.code == "garbled_move"
    forms = "CARD, CARD:CHOICE, CARD@SEAT, stuck or forfeit@SEAT"
    assert str(error) == f"{quote(move)} is not a move; a move is text: {forms}."


@pytest.mark.parametrize(
    ("typed", "move"), [(" ACE : +01 ", "ace:1"), ("Shot@03", "shot@3"), ("FORFEIT@1", "forfeit@1")]
)
def test_a_move_may_be_spelled_loosely_and_is_recorded_exactly(typed, move):
    assert after(scene(), typed).moves == (move,)


def test_a_move_from_another_situation_brings_only_its_text():
    stale = at(CLASSIC, "9 / 2", total=0).legal_moves()[0]
    assert after(at(CLASSIC, "9 / 2", total=50), stale).total == 59


@pytest.mark.parametrize(
    ("move", "seat", "code", "params", "message"),
    [
        ("2", 1, "not_your_turn", {"turn": 0}, "It is not your turn: seat 0 is to move."),
        ("9", 1, "not_your_turn", {"turn": 0}, "It is not your turn: seat 0 is to move."),
        ("forfeit@0", 1, "not_your_seat", {"seat": 0}, "You may forfeit only for yourself."),
        *[
            (move, seat, "not_a_player", {}, "Only a player at the table may move.")
            for move in ("2", "forfeit@0")
            for seat in (None, 4, -1, False, "0", 0.0)
        ],
    ],
)
def test_a_seat_acts_only_for_itself(move, seat, code, params, message):
    error = refusal(scene().play, move, seat=seat)
    assert (error.code, error.params, str(error)) == (code, params, message)


def test_a_seat_may_move_in_turn_and_forfeit_out_of_it():
    game = scene()
    game.play("ACE:1", seat=0)
    game.play("forfeit@3", seat=3)
    game.play("3", seat=1)
    assert game.moves == ("ace:1", "forfeit@3", "3")


def test_move_number_refuses_a_double_click():
    game = at(CLASSIC, "2 2 / 3", owed=2)
    game.play("2", seat=0, move_number=0)
    error = refusal(game.play, "2", seat=0, move_number=0)
    assert (error.code, error.params) == ("stale_move", {"move_number": 1})
    assert str(error) == "That move is stale: the game is now at move 1."


def test_a_finished_game_accepts_and_previews_nothing():
    game = after(at(CLASSIC, "2 / 3"), "forfeit@1")
    for call, move in ((game.play, "2"), (game.play, "forfeit@0"), (game.preview, "2")):
        assert (refusal(call, move).code, str(refusal(call, move))) == (
            "game_over",
            "The game is over.",
        )


def test_only_the_mover_previews_and_only_cards():
    assert refusal(scene().view(1).preview, "3").params == {"turn": 0}
    error = refusal(scene().preview, "forfeit@0")
    assert (error.code, str(error)) == ("no_outcome", "A forfeit has no outcome to preview.")
    assert scene().preview("ACE:1").total == 96


def test_a_move_is_text_with_parts_that_cannot_change():
    move = ono.Move("ace", 0, 0)
    assert (move, move.card, move.choice, move.target) == ("ace:0@0", "ace", 0, 0)
    assert pickle.loads(pickle.dumps(move)).target == 0
    with pytest.raises(
        AttributeError, match=r"^a Move is shared between games, and cannot be changed$"
    ):
        move.card = "king"


def test_errors_survive_pickling():
    error = pickle.loads(pickle.dumps(refusal(scene().play, "9")))
    assert (error.code, error.params, str(error)) == (
        "card_not_held",
        {"card": "9"},
        "You do not hold '9'.",
    )


def test_a_refusal_minds_the_card_and_the_choice():
    rules = with_card(
        "[add: choice, pick_next]",
        "bust: {voluntary: false}",
        choices="[1, 2, 50]",
        playable_if="card == 'x' and choice != 2",
    )
    game = at(rules, "x / 2", total=90)
    assert [refusal(game.play, move).code for move in ("x:2", "x:50")] == [
        "not_playable",
        "would_bust",
    ]
    assert str(refusal(game.play, "x:1")).endswith("as in 'x:1@1'.")


def test_a_bust_below_the_floor_names_the_floor():
    rules = variant("total: {floor: 0, below_floor: bust}\nbust: {voluntary: false}")
    error = refusal(at(rules, "2 -10 / 3", total=4).play, "-10")
    assert error.params == {"card": "-10", "attempted_total": -6, "limit": 0}
    assert str(error) == "'-10' would make -6, and you may not go below 0."


def wide(text):
    return "".join(chr(ord(character) + 0xFEE0) for character in text)


TYPED = variant("""
    hand_size: 6
    cards:
      A: {count: 1, choices: [1, 11], effects: [add: choice]}
      shot: {count: 1, choices: [Up, down], effects: [pick_next]}
      "\u2764\ufe0f": {count: 1, effects: []}
""")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (wide("10"), "10"),
        (wide("-10"), "-10"),
        ("\u0661\u0660", "10"),
        ("1\u200b0", "10"),
        ("\u201c10\u201d", "10"),
        (f"A{wide(':')}11", "A:11"),
        (f"a:{wide('11')}", "A:11"),
        ("\u0410:1", "A:1"),
        (wide("SHOT:UP@1"), "shot:Up@1"),
        (f"shot:{wide('down')}@1", "shot:down@1"),
        (f"shot:down@{wide('1')}", "shot:down@1"),
        ("\u2764", "\u2764\ufe0f"),
        (wide("forfeit@0"), "forfeit@0"),
    ],
)
def test_a_move_from_another_keyboard_is_read_as_meant(typed, meant):
    game = at(TYPED, "10 -10 A shot \u2764\ufe0f / 2")
    assert after(game, typed).moves == (meant,)


def test_of_cards_that_look_alike_only_the_one_typed_is_played():
    rules = variant(f"cards: {{{wide('10')}: {{count: 1, effects: [add: 1]}}}}  # as written")
    game = at(rules, f"10 {wide('10')} / 2")
    assert [game.preview(text).total for text in ("10", wide("10"))] == [10, 1]
    assert refusal(game.play, f"1{wide('0')}").code == "unknown_card"


def test_a_move_with_no_seat_is_the_movers_own():
    game = at(CLASSIC, "2 / 3 / 4")
    assert refusal(game.play, "forfeit@1").code == "not_your_seat"
    game.play("forfeit@1", ono.REFEREE)
    game.play("forfeit@0")
    assert game.winners == ono.Game.from_json(game.to_json()).winners == (2,)
    assert game.rewind(1).players_in == (0, 2)
