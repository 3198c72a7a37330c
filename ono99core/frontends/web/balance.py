"""A variant's balance beside its parent's, as charts, findings and a table."""

from collections.abc import Sequence
from typing import Any

from nicegui import html, ui

from ...common import counted, listed
from ...simulate import Lengths, Report, Run, Wins
from ..balance.bins import binned
from ..balance.words import NOTES, STAR_NOTE, commonest_busts, findings, sections

_COLOURS = ("#f5c451", "#6fb1ff")
_BINS = 24

# For each run, a bar's height by its label.
Bars = list[dict[str, float | None]]


def show_balance(report: Report) -> str:
    """Returns the summary."""
    if len(report.runs) == 1:
        html.p("This ruleset has no parent to stand beside: it extends no game.")
    for title, bars in charts(report.runs).items():
        if any(any(each.values()) for each in bars):
            html.h3(title)
            chart = ui.echart(chart_options(report.labels, bars), renderer="svg")
            chart.props.update({"role": "img", "aria-label": _in_words(report.labels, bars)})
    for about, sentences in findings(report).items():
        html.h3(about)
        html.p(" ".join(sentences))
    _show_figures(report)
    runs = zip(report.labels, report.runs, strict=True)
    return listed([f"{counted(run.games, 'game')} of {label}" for label, run in runs]) + "."


def _show_figures(report: Report) -> None:
    with html.table().classes("measures"):
        html.caption(f"{NOTES} {STAR_NOTE}" if report.differences else NOTES)
        with html.tr():
            for heading in ("", *report.labels):
                html.th(heading, scope="col")
        for title, rows in sections(report):
            with html.tr():
                html.th(title, scope="rowgroup", colspan=len(report.runs) + 1)
            for name, cells in rows.items():
                with html.tr():
                    html.th(name, scope="row")
                    for value, interval, differs in cells:
                        with html.td(value + " *" * differs).classes("beyond-chance" * differs):
                            html.small(interval)


def charts(runs: Sequence[Run]) -> dict[str, Bars]:
    cards = commonest_busts(runs)
    return {
        "Games by their length in moves (%)": _histograms([r.game_length for r in runs]),
        "Wins by seat (%)": [_shares(run.wins_by_seat) for run in runs],
        "Wins by bot (%): does skill count?": [_shares(run.wins_by_bot) for run in runs],
        "Busts by card (%)": [
            {card: _percent(run.busts_by_card.get(card, 0), run.busts) for card in cards}
            for run in runs
        ],
    }


def _shares(wins: Sequence[Wins]) -> dict[str, float | None]:
    return {w.name: None if w.share.value is None else _percent(w.share.value, 1) for w in wins}


def _histograms(runs: Sequence[Lengths]) -> Bars:
    starts, counts = binned(runs, _BINS)
    return [
        {_span(low, starts.step): _percent(n, sum(row)) for low, n in zip(starts, row, strict=True)}
        for row in counts
    ]


def _span(low: int, width: int) -> str:
    return str(low) if width == 1 else f"{low}-{low + width - 1}"


def _percent(part: float, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def chart_options(labels: Sequence[str], bars: Bars) -> dict[str, Any]:
    """Names go in as values only: NiceGUI runs the value of a key that starts with a colon."""
    categories = list(dict.fromkeys(category for each in bars for category in each))
    text = {"color": "#d5ded9"}
    clipped = {**text, "width": 130, "overflow": "truncate"}
    return {
        "color": _COLOURS,
        "animation": False,
        "grid": {"left": 40, "right": 12, "top": 36, "bottom": 28},
        "legend": {"top": 0, "textStyle": clipped},
        "tooltip": {"trigger": "axis", "confine": True},
        "xAxis": {"type": "category", "data": categories, "axisLabel": clipped},
        "yAxis": {"axisLabel": text, "splitLine": {"lineStyle": {"color": "#ffffff1f"}}},
        "series": [
            {"type": "bar", "name": label, "data": [each.get(name) for name in categories]}
            for label, each in zip(labels, bars, strict=True)
        ],
    }


def _in_words(labels: Sequence[str], bars: Bars) -> str:
    return " ".join(
        f"{label}: {'; '.join(f'{name}, {value}%' for name, value in each.items() if value)}."
        for label, each in zip(labels, bars, strict=True)
    )
