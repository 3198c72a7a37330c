"""A rulebook's sections, laid out for a terminal or as Markdown."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_WIDTH = 80
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~#$]")
_LIST_MARKER = re.compile(r"^([0-9]*)([-+.)])(?![0-9])")


class Section(NamedTuple):
    """Plain text. `cards` has a row of name, count and meaning for each card."""

    title: str
    paragraphs: tuple[str, ...]
    cards: tuple[tuple[str, int, str], ...] = ()


def columns(text: str) -> int:
    """How wide the text is, in letters: a mark adds nothing, and an ideograph or emoji is two."""
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def as_text(section: Section, is_title: bool) -> Iterator[str]:
    yield f"{section.title}\n{('=' if is_title else '-') * min(columns(section.title), _WIDTH)}"
    if section.cards:
        width = max(columns(name) for name, _, _ in section.cards)
        yield "\n".join(_row(name, count, text, width) for name, count, text in section.cards)
    yield from (textwrap.fill(paragraph, _WIDTH) for paragraph in section.paragraphs)


def _row(name: str, count: int, text: str, name_width: int) -> str:
    lead = f"{name}{' ' * (name_width - columns(name))}  x{count:<3} "
    indent = columns(lead)
    return lead + f"\n{' ' * indent}".join(textwrap.wrap(text, max(_WIDTH - indent, _WIDTH // 3)))


def as_markdown(section: Section, is_title: bool) -> Iterator[str]:
    yield f"{'#' if is_title else '##'} {_escaped(section.title)}"
    if section.cards:
        rows = [f"| {_escaped(name)} | {n} | {_escaped(text)} |" for name, n, text in section.cards]
        yield "\n".join(["| Card | Copies | What it does |", "|---|--:|---|", *rows])
    yield from map(_escaped, section.paragraphs)


def _escaped(text: str) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text))
