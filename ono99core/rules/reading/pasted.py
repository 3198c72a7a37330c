"""Tolerance for how a file was saved or pasted: its margins and wrapping."""

import re
from typing import Any

from ..errors import RulesError
from .lines import margin_of
from .reader import read_yaml
from .source import Items, Pairs, Source, Spot

_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
# The margin, any list dashes, and the first key with the spaces after it.
_STRUCTURE = re.compile(r"(\s*(?:-\s+)*)((?:[^\s:'\"#][^:#]*:\s+)?)")
_WRAPPER = re.compile(r"(```+|~~~+) ?\w*|---|\.\.\.")
_ESCAPE = re.compile(r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})|\\.")
_TAB_WIDTHS = (2, 4, 6, 8)


def read_pasted(source: Source) -> Any:
    for number, line in enumerate(source.lines):
        if found := _FORBIDDEN.search(line):
            message = f"the control character U+{ord(found[0]):04X} cannot be used; delete it"
            raise Spot(source, number, found.start()).error("bad_character", message)
    lines = _unwrapped(source.lines)
    if not any(" " in line for line in source.lines):
        lines = [_WIDE_SPACE.sub(" ", line) for line in lines]
    try:
        return _read_indented(lines, source)
    except RulesError:
        # JSON writes an emoji as two escapes, which YAML refuses.
        joined = [_ESCAPE.sub(_as_one_escape, line) for line in lines]
        if joined == lines:
            raise
        return _read_indented(joined, source)


def _as_one_escape(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0]
    return f"\\U{ord(bytes.fromhex(match[1] + match[2]).decode('utf-16-be')):08x}"


def _read_indented(lines: list[str], source: Source) -> Any:
    if not any("\t" in margin_of(line) for line in lines):
        return _read(lines, source, _TAB_WIDTHS[0])
    return _read_tabbed(lines, source)


def _unwrapped(lines: list[str]) -> list[str]:
    """Blanks a Markdown fence or `---` round the text; blanking keeps the line numbers."""
    lines = [line.rstrip() for line in lines]
    content = [n for n, line in enumerate(lines) if line and not line.lstrip().startswith("#")]
    margin = len(margin_of(lines[content[0]])) if content else 0
    for numbers in (content, content[::-1]):
        for number in numbers:
            line = lines[number]
            if len(margin_of(line)) > margin or not _WRAPPER.fullmatch(line.lstrip()):
                break
            lines[number] = ""
    return lines


def _read(lines: list[str], source: Source, tab_width: int) -> Any:
    def spaced(match: re.Match[str]) -> str:
        margin = _WIDE_SPACE.sub(" ", match[1]).expandtabs(tab_width)
        return margin + match[2].rstrip().ljust(len(match[2]))

    cleaned = [_STRUCTURE.sub(spaced, line, count=1) for line in lines]
    shifts = [len(new) - len(old) for new, old in zip(cleaned, lines, strict=True)]
    return read_yaml("\n".join(cleaned), source, shifts)


def _read_tabbed(lines: list[str], source: Source) -> Any:
    """A tab has no width of its own, so the likely ones are tried, and must not disagree."""
    margins = [margin_of(line) for line in lines]
    most_spaces = max(len(margin.strip("\t")) for margin in margins)
    readings, errors = {}, []
    for width in _TAB_WIDTHS:
        try:
            readings[width] = _read(lines, source, width)
        except RulesError as error:
            if error.problems[0].code != "yaml_syntax":
                raise
            errors.append(error)
        if readings and not most_spaces:
            return readings[width]
    # The wrong width cuts a key off from what is indented under it. And an editor that mixes
    # the two writes spaces only for what is less than a tab.
    doubts = {w: (_blank_values(reading), w <= most_spaces) for w, reading in readings.items()}
    best = [reading for w, reading in readings.items() if doubts[w] == min(doubts.values())]
    if best and all(reading == best[0] for reading in best):
        return best[0]
    if not most_spaces:
        raise max(errors, key=lambda error: error.problems[0].line)
    first_tab = Spot(source, next(n for n, margin in enumerate(margins) if "\t" in margin))
    message = "with tabs and spaces mixed, it is unclear what lines up; indent with spaces only"
    raise first_tab.error("mixed_indentation", message)


def _blank_values(value: Any) -> int:
    if isinstance(value, Pairs):
        return sum(_blank_values(item) for _, item in value.pairs)
    return sum(map(_blank_values, value)) if isinstance(value, Items) else int(value == "")
