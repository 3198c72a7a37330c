"""How users' text is compared and shown."""

import re
import unicodedata

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d"

# Besides control codes: line separators, direction overrides and lone surrogates.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_DASH_BEFORE_DIGIT = re.compile(f"[{DASHES}](?=[0-9])")
_INTEGER = re.compile(r"([+-]?)([0-9]+)")
_MOST_DIGITS = 30


def plain(text: str) -> str:
    """The text in NFC, trimmed, with an ordinary minus before any number."""
    return _DASH_BEFORE_DIGIT.sub("-", unicodedata.normalize("NFC", text.strip()))


def fold(name: str) -> str:
    """Two names match when they fold to the same text."""
    if name.isascii():  # The kernel folds a name for every play that it works out.
        return name.strip().lower()
    return unicodedata.normalize("NFC", plain(name).casefold())


def read_integer(text: str) -> int | None:
    """A decimal integer, whatever its leading zeros, or None if the text is not one."""
    match = _INTEGER.fullmatch(text)
    if match is None:
        return None
    # int() refuses thousands of digits, and thirty are already past every limit.
    return int(match[1] + (match[2].lstrip("0")[:_MOST_DIGITS] or "0"))


def printable(text: str) -> str:
    """The text on one line, with anything that could steer a terminal spelled out."""
    spaced = text.replace("\t", " ").replace("\n", " ")
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], spaced)


def quote(value: object) -> str:
    """A user's value for a message: short, printable, and never a dump of a structure."""
    if isinstance(value, str):
        return f"'{printable(value[:60])}{'...' if len(value) > 60 else ''}'"
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, int) and value.bit_length() > 100:
        return "a huge number"
    return printable(repr(value)[:60])


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(items: list[str], conjunction: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
