import pytest

import ono99core as ono
from tests.support import CLASSIC, after, at, play_on


def test_the_deal_gives_four_cards_and_three_tokens_each():
    game = ono.Game(CLASSIC, 3, seed=1, dealer=2)
    assert [len(hand) for hand in game.hands] == [4, 4, 4]
    assert (len(game.stock), game.discards, game.tokens) == (42, (), (3, 3, 3))
    assert (game.turn, game.dealer, game.total, game.direction, game.owed) == (0, 2, 0, 1, 1)
    assert (game.round, game.over, game.winners, game.moves) == (1, False, (), ())


def test_cards_are_dealt_one_at_a_time_from_the_starter_and_kept_in_ruleset_order():
    order = ["99", "2", "3", "9", "4", "5", "hold", "6", "7"]
    game = ono.Game(CLASSIC, 2, dealer=0, shuffles=[order])
    assert game.hands == (("2", "5", "6", "9"), ("3", "4", "hold", "99"))
    assert game.stock[:3] == ("7", "2", "2")


@pytest.mark.parametrize(
    ("card", "before", "total"),
    [("2", 0, 2), ("9", 90, 99), ("10", 89, 99), ("-10", 3, -7), ("hold", 99, 99), ("99", -5, 99)],
)
def test_a_card_changes_the_total_and_is_replaced(card, before, total):
    game = after(at(CLASSIC, f"{card} 3 3 3 / 4", total=before, stock=["5"]), card)
    assert (game.total, game.turn, game.discards) == (total, 1, (card,))
    assert game.hands[0] == ("3", "3", "3", "5")


def test_going_above_99_costs_a_token_and_starts_a_round():
    game = after(at(CLASSIC, "2 / 3 / 4", total=98, direction=-1, starter=1, round=4), "2")
    assert (game.tokens, game.total, game.round, game.direction) == ((2, 3, 3), 0, 5, 1)
    assert (game.turn, game.dealer, game.discards, len(game.stock)) == (2, 1, (), 42)


def test_the_fourth_bust_eliminates_and_the_third_does_not():
    assert after(at(CLASSIC, "2 / 3 / 4", total=99, tokens=[1, 3, 3]), "2").players_in == (0, 1, 2)
    game = after(at(CLASSIC, "2 / 3 / 4", total=99, tokens=[0, 3, 3], starter=2), "2")
    assert (game.players_in, game.turn, game.dealer, game.tokens) == ((1, 2), 1, 2, (0, 3, 3))
    assert [len(hand) for hand in game.hands] == [0, 4, 4]


def test_the_last_player_left_wins_and_nothing_more_is_dealt():
    game = after(at(CLASSIC, "2 9 / 3", total=99, tokens=[0, 1], discards=["99"], owed=2), "2")
    assert (game.over, game.winners, game.turn, game.owed, game.total) == (True, (1,), None, 0, 99)
    assert (game.hands, game.discards, game.legal_moves()) == (((), ("3",)), ("9", "99", "2"), ())


def test_reverse_turns_play_around():
    game = after(at(CLASSIC, "reverse / 2 / reverse"), "reverse")
    assert (game.direction, game.turn) == (-1, 2)
    assert (after(game, "reverse").direction, game.turn) == (1, 0)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("hands", "other"), [("reverse / 2", 1), ("reverse / - / 2 / -", 2)])
def test_reverse_is_a_hold_with_two_players_left(hands, other, direction):
    game = after(at(CLASSIC, hands, direction=direction, total=50), "reverse")
    assert (game.direction, game.turn, game.total) == (direction, other, 50)


def test_a_double_makes_the_next_player_owe_two_cards_and_draw_after_each():
    game = after(at(CLASSIC, "double 2 2 2 / 3 3 3 4 / 5", stock=["6", "7", "8"]), "double", "4")
    assert (game.turn, game.owed, game.hands[1]) == (1, 1, ("3", "3", "3", "7"))
    assert (after(game, "7").turn, game.owed, game.total) == (2, 1, 11)


@pytest.mark.parametrize("moves", [("double", "2"), ("2", "double"), ("double", "double")])
def test_doubles_do_not_stack(moves):
    game = after(at(CLASSIC, "double double 2 / 3", owed=2), *moves)
    assert (game.turn, game.owed) == (1, 2)


def test_a_bust_on_the_first_of_two_cards_ends_the_debt():
    game = after(at(CLASSIC, "9 hold / 3 / 4", owed=2, total=95), "9")
    assert (game.round, game.owed, game.turn, game.tokens) == (2, 1, 1, (2, 3, 3))


def test_an_empty_stock_is_refilled_from_all_discards_but_the_top_one():
    rest = list(CLASSIC.deck)
    for card in ("9", "2", "3", "4", "5"):
        rest.remove(card)
    position = {"discards": rest[::-1], "total": 40}
    game = after(at(CLASSIC, "9 2 3 4 / 5", shuffles=[["hold", "9", "9", "9"]], **position), "9")
    assert (game.discards, game.total, game.hands[0]) == (("9",), 49, ("2", "3", "4", "hold"))
    assert game.stock[:4] == ("9", "9", "2", "2")
    assert len(game.stock) == 48


def test_a_whole_game_has_one_winner():
    game = play_on(ono.Game(CLASSIC, 4, seed=7))
    assert len(game.winners) == 1
    assert game.round >= 12
