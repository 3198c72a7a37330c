import dataclasses
import json
import pickle

import pytest

import ono99core as ono
from ono99core.engine import forms
from tests.support import CLASSIC, after, at, play_on, refusal, variant, with_card


def test_a_view_lists_what_the_seat_may_know():
    given = {"total": 95, "tokens": [1, 0, 2], "owed": 2, "round": 3, "starter": 2, "played": 1}
    given |= {"skip": 4, "force": 5, "picked": 2, "direction": -1, "discards": ["3", "4"]}
    view = at(CLASSIC, "9 2 / - / 5", **given).view(0)
    data = json.loads(json.dumps(view.to_dict()))
    assert [outcome["attempted_total"] for outcome in data.pop("outcomes")] == [97, 104]
    assert data == {
        **given,
        **{"seat": 0, "hand": ["2", "9"], "hand_sizes": [2, 0, 1], "stock_size": 49, "turn": 0},
        **{"players_in": [0, 2], "over": False, "winners": [], "move_number": 0},
        **{"legal_moves": ["2", "9"], "safe_moves": ["2"]},
    }
    assert type(view.to_dict()["legal_moves"][0]) is str
    assert (view.preview("9").bust, view.preview("9").total) == (True, 95)
    assert pickle.loads(pickle.dumps(view)).safe_moves == ("2",)


def test_out_of_turn_a_seat_sees_its_hand_and_a_spectator_none():
    game = at(CLASSIC, "9 / 5")
    assert (game.view(1).hand, game.view(1).legal_moves) == (("5",), ())
    assert (game.view(None).hand, game.view(None).legal_moves) == ((), ())


@pytest.mark.parametrize("seat", [2, -1, True, "0"])
def test_only_a_real_seat_has_a_view_or_events(seat):
    game = at(CLASSIC, "9 / 5")
    for error in (refusal(game.view, seat), refusal(game.events, seat=seat)):
        assert error.code == "bad_seat"
        assert str(error) == f"the seat must be a whole number from 0 to 1, not {seat!r}"


def test_the_text_forms_show_no_secret():
    game = at(CLASSIC, "9 / 5", total=3)
    assert repr(game) == "<Game of O'NO 99: round 1, total 3, seat 0 to move>"
    assert repr(game.view(1)) == "<View of seat 1: total 3, hand ('5',)>"
    assert repr(after(game, "forfeit@0")) == "<Game of O'NO 99: round 1, total 3, won by (1,)>"
    assert repr(ono.REFEREE) == "REFEREE"


def test_events_are_numbered_alike_for_all_with_secrets_blanked():
    game = ono.Game(CLASSIC, 2, dealer=1, shuffles=[[9, 2, 9, 2, 9, 2, 8, 3, "hold"]])
    game.play("8")
    assert [event.to_dict() for event in game.events(seat=1)] == [
        {"seq": seq, "move_number": int(seq > 3), **facts}
        for seq, facts in enumerate(
            [
                {"type": "round_started", "round": 1, "dealer": 1, "starter": 0, "total": 0},
                {"type": "dealt", "seat": 0, "count": 4, "cards": None},
                {"type": "dealt", "seat": 1, "count": 4, "cards": ["2", "2", "2", "3"]},
                {"type": "turn_started", "seat": 0, "owed": 1},
                {
                    **{"type": "played", "seat": 0, "move": "8", "card": "8", "choice": None},
                    **{"target": None, "total_before": 0, "total": 8, "bust": False},
                    "outcome": ono.Outcome(8, 8).to_dict(),
                },
                {"type": "drew", "seat": 0, "card": None},
                {"type": "turn_started", "seat": 1, "owed": 1},
            ]
        )
    ]
    assert [game.events(5, seat)[0].card for seat in (0, ono.REFEREE, None)] == [
        "hold",
        "hold",
        None,
    ]
    assert (game.events(1)[0].cards, game.events(99)) == (None, ())
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.events()[0].seq = 1


def test_events_start_from_a_whole_number():
    error = refusal(at(CLASSIC, "9 / 5").events, -1)
    assert error.code == "bad_number"
    assert str(error) == f"'since' must be a whole number from 0 to {2**53}, not -1"


def test_events_asked_for_as_the_game_goes_are_those_asked_for_at_its_end():
    game, heard = ono.Game(CLASSIC, 3, seed=2), []
    while not game.over:
        heard += game.events(len(heard), ono.REFEREE)
        play_on(game, seed=game.move_number, moves=1)
    heard += game.events(len(heard), ono.REFEREE)
    assert tuple(heard) == game.copy().events(seat=ono.REFEREE)


def told(game, move, names=None):
    return [ono.describe(event, names) for event in after(game, move).events(seat=0)]


def test_a_round_is_told_in_english():
    game = at(CLASSIC, "9 / 5", total=95, tokens=[1, 0], shuffles=[[2, 3, 2, 4, 2, 5, 3, 6]])
    assert told(game, "9", ["You", "A\x1b[0m"]) == [
        "You played 9, making 104: bust.",
        "You lost 1 token, leaving none.",
        "Round 2: You dealt, and the total is 0.",
        "A\\x1b[0m got 4 cards.",
        "You got 3, 4, 5 and 6.",
        "A\\x1b[0m to play.",
    ]


def test_every_part_of_a_move_is_told():
    effects = "[reverse, pick_next, skip: 2, force: 2, gain: 2, discard_copies, add: choice]"
    game = at(with_card(effects, "hand_size: 2", choices="[5]"), "x x / 2 / 3", stock=[9, 8])
    assert told(game, "x:5@1", {1: "Bo"}) == [
        "Seat 0 played x as 5: the total is 5; that reverses play, gives Bo the "
        "next turn, skips 2 players and makes the next player owe 2 cards.",
        "Seat 0 discarded 1 more copy of x.",
        "Seat 0 gained 2 tokens, leaving 5.",
        "Seat 0 drew 9.",
        "Seat 0 drew 8.",
        "Seat 2 to play 2 cards.",
    ]


@pytest.mark.parametrize(
    ("ending", "words"),
    [("end_round", "Round 2"), ("end_game", "won the game"), ("win", "as that move won it")],
)
def test_what_an_ending_makes_moot_is_not_told(ending, words):
    move, *rest = told(at(with_card(f"[reverse, {ending}]"), "x / 2"), "x")
    assert move == "Seat 0 played x: the total stays at 0."
    assert words in " ".join(rest)


def test_being_stuck_and_the_end_are_told():
    rules = variant("bust: {voluntary: false, effects: [set: 1, force: 1, eliminate]}")
    game = at(rules, "9 / 2 / 3", total=95, tokens=[0, 0, 0])
    assert told(after(game, "stuck"), "forfeit@2") == [
        "Seat 0 had no card to play at 95: bust; the total is then 1.",
        "Seat 0 went out of the game for that bust.",
        "Seat 1 to play.",
        "Seat 2 forfeited.",
        "Seat 2 went out of the game.",
        "Seat 1 won the game.",
    ]
    assert game.events()[1].cards == ("9",)


@pytest.mark.parametrize(
    ("effects", "more", "tokens", "cause", "said"),
    [
        ("[lose: 1]", "", 0, "no_token", "Ann had no token left to pay with, and went out of the"),
        ("[lose: 1]", "tokens: {eliminated: at_zero}", 1, "last_token", "Ann ran out of tokens,"),
        ("[others_lose: 2, eliminate]", "", 1, "last_token", "Seat 1 ran out of tokens,"),
        ("[eliminate]", "", 1, "move", "Ann went out of the game for that move."),
        ("[win]", "", 1, "win", "Seat 1 went out of the game, as that move won it."),
    ],
)
def test_why_someone_went_out_is_told_by_that_event_alone(effects, more, tokens, cause, said):
    game = after(at(with_card(effects, more), "x / 2", tokens=[tokens] * 2), "x")
    (seq,) = (event.seq for event in game.events() if event.type == "eliminated")
    event = game.events(since=seq)[0]
    assert (event.cause, ono.describe(event, ["Ann"])[: len(said)]) == (cause, said)
    assert event == ono.Eliminated(seq, 1, event.seat, event.cards)
    assert "cause" not in event.to_dict()


def test_points_and_sitting_out_are_told():
    effects = "[score: 7, {score: -1, who: others}, {draw: 1, who: next}, sit_out]"
    game = at(with_card(effects, "points: {goal: 50}"), "x / 2 / 3", points=[5, 0, 3])
    assert told(game, "x", ["You"]) == [
        "You played x: the total stays at 0.",
        "You went up 7 points, to 12.",
        "Seat 1 went down 1 point, to -1.",
        "Seat 2 went down 1 point, to 2.",
        "You sat out the rest of the round.",
        "Seat 1 drew a card.",
        "Seat 1 to play.",
    ]


def test_a_swap_is_told_with_its_cards_to_the_two_players_alone():
    game = after(at(with_card("[swap_hands]", "draw: never"), "x 8 9 / 2 / 3"), "x@1")
    swaps = [ono.describe(game.events(1, seat)[0], ["Ann", "You"]) for seat in (1, 2)]
    assert swaps == [
        "Ann swapped hands with you, giving 8 and 9, and taking 2.",
        "Ann swapped hands with you.",
    ]


def test_a_card_turned_up_is_told():
    game = ono.Game(variant("turn_up: 1\nhand_size: 1"), 2, shuffles=[[2, 3, 9]])
    assert ono.describe(game.events()[3]) == "9 was turned up: the total is 9."


def test_a_reshuffle_is_told():
    game = at(variant("hand_size: 1"), "2 / 2", turn=1, discards=CLASSIC.deck[2:])
    assert told(game, "2")[1:3] == [
        "The discards were shuffled into a new stock of 52 cards.",
        "Seat 1 drew a card.",
    ]


def test_a_sample_is_decided_by_the_view_and_the_seed():
    view = play_on(ono.Game(CLASSIC, 4, seed=1), moves=5).view(2)
    assert ono.Game.sample(view, 1).to_json() == ono.Game.sample(view, 1).to_json()
    assert ono.Game.sample(view, 1).hands != ono.Game.sample(view, 2).hands


def test_only_a_view_of_a_game_in_progress_is_sampled():
    game = after(at(CLASSIC, "9 / 5"), "forfeit@0")
    over, wrong = refusal(ono.Game.sample, game.view(1)), refusal(ono.Game.sample, "view")
    assert (over.code, str(over)) == (
        "bad_position",
        "the game is over, so there is nothing to sample",
    )
    assert (wrong.code, str(wrong)) == (
        "bad_position",
        "expected a view from game.view(), not 'view'",
    )


def test_a_sample_plays_on_into_later_rounds_as_its_seed_says():
    view = at(CLASSIC, "9 / 5", total=99).view(0)
    one, two = (after(ono.Game.sample(view, 3), "9") for _ in range(2))
    assert (one.round, one.hands) == (2, two.hands)


def test_a_view_that_shows_more_cards_than_the_deck_has_is_not_sampled():
    view = at(CLASSIC, "9 / 5").view(0)
    vars(view)["discards"] = ("9",) * 3
    error = refusal(ono.Game.sample, view)
    assert (error.code, error.params) == ("bad_position", {"card": "9"})
    assert str(error) == "the view has 4 of '9', but the deck holds only 3"


def test_a_move_made_while_events_are_first_read_is_kept(monkeypatch):
    game, set_up = play_on(ono.Game(CLASSIC, 4, seed=1), moves=4), forms.set_up

    def interrupted(*arguments):  # As when another thread plays during the replay.
        play_on(game, moves=16)
        return set_up(*arguments)

    monkeypatch.setattr(forms, "set_up", interrupted)
    game.events()
    monkeypatch.undo()
    assert game.move_number == 20
    assert game.events() == game.rewind(20).events()
