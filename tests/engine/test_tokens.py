from itertools import combinations

import pytest

import ono99core as ono
from tests.support import CLASSIC, after, at, variant, with_card


@pytest.mark.parametrize(
    ("rule", "effects", "before", "tokens", "is_in"),
    [
        ("at_next_loss", "[lose: 2]", 2, 0, True),
        ("at_next_loss", "[lose: 2]", 1, 0, False),
        ("at_next_loss", "[lose: 0, gain: 0]", 0, 0, True),
        ("at_zero", "[lose: 2]", 3, 1, True),
        ("at_zero", "[lose: 1]", 1, 0, False),
        ("at_zero", "[lose: 1, gain: 1]", 1, 1, True),
        ("at_zero", "[lose: 1, gain: 9]", 1, 3, True),
        ("at_zero", "[gain: 2]", 1, 3, True),
        ("at_zero", "[gain: 2, eliminate]", 3, 0, False),
    ],
)
def test_the_mover_gains_up_to_the_most_and_then_loses(rule, effects, before, tokens, is_in):
    rules = with_card(effects, f"tokens: {{eliminated: {rule}, max: 4}}")
    game = after(at(rules, "2 / x / 3", turn=1, tokens=[2, before, 4]), "x")
    assert (game.tokens, 1 in game.players_in, game.turn) == ((2, tokens, 4), is_in, 2)


def test_tokens_have_no_ceiling_unless_one_is_set():
    assert after(at(with_card("[gain: 100]"), "x / 2"), "x").tokens == (103, 3)


def test_the_others_lose_clockwise_and_their_hands_go_under_the_discards():
    hands = "2 3 / x / 4 5 / 6"
    game = at(with_card("[others_lose: 2]"), hands, turn=1, tokens=[1, 0, 1, 3], direction=-1)
    after(game, "x")
    assert (game.tokens, game.players_in, game.turn) == ((0, 0, 0, 1), (1, 3), 3)
    assert game.discards == ("2", "3", "4", "5", "x")


def test_the_last_player_in_loses_nothing_but_still_gains():
    game = after(at(with_card("[win, gain: 1, lose: 9, eliminate]"), "x / 2 / 3"), "x")
    assert (game.winners, game.tokens) == ((0,), (4, 0, 0))


def test_end_game_makes_winners_of_all_still_in_and_clears_the_turn():
    rules = with_card("[eliminate, end_game, end_round, skip: 1, force: 2, pick_next]")
    game = after(at(rules, "x / 2 / 3", played=1), "x@1")
    view = game.view(None)
    assert (game.winners, game.round, view.winners, view.over) == ((1, 2), 1, (1, 2), True)
    assert (view.played, view.skip, view.force, view.picked, view.owed) == (0, 0, 0, None, 0)


def test_a_player_eliminated_by_their_own_move_owes_and_draws_nothing():
    game = after(at(with_card("[eliminate, force: 2]"), "x 9 / 2 / 3", owed=3), "x")
    assert (game.hands[0], game.turn, game.owed, game.discards) == ((), 1, 2, ("9", "x"))


def test_a_forfeit_out_of_turn_leaves_the_turn_alone():
    game = after(at(CLASSIC, "2 / 3 9 / 4", owed=2, force=2), "forfeit@1")
    assert (game.turn, game.owed, game.tokens, game.discards) == (0, 2, (3, 0, 3), ("3", "9"))
    assert (game.moves, game.move_number, game.view(0).force) == (("forfeit@1",), 1, 2)


def test_a_forfeit_in_turn_passes_one_card_on_in_the_direction_of_play():
    game = at(CLASSIC, "2 / 3 / 4 / 5", owed=2, force=2, skip=1, picked=1, direction=-1)
    after(game, "forfeit@0")
    assert (game.turn, game.owed, game.legal_moves()) == (3, 1, ("5",))


def test_a_forfeit_that_leaves_one_player_ends_the_game():
    game = after(at(CLASSIC, "2 / 3"), "forfeit@1")
    assert (game.winners, game.legal_moves()) == ((0,), ())


@pytest.mark.parametrize("direction", [1, -1])
def test_the_next_seat_is_found_by_walking_round_the_table(direction):
    def walk(players_in, seat):
        seat = (seat + direction) % 5
        return seat if seat in players_in else walk(players_in, seat)

    rules = variant("cards: {jump: {count: 5, effects: [skip: 1]}}")
    for players_in in (seats for size in range(2, 6) for seats in combinations(range(5), size)):
        hands = [["10", "jump"] if seat in players_in else [] for seat in range(5)]
        for seat in players_in:
            start = {"hands": hands, "players_in": players_in, "turn": seat, "direction": direction}
            following = walk(players_in, seat)
            assert after(ono.Game.at(rules, start), "10").turn == following
            assert after(ono.Game.at(rules, start), "jump").turn == walk(players_in, following)
