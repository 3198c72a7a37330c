"""A balance report for people: in words, in the terminal, and as a page."""

from .page import html_page

__all__ = ["html_page"]
