"""Bots, and many games of them. Importing this loads no numba, numpy or matplotlib."""

from .bots import Bot
from .roster import BOTS, BotError, get_bot

__all__ = ["BOTS", "Bot", "BotError", "get_bot"]
