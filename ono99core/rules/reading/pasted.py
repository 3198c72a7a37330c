"""Tolerance for how a file was saved or pasted: its encoding, line ends, margins and wrapping."""

import codecs
import re
from typing import Any

from ..errors import RulesError
from .reader import read_yaml
from .source import Items, Pairs, Source, Spot

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END = re.compile(r"\r*\n|[\r\x85\u2028\u2029]")
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
# The margin, any list dashes, and the first key with the spaces after it.
_STRUCTURE = re.compile(r"(\s*(?:-\s+)*)((?:[^\s:'\"#][^:#]*:\s+)?)")
_WRAPPER = re.compile(r"(```+|~~~+) ?\w*|---|\.\.\.")
_TAB_WIDTHS = (2, 4, 6, 8)


def decode(data: bytes, file: str) -> str:
    encodings = [name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) > len(data[:200]) // 4:
        encodings = ["utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise Spot(Source(file, [""])).error("bad_encoding", "this is not text; save it as UTF-8")


def read_pasted(text: str, file: str, generation: int) -> tuple[Any, Source]:
    source = Source(file, _LINE_END.split(text.lstrip("\ufeff").rstrip("\x1a")), generation)
    for number, line in enumerate(source.lines):
        if found := _FORBIDDEN.search(line):
            message = f"the control character U+{ord(found[0]):04X} cannot be used; delete it"
            raise Spot(source, number, found.start()).error("bad_character", message)
    lines = _unwrapped(source.lines)
    if " " not in text:
        lines = [_WIDE_SPACE.sub(" ", line) for line in lines]
    if not any("\t" in _margin(line) for line in lines):
        return _read(lines, source, _TAB_WIDTHS[0]), source
    return _read_tabbed(lines, source), source


def _unwrapped(lines: list[str]) -> list[str]:
    """Blanks a Markdown fence or `---` round the text; blanking keeps the line numbers."""
    lines = [line.rstrip() for line in lines]
    content = [n for n, line in enumerate(lines) if line and not line.lstrip().startswith("#")]
    margin = len(_margin(lines[content[0]])) if content else 0
    for numbers in (content, content[::-1]):
        for number in numbers:
            line = lines[number]
            if len(_margin(line)) > margin or not _WRAPPER.fullmatch(line.lstrip()):
                break
            lines[number] = ""
    return lines


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _read(lines: list[str], source: Source, tab_width: int) -> Any:
    def spaced(match: re.Match[str]) -> str:
        margin = _WIDE_SPACE.sub(" ", match[1]).expandtabs(tab_width)
        return margin + match[2].rstrip().ljust(len(match[2]))

    cleaned = [_STRUCTURE.sub(spaced, line, count=1) for line in lines]
    shifts = [len(new) - len(old) for new, old in zip(cleaned, lines, strict=True)]
    return read_yaml("\n".join(cleaned), source, shifts)


def _read_tabbed(lines: list[str], source: Source) -> Any:
    """A tab has no width of its own, so the likely ones are tried, and must not disagree."""
    margins = [_margin(line) for line in lines]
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
