"""From a caller's arguments to plans: the checks, the defaults and the choice of path."""

import operator
import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..common import OnoError, listed, quote, suggest
from ..engine import Game
from ..rules import Ruleset, load_rules, usual_players
from . import plain
from .bots import RANKS
from .plan import BotSpec, Path, Plan
from .roster import BOTS, bot_name, get_bot

Rules = Ruleset | str | os.PathLike[str]

PATHS = ("auto", "plain", "compiled")

_MOST_GAMES = 10**12
_HIGHEST_CAP = 1_000_000
_MOVES_THAT_PAY = 200_000  # Played plainly, they take a few times as long as loading numba.
_PILOT_MOVES = 1_000


def make_plans(
    rulesets: Sequence[Rules],
    players: int | None,
    games: int,
    bots: BotSpec | Sequence[BotSpec],
    seed: int | str | None,
    max_moves: int,
    path: str,
) -> list[Plan]:
    if not isinstance(rulesets, list | tuple) or not rulesets:
        raise OnoError("bad_ruleset", "give a list of one or more rulesets")
    loaded = [_load(rules) for rules in rulesets]
    contenders = _check_bots(bots)
    games = check_number("games", games, _MOST_GAMES)
    max_moves = check_number("moves at which to stop a game", max_moves, _HIGHEST_CAP)
    seed = secrets.randbelow(10**9) if seed is None else seed
    plans = []
    for rules in loaded:
        wanted = _common_table(rules, loaded, len(contenders)) if players is None else players
        seats = Game(rules, wanted, seed).players  # The engine checks the number and the seed.
        if len(contenders) > seats:
            message = f"{len(contenders)} bots do not fit in {seats} seats of {quote(rules.name)}"
            raise OnoError("bad_bot", f"{message}; name fewer bots, or ask for more players")
        plan = Plan(rules, seats, games, contenders, str(seed), max_moves)
        plans.append(replace(plan, path=_choose_path(plan, path)))
    return plans


def check_number(what: str, value: Any, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not 1 <= value <= most:
        message = f"the number of {what} must be a whole number from 1 to {most:,}"
        raise OnoError("bad_number", f"{message}, not {quote(value)}")
    return operator.index(value)


def _load(rules: object) -> Ruleset:
    if isinstance(rules, str | os.PathLike):
        return load_rules(rules)
    if not isinstance(rules, Ruleset):
        raise OnoError("bad_ruleset", f"expected a ruleset, its name or a path, not {quote(rules)}")
    return rules


def _check_bots(bots: Any) -> tuple[BotSpec, ...]:
    if isinstance(bots, str):
        bots = [name for name in bots.split(",") if name.strip()]
    elif not isinstance(bots, list | tuple):
        bots = [bots]
    if not bots:
        raise OnoError("bad_bot", "name one or more bots, as in greedy,safe")
    # One of ours goes by its name, even if the caller gave the function.
    return tuple(
        bot_name(bot) if get_bot(bot) in BOTS.values() or isinstance(bot, str) else bot
        for bot in bots
    )


def _common_table(rules: Ruleset, rulesets: Sequence[Ruleset], bots: int) -> int:
    """The table nearest the usual size that suits all the rulesets, or else this one."""
    least = max(each.players.min for each in rulesets)
    most = min(each.players.max for each in rulesets)
    if least > most:
        least, most = rules.players.min, rules.players.max
    return usual_players(max(bots, least), most)


def _choose_path(plan: Plan, wanted: str) -> Path:
    """The figures depend on the path, so the path depends on no clock, cache or count of cores."""
    if wanted not in PATHS:
        raise OnoError("bad_path_name", f"no path is {quote(wanted)}{suggest(str(wanted), PATHS)}")
    others = [bot for bot in plan.bots if not isinstance(bot, str) or bot not in RANKS]
    if wanted == "compiled":
        if others:
            message = f"the compiled path has only {listed(list(RANKS))}"
            raise OnoError("bad_bot", f"{message}, not {quote(bot_name(others[0]))}")
        return "compiled"
    pays = wanted == "auto" and not others and _is_long(plan)
    return "compiled" if pays else "plain"


def _is_long(plan: Plan) -> bool:
    """Judged by a few games, which are the same whatever the caller's seed."""
    if plan.games * plan.max_moves < _MOVES_THAT_PAY:
        return False
    pilot = replace(plan, seed="pilot", max_moves=min(plan.max_moves, _PILOT_MOVES))
    games = moves = 0
    while moves < _PILOT_MOVES and games < plan.games:
        length = plain.play_games(pilot, range(games, games + 1)).total("moves")
        if length == _PILOT_MOVES:  # It may well go on to the cap.
            return True
        games, moves = games + 1, moves + length
    return moves * plan.games >= _MOVES_THAT_PAY * games
