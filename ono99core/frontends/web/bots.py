"""Chooses the bots' moves. A search runs in another process, where it holds up nobody's click."""

import asyncio
import json
from functools import lru_cache
from random import Random

from ... import Game, OnoError
from ...simulate import Pool, get_bot
from .records import Skill

_GAMES_KEPT = 64


class Bots:
    """The process starts when a bot first searches. A second would hold every ruleset again."""

    def __init__(self) -> None:
        self._pool = Pool(1, background=True)

    async def choose(self, game: Game, skill: Skill) -> str:
        if skill != "search":
            return await asyncio.to_thread(choose_move, game, skill)
        save = await asyncio.to_thread(game.to_json)
        try:
            return await asyncio.wrap_future(self._pool.submit(_search, save))
        except (OnoError, OSError):
            raise OnoError("bot_failed", "The bot was stopped; it will try again.") from None

    def stop(self) -> None:
        self._pool.shutdown()


def choose_move(game: Game, skill: Skill) -> str:
    return str(get_bot(skill)(game.view(game.turn), Random()))


def _search(save: str) -> str:
    parts = json.loads(save)
    moves, parts["moves"] = parts["moves"], []
    del parts["checksum"]
    game = _game_at_the_deal(json.dumps(parts)).copy()
    for move in moves:
        game.play(move)
    return choose_move(game, "search")


@lru_cache(maxsize=_GAMES_KEPT)
def _game_at_the_deal(save: str) -> Game:
    """Keeps a game's ruleset from move to move, with all that has been worked out for it."""
    return Game.from_json(save)
