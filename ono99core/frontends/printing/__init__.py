"""A game on paper: its cards, tokens and rulebook as one page to print."""

from .page import book_of, is_printable_page, printable_page

__all__ = ["book_of", "is_printable_page", "printable_page"]
