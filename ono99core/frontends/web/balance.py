"""A variant's balance beside its parent's, as a table and charts."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from nicegui import html, ui

from ...rules import counted
from ...simulate import Estimate, Report, Run, Wins

_COLOURS = ("#f5c451", "#6fb1ff")
_BINS = 24
_MOST_CARDS = 12
_MEASURES: dict[str, Callable[[Run], Estimate]] = {
    "moves a game": lambda run: run.game_length.mean,
    "moves a round": lambda run: run.round_length.mean,
    "rounds a game": lambda run: run.rounds_per_game,
    "busts a game": lambda run: run.busts_per_game,
    "reshuffles a game": lambda run: run.reshuffles_per_game,
}

# For each run, a bar's height by its label.
Bars = list[dict[str, float | None]]


def show_balance(report: Report) -> str:
    """Returns the summary."""
    runs = report.runs
    for label, run in zip(report.labels, runs, strict=True):
        if run.unfinished:
            stopped = f"{run.unfinished:,} of {run.games:,} games of {label}"
            html.p(f"{stopped} had no winner after {run.max_moves:,} moves.").classes("banner")
    if len(runs) == 1:
        html.p("This ruleset has no parent to stand beside: it extends no game.")
    _show_measures(report)
    for title, bars in charts(runs).items():
        if any(any(each.values()) for each in bars):
            html.h3(title)
            chart = ui.echart(chart_options(report.labels, bars), renderer="svg")
            chart.props.update({"role": "img", "aria-label": _in_words(report.labels, bars)})
    played = (
        f"{counted(run.games, 'game')} of {label}, with {run.players} players."
        for label, run in zip(report.labels, runs, strict=True)
    )
    return " ".join(played)


def _show_measures(report: Report) -> None:
    rows = {
        name: [_interval(measure(run)) for run in report.runs]
        for name, measure in _MEASURES.items()
    }
    differs = {each.measure: each.beyond_chance for each in report.differences}
    shares = [{w.name: w.share for w in (*r.wins_by_seat, *r.wins_by_bot)} for r in report.runs]
    for who in shares[0]:
        rows[f"wins of {who}"] = [_interval(each.get(who, Estimate()), 100, "%") for each in shares]
    with html.table().classes("measures"):
        html.caption("Each figure has its 95% interval. Seat 0 opens the game.")
        with html.tr():
            for heading in ("", *report.labels, *["Differs?"] * bool(differs)):
                html.th(heading, scope="col")
        for name, cells in rows.items():
            with html.tr():
                html.th(name, scope="row")
                for value, interval in cells:
                    with html.td(value):
                        html.small(interval)
                if differs.get(name):
                    html.td("yes").classes("beyond-chance")
                elif differs:
                    html.td("within chance" if name in differs else "").classes("muted")


def _interval(estimate: Estimate, scale: int = 1, unit: str = "") -> tuple[str, str]:
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None:
        return "none", ""
    form = ",.3f" if value * scale < 1 else ",.1f"
    interval = (
        "" if low is None or high is None else f"{low * scale:{form}} to {high * scale:{form}}"
    )
    return f"{value * scale:{form}}{unit}", interval


def charts(runs: Sequence[Run]) -> dict[str, Bars]:
    busts = sum((Counter(run.busts_by_card) for run in runs), Counter[str]())
    cards = [card for card, _ in busts.most_common(_MOST_CARDS)]
    return {
        "Wins by seat (%)": [_shares(run.wins_by_seat) for run in runs],
        "Wins by bot (%): does skill count?": [_shares(run.wins_by_bot) for run in runs],
        "Games by their length in moves (%)": _histograms([r.game_length.histogram for r in runs]),
        "Busts by card (%)": [
            {card: _percent(run.busts_by_card.get(card, 0), run.busts) for card in cards}
            for run in runs
        ],
    }


def _shares(wins: Sequence[Wins]) -> dict[str, float | None]:
    return {w.name: None if w.share.value is None else _percent(w.share.value, 1) for w in wins}


def _histograms(histograms: Sequence[Sequence[tuple[int, int]]]) -> Bars:
    """All of them over the same bins."""
    lengths = [length for histogram in histograms for length, _ in histogram] or [0]
    least, width = min(lengths), (max(lengths) - min(lengths)) // _BINS + 1
    bars: Bars = []
    for histogram in histograms:
        counts = dict.fromkeys(range(least, max(lengths) + 1, width), 0)
        for length, count in histogram:
            counts[length - (length - least) % width] += count
        games = sum(counts.values())
        bars.append({_span(low, width): _percent(count, games) for low, count in counts.items()})
    return bars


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
