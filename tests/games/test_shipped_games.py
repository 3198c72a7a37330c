import pytest

import ono99core as ono
from tests.support import after, at, play_on

GAMES = {name: ono.load_rules(name) for name in ono.shipped_rulesets()}

# Players, hand, limit, floor, deck, tokens.
FACTS = {
    "classic": (2, 8, 4, 99, None, 54, 3),
    "ono99-1980": (2, 8, 4, 98, None, 54, 3),
    "ono99-2022": (2, 6, 4, 98, 0, 112, 0),
    "ninety-nine": (2, 4, 3, 99, None, 52, 5),
    "ninety-nine-taiwan": (2, 8, 5, 99, 0, 52, 0),
    "ninety-eight": (2, 8, 4, 98, None, 52, 0),
    "one-hundred": (3, 6, 3, 100, 0, 52, 3),
    "lobo-77": (2, 8, 5, 76, None, 56, 3),
    "neu": (2, 7, 3, 101, None, 58, 3),
    "hundert": (3, 6, "all", 100, None, 32, 0),
    "obstacle-race": (3, 6, "all", None, None, 32, 0),
    "jubilee": (2, 7, 8, None, 0, 61, 0),
    "twenty-nine": (3, 5, "all", 29, None, 52, 0),
    "twenty-nine-pairs": (4, 4, "all", 29, None, 52, 0),
    "twenty-one": (4, 7, "all", 21, None, 52, 0),
    "fifty-one": (2, 4, 6, 50, None, 32, 0),
    "knockout-99": (2, 8, 3, 99, None, 52, 0),
    "playroom-99": (2, 6, 3, 99, None, 52, 9),
    "boom-o": (2, 6, 7, 60, None, 81, 3),
    "integers-25": (2, 4, "all", None, None, 52, 0),
}


@pytest.mark.parametrize("name", GAMES)
def test_each_game_has_its_figures_and_claims_and_plays_to_an_end(name):
    rules = GAMES[name]
    table = (rules.players.min, rules.players.max, rules.hand_size)
    totals = (rules.total.limit, rules.total.floor)
    assert (*table, *totals, len(rules.deck), rules.tokens.start) == FACTS[name]
    assert rules.claims
    for players in range(rules.players.min, rules.players.max + 1):
        assert play_on(ono.Game(rules, players, seed=1), moves=5000).winners


def test_the_first_nine_stay_in_format_1():
    assert {name for name, rules in GAMES.items() if rules.format == 1} >= set(list(FACTS)[:9])


def test_1980_never_lets_a_99_be_played_and_the_loser_starts():
    game = at(GAMES["ono99-1980"], "2 / 99 9 / 3", turn=1, total=90)
    assert game.legal_moves() == ("stuck",)
    assert (after(game, "stuck").turn, game.tokens) == (1, (3, 2, 3))


@pytest.mark.parametrize(("card", "turn"), [("hold", 1), ("reverse", 2)])
def test_1980_passes_a_double_on_with_a_hold_or_reverse(card, turn):
    game = at(GAMES["ono99-1980"], f"{card} double / 2 / 3", owed=2)
    assert game.legal_moves() == (card,)
    assert (after(game, card).turn, game.owed) == (turn, 2)


def test_2022_discards_four_ono99s_together_and_never_fewer():
    assert at(GAMES["ono99-2022"], "ono99 ono99 ono99 1 / 2").legal_moves() == ("1",)
    game = after(at(GAMES["ono99-2022"], "ono99 ono99 ono99 ono99 / 2", owed=2), "ono99")
    assert (game.discards, len(game.hands[0]), game.turn, game.owed) == (("ono99",) * 4, 4, 1, 1)


@pytest.mark.parametrize(("card", "turn"), [("play2", 1), ("reverse", 2)])
def test_2022_passes_a_debt_on_or_back_without_stacking(card, turn):
    game = after(at(GAMES["ono99-2022"], f"{card} / 2 / 3", owed=2), card)
    assert (game.turn, game.owed) == (turn, 2)


@pytest.mark.parametrize("name", ["ono99-2022", "ninety-nine-taiwan"])
def test_a_stuck_player_is_out_and_play_goes_on(name):
    game = after(at(GAMES[name], "9 / 2 / 3", total=95), "stuck")
    assert (game.players_in, game.total, game.round, game.turn) == ((1, 2), 95, 1, 1)


def test_ninety_nine_offers_only_the_choices_that_are_safe():
    assert at(GAMES["ninety-nine"], "A 10 9 / 2", total=95).legal_moves() == ("A:1", "9", "10:-10")


def test_taiwan_picks_with_a_five_and_stops_at_zero():
    game = after(at(GAMES["ninety-nine-taiwan"], "5 / 2 / Q", total=7), "5@2", "Q:-20")
    assert (game.total, game.turn) == (0, 0)


def test_ninety_eight_has_one_loser():
    assert after(at(GAMES["ninety-eight"], "K / A 10 / 3 / 4"), "K", "A").winners == (0, 2, 3)


def test_one_hundred_sets_any_total_and_doubles_it():
    game = ono.Game.at(GAMES["one-hundred"], {"hands": [["black A"], ["2S"], ["red 5"]]})
    assert len(game.legal_moves()) == 101
    assert after(game, "black A:50", "2S", "red 5").total == 95


@pytest.mark.parametrize(
    ("total", "card", "tokens"), [(20, "2", 2), (22, "0", 3), (-1, "-10", 3), (10, "-10", 3)]
)
def test_lobo_charges_only_for_moving_onto_a_repeated_digit(total, card, tokens):
    game = after(at(GAMES["lobo-77"], f"{card} / 3", total=total), card)
    assert (game.tokens[0], game.round) == (tokens, 1)


def test_lobo_draws_after_the_turn_and_bars_an_x2_as_the_first_of_two():
    game = at(GAMES["lobo-77"], "x2 2 / 3", owed=2)
    assert game.legal_moves() == ("2",)
    assert after(game, "2").legal_moves() == game.hands[0] == ("x2",)


def test_neu_shoots_doubles_and_goes_out_at_zero():
    game = at(GAMES["neu"], "shot / 9 / 101 / double", tokens=[3, 3, 3, 3], stock=[1, 1, 1, 2])
    after(game, "shot@2", "101", "double")
    assert (game.turn, game.owed, game.total) == (0, 2, 101)
    assert after(at(GAMES["neu"], "9 / 2", total=101, tokens=[1, 1]), "stuck").winners == (1,)
