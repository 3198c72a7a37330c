"""The cache of moves against the kernel itself, and which moves are safe against real play."""

import json
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.engine import MoveCache, Settings, Table, containers, kernel, named_table
from ono99core.verify.strategies import games, rulesets
from tests.support import CLASSIC, variant

PLAIN = "players: {min: 2, max: 2}\nhand_size: 1\n"


def table_at(game):
    table = Table(game.rules.derived(Settings), containers.Dealer(), game.players)
    named_table.lay_out(table, game.position())
    return table


def check_totals(game, totals):
    rules, table = game.rules, table_at(game)
    for table.total in totals:
        for number, card in enumerate(rules.cards):
            moves = rules.derived(MoveCache).of_card(table, number, 1).moves
            kept = [(move.choice, move.outcome_at(table.total)) for move in moves]
            assert kept == list(kernel.legal_plays(rules, card, table.situation(1)))


@given(
    games(rulesets(format=3)).filter(lambda game: not game.over), st.randoms(use_true_random=True)
)
def test_what_is_kept_for_one_total_is_right_at_every_other(game, rng):
    total = game.rules.total
    totals = list(range(max(total.lowest, -25), min(total.highest, 45) + 1))
    check_totals(game, rng.sample(totals, min(len(totals), 25)))


@pytest.mark.parametrize(
    "effect",
    [
        "add: total",
        "set: 50 - total",
        "set: total * 3 // 4",
        "add: total % 7",
        "add: (0 - total) // 3",
        "skip: total - 10",
        "{if: total * 3 > 20 + total, then: [reverse]}",
        "{if: 5 <= total < 9 or total == -4, then: [set: 0]}",
        "{if: 'total not in [3, 4, 20]', then: [add: -1]}",
        "add: 9, {if: total jumps over multiples of 8, then: [lose: 1]}",
        "add: 4, {if: total lands on multiples of 5, then: [add: total - total_before]}",
    ],
)
def test_each_use_of_the_total_ends_a_stretch_where_it_should(effect):
    rules = ono.parse_rules(
        f"{PLAIN}total: {{limit: 30}}\ncards: {{x: {{count: 99, effects: [{effect}]}}}}"
    )
    check_totals(ono.Game(rules, 2, 1), [*range(-20, 31, 3), *range(30, -21, -1)])


def test_the_kernel_runs_as_often_whatever_the_limit(monkeypatch):
    runs, legal_outcome = [], kernel.legal_outcome
    monkeypatch.setattr(kernel, "legal_outcome", lambda *a: runs.append(1) or legal_outcome(*a))
    rules = variant("total: {limit: 2000}")
    table = table_at(ono.Game(rules, 4, 1))
    runs.clear()
    for table.total in range(-100, 2001):
        rules.derived(MoveCache).of_card(table, 0, 1)
    assert len(runs) == 2  # Where it is safe, and where it busts.


def is_safe(game, move):
    after, seat = game.copy(), game.turn
    after.play(move)
    can_win = seat in (after.winners if after.over else after.players_in)
    return not game.preview(move).bust and after.tokens[seat] >= game.tokens[seat] and can_win


@given(games(rulesets(format=3)).filter(lambda game: not game.over))
def test_the_safe_moves_are_those_that_turn_out_to_cost_nothing(game):
    safe = tuple(move for move in game.legal_moves() if is_safe(game, move))
    assert game.view(game.turn).safe_moves == safe


def test_a_move_that_costs_a_token_is_not_safe():
    game = ono.Game.at(ono.load_rules("lobo-77"), {"hands": [["4", "6"], ["2"]], "total": 7})
    assert (game.view(0).legal_moves, game.view(0).safe_moves) == (("4", "6"), ("6",))


@pytest.mark.parametrize(("points", "safe"), [([1, 0], ("x",)), ([0, 1], ())])
def test_the_last_card_of_the_last_round_is_safe_only_for_a_winner(points, safe):
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        draw: never
        total: {limit: 9}
        points: {rounds: 1}
        cards: {x: {count: 20, effects: []}}
    """)
    assert ono.Game.at(rules, {"hands": [["x"], []], "points": points}).view(0).safe_moves == safe


@pytest.mark.parametrize(("points", "safe"), [([5, 0], ("x",)), ([0, 5], ()), ([0, 4], ("x",))])
def test_no_move_is_safe_in_a_position_where_an_opponent_is_at_the_goal(points, safe):
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        total: {limit: 9}
        points: {goal: 5}
        cards: {x: {count: 20, effects: []}}
    """)
    game = ono.Game.at(rules, {"hands": [["x"], ["x"]], "points": points})
    assert game.view(0).safe_moves == safe


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_the_safe_moves_are_right_to_the_end_of_a_shipped_game(name):
    rules, rng = ono.load_rules(name), random.Random(1)
    for seed in range(3):
        game = ono.Game(rules, rules.usual_players, seed)
        while not game.over:
            safe = tuple(move for move in game.legal_moves() if is_safe(game, move))
            assert game.view(game.turn).safe_moves == safe
            game.play(rng.choice(game.legal_moves()))


def test_a_view_is_a_value_and_never_a_bare_array():
    view = ono.Game(CLASSIC, 2, 1, dealer=1).view(0)
    twin = pickle.loads(pickle.dumps(view))
    assert (twin, hash(twin), twin.outcomes) == (view, hash(view), view.outcomes)
    assert dict(view) == view.to_dict()
    with pytest.raises(TypeError):
        json.dumps(view)
    with pytest.raises(AttributeError):
        view.total = 5
