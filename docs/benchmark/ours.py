"""This project's side of each race: four players of classic."""

import random
from functools import cache
from itertools import count

import ono99core as ono
from ono99core.frontends.pettingzoo import Environment, env
from ono99core.simulate import simulate

PLAYERS = 4
RULES = ono.load_rules("classic")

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


def bulk(games: int = 20_000, jobs: int = 1) -> int:
    return simulate(
        RULES, players=PLAYERS, games=games, bots="safe", path="compiled", jobs=jobs
    ).moves


@cache
def _environment() -> Environment:
    return env(RULES, PLAYERS)


def environment() -> int:
    table = _environment()
    table.reset()
    for _ in table.agent_iter():
        observation, _, terminated, truncated, _ = table.last()
        actions = observation["action_mask"].nonzero()[0]
        table.step(None if terminated or truncated else random.choice(actions))
    return table.game.move_number


def game_after(moves: int) -> ono.Game:
    """A game of classic in which busts cost nothing, so that it lasts."""
    game = ono.Game(ono.parse_rules("extends: classic\nbust: {effects: [end_round]}"), PLAYERS, 0)
    for _ in range(moves):
        game.play(random.choice(game.legal_moves()))
    return game
