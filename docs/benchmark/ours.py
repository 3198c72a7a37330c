"""This project's side of each race, for four players. Each workload counts its decisions."""

import random
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

import ono99core as ono
from ono99core.frontends.pettingzoo import Environment, env
from ono99core.simulate import get_bot, simulate

PLAYERS = 4
RULES = ono.load_rules("classic")

_MOST_MOVES = 1000  # Games of a large ruleset can be very long.

_seeds = count()


def play() -> int:
    game = ono.Game(RULES, PLAYERS, next(_seeds))
    while not game.over:
        game.play(random.choice(game.legal_moves()))
    return game.move_number


def play_with_views() -> int:
    game = ono.Game(RULES, PLAYERS, next(_seeds))
    while not game.over:
        game.play(random.choice(game.view(game.turn).legal_moves))
    return game.move_number


def with_a_bot(bot: Any, rules: ono.Ruleset, most_moves: int = _MOST_MOVES) -> int:
    game, choose, rng = ono.Game(rules, PLAYERS, next(_seeds)), get_bot(bot), random.Random(1)
    while not game.over and game.move_number < most_moves:
        game.play(choose(game.view(game.turn), rng))
    return game.move_number


def any_safe_move(view: ono.View) -> str:
    return random.choice(view.safe_moves or view.legal_moves)


def bulk(games: int = 20_000, jobs: int = 1, rules: ono.Ruleset = RULES) -> int:
    return simulate(rules, games=games, bots="safe", jobs=jobs).moves


@cache
def _environment(rules: ono.Ruleset) -> Environment:
    return env(rules, PLAYERS, max_moves=_MOST_MOVES)


def environment(rules: ono.Ruleset = RULES) -> int:
    table = _environment(rules)
    table.reset()
    for _ in table.agent_iter():
        observation, _, terminated, truncated, _ = table.last()
        actions = observation["action_mask"].nonzero()[0]
        table.step(None if terminated or truncated else random.choice(actions))
    return table.game.move_number


def variants(number: int) -> Callable[[], int]:
    """A greedy bot plays a game of each of that many variants, which all have one name."""
    named = {"name": "House rules"}
    rulesets = [RULES.extend(named | {"cards": {"hold": {"count": 4 + n}}}) for n in range(number)]
    bot, rng = get_bot("greedy"), random.Random(1)

    def work() -> int:
        games = playing = [ono.Game(rules, PLAYERS, next(_seeds)) for rules in rulesets]
        while playing := [game for game in playing if not game.over]:
            for game in playing:
                game.play(bot(game.view(game.turn), rng))
        return sum(game.move_number for game in games)

    for _ in range(20):  # Each ruleset first works out its own cards' outcomes.
        work()
    return work


def game_after(moves: int) -> ono.Game:
    """A game of classic in which busts cost nothing, so that it lasts."""
    game = ono.Game(ono.parse_rules("extends: classic\nbust: {effects: [end_round]}"), PLAYERS, 0)
    for _ in range(moves):
        game.play(random.choice(game.legal_moves()))
    return game
