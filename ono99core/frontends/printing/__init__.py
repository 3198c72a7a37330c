"""A game on paper: its cards, tokens and rulebook as one page to print."""

from .page import face_html, is_printable_page, printable_page

__all__ = ["face_html", "is_printable_page", "printable_page"]
