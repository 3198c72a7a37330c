import pytest

import ono99core as ono
from tests.support import ROOT, after, at, blocks, named_files, play_on
from tests.verify.rows import judged

FILES = named_files(blocks(ROOT / "docs/recipes.md"))
RECIPES = {name.removesuffix(".yaml"): ono.parse_rules(text) for name, text in FILES.items()}


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.slow
def test_each_recipe_plays_to_an_end_and_its_claims_are_proved(name):
    assert play_on(ono.Game(RECIPES[name], 3, seed=1)).over
    verdicts = [row.verdict for row in judged(RECIPES[name]).results]
    assert verdicts == ["proved"] * len(RECIPES[name].claims)


def test_boxed_busts_at_99_and_keeps_the_99_card_in_hand():
    game = at(RECIPES["boxed"], "8 9 99 / 2", total=90)
    assert (game.legal_moves(), game.view(0).safe_moves) == (("8", "9"), ("8",))


def test_stacking_passes_on_two_more():
    game = at(RECIPES["stacking"], "double / double / double")
    assert [after(game, "double").owed for _ in range(3)] == [2, 4, 6]


def test_a_wild_adds_what_is_chosen():
    assert after(at(RECIPES["wild"], "wild / 2"), "wild:7").total == 7


def test_a_token_comes_back_for_reaching_99_but_not_for_holding_there():
    game = after(at(RECIPES["token-back"], "9 / hold", total=90, tokens=[1, 1]), "9", "hold")
    assert game.tokens == (2, 1)


def test_exactly_99_wins():
    assert after(at(RECIPES["exact"], "9 / 2 / 3", total=90), "9").winners == (0,)


def test_a_child_is_offered_only_safe_cards():
    assert at(RECIPES["twenty"], "2 3 / 1", total=18).legal_moves() == ("2",)


def test_the_fifth_bust_of_one_player_gives_the_other_fifty_points():
    game = after(at(RECIPES["fifty-points"], "9 / 2", total=95, points=[0, 40]), "9")
    assert (game.winners, game.points, game.players_in) == ((1,), (0, 50), (0, 1))


def test_the_next_player_draws_two_and_then_none_for_their_own_card():
    game = ono.Game.at(RECIPES["draw-two"], {"hands": [["take two"], ["10"] * 4]})
    assert len(after(game, "take two").hands[1]) == 6
    assert len(after(game, "10").hands[1]) == 5


def test_going_out_wins_unless_the_last_card_busts():
    assert after(at(RECIPES["going-out"], "9 / 2 3"), "9").winners == (0,)
    assert after(at(RECIPES["going-out"], "9 / 2 3", total=95), "9").round == 2


def test_a_bust_costs_its_overshoot():
    assert after(at(RECIPES["overshoot"], "9 / 2", total=97), "9").tokens == (8, 15)


def test_only_a_matching_card_scores():
    assert after(at(RECIPES["pairs"], "9 / 9 / 2"), "9", "9", "2").points == (0, 2, 0)


def test_a_countdown_must_end_on_zero():
    game = at(RECIPES["countdown"], "3 5 5 / 2 3", total=2, stock=["1"])
    assert game.legal_moves() == ("stuck",)
    assert after(game, "stuck").hands[0] == ("1", "3", "5", "5")
    assert after(game, "2").winners == (1,)


def test_suits_add_or_subtract_and_one_queen_costs_the_others():
    position = {"hands": [["black 9", "Q♠"], ["red 4"]]}
    game = after(ono.Game.at(RECIPES["suits"], position), "black 9", "red 4", "Q♠")
    assert (game.total, game.tokens) == (5, (3, 2))
