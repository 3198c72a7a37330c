"""The error that callers catch, and the advice that ends many a message."""

import difflib
from collections.abc import Collection
from typing import Any

from .text import quote
from .typed import character_name, loosely, odd_character

_MOST_OPTIONS_SHOWN = 24


class OnoError(Exception):
    """Bad input of any kind. `code` and the keys of `params` are stable; the sentence is not."""

    def __init__(self, code: str, message: str, /, **params: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.params = params

    def __str__(self) -> str:
        return self.message


def closest(word: str, options: Collection[str], likeness: float = 0.65) -> str | None:
    by_look = {loosely(option): option for option in options}
    look = loosely(word[:100])
    swapped = [each for each in by_look if sorted(each) == sorted(look)]
    matches = difflib.get_close_matches(look, by_look, n=1, cutoff=likeness) or swapped
    return by_look[matches[0]] if matches else None


def suggest(word: str, options: Collection[str]) -> str:
    """The end of a message about a wrong word: the likeliest right one, or else all of them."""
    return offer(word, closest(word, options), options)


def offer(word: str, meant: str | None, options: Collection[str] = ()) -> str:
    """As `suggest`, for a caller that has chosen the likeliest word itself."""
    if meant is None:
        more = ", ..." if len(options) > _MOST_OPTIONS_SHOWN else ""
        shown = ", ".join(list(options)[:_MOST_OPTIONS_SHOWN])
        return f"; use one of: {shown}{more}" if options else ""
    odd = odd_character(word, meant) if loosely(word) == loosely(meant) else None
    difference = f" They differ by {character_name(odd)}" if odd else ""
    return f"; did you mean {quote(meant)}?{difference}"
