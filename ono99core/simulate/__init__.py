"""Bots, and many games of them."""

from ..play import BOTS, Bot
from .calls import compare, simulate
from .combinations import as_text, read_settings
from .plan import GAMES, MAX_MOVES, PATHS, SECONDS_A_MOVE, USUAL_BOTS
from .pool import Pool
from .report import CardFigures, Difference, Lengths, Report, Run, Wins
from .roster import BotError, get_bot
from .statistics import Estimate
from .tuning import Refused, Tuning, tune
from .workers import WorkersError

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
    "Pool",
    "Refused",
    "Report",
    "Run",
    "Tuning",
    "Wins",
    "WorkersError",
    "as_text",
    "compare",
    "get_bot",
    "read_settings",
    "simulate",
    "tune",
]
