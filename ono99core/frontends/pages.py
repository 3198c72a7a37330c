"""A document as HTML, for a file or for the browser. `web/static/document.css` styles it."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import count
from math import ceil, floor, log10

from ..common import printable
from ..common.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Code,
    Finding,
    Heading,
    Mark,
    Paragraph,
    Table,
)

# The first six can be told apart with any kind of colour blindness.
_COLOURS = ("#2b8cd6", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#888", "#993")
_MARK_HEIGHT = 11
_MOST_STEPS = 5


def whole_page(title: str, command: str, body: str, *styles: str) -> str:
    """A page that loads nothing and runs nothing. `styles` are paths in this package."""
    sheets = (files(__package__) / path for path in ("web/static/document.css", *styles))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{signature(command)}
<title>{escaped(title)}</title>
<style>
{"".join(sheet.read_text(encoding="utf-8") for sheet in sheets)}</style>
</head>
<body>
{body}
</body>
</html>
"""


def signature(command: str) -> str:
    """What a command knows its own pages by."""
    return f'<meta name="generator" content="ono99 {command}">'


def escaped(text: str) -> str:
    return escape(printable(text))


def as_html(blocks: Iterable[Block], top_level: int = 1) -> str:
    """No heading is above `top_level`."""
    return "\n".join(_html(block, top_level) for block in blocks)


def _html(block: Block, top_level: int) -> str:
    match block:
        case Heading(text, level):
            return _element(f"h{max(level, top_level)}", text, f"level-{level}")
        case Paragraph(text, tone):
            return _element("p", text, tone)
        case Bullets(items):
            return f"<ul>{''.join(_element('li', item) for item in items)}</ul>"
        case Code(text):
            return "<pre>" + "\n".join(map(escaped, text.splitlines())) + "</pre>"
        case Finding(text, label, detail, tone):
            parts = (("b", label), ("p", text), ("small", detail))
            inner = "".join(_element(tag, said) for tag, said in parts if said)
            return f'<div class="finding {tone}">{inner}</div>'
        case Table():
            return f'<div class="figures" tabindex="0"><table>{"".join(_rows(block))}</table></div>'
        case Chart():
            return f'<figure class="chart">{"".join(_chart(block))}</figure>'


def _element(tag: str, text: str, kind: str = "") -> str:
    classes = f' class="{kind}"' if kind else ""
    return f'<{tag}{classes} dir="auto">{escaped(text)}</{tag}>'


def _rows(table: Table) -> Iterator[str]:
    headings = "".join(f'<th scope="col">{_element("bdi", each)}</th>' for each in table.headings)
    yield f"<thead><tr>{headings}</tr></thead><tbody>"
    for first, *rest in table.rows:
        if rest:
            cells = "".join(f"<td>{_cell(each)}</td>" for each in rest)
            yield f'<tr><th scope="row">{_cell(first)}</th>{cells}</tr>'
        else:
            span = f'scope="rowgroup" colspan="{len(table.headings)}"'
            yield f"</tbody><tbody><tr><th {span}>{_cell(first)}</th></tr>"
    yield "</tbody>"


def _cell(cell: Cell) -> str:
    note = f" {_element('small', cell.note)}" if cell.note else ""
    return cell.picture + _element("bdi", cell.text, cell.tone) + note


def _chart(chart: Chart) -> Iterator[str]:
    """Names are HTML and places are percentages, so that it fits any width with no text shrunk."""
    marks = [mark for row in chart.rows.values() for mark in row if mark]
    ticks = _ticks([each for mark in marks for each in mark if each is not None], marks[0])

    def across(value: float) -> str:
        return f"{100 * (value - ticks[0]) / (ticks[-1] - ticks[0]):.2f}%"

    def line(kind: str, start: float, end: float, top: float, bottom: float) -> str:
        ends = f'x1="{across(start)}" x2="{across(end)}" y1="{top}" y2="{bottom}"'
        return f'<line class="{kind}" {ends}/>'

    def drawn(mark: Mark, y: float) -> Iterator[str]:
        if mark.due is not None:
            yield line("due", mark.due, mark.due, y - _MARK_HEIGHT, y + _MARK_HEIGHT)
        if mark.low is None or mark.high is None:
            yield line("length", ticks[0], mark.value, y, y)
        else:
            yield line("range", mark.low, mark.high, y, y)
            yield f'<circle cx="{across(mark.value)}" cy="{y}" r="4"/>'

    yield f"<figcaption>{_element('b', chart.title)}{_element('small', chart.key)}"
    for place, name in enumerate(chart.series if chart.series[1:] else ()):
        yield f'<span><i style="{_colour(place)}"></i>{_element("bdi", name)}</span> '
    yield "</figcaption>"
    height = _MARK_HEIGHT * (len(chart.series) + 1)
    grid = "".join(line("grid", tick, tick, 0, height) for tick in ticks)
    for name, row in chart.rows.items():
        yield f'{_element("bdi", name)}<svg height="{height}">{grid}'
        for place, mark in enumerate(row):
            if mark:
                said = escaped(f"{chart.series[place]}: {mark.value:,.1f}{chart.unit}")
                shapes = "".join(drawn(mark, _MARK_HEIGHT * (place + 1)))
                yield f'<g style="{_colour(place)}"><title>{said}</title>{shapes}</g>'
        yield "</svg>"
    labels = (f'<text x="{across(tick)}" y="14">{tick:,g}{chart.unit}</text>' for tick in ticks)
    yield f'<svg class="axis" height="20">{"".join(labels)}</svg>'


def _ticks(values: list[float], sample: Mark) -> list[float]:
    """Round numbers that take in all the values, and 0 if the marks are bars."""
    low, high = 0 if sample.low is None else min(values), max(values)
    least_step = (high - low or 1) / _MOST_STEPS
    steps = (each * 10**power for power in count(floor(log10(least_step))) for each in (1, 2, 5))
    step = next(step for step in steps if step >= least_step)
    first = floor(low / step)
    return [number * step for number in range(first, max(ceil(high / step), first + 1) + 1)]


def _colour(place: int) -> str:
    return f"color:{_COLOURS[place % len(_COLOURS)]}"
