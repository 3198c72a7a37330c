import pytest

import ono99core as ono
from tests.support import after, at, variant, with_card

FOUR = "x / 2 / 3 / 4"
GO_ON = "bust: {effects: [lose: 1]}"


def outcome(effects, more="", **position):
    return at(with_card(effects, more), FOUR, **position).preview("x")


@pytest.mark.parametrize(
    ("effects", "asked"),
    [
        ("[]", {}),
        ("[add: 3, add: total]", {"total": 26, "attempted_total": 26}),
        ("[set: 200, set: total_before + 1]", {"total": 11, "attempted_total": 11}),
        ("[reverse]", {"reversed": True}),
        ("[reverse, reverse]", {}),
        ("[skip: 1, skip: 2]", {"skipped": 3}),
        ("[force: 3, force: 2]", {"forced": 2}),
        ("[end_turn]", {"turn_ends": True}),
        ("[discard_copies]", {"discards_copies": True}),
        ("[lose: 1, lose: 2]", {"lost": 3}),
        ("[others_lose: 1, others_lose: 2]", {"others_lost": 3}),
        ("[gain: 1, gain: 2]", {"gained": 3}),
        ("[eliminate]", {"eliminates": True}),
        ("[win]", {"wins": True}),
        ("[end_round]", {"round_ends": True}),
        ("[end_game]", {"game_ends": True}),
        ("[skip: 0 - total, force: 0 - total, gain: total * 50]", {"forced": 1, "gained": 100}),
        ("[{if: total > 10, then: [win], else: [lose: 1]}, skip: 1]", {"lost": 1, "skipped": 1}),
        ("[{if: card == 'X', then: [skip: players_in]}]", {"skipped": 4}),
    ],
)
def test_an_effect_asks_for_just_what_it_says(effects, asked):
    assert outcome(effects, total=10) == ono.Outcome(10, 10)._replace(**asked)


def test_effects_read_the_cards_owed_played_and_held():
    rules = with_card("[skip: owed, gain: played, lose: copies]")
    got = at(rules, "x x x 2 / 3", owed=2, played=1).preview("x")
    assert (got.skipped, got.gained, got.lost) == (2, 1, 3)
    assert at(rules, "x 2 / 3", owed=2, played=1).preview("x").lost == 1


def test_the_total_stops_at_the_floor_after_each_effect():
    assert outcome("[add: -50, add: 1]", "total: {floor: -3}").total == -2
    assert outcome("[set: -50]", "total: {floor: 0}").total == 0


def test_the_total_stops_at_a_thousand_million_either_way():
    assert outcome("[set: -1000000, set: total * 1000000]").total == -1_000_000_000
    assert outcome("[set: 1000000, set: total * 1000000]").attempted_total == 1_000_000_000


def test_a_bust_voids_the_card_and_runs_the_bust_effects_on_the_old_total():
    more = "bust: {effects: [add: -5, skip: owed]}\nafter_card: [win]"
    got = outcome("[reverse, gain: 1, add: 100]", more, total=10)
    assert got == ono.Outcome(5, 110, bust=True, skipped=1, turn_ends=True)


def test_after_card_sees_the_new_total_and_cannot_bust():
    got = outcome("[add: 80]", "after_card: [add: total, reverse]")
    assert got == ono.Outcome(99, 80, reversed=True)


def test_a_bust_drops_what_the_turn_had_set_up():
    game = at(with_card("[add: 100]", GO_ON), FOUR, skip=1, force=3, picked=2, owed=2, played=1)
    assert (after(game, "x").turn, game.owed, game.discards, game.round) == (1, 1, ("x",), 1)


@pytest.mark.parametrize(
    ("direction", "skip", "turn"), [(1, 1, 2), (-1, 2, 1), (1, 3, 0), (1, 4, 1)]
)
def test_skip_passes_over_players_and_may_come_back_round(direction, skip, turn):
    assert after(at(with_card(f"[skip: {skip}]"), FOUR, direction=direction), "x").turn == turn


def test_skips_add_up_over_a_turn_and_lapse_after_it():
    game = after(at(with_card("[skip: 1]"), "x x / 2 / 3 / 4", owed=2), "x", "x")
    assert game.turn == 3
    assert after(game, "4").turn == 0


def test_pick_next_lists_each_other_player_and_passes_the_turn_there():
    game = at(with_card("[pick_next]"), "2 / x 2 hold / - / 4", turn=1)
    assert game.legal_moves() == ("2", "hold", "x@0", "x@3")
    assert after(game, "x@0").turn == 0
    assert after(game, "2").turn == 1


def test_a_pick_lasts_to_the_end_of_the_turn_and_skips_count_on_from_it():
    game = at(with_card("[pick_next, skip: 1]"), "x hold / 2 / 3 / 4", owed=2, direction=-1)
    assert after(game, "x@2", "hold").turn == 1


@pytest.mark.parametrize(("direction", "turn"), [(1, 3), (-1, 1)])
def test_a_picked_player_who_is_out_passes_the_turn_on(direction, turn):
    game = at(with_card("[pick_next]"), "x hold / 2 / 3 / 4", owed=2, direction=direction)
    assert after(game, "x@2", "forfeit@2", "hold").turn == turn


def test_a_card_that_busts_picks_nobody():
    assert at(with_card("[pick_next, add: 100]"), FOUR).legal_moves() == ("x",)


def test_discard_copies_takes_the_others_along_and_all_are_replaced():
    game = at(with_card("[discard_copies, add: 1]"), "x x x 2 / 3", stock=["9", "8", "7"])
    after(game, "x")
    assert (game.total, game.discards, game.hands[0]) == (1, ("x",) * 3, ("2", "7", "8", "9"))


def test_end_turn_cancels_the_cards_owed():
    assert after(at(with_card("[end_turn]"), FOUR, owed=3), "x").turn == 1


def test_choices_are_listed_in_their_own_order_and_read_by_effects():
    game = at(with_card("[add: choice]", choices="[11, 1]"), "x x 2 / 3")
    assert game.legal_moves() == ("2", "x:11", "x:1")
    assert after(game, "x:11").total == 11
    words = with_card("[{if: choice == 'UP', then: [add: 5]}]", choices="[Up, down]")
    assert after(at(words, FOUR), "X:uP").total == 5


def test_playable_if_sees_the_choice_and_the_situation():
    rules = with_card("[]", choices="{min: 1, max: 3}", playable_if="choice > total")
    assert at(rules, FOUR, total=1).legal_moves() == ("x:2", "x:3")


def test_with_no_legal_card_the_one_move_is_stuck_and_it_busts():
    rules = variant("bust: {voluntary: false, effects: [lose: owed, skip: played]}")
    game = at(rules, "2 3 4 5 / 6 / 7", total=99, owed=2, played=1)
    assert game.legal_moves() == ("stuck",)
    after(game, "stuck")
    assert (game.tokens, game.hands[0], game.turn) == ((1, 3, 3), ("2", "3", "4", "5"), 2)
    assert game.discards == ()


def test_under_after_turn_the_mover_draws_when_the_turn_ends():
    game = after(at(variant("draw: after_turn"), "2 3 4 5 / 6", owed=2), "2")
    assert (game.turn, len(game.hands[0])) == (0, 3)
    assert (after(game, "3").turn, len(game.hands[0])) == (1, 4)


def test_a_turn_ends_when_the_mover_runs_out_of_cards_but_not_if_they_draw():
    game = after(at(variant("draw: after_turn"), "2 / 6", owed=3), "2")
    assert (game.turn, game.owed, len(game.hands[0])) == (1, 1, 4)
    assert (after(at(variant("hand_size: 1"), "2 / 6", owed=3), "2").owed) == 2


@pytest.mark.parametrize(
    ("rule", "tokens", "starter"),
    [("rotate", 3, 3), ("loser", 3, 1), ("loser", 0, 2), ("after_loser", 3, 2)],
)
def test_who_starts_the_next_round(rule, tokens, starter):
    rules, position = variant(f"next_starter: {rule}"), {"turn": 1, "starter": 2, "direction": -1}
    game = after(at(rules, "2 / 3 / 4 / 5", total=99, tokens=[3, tokens, 3, 3], **position), "3")
    assert (game.turn, game.view(None).starter) == (starter, starter)


def test_a_new_round_starts_from_the_start_and_forgets_the_turn():
    rules = with_card("[force: 3, skip: 1, end_round]", "total: {start: 7}")
    game = after(at(rules, FOUR, total=50), "x")
    assert (game.total, game.turn, game.owed, game.view(None).force) == (7, 1, 1, 0)


def test_played_counts_each_card_of_the_turn():
    game = at(with_card("[add: 10 * played + 1]"), "x x x / 2", owed=3)
    assert [after(game, "x").total for _ in range(3)] == [1, 12, 33]
