"""A game on paper: its cards, tokens and rulebook as one page to print."""

from .page import printable_page

__all__ = ["printable_page"]
