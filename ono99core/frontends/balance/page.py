"""The report as one HTML page that loads nothing and runs nothing."""

from collections.abc import Iterator
from html import escape

from ...common import listed, printable, require_extra
from ...simulate import Report, Tuning
from .tuning import TUNING_NOTES, is_tuning, tuning_rows
from .words import NOTES, STAR_NOTE, Cell, findings, heading, sections

_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="generator" content="ono99 simulate">
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 68rem; margin: 0 auto; padding: 1rem 1.25rem 3rem; overflow-wrap: anywhere }
h2 { margin-top: 2rem; border-bottom: 1px solid #ddd }
h3 { margin-bottom: .25rem } ul { margin-top: 0 }
.charts { display: grid; gap: 1.5rem;
          grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
figure { margin: 0 } figure:only-child { grid-column: 1 / -1; max-width: 52rem }
figcaption { font-weight: 600 } svg { width: 100%; height: auto }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { text-align: left; padding: .15rem 1.5rem .15rem 0; white-space: nowrap }
thead th { white-space: normal } th[scope=row] { font-weight: 400; padding-left: 1rem }
th[scope=rowgroup] { padding-top: .75rem; border-bottom: 1px solid #ddd }
small, .note { color: #595959 } mark { background: #ffeaa7 }
</style>"""


def is_report_page(text: str) -> bool:
    return '<meta name="generator" content="ono99 simulate">' in text


def html_page(report: Report) -> str:
    """The findings, the charts and the table. It needs the `report` extra."""
    require_charts()
    return "\n".join(_lines(report)) + "\n"


def require_charts() -> None:
    require_extra("report", "matplotlib", "an HTML report")


def _lines(report: Report) -> Iterator[str]:
    from .charts import charts

    title = _text(f"Balance of {listed(list(dict.fromkeys(run.ruleset for run in report.runs)))}")
    yield f"{_HEAD}\n<title>{title}</title>\n</head>\n<body>\n<h1>{title}</h1>"
    yield f'<p class="note">{_text(heading(report))}</p>\n<h2>Findings</h2>'
    for about, sentences in findings(report).items():
        items = "".join(f"<li>{_text(sentence)}</li>" for sentence in sentences)
        yield f"<h3>{_text(about)}</h3>\n<ul>{items}</ul>"
    if isinstance(report, Tuning) and report.best:
        lines = "\n".join(map(_text, report.best.splitlines()))
        yield f"<h3>The nearest, to save as a file</h3>\n<pre>{lines}</pre>"
    yield '<h2>Charts</h2>\n<div class="charts">'
    for caption, svg in charts(report):
        picture = f'<div role="img" aria-label="{caption}; see the table below">{svg}</div>'
        yield f"<figure><figcaption>{caption}</figcaption>{picture}</figure>"
    yield '</div>\n<h2>Figures</h2>\n<div class="wide"><table>'
    if isinstance(report, Tuning) and is_tuning(report):
        yield from _rows(*tuning_rows(report))
        notes = TUNING_NOTES
    else:
        yield from _table(report)
        notes = f"{NOTES} {STAR_NOTE}" if report.differences else NOTES
    yield f'</table></div>\n<p class="note">{notes}</p>\n</body>\n</html>'


def _rows(headings: list[str], *rows: list[str]) -> Iterator[str]:
    titles = "".join(f'<th scope="col">{_text(title)}</th>' for title in headings)
    yield f"<thead><tr>{titles}</tr></thead>"
    for row in rows:
        yield f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>"


def _table(report: Report) -> Iterator[str]:
    labels = "".join(f'<th scope="col">{_text(label)}</th>' for label in report.labels)
    yield f"<thead><tr><td></td>{labels}</tr></thead>"
    for title, rows in sections(report):
        yield f'<tbody><tr><th scope="rowgroup" colspan="{len(report.runs) + 1}">{title}</th></tr>'
        for name, cells in rows.items():
            yield f'<tr><th scope="row">{_text(name)}</th>{"".join(map(_cell, cells))}</tr>'
        yield "</tbody>"


def _cell(cell: Cell) -> str:
    value = f"<mark>{cell.value} *</mark>" if cell.differs else cell.value
    return f"<td>{value} <small>{cell.interval}</small></td>"


def _text(text: str) -> str:
    return escape(printable(text))
