"""Adds a card or a claim to the text of a valid ruleset, and changes nothing else in it."""

import json
import re
from typing import Literal

Kind = Literal["card", "claim"]

# Each is valid in any ruleset, and the claim is true of any game.
_KEYS: dict[Kind, tuple[str, ...]] = {
    "card": ("count: 2", "effects: [add: 5]"),
    "claim": ("always: tokens >= 0",),
}
_STEP = "  "
_NO_CONTENT = re.compile(r"\s*(#.*|```.*|~~~.*|---|\.\.\.)?\s*")
_NOTHING = re.compile(r"(?i)(?<=[:\uff1a])\s*(?:none|null|~|\{\s*\}|\[\s*\])(?=\s*(?:#|$))")
_PLAIN_NAME = re.compile(r"\w[\w ']*")


def with_added(text: str, kind: Kind, name: str) -> tuple[str, int]:
    """The new text, and the number of the line on which the addition ends."""
    key = name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)
    lines, end = _inserted(text.split("\n"), f"{kind}s", key, _KEYS[kind])
    return "\n".join(lines), end


def _inserted(
    lines: list[str], section: str, name: str, keys: tuple[str, ...]
) -> tuple[list[str], int]:
    content = [n for n, line in enumerate(lines) if not _NO_CONTENT.fullmatch(line)]
    top = _margin(lines[content[0]])
    heading = re.compile(rf"(?i){top}['\"]?{section}['\"]?\s*[:\uff1a]")
    start = next((n for n in content if heading.match(lines[n])), None)
    if start is None:
        end = _end_of_block(lines, content[-1], top)
        return _inserted([*lines[:end], "", f"{top}{section}:", *lines[end:]], section, name, keys)

    lines[start] = _NOTHING.sub("", lines[start], 1)
    end = _end_of_block(lines, start, top)
    first = next((n for n in content if start < n < end), None)
    for number in (start, first or start):
        if heading.sub("", lines[number], 1).lstrip().startswith("{"):
            lines[number] = lines[number].replace("{", f"{{{name}: {{{', '.join(keys)}}}, ", 1)
            return lines, number + 1
    margin = _margin(lines[first]) if first else top + _STEP
    entry = [f"{margin}{name}:", *(margin + margin[len(top) :] + key for key in keys)]
    return [*lines[:end], *entry, *lines[end:]], end + len(entry)


def _end_of_block(lines: list[str], start: int, top: str) -> int:
    """The index after the last indented line that follows line `start`, before the next key."""
    end = start + 1
    for number in range(start + 1, len(lines)):
        if lines[number].strip() and len(_margin(lines[number])) > len(top):
            end = number + 1
        elif not _NO_CONTENT.fullmatch(lines[number]):
            break
    return end


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
