from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ono99core as ono
from ono99core.engine import label_moves, outcome_phrase
from ono99core.verify.strategies import rulesets
from tests.support import CLASSIC, at, variant, with_card


def label(effects, more="", hands="x / 2 / 3", **position):
    return label_moves(at(with_card(effects, more), hands, **position).view(0))["x"]


def test_a_label_has_the_total_that_the_card_makes():
    labels = label_moves(at(CLASSIC, "9 double / 2", total=95).view(0))
    assert {move: each[1:] for move, each in labels.items()} == {
        "9": (104, False, ("lose 1 token", "ends the round")),
        "double": (95, True, ("next owes 2",)),
    }


def test_out_of_turn_there_are_no_labels():
    assert label_moves(at(CLASSIC, "9 / 2").view(1)) == {}


@pytest.mark.parametrize(
    ("effects", "tokens", "safe", "notes"),
    [
        ("[lose: 1]", [2, 2, 2], False, ("lose 1 token",)),
        ("[lose: 1]", [0, 2, 2], False, ("you lose the game", "lose 1 token")),
        ("[eliminate]", [2, 2, 2], False, ("you lose the game",)),
        ("[gain: 1, lose: 1]", [2, 2, 2], True, ("lose 1 token", "gain 1 token")),
        # The last player in is charged nothing.
        ("[others_lose: 1, lose: 1]", [0, 0, 0], True, ("lose 1 token", "others lose 1 token")),
        ("[end_game]", [2, 2, 2], True, ("ends the game",)),
        ("[discard_copies, pick_next]", [2, 2, 2], True, ("picks next", "with its copies")),
    ],
)
def test_a_move_that_costs_a_token_or_the_game_is_not_safe(effects, tokens, safe, notes):
    assert label(effects, tokens=tokens)[2:] == (safe, notes)


def test_a_move_that_costs_a_token_is_not_labelled_safe():
    view = at(ono.load_rules("lobo-77"), "2 3 / 4", total=9).view(0)
    assert view.safe_moves == ("3",)
    assert [each.safe for each in label_moves(view).values()] == [False, True]


def test_a_total_that_a_rule_then_changes_is_told_after_the_one_made():
    game = at(
        variant("after_card: [{if: total == 29, then: [gain: 1, set: 0]}]"), "9 / 2", total=20
    )
    assert label_moves(game.view(0))["9"][1:] == (29, True, ("gain 1 token", "then total 0"))
    game.play("9")
    assert ono.describe(game.events()[0], ["Ann"]) == (
        "Ann played 9, making 29; that earns 1 token; the total starts again at 0."
    )


def test_every_field_of_an_outcome_has_a_phrase_of_its_own():
    fields = set(ono.Outcome._fields) - {"total", "attempted_total", "bust", "format"}
    assert len({outcome_phrase(field, 1) for field in fields} - {None}) == len(fields)
    assert outcome_phrase("reversed", False) == "does not reverse play"
    assert outcome_phrase("lost", 0) == "costs 0 tokens"
    assert outcome_phrase("next_scored", -1) == "costs the next player 1 point"
    assert outcome_phrase("total", 1) is None


@pytest.mark.parametrize(
    ("effects", "rule", "position", "safe", "notes"),
    [
        ("[score: -3]", "goal: 9", {}, True, ("score -3",)),
        ("[score: 4]", "goal: 9", {}, True, ("score 4",)),
        ("[score: 4]", "goal: 9, winner: fewest", {}, False, ("you lose the game", "score 4")),
        ("[end_round]", "rounds: 2", {}, True, ("ends the round",)),
        ("[end_round]", "rounds: 2", {"round": 2}, False, ("you lose the game", "ends the round")),
        (
            "[{score: 1, who: chosen}]",
            "goal: 9",
            {},
            False,
            ("may lose the game", "chosen scores 1"),
        ),
        ("[{lose: 1, who: previous}]", "goal: 9", {"previous": 1}, True, None),
        ("[{lose: 1, who: previous}]", "goal: 9", {"previous": 0}, False, None),
    ],
)
def test_a_move_that_loses_on_points_or_comes_back_on_its_player_is_not_safe(
    effects, rule, position, safe, notes
):
    found = label(effects, f"points: {{{rule}}}", points=[5, 8, 0], **position)
    assert (found.safe, found.notes) == (safe, notes or ("previous loses 1 token",))


@settings(max_examples=30)
@given(rulesets(), st.integers(0, 99))
def test_in_any_game_a_label_foretells_the_cost_and_every_event_has_words(rules, seed):
    game, rng = ono.Game(rules, rules.players.max, seed), Random(seed)
    while (seat := game.turn) is not None and game.move_number < 15:
        move, tokens = rng.choice(game.legal_moves()), game.tokens[seat]
        found = label_moves(game.view(seat))[ono.Move(move.card, move.choice)]
        game.play(move)
        can_win = seat in (game.winners or game.players_in)
        is_free = can_win and game.tokens[seat] >= tokens and not found.outcome.bust
        assert found.safe == is_free or (is_free and move.target is not None)
    for event in game.events(seat=0):
        assert ono.describe(event, language="eo") != ono.describe(event)
