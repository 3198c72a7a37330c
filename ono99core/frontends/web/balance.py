"""A variant's balance beside its parent's, as conclusions, charts and a table."""

from nicegui import html, ui

from ...common import listed
from ...simulate import Report
from ..balance.words import NOTES, STAR_NOTE, findings, heading, sections
from .charts import charts
from .work import Balance


def show_balance(found: Balance) -> str:
    """Returns the summary. The conclusions come first, and those about the parent last."""
    report = found.report
    *parent, _ = report.labels
    for about, sentences in sorted(findings(report).items(), key=lambda each: each[0] in parent):
        html.h3(about)
        with html.ul():
            for sentence in sentences:
                html.li(sentence)
    for note in found.notes:
        html.p(note).classes("banner")
    html.h3("To repeat this run")
    html.p(f"Download the text, and run this beside it. {heading(report)}")
    html.pre(found.command).classes("sample")
    for chart in charts(report):
        html.h3(chart.title)
        drawn = ui.echart(chart.options, renderer="svg")
        drawn.props.update({"role": "img", "aria-label": f"{chart.title}: see the table below"})
    _show_figures(report)
    run = report.runs[0]
    each = " each" * bool(parent)
    return (
        f"{run.games:,} games{each} of {listed(list(report.labels))}, with {run.players} players."
    )


def _show_figures(report: Report) -> None:
    with html.table().classes("measures"):
        html.caption(f"{NOTES} {STAR_NOTE}" if report.differences else NOTES)
        with html.tr():
            for label in ("", *report.labels):
                html.th(label, scope="col")
        for title, rows in sections(report):
            with html.tr():
                html.th(title, scope="rowgroup", colspan=len(report.runs) + 1)
            for name, cells in rows.items():
                with html.tr():
                    html.th(name, scope="row")
                    for value, interval, differs in cells:
                        with html.td(value + " *" * differs).classes("beyond-chance" * differs):
                            html.small(interval)
