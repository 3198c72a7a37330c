"""Bots, balance figures and PettingZoo, in games of teams."""

from random import Random

import pytest
from pettingzoo.test import api_test

import ono99core as ono
from ono99core.frontends.pettingzoo import env
from ono99core.play import BOTS, Playout
from ono99core.simulate import compare, simulate
from tests.simulate.games import CLASSIC, options_of
from tests.support import ROOT

PAIRS = ono.parse_rules("""
extends: classic
teams: 2
cards:
  sting: {count: 4, effects: [{lose: 1, who: chosen}]}
  gift: {count: 4, effects: [{gain: 1, who: chosen}]}
  jab: {count: 4, effects: [{lose: 1, who: next}]}
""")
EVERYTHING = ono.load_rules(ROOT / "tests/frozen/ruleset-format-3.yaml")


@pytest.mark.parametrize(
    ("hand", "players_in", "moves"),
    [
        (["2", "sting"], [0, 1, 2, 3], {"sting@1", "sting@3"}),
        (["2", "gift"], [0, 1, 2, 3], {"gift@2"}),
        (["2", "jab"], [0, 1, 2, 3], {"jab"}),
        (["2", "jab"], [0, 2, 3], {"2"}),
        (["2", "9"], [0, 2, 3], {"2"}),
    ],
)
def test_greedy_hurts_opponents_and_spares_its_partner(hand, players_in, moves):
    hands = [hand, *(["3"] if seat in players_in else [] for seat in (1, 2, 3))]
    game = ono.Game.at(PAIRS, {"hands": hands, "players_in": players_in})
    assert set(options_of(BOTS["greedy"], game.view(0))) == moves
    for seed in range(5):
        playout = Playout(game, seed)
        playout.play(["greedy"], 1)
        assert playout.moves[0] in moves


def test_search_gives_up_one_token_to_win_its_partner_three():
    rules = PAIRS.extend(
        {"cards": {"pass-on": {"count": 1, "effects": [{"lose": 1}, {"gain": 3, "who": "chosen"}]}}}
    )
    view = ono.Game.at(rules, {"hands": [["2", "pass-on"], *[["3"]] * 3]}).view(0)
    assert BOTS["search"](view, Random(0)) == "pass-on@2"


def test_a_bot_plays_a_whole_team_and_a_teams_win_is_not_shared():
    rules = CLASSIC.extend({"teams": 3})
    run = simulate(rules, games=600, seed=1)
    assert (run.players, run.shared_wins.value) == (3, 0)
    run = simulate(rules, players=6, games=600, seed=1)
    assert [each.wins for each in run.wins_by_seat] == [each.wins for each in run.wins_by_team] * 2
    assert sum(each.share.value for each in run.wins_by_team) == pytest.approx(1)
    assert (run.shared_wins.value, run.cards[0].fair) == (0, 1 / 3)
    assert run.cards[0].dealt_win_share.value == pytest.approx(1 / 3, abs=0.06)
    assert run.wins_by_bot[0].share.low > 0.9


def test_rulesets_are_compared_at_a_table_that_makes_their_teams():
    runs = compare([CLASSIC, CLASSIC.extend({"teams": 3})], games=1, bots=["safe"] * 4).runs
    assert [(run.players, len(run.wins_by_team)) for run in runs] == [(6, 0), (6, 3)]


def test_the_report_speaks_of_teams(ono99, tmp_path):
    (path := tmp_path / "pairs.yaml").write_text("extends: classic\nteams: 2")
    text = ono99("simulate", path, "--games", 2000, "--bots", "safe", "--seed", 1).stdout
    assert ("Wins by team" in text, "Wins by seat" in text, "share the win" in text) == (1, 0, 0)


def test_an_agent_that_is_out_waits_for_its_teams_result():
    table = env(PAIRS, 4)
    position = {"hands": [["9"], ["9"], ["9"], []], "players_in": [0, 1, 2], "total": 99}
    table.reset(1, {"position": position | {"tokens": [0, 0, 9, 0]}})
    rewards = {}
    for agent in table.agent_iter():
        observation, rewards[agent], is_done, _, _ = table.last()
        table.step(None if is_done else observation["action_mask"].argmax())
    assert (table.game.players_in, table.game.winners) == ((2,), (0, 2))
    assert rewards == {"player_0": 1, "player_1": -1, "player_2": 1, "player_3": -1}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_rule_of_format_3_plays_in_bulk_and_in_pettingzoo():
    api_test(env(EVERYTHING), 200)
    options = {"games": 5, "seed": 1, "bots": "greedy,safe", "max_moves": 500}
    run = simulate(EVERYTHING, **options)
    assert run.reshuffles > 0
    assert simulate(EVERYTHING, path="plain", **options).game_length == run.game_length


def test_any_seat_may_start_a_later_round_in_bulk():
    starts = set()

    def bot(view):
        starts.add((view.round, view.starter))
        return view.legal_moves[-1]

    simulate(CLASSIC.extend({"next_starter": "random"}), games=20, bots=bot, seed=1)
    assert {start for start in starts if start[0] < 3} == {(1, 0), (2, 0), (2, 1), (2, 2), (2, 3)}
