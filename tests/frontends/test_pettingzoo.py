import copy
import importlib
import pickle
import sys
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import TerminateIllegalWrapper

import ono99core as ono
from ono99core.frontends.pettingzoo import env
from ono99core.verify.strategies import rulesets
from tests.simulate.games import CLASSIC, ENDLESS, FIRST_WINS, SHIPPED
from tests.support import with_card

# PettingZoo's advice on every environment whose observation carries its action mask.
pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning",
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
)


def play_out(table, rng):
    """Each agent's last words: the move number, its reward, and if it was terminated, truncated."""
    endings = {}
    for agent in table.agent_iter():
        observation, reward, terminated, truncated, _ = table.last()
        assert table.observation_space(agent).contains(observation)
        actions = np.flatnonzero(observation["action_mask"])
        if terminated or truncated:
            assert agent not in endings
            endings[agent] = (table.game.move_number, reward, terminated, truncated)
            table.step(None)
            continue
        assert (agent, reward) == (f"player_{table.game.turn}", 0)
        moves = table.game.legal_moves()
        assert sorted(map(table.move_of, actions)) == sorted(moves)
        assert sorted(map(table.action_of, moves)) == list(actions)
        table.step(rng.choice(actions))
    return endings


@pytest.mark.parametrize("name", SHIPPED)
def test_pettingzoos_own_tests_pass_on_a_shipped_game(name):
    rules = ono.load_rules(name)
    for players in (rules.players.min, rules.players.max):
        api_test(env(rules, players=players), num_cycles=100)
    seed_test(lambda: env(name), num_cycles=50)


def test_pettingzoos_own_tests_pass_when_the_game_is_truncated():
    api_test(env(ENDLESS, max_moves=10), num_cycles=100)


@settings(max_examples=40)
@given(rulesets(format=1) | rulesets(format=2))
def test_the_mask_is_the_legal_moves_in_any_ruleset(rules):
    table = env(rules, rules.players.max, max_moves=30)
    table.reset(seed=1)
    endings, game = play_out(table, Random(1)), table.game
    assert [endings[agent][1] for agent in table.possible_agents] == [
        1 if seat in game.winners else 0 if seat in game.players_in and not game.over else -1
        for seat in range(game.players)
    ]


def test_a_loser_is_told_on_elimination_and_the_winner_at_the_end():
    table = env("ninety-nine-taiwan", 4)
    table.reset(seed=2)
    endings, game = play_out(table, Random(1)), table.game
    expected = {
        f"player_{event.seat}": (event.move_number, -1, True, False)
        for event in game.events()
        if event.type == "eliminated"
    }
    assert len({ending[0] for ending in expected.values()}) == 3
    assert endings == expected | {f"player_{game.winners[0]}": (game.move_number, 1, True, False)}
    with pytest.raises(ono.IllegalMove, match="call reset"):
        table.step(None)


def test_agents_that_end_together_are_all_rewarded_by_the_last_move():
    table = env("ninety-nine-taiwan", 4, end_together=True)
    table.reset(seed=2)
    endings, game = play_out(table, Random(1)), table.game
    assert endings == {
        f"player_{seat}": (game.move_number, 1 if seat in game.winners else -1, True, False)
        for seat in range(4)
    }
    api_test(table, num_cycles=100)


def test_agents_that_end_together_are_truncated_together():
    table = env(CLASSIC, 3, end_together=True, max_moves=2)
    position = {"hands": [["9"], ["2"], ["3"]], "total": 99, "tokens": [0, 1, 1]}
    table.reset(options={"position": position})
    assert list(play_out(table, Random(1)).values()) == [
        (2, reward, False, True) for reward in (-1, 0, 0)
    ]


def test_a_game_starts_from_a_position_and_the_next_from_a_deal():
    table = env(CLASSIC, 3, render_mode="ansi")
    position = {"hands": [[], ["2"], ["9"]], "players_in": [1, 2], "turn": 2, "total": 95}
    table.reset(seed=1, options={"position": position})
    placed = position | {"stock": table.game.stock}
    assert table.game.position() == ono.Game.at(CLASSIC, placed, 1).position()
    assert (table.agents, table.agent_selection) == (["player_1", "player_2"], "player_2")
    assert "player_2 holds 9." in table.render()
    assert sorted(ending[1] for ending in play_out(table, Random(1)).values()) == [-1, 1]
    table.reset()
    assert (table.agents, table.game.total) == (table.possible_agents, 0)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"position": {"hands": [["2"], ["3"], ["4"]]}}, "3 hands for 2 agents"),
        ({"position": {"hands": [["2"], ["3"]], "tokens": [9, 1]}}, "more tokens"),
        ({"position": {"hands": [["2"], ["frog"]]}}, "not a card"),
        ({"positon": {}}, "no option 'positon'"),
        ({"hands": [["2"], ["3"]]}, "no option 'hands'"),
        (["position"], "a mapping"),
    ],
)
def test_a_bad_position_is_refused_and_changes_nothing(options, said):
    table = env(CLASSIC, 2)
    game = table.game
    with pytest.raises(ono.SetupError, match=said):
        table.reset(options=options)
    assert table.game is game


def test_the_move_cap_truncates_with_no_reward_unless_the_game_is_won():
    assert (
        list(play_out(env(ENDLESS, 3, max_moves=7), Random(1)).values())
        == [(7, 0, False, True)] * 3
    )
    assert sorted(play_out(env(FIRST_WINS, 2, max_moves=1), Random(1)).values()) == [
        (1, -1, True, False),
        (1, 1, True, False),
    ]


def test_an_observation_is_laid_out_as_documented():
    table = env(CLASSIC, 3)
    hands = [["4"], ["2", "2", "99"], ["5", "6"]]
    position = {"hands": hands, "discards": ["3", "3", "2"], "total": 8, "tokens": [0, 1, 2]}
    table.game = ono.Game.at(CLASSIC, position | {"turn": 2, "starter": 0, "direction": -1})
    assert table.observe("player_1")["observation"].tolist() == [
        *[2, *[0] * 12, 1],
        *[1, 2, *[0] * 12],
        *[1, *[0] * 13],
        *[8, -1, 45, 1, 0, 0, 0],
        *[1, 1, 3, 0, 0, 0],
        *[1, 2, 2, 1, 0, 0],
        *[1, 0, 1, 0, 0, 1],
    ]
    assert not table.observe("player_1")["action_mask"].any()


def test_format_2_adds_to_the_observation_and_rewards_only_the_winners():
    rules = with_card("[{score: 5, who: chosen}]", "points: {goal: 9}")
    position = {"hands": [["x"], ["2"], []], "sitting_out": [2], "points": [3, 4, -5], "round": 2}
    table = env(rules, 3)
    table.reset(options={"position": position | {"previous": 0, "last_card": "3", "cards_laid": 7}})
    assert table.observe("player_1")["observation"].tolist()[3 * 15 + 7 + 3 * 6 :] == [
        *[0, 1, *[0] * 13],
        *[2, 7],
        *[4, 0, 0],
        *[-5, 1, 0],
        *[3, 0, 1],
    ]
    endings = play_out(table, Random(1))
    assert [endings[agent][1] for agent in table.possible_agents] == [-1, 1, -1]


def test_an_observation_shows_no_hidden_card():
    table = env(CLASSIC, 4)
    table.reset(seed=1)
    agent, game = table.agent_selection, table.game
    before = table.observe(agent)
    table.game = ono.Game.sample(game.view(game.turn), 2)
    assert table.game.hands != game.hands
    np.testing.assert_equal(table.observe(agent), before)


def test_a_seed_deals_as_in_game_and_fixes_the_games_after():
    def deals(seed):
        table, hands = env(CLASSIC), []
        for each in (seed, None, None):
            table.reset(seed=each)
            hands.append(table.game.hands)
        return hands

    assert deals(0) == deals(np.int64(0))
    assert deals(0)[0] == ono.Game(CLASSIC, 4, 0).hands
    assert len({*deals(0), *deals(1), *deals(None)}) == 9


@pytest.mark.parametrize("action", [-1, 15, 14, None, 1.5, "2"])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    table = env(CLASSIC)
    agent = table.agent_selection
    with pytest.raises(ono.IllegalMove):
        table.step(action)
    assert (table.game.move_number, table.agent_selection) == (0, agent)


def test_pettingzoos_wrapper_can_punish_a_bad_action_instead():
    table = TerminateIllegalWrapper(env(CLASSIC), illegal_reward=-1)
    table.reset(seed=1)
    agent = table.agent_selection
    table.last()
    table.step(14)
    assert table.rewards[agent] == -1
    assert all(table.terminations.values())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_goes_on_as_the_original_does(clone):
    table = env(CLASSIC)
    assert play_out(clone(table), Random(1)) == play_out(table, Random(1))


def test_rendering_tells_the_last_move_and_the_table(capsys):
    texts = []
    for mode in ("ansi", "human"):
        table = env(CLASSIC, 2, render_mode=mode)
        table.reset(seed=1)
        move, mover = table.game.legal_moves()[0], table.agent_selection
        table.step(table.action_of(move))
        texts.append(table.render())
    assert f"{mover} played {move}" in texts[0]
    assert f"total {table.game.total}" in texts[0]
    assert texts[1] is None
    assert capsys.readouterr().out.count(texts[0]) == 2


@pytest.mark.parametrize(
    "options",
    [{"players": 9}, {"players": 0}, {"max_moves": 0}, {"render_mode": "rgb"}, {"rules": 3}],
)
def test_a_bad_call_is_refused(options):
    with pytest.raises(ono.OnoError):
        env(**options)


def test_without_the_extra_the_import_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "ono99core.frontends.pettingzoo")
    with pytest.raises(ImportError, match=r"\.\[rl\]"):
        importlib.import_module("ono99core.frontends.pettingzoo")


def test_copies_deal_their_own_games_until_the_environment_is_seeded():
    def next_deals(table):
        copies = [pickle.loads(pickle.dumps(table)) for _ in range(2)]
        return {copy.reset() or copy.game.stock for copy in copies}

    table = env()
    table.reset()
    assert len(next_deals(table)) == 2
    table.reset(seed=1)
    assert len(next_deals(table)) == 1


def test_the_cards_that_a_position_does_not_place_are_shuffled_by_the_seed():
    table, position = env(players=2), {"hands": [["9"], ["2"]], "stock": ["99", "hold"]}

    def stock(seed):
        table.reset(seed, {"position": position})
        return table.game.stock

    assert stock(1) == stock(1) != stock(2)
    assert (stock(3)[:2], sorted(stock(3))) == (("99", "hold"), sorted(stock(4)))
