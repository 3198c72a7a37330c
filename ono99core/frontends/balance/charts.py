"""The report's charts, as SVG."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...common import printable
from ...simulate import Lengths, Report, Run, Tuning, Wins
from .bins import binned
from .tuning import is_tuning
from .words import commonest_busts

_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#555555", "#882255", "#999933", "#332288"),
)
_MARKERS = "osD^vPX"
_BINS = 40
_MOST_CARDS = 20
_LONGEST_LABEL = 32
# Text stays text, for the browser's fonts to draw, and a card named $x$ is no formula.
_SETTINGS: Any = {"svg.fonttype": "none", "text.parse_math": False, "text.usetex": False}


def charts(report: Report) -> Iterator[tuple[str, str]]:
    """Each chart's title and SVG. One with nothing to show is left out."""
    if isinstance(report, Tuning) and is_tuning(report):
        if any(run.minutes.value for run in report.runs):
            size = (8.0, 1 + 0.28 * len(report.runs))
            yield "Length of a game", _svg("tuning", partial(_minutes, report=report), (), size)
        return
    runs, size = report.runs, (5.6, 3.2 + 0.2 * ceil(len(report.runs) / 2))
    won = [run.games > run.unfinished for run in runs]
    wanted: dict[str, tuple[bool, Callable[[Axes], None]]] = {
        "Wins by seat": (any(won), lambda axes: _wins(axes, [r.wins_by_seat for r in runs])),
        "Wins by bot": (
            any(won) and len(runs[0].wins_by_bot) > 1,
            lambda axes: _wins(axes, [r.wins_by_bot for r in runs]),
        ),
        "Length of a game": (any(won), lambda axes: _lengths(axes, [r.game_length for r in runs])),
        "Length of a round": (
            any(run.rounds for run in runs),
            lambda axes: _lengths(axes, [r.round_length for r in runs]),
        ),
        "Wins of a player who is dealt the card": (any(won), lambda axes: _cards(axes, runs)),
        "Busts by card": (any(run.busts for run in runs), lambda axes: _busts(axes, runs)),
    }
    for number, (title, (has_data, draw)) in enumerate(wanted.items()):
        if has_data:
            yield title, _svg(f"chart{number}", draw, report.labels, size)


def _svg(
    name: str, draw: Callable[[Axes], None], labels: Sequence[str], size: tuple[float, float]
) -> str:
    file = io.StringIO()
    with rc_context(_SETTINGS | {"svg.hashsalt": name}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=size, layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
        axes.set_axisbelow(True)
        draw(axes)
        handles, _ = axes.get_legend_handles_labels()
        shown = [_short(label) for label in labels]
        if shown:
            figure.legend(handles, shown, loc="outside upper center", ncols=2, frameon=False)
        nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(file, format="svg", metadata=nothing)
    svg = file.getvalue()
    # Every figure numbers its groups alike, and one page may not repeat an id.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def _wins(axes: Axes, runs: Sequence[Sequence[Wins]]) -> None:
    """A point and its interval for each, and a grey bar at the share that luck would give."""
    names = list(dict.fromkeys(each.name for wins in runs for each in wins))
    for place, wins in enumerate(runs):
        shown = [each for each in wins if each.share.value is not None]
        across = [names.index(each.name) + _offset(place, len(runs)) for each in shown]
        lows, highs = [e.share.low or 0 for e in shown], [e.share.high or 0 for e in shown]
        axes.plot(across, [each.fair for each in shown], "_", color="#999", markersize=16)
        axes.vlines(across, lows, highs, color=_colour(place), linewidth=2)
        values, marker = [each.share.value or 0 for each in shown], _MARKERS[place % len(_MARKERS)]
        axes.plot(across, values, marker, color=_colour(place), label="run")
    _name_columns(axes, [name.removeprefix("seat ") for name in names] if len(names) > 8 else names)
    axes.set_ylabel("share of the wins (grey: by luck alone)")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _cards(axes: Axes, runs: Sequence[Run]) -> None:
    """The cards that are furthest from a fair share in any run, in the ruleset's order."""
    cards = [card for run in runs for card in run.cards if card.dealt_win_share.value is not None]
    cards.sort(key=lambda card: -abs((card.dealt_win_share.value or 0) - card.fair))
    shown = list(dict.fromkeys(card.name for card in cards))[:_MOST_CARDS]
    as_wins = [
        [Wins(c.name, 0, c.dealt_win_share, c.fair, False) for c in run.cards if c.name in shown]
        for run in runs
    ]
    _wins(axes, as_wins)


def _minutes(axes: Axes, report: Tuning) -> None:
    for place, run in enumerate(report.runs):
        lengths, per_move = run.game_length, run.seconds_a_move / 60
        if run.minutes.value and lengths.p10 and lengths.p90:
            axes.hlines(place, lengths.p10 * per_move, lengths.p90 * per_move, color=_colour(0))
            axes.plot(run.minutes.value, place, "o", color=_colour(0))
    if report.minutes:
        axes.axvline(report.minutes, color=_colour(5), linestyle="--")
    axes.set_yticks(range(len(report.runs)), [_short(label, 60) for label in report.labels])
    axes.set(ylim=(len(report.runs) - 0.5, -0.5), xlim=(0, None))
    pace = f"{report.runs[0].seconds_a_move:g} s a move"
    axes.set_xlabel(f"minutes at {pace}: the mean, and the middle 80%")


def _lengths(axes: Axes, runs: Sequence[Lengths]) -> None:
    starts, counts = binned(runs, _BINS)
    edges = [start - 0.5 for start in (*starts, starts[-1] + starts.step)]
    for place, row in enumerate(counts):
        shares = [count / (sum(row) or 1) for count in row]
        axes.stairs(shares, edges, color=_colour(place), fill=True, alpha=0.15)
        axes.stairs(shares, edges, color=_colour(place), linewidth=1.8, label="run")
    axes.set_xlabel("moves")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _busts(axes: Axes, runs: Sequence[Run]) -> None:
    cards = commonest_busts(runs)
    for place, run in enumerate(runs):
        across = [number + _offset(place, len(runs)) for number in range(len(cards))]
        shares = [run.busts_by_card.get(card, 0) / (run.busts or 1) for card in cards]
        axes.bar(across, shares, 0.7 / len(runs), color=_colour(place), label="run")
    _name_columns(axes, cards)
    axes.set_ylabel("share of the busts")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _name_columns(axes: Axes, names: Sequence[str]) -> None:
    shown = [_short(name, 16) for name in names]
    is_crowded = len(shown) * max(map(len, shown)) > 56
    axes.set_xticks(range(len(shown)), shown, rotation=90 if is_crowded else 0)
    axes.set_xlim(-0.6, len(shown) - 0.4)


def _short(name: str, most: int = _LONGEST_LABEL) -> str:
    text = printable(name)
    return text if len(text) <= most else text[: most - 3] + "..."


def _offset(place: int, runs: int) -> float:
    return (place - (runs - 1) / 2) * 0.7 / runs


def _colour(place: int) -> str:
    return _COLOURS[place % len(_COLOURS)]
