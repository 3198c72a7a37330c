"""Bots, and many games of them. Importing this loads no numpy or matplotlib."""

from ..play import BOTS, Bot
from .calls import compare, simulate
from .cards import CardFigures
from .combinations import as_text, read_settings
from .plan import SECONDS_A_MOVE
from .planning import GAMES, MAX_MOVES, PATHS, USUAL_BOTS
from .report import Difference, Report
from .roster import BotError, get_bot
from .run import Lengths, Run, Wins
from .statistics import Estimate
from .tuning import Refused, Tuning, tune
from .workers import WorkersError, exit_with_parent

__all__ = [
    "BOTS",
    "GAMES",
    "MAX_MOVES",
    "PATHS",
    "SECONDS_A_MOVE",
    "USUAL_BOTS",
    "Bot",
    "BotError",
    "CardFigures",
    "Difference",
    "Estimate",
    "Lengths",
    "Refused",
    "Report",
    "Run",
    "Tuning",
    "Wins",
    "WorkersError",
    "as_text",
    "compare",
    "exit_with_parent",
    "get_bot",
    "read_settings",
    "simulate",
    "tune",
]
