"""The error that callers catch, and the advice that ends many a message."""

import difflib
from collections.abc import Collection
from typing import Any

from .text import quote
from .typed import loosely


class OnoError(Exception):
    """Bad input of any kind. `code` and the keys of `params` are stable; the sentence is not."""

    def __init__(self, code: str, message: str, /, **params: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.params = params

    def __str__(self) -> str:
        return self.message


def closest(word: str, options: Collection[str]) -> str | None:
    by_folded = {loosely(option): option for option in options}
    matches = difflib.get_close_matches(loosely(word[:100]), by_folded, n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, options: Collection[str]) -> str:
    """The end of a message about a wrong word: the likeliest right one, or else all of them."""
    if match := closest(word, options):
        return f"; did you mean {quote(match)}?"
    shown = ", ".join(list(options)[:20]) + (", ..." if len(options) > 20 else "")
    return f"; use one of: {shown}" if options else ""
