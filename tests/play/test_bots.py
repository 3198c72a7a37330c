import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings

import ono99core as ono
from ono99core.play import BOTS, loop
from ono99core.play.bots import ways_out
from ono99core.play.choosers import Chooser
from ono99core.simulate import get_bot, simulate
from ono99core.verify.strategies import rulesets
from tests.simulate.games import CLASSIC, ENDLESS, HUGE, SHIPPED, options_of, view_at

greedy, search = get_bot("greedy"), get_bot("search")


def play_with_every_bot(rules, moves):
    game, bots = ono.Game(rules, rules.table_sizes[-1], seed=3), list(BOTS.values())
    while not game.over and game.move_number < moves:
        view, bot = game.view(game.turn), bots[game.move_number % len(bots)]
        move = bot(view, Random(game.move_number))
        assert move in view.legal_moves
        assert bot(view, Random(game.move_number)) == move
        game.play(move)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_bot_repeats_a_legal_move_in_a_shipped_game(name):
    play_with_every_bot(ono.load_rules(name), 8)


@settings(max_examples=15)
@given(rulesets(format=3))
def test_every_bot_repeats_a_legal_move_in_a_generated_game(rules):
    play_with_every_bot(rules, 4)


def test_random_may_bust_and_safe_does_so_only_when_it_must():
    view = view_at(["2", "10", "10", "hold"], 95)
    assert options_of(get_bot("random"), view) == ["2", "10", "hold"]
    assert options_of(get_bot("safe"), view) == ["2", "hold"]
    assert options_of(get_bot("safe"), view_at(["9", "10", "10", "10"], 95)) == ["9", "10"]


def test_safe_prefers_a_free_move_to_a_cost_and_a_cost_to_a_bust():
    rules = ono.load_rules("lobo-77")
    assert options_of(get_bot("safe"), view_at(["4", "6"], 7, rules)) == ["6"]
    assert options_of(get_bot("safe"), view_at(["4", "76"], 7, rules)) == ["4"]


@pytest.mark.parametrize("bot", [*BOTS, lambda view: view.legal_moves[0]])
def test_a_bot_refuses_a_view_out_of_turn(bot):
    game = ono.Game(CLASSIC, 2, 1, dealer=1)
    for seat in (1, None):
        with pytest.raises(ono.IllegalMove) as caught:
            get_bot(bot)(game.view(seat), Random(0))
        assert (caught.value.code, caught.value.params) == ("not_your_turn", {"turn": 0})
    game.play("forfeit@0")
    with pytest.raises(ono.IllegalMove, match="game is over"):
        get_bot(bot)(game.view(1), Random(0))


def test_the_ways_out_are_the_cards_that_cost_nothing_at_the_limit():
    assert ways_out(CLASSIC) == {"-10", "hold", "reverse", "double", "99"}
    assert ways_out(ono.load_rules("ono99-1980")) == {"-10", "hold", "reverse", "double"}
    assert "10" in ways_out(ono.load_rules("ninety-nine"))  # As minus ten.


@pytest.mark.parametrize(
    ("hand", "total", "moves"),
    [
        (["2", "9", "hold", "99"], 50, ["9"]),
        (["2", "9", "hold", "99"], 95, ["2"]),
        (["9", "-10", "hold", "double"], 99, ["hold", "double"]),
    ],
)
def test_greedy_sheds_its_highest_card_and_keeps_its_ways_out(hand, total, moves):
    assert options_of(greedy, view_at(hand, total)) == moves


def test_greedy_avoids_a_loss_that_is_not_a_bust():
    view = view_at(["2", "3"], 8, ono.load_rules("lobo-77"))
    assert options_of(greedy, view) == ["2"]


@pytest.mark.parametrize("effect", ["win", "end_game", "gain: 1", "others_lose: 1"])
def test_greedy_takes_what_a_card_wins(effect):
    rules = ono.parse_rules(
        f"extends: classic\ncards: {{prize: {{count: 1, effects: [{effect}]}}}}"
    )
    assert options_of(greedy, view_at(["2", "9", "10", "prize"], 0, rules)) == ["prize"]


def test_search_plans_both_of_two_cards_where_greedy_does_not():
    # A 9 first leaves only the hold's worth of room; -10 first lets the 10 follow it.
    view = view_at(["10", "10", "-10", "hold"], 99, owed=2, others=[["7", "8", "9", "9"]])
    assert options_of(greedy, view) == ["hold"]
    assert [search(view, Random(seed)) for seed in range(3)] == ["-10"] * 3


def test_search_sees_a_trap_one_move_ahead():
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 2
        total: {limit: 50}
        cards:
          big: {count: 1, effects: [add: 9]}
          small: {count: 9, effects: [{if: total == 9, then: [win], else: [add: 20]}]}
          tiny: {count: 1, effects: [add: 1]}
    """)
    view = view_at(["big", "tiny"], 0, rules, [["small", "small"]])
    assert options_of(greedy, view) == ["big"]
    assert search(view, Random(0)) == "tiny"


WIDE = ono.parse_rules("""
extends: classic
cards: {wild: {count: 40, choices: {min: -500, max: 499}, effects: [add: choice]}}
""")
LEVEL = ono.parse_rules("""
players: {min: 2, max: 50}
hand_size: 2
total: {limit: 1}
cards: {a: {count: 60, effects: [pick_next]}, b: {count: 60, effects: [reverse]}}
""")


@pytest.mark.parametrize(
    "rules", [HUGE, WIDE, LEVEL, ENDLESS], ids=["huge", "wide", "50", "endless"]
)
def test_search_weighs_a_bounded_number_of_cards(rules, monkeypatch):
    game, weighed = ono.Game(rules, rules.table_sizes[-1], seed=2), []

    def counting(self, ranking):
        cards = [rules.cards[card] for card in self._table.mover.hand.cards]
        weighed.append(sum(len(card.choices or [None]) for card in cards))
        return choose(self, ranking)

    choose = Chooser.choose
    monkeypatch.setattr(Chooser, "choose", counting)
    monkeypatch.setattr(sys.modules["ono99core.play.search"], "loop", loop)
    assert search(game.view(game.turn), Random(0)) in game.legal_moves()
    assert sum(weighed) < 32_000


POINTS = """
players: {min: 2, max: 3}
hand_size: 3
total: {limit: 50}
points: {goal: 10, winner: %s}
cards:
  big: {count: 4, effects: [add: 9]}
  take: {count: 4, effects: [add: 1, score: 1]}
  give: {count: 4, effects: [add: 1, {score: 1, who: next}]}
"""


@pytest.mark.parametrize(("winner", "move"), [("most", "take"), ("fewest", "give")])
def test_bots_play_for_points_where_points_win(winner, move):
    view = view_at(["big", "take", "give"], 0, ono.parse_rules(POINTS % winner), [["big"]])
    assert options_of(greedy, view) == [move]


def test_search_sees_that_a_card_lets_the_next_player_score():
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 2
        draw: never
        total: {limit: 50}
        points: {rounds: 1}
        cards:
          big: {count: 1, effects: [add: 9]}
          small: {count: 9, effects: [{if: total == 9, then: [score: 5]}, add: 20]}
          tiny: {count: 1, effects: [add: 1]}
    """)
    view = view_at(["big", "tiny"], 0, rules, [["small"]])
    assert (options_of(greedy, view), search(view, Random(0))) == (["big"], "tiny")


@pytest.mark.parametrize("bots", ["safe,random", "greedy,safe"])
def test_each_simple_bot_beats_the_one_before_it(bots):
    better, worse = simulate(CLASSIC, players=2, games=100, bots=bots, seed=1).wins_by_bot
    assert better.share.low > 0.75 > 0.25 > worse.share.high


def test_importing_the_bots_loads_nothing_heavy():
    code = (
        "import sys, ono99core.simulate as s; s.simulate('classic', games=2);"
        "print(sorted({'numpy', 'distributed'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
