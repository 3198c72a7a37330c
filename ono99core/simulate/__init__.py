"""Bots, and many games of them. Importing this loads no numpy or matplotlib."""

from .bots import Bot
from .calls import GAMES, MAX_MOVES, USUAL_BOTS, compare, simulate
from .planning import PATHS
from .report import Difference, Report
from .roster import BOTS, BotError, get_bot
from .run import Lengths, Run, Wins
from .statistics import Estimate
from .workers import exit_with_parent

__all__ = [
    "BOTS",
    "GAMES",
    "MAX_MOVES",
    "PATHS",
    "USUAL_BOTS",
    "Bot",
    "BotError",
    "Difference",
    "Estimate",
    "Lengths",
    "Report",
    "Run",
    "Wins",
    "compare",
    "exit_with_parent",
    "get_bot",
    "simulate",
]
