import pytest

import ono99core as ono
from ono99core.verify import verify
from tests.support import ROOT, after, at, blocks, named_files, play_on

FILES = named_files(blocks(ROOT / "docs/recipes.md"))
RECIPES = {name.removesuffix(".yaml"): ono.parse_rules(text) for name, text in FILES.items()}


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_plays_to_an_end_and_its_claims_are_proved(name):
    assert play_on(ono.Game(RECIPES[name], 3, seed=1)).over
    assert verify(RECIPES[name]).passed(strict=True)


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
