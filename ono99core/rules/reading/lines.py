"""The parts of one line of a ruleset, for text that may not parse as YAML."""

import json
import re

from ...common import printable

PROSE_KEYS = ("name", "description", "say")

# No person types a longer line, and the patterns that look for slips need not be linear.
LONGEST_TYPED_LINE = 1_000

_QUOTED = r"""(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')"""
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|(?P<comment>(?:^|\s+)#.*)")
_NEXT_KEY = re.compile(r"\s*,\s*[a-z_ ]+:|\s*}[\s,\]}]*(?:\s#.*)?$", re.IGNORECASE)


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def split_comment(line: str) -> tuple[str, str]:
    """The line up to its comment, and the comment with the spaces before it."""
    for match in _QUOTED_OR_COMMENT.finditer(line):
        if match["comment"]:
            return line[: match.start()], match[0]
    return line.rstrip(), ""


def end_of_value(line: str, start: int) -> int:
    """Where the text that starts there was meant to end: with the line, or its place in { }."""
    is_in_braces = line.count("{", 0, start) > line.count("}", 0, start)
    found = _NEXT_KEY.search(line, start) if is_in_braces else None
    return found.start() if found else len(line.rstrip())


def in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def to_write(line: str, with_comment: bool = False) -> str:
    """The end of a message that gives a line's new text."""
    text = printable((line if with_comment else split_comment(line)[0]).strip())
    if not text:
        return ""
    return f"; write `{text}`" if "'" in text or '"' in text else f"; write '{text}'"
