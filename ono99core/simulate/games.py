"""Plays a batch of a plan's games, with any bots."""

import time
from collections.abc import MutableSequence
from random import Random

from ..common import quote
from ..common.compiled import fastest
from ..engine import View
from ..play import Bot, SimpleBot
from . import counts
from .plan import Plan
from .roster import BotError, get_bot
from .tally import Tally


def play_games(plan: Plan, numbers: range, since: MutableSequence[float] | None = None) -> Tally:
    """`since` gets the time at which each bot was asked for a move, and 0 once it has made it."""
    form = counts if plan.path == "plain" else fastest("simulate.counts")
    bots, rng, game = [get_bot(bot) for bot in plan.contenders], Random(), 0
    times = [0.0] * len(bots) if since is None else since

    def begin(number: int) -> None:
        nonlocal game
        game = number
        rng.seed(f"{plan.key}:{number}")

    def asked(place: int, bot: Bot) -> object:
        def ask(view: View) -> str:
            times[place] = time.time()
            try:
                move = bot(view, rng)
            except BotError as error:
                where = f"{quote(plan.rules.name)}, seed {plan.seed}, game {game + 1}"
                raise BotError(error.code, f"{where}: {error}", **error.params) from error
            times[place] = 0
            return move

        return bot if isinstance(bot, SimpleBot) else ask

    are_simple = all(isinstance(bot, SimpleBot) for bot in bots)
    players = [asked(place, bot) for place, bot in enumerate(bots)]
    tally: Tally = form.count_games(plan, numbers, players, None if are_simple else begin)
    return tally
