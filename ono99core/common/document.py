"""What every report is made of, and its layout as plain text and as Markdown.

A document is a sequence of blocks. Their text is never markup, so it may be a user's.
"""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from .text import printable

Tone = Literal["", "strong", "quiet", "good", "doubt", "bad"]


class Heading(NamedTuple):
    text: str
    level: int = 3


class Paragraph(NamedTuple):
    text: str
    tone: Tone = ""


class Bullets(NamedTuple):
    items: Sequence[str]


class Code(NamedTuple):
    """Lines to be copied, which are never folded."""

    text: str


class Example(NamedTuple):
    """A game that shows a finding. A terminal offers it as a file, and a browser on a table."""

    game: Any
    title: str
    why: str


class Finding(NamedTuple):
    """`label` is a word in the margin, such as a verdict."""

    text: str
    label: str = ""
    detail: str = ""
    tone: Tone = ""
    examples: Sequence[Example] = ()


class Cell(NamedTuple):
    """`picture` alone is markup: the program's own HTML, which only a page shows."""

    text: str
    note: str = ""
    tone: Tone = ""
    picture: str = ""


class Table(NamedTuple):
    """The first `keys` columns say what a row is about. A row of one cell heads those below it."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    keys: int = 1


class Mark(NamedTuple):
    """A dot on the line from `low` to `high`, or without those a bar. `due` is a mark to meet."""

    value: float
    low: float | None = None
    high: float | None = None
    due: float | None = None


class Chart(NamedTuple):
    """Each row has a mark or None for each of the `series`. Only a page shows a chart."""

    title: str
    key: str
    unit: str
    series: Sequence[str]
    rows: Mapping[str, Sequence[Mark | None]]


Block = Heading | Paragraph | Bullets | Code | Finding | Table | Chart
Paint = Callable[[str, Tone], str]

_WIDEST_PROSE = 100
_WIDEST_NAME, _NARROWEST_COLUMN = 30, 20
_GAP = "  "
_LABEL_WIDTH = 9
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~#$]")
_LIST_MARKER = re.compile(r"^([0-9]*)([-+.)])(?![0-9])")


def columns(text: str) -> int:
    """How wide the text is, in letters: a mark adds nothing, and an ideograph or emoji is two."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def as_text(blocks: Iterable[Block], width: int | None, paint: Paint = lambda text, _: text) -> str:
    """Without a `width`, no line is folded."""
    lines: list[str] = []
    before: Block | None = None
    for block in blocks:
        if own := list(_lines(block, width, paint)):
            lines += own if _runs_on(before, block) else ["", *own]
            before = block
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _runs_on(before: Block | None, block: Block) -> bool:
    """Whether it follows with no empty line."""
    if isinstance(before, Heading):
        return before.level > 2 and not isinstance(block, Heading)
    return before is None or (isinstance(before, Finding) and isinstance(block, Finding | Code))


def _lines(block: Block, width: int | None, paint: Paint) -> Iterator[str]:
    def hanging(text: str, lead: str = "", tone: Tone = "", lead_tone: Tone = "") -> Iterator[str]:
        room = width and max(min(width, _WIDEST_PROSE) - len(lead), _NARROWEST_COLUMN)
        for number, line in enumerate(_folded(text, room)):
            yield (" " * len(lead) if number else paint(lead, lead_tone)) + paint(line, tone)

    match block:
        case Heading(text, level):
            yield from hanging(text, tone="strong")
            if level <= 2:
                yield "=-"[level - 1] * max(map(columns, _folded(text, width)))
        case Paragraph(text, tone):
            yield from hanging(text, tone=tone)
        case Bullets(items):
            yield from (line for item in items for line in hanging(item, "  - "))
        case Code(text):
            yield from map(printable, text.splitlines())
        case Finding(text, label, detail, tone):
            lead = f"  {label:{_LABEL_WIDTH}}" if label else "  - "
            yield from hanging(text, lead, lead_tone=tone)
            yield from hanging(detail, " " * len(lead)) if detail else ()
        case Table():
            yield from _table_lines(block, width, paint)


def _table_lines(table: Table, width: int | None, paint: Paint) -> Iterator[str]:
    """Columns that do not fit side by side go in a further table, which has the keys again."""
    full_rows = [row for row in table.rows if len(row) > 1]
    headings, widths = [], []
    for column, (heading, *cells) in enumerate(zip(table.headings, *full_rows, strict=True)):
        widest = max(columns(_said(cell)) for cell in cells)
        if column >= table.keys:
            widths.append(max(widest, min(columns(heading), _WIDEST_NAME)))
        else:
            if columns(heading) > widest:  # Such as `cards.hold.count`, which folds at its dots.
                heading = heading.replace(".", ". ")
            widths.append(min(max([widest, *map(columns, heading.split())]), _WIDEST_NAME))
        headings.append(Cell(heading, tone="strong"))
    keys_width = sum(widths[: table.keys]) + len(_GAP) * table.keys
    room = max(width - keys_width, _NARROWEST_COLUMN) if width else sum(widths) * len(widths)
    parts: list[list[int]] = []
    for column in range(table.keys, len(widths)):
        widths[column] = min(widths[column], room)
        if not parts or sum(widths[each] + len(_GAP) for each in parts[-1]) + widths[column] > room:
            parts.append([])
        parts[-1].append(column)
    for part in parts:
        yield from [""] if part is not parts[0] else []
        shown = [*range(table.keys), *part]
        for row in (headings, *table.rows):
            if len(row) == 1:
                yield from ("", *_lines(Heading(row[0].text), width, paint))
            else:
                folded = (_cell_lines(row[each], widths[each], paint) for each in shown)
                for line in zip_longest(*folded):
                    pairs = zip(line, shown, strict=True)
                    yield _GAP.join(text or " " * widths[each] for text, each in pairs)


def _cell_lines(cell: Cell, width: int, paint: Paint) -> Iterator[str]:
    for line in _folded(_said(cell), width):
        value, note, rest = line.partition(cell.note or "\n")
        yield paint(value, cell.tone) + paint(note, "quiet") + rest + " " * (width - columns(line))


def _said(cell: Cell) -> str:
    return printable(f"{cell.text} {cell.note}" if cell.note else cell.text)


def _folded(text: str, width: int | None) -> list[str]:
    text = printable(text)
    if width is None or columns(text) <= width:
        return [text]
    # textwrap counts characters, so a wide one is given a second, which no printable text has.
    padded = "".join(f"\0{char}" if columns(char) == 2 else char for char in text)
    lines = textwrap.wrap(padded, width, break_on_hyphens=False)
    return [line.replace("\0", "") for line in lines] or [""]


def as_markdown(blocks: Iterable[Heading | Paragraph | Table]) -> str:
    return "\n\n".join(map(_markdown, blocks)) + "\n"


def _markdown(block: Heading | Paragraph | Table) -> str:
    if isinstance(block, Table):
        rows = [block.headings, *(map(_said, row) for row in block.rows)]
        headings, *lines = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
        return "\n".join([headings, "|---" * len(block.headings) + "|", *lines])
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    return _LIST_MARKER.sub(r"\1\\\2", _escaped(block.text))


def _escaped(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))
