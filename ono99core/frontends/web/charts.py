"""The charts of a balance report, as options for ECharts.

Names go in as values only: NiceGUI runs the value of a key that starts with a colon.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...simulate import Estimate, Report, Run
from ..balance.bins import binned
from ..balance.words import commonest_busts

_COLOURS = ("#6fb1ff", "#f5c451")
_TEXT = {"color": "#d5ded9"}
_BINS = 24


class Chart(NamedTuple):
    title: str
    options: dict[str, Any]


def charts(report: Report) -> Iterator[Chart]:
    """Those that have something to show."""
    runs, labels = report.runs, report.labels
    shares = {
        "Wins if dealt the card": [{c.name: c.dealt_win_share for c in r.cards} for r in runs],
        "Wins by seat": [{w.name: w.share for w in run.wins_by_seat} for run in runs],
        "Wins by bot": [{w.name: w.share for w in run.wins_by_bot} for run in runs],
    }
    for title, estimates in shares.items():
        rows = [{name: _whiskers(each) for name, each in row.items()} for row in estimates]
        if any(any(row.values()) for row in rows):
            yield Chart(f"{title} (%), with 95% intervals", _options("boxplot", labels, rows))
    cards = commonest_busts(runs)
    busts = [{c: _percent(run.busts_by_card.get(c, 0), run.busts) for c in cards} for run in runs]
    for title, bars in (
        ("Games by their length in moves", _lengths(runs)),
        ("Busts by card", busts),
    ):
        if any(any(row.values()) for row in bars):
            yield Chart(f"{title} (%)", _options("bar", labels, bars))


def _whiskers(share: Estimate) -> list[float | None]:
    """A box plot with no box is a mark at the value, and a line from one end to the other."""
    if share.value is None or share.low is None or share.high is None:
        return []
    return [_percent(each, 1) for each in (share.low, *[share.value] * 3, share.high)]


def _lengths(runs: Sequence[Run]) -> list[dict[str, float | None]]:
    starts, counts = binned([run.game_length for run in runs], _BINS)
    names = [str(low) if starts.step == 1 else f"{low}-{low + starts.step - 1}" for low in starts]
    return [
        {name: _percent(n, sum(row)) for name, n in zip(names, row, strict=True)} for row in counts
    ]


def _percent(part: float, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def _options(kind: str, labels: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    clipped = {**_TEXT, "width": 130, "overflow": "truncate"}
    is_bar = kind == "bar"
    # Every card and seat is named, at a slant if there are many.
    slanted = {"interval": 0, "rotate": 45 * (len(names) > 8), "width": 70}
    return {
        "color": _COLOURS[-len(labels) :],
        "animation": False,
        "grid": {"left": 40, "right": 12, "top": 36, "bottom": 28},
        "legend": {"top": 0, "textStyle": clipped},
        "tooltip": {"trigger": "axis", "confine": True, "show": is_bar},
        "xAxis": {
            "type": "category",
            "data": names,
            "axisLabel": clipped | ({} if is_bar else slanted),
        },
        "yAxis": {
            "scale": not is_bar,
            "axisLabel": _TEXT,
            "splitLine": {"lineStyle": {"color": "#ffffff1f"}},
        },
        "series": [
            {
                "type": kind,
                "name": label,
                "data": [row.get(name, None if is_bar else []) for name in names],
                **(
                    {}
                    if is_bar
                    else {"boxWidth": [4, 16], "itemStyle": {"color": colour, "borderWidth": 2}}
                ),
            }
            for label, row, colour in zip(labels, rows, _COLOURS[-len(labels) :], strict=True)
        ],
    }
