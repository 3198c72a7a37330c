"""The numbered clauses, read from the specification itself so that their words stand once."""

import re
from functools import cache

from ..common import data_folder

_CLAUSE = re.compile(
    r"^\*\*([A-Z][0-9.]*[0-9])\.\*\* (.+?)(?:\n\n|\n?\Z)", re.MULTILINE | re.DOTALL
)
_LINK = re.compile(r"\[([^]]+)\]\([^)]+\)")


@cache
def clauses() -> dict[str, str]:
    """Each clause's words, by its number."""
    pages = sorted(data_folder("specs").glob("*.md"))
    return {
        number: " ".join(_LINK.sub(r"\1", words).split())
        for page in pages
        for number, words in _CLAUSE.findall(page.read_text(encoding="utf-8"))
    }


def is_ruling(number: str) -> bool:
    return number.startswith("R")


def is_under(number: str, heading: str) -> bool:
    """Whether the clause is the one named, or in that part: `L2.4` is under `L2` and `L`."""
    return heading.upper() in (number, number.partition(".")[0], number[0])
