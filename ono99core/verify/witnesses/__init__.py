"""Searches for real games that show something. Failing to find one proves nothing."""

from .goals import Goal
from .search import find_witnesses, shorten_witnesses

__all__ = ["Goal", "find_witnesses", "shorten_witnesses"]
