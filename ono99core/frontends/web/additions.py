"""Adds a card or a claim to the text of a ruleset, and changes nothing else in it."""

import re
from collections.abc import Collection
from itertools import count
from typing import Literal, NamedTuple

from ...common import fold

Kind = Literal["card", "claim"]

# Each is valid in any ruleset, and the claim is true of any game.
_KEYS: dict[Kind, tuple[str, ...]] = {
    "card": ("count: 2", "effects: [add: 5]"),
    "claim": ("always: tokens >= 0",),
}
_STEP = "  "
_NO_CONTENT = re.compile(r"\s*(#.*|```.*|~~~.*|---|\.\.\.)?\s*")
_NOTHING = re.compile(r"(?i)\s*(?:none|null|~|\{\s*\}|\[\s*\])(?=\s*(?:#|$))")


class Addition(NamedTuple):
    """The new text, and the line, column and length of the new name in it."""

    text: str
    name_at: tuple[int, int, int]


def with_added(text: str, kind: Kind, taken: Collection[str]) -> Addition:
    """`taken` has the names that the ruleset inherits, which its text does not show."""
    used = fold(" ".join([text, *taken]))
    names = (f"new {kind} {n}" if n > 1 else f"new {kind}" for n in count(1))
    name = next(name for name in names if name not in used)
    lines = _inserted(text.split("\n"), f"{kind}s", name, _KEYS[kind])
    number, line = next((n, line) for n, line in enumerate(lines, 1) if name in line)
    return Addition("\n".join(lines), (number, line.index(name) + 1, len(name)))


def _inserted(lines: list[str], section: str, name: str, keys: tuple[str, ...]) -> list[str]:
    content = [n for n, line in enumerate(lines) if not _NO_CONTENT.fullmatch(line)]
    top = _margin(lines[content[0]]) if content else ""
    heading = re.compile(rf"(?i){top}['\"]?{section}['\"]?\s*[:\uff1a]")
    start, found = next(
        ((n, found) for n in content if (found := heading.match(lines[n]))), (0, None)
    )
    if found is None:
        end = _end_of_block(lines, content[-1], top) if content else 0
        entry = [f"{top}{section}:", *_entry(name, keys, top + _STEP, _STEP)]
        return [*lines[:end], *[""] * bool(content), *entry, *lines[end:]]

    head, rest = found[0], found.string[found.end() :]
    if nothing := _NOTHING.match(rest):
        lines[start] = head + rest[nothing.end() :]
    children = [n for n in content if start < n < _end_of_block(lines, start, top)]
    for number, opening in [(start, lines[start][len(head) :]), *((n, lines[n]) for n in children)]:
        if opening.lstrip().startswith("{"):
            lines[number] = lines[number].replace("{", f"{{{name}: {{{', '.join(keys)}}}, ", 1)
            return lines
        if number != start:
            break
    margin = _margin(lines[children[0]]) if children else top + _STEP
    end = _end_of_block(lines, start, top)
    return [*lines[:end], *_entry(name, keys, margin, margin[len(top) :]), *lines[end:]]


def _end_of_block(lines: list[str], start: int, top: str) -> int:
    """The index after the last indented line that follows line `start`, before the next key."""
    end = start + 1
    for number in range(start + 1, len(lines)):
        if lines[number].strip() and len(_margin(lines[number])) > len(top):
            end = number + 1
        elif not _NO_CONTENT.fullmatch(lines[number]):
            break
    return end


def _entry(name: str, keys: tuple[str, ...], margin: str, step: str) -> list[str]:
    return [f"{margin}{name}:", *(f"{margin}{step}{key}" for key in keys)]


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
