"""Chooses the bots' moves. A search runs in another process, where it holds up nobody's click."""

import asyncio
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from random import Random

from ... import Game, OnoError
from ...simulate import get_bot
from .processes import enter_background, holding_back_ctrl_c
from .records import Skill

_GAMES_KEPT = 64


class Bots:
    """The process starts when a bot first searches. A second would hold every ruleset again."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def choose(self, game: Game, skill: Skill) -> str:
        if skill != "search":
            return await asyncio.to_thread(choose_move, game, skill)
        save = await asyncio.to_thread(game.to_json)
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), enter_background
        )
        try:
            with holding_back_ctrl_c():
                move = pool.submit(_search, save)
            return await asyncio.wrap_future(move)
        except (BrokenProcessPool, OSError):
            if self._pool is pool:
                self.stop()
            raise OnoError("bot_failed", "The bot was stopped; it will try again.") from None

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool = None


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
