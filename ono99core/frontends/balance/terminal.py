"""The report as a table in the terminal."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ...common import printable
from ...simulate import Report, Tuning
from .tuning import TUNING_NOTES, is_tuning, tuning_rows
from .words import NOTES, STAR_NOTE, Cell, Section, findings, heading, sections

_GAP = 2
_WIDEST_NAME = 24


def print_report(report: Report, console: Console) -> None:
    for block in _blocks(report, console.width):
        for segments in console.render_lines(block, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            console.print(line)
    if isinstance(report, Tuning) and report.best:
        console.print(Text("\n# The nearest, to save as a file:", style="bold"))
        for line_of_yaml in report.best.splitlines():
            console.print(printable(line_of_yaml), soft_wrap=True)


def _blocks(report: Report, width: int) -> Iterator[RenderableType]:
    for title, sentences in findings(report).items():
        yield Text(printable(title), style="bold")
        yield from (Padding.indent(Text(printable(sentence)), 2) for sentence in sentences)
        yield Text()
    yield Text(printable(heading(report)))
    if isinstance(report, Tuning) and is_tuning(report):
        yield Padding(_lines(*tuning_rows(report)), (1, 0))
        yield Text(TUNING_NOTES, style="dim")
        return
    parts = sections(report)
    for columns in _columns_that_fit(parts, len(report.runs), width):
        yield Padding(_table(report, parts, columns), (1, 0, 0, 0))
    has_star = any(cell.differs for part in parts for row in part.rows.values() for cell in row)
    yield Text(f"\n{NOTES}" + f"\n{STAR_NOTE}" * has_star, style="dim")


def _lines(headings: list[str], *rows: list[str]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, _GAP // 2))
    for place, title in enumerate(headings):
        # A long key is folded at its dots, so that the figures keep to one line.
        width = max(cell_len(row[place]) for row in rows)
        folded = printable(title).replace(".", ".\n") if cell_len(title) > width else title
        table.add_column(Text(folded), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def _columns_that_fit(parts: list[Section], runs: int, width: int) -> list[range]:
    """Runs that do not fit side by side go in a further table."""
    names = max(cell_len(name) + 2 for part in parts for name in part.rows)
    cells = max(len(_text(cell)) for part in parts for row in part.rows.values() for cell in row)
    fit = max((width - min(names, _WIDEST_NAME)) // (cells + _GAP), 1)
    return [range(start, min(start + fit, runs)) for start in range(0, runs, fit)]


def _table(report: Report, parts: list[Section], columns: range) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, _GAP // 2))
    table.add_column(max_width=_WIDEST_NAME, overflow="fold")
    for column in columns:
        table.add_column(Text(printable(report.labels[column])), overflow="fold", max_width=32)
    for part in parts:
        table.add_row(Text(part.title, style="bold"))
        for name, cells in part.rows.items():
            table.add_row(Text(f"  {printable(name)}"), *(_text(cells[place]) for place in columns))
    return table


def _text(cell: Cell) -> Text:
    text = Text(cell.value, style="bold yellow" if cell.differs else "")
    if cell.interval:
        text.append(f" {cell.interval}", style="dim")
    return text.append(" *") if cell.differs else text
