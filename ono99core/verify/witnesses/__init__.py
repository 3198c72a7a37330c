"""Searches for real games that show something. Failing to find one proves nothing."""

from .search import Goal, find_games, find_witnesses

__all__ = ["Goal", "find_games", "find_witnesses"]
