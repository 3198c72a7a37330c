"""A game on paper: its cards, tokens and rulebook as one page to print."""

from .page import is_printable_page, printable_page

__all__ = ["is_printable_page", "printable_page"]
