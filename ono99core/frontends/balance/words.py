"""What a report says, as plain text that the terminal and the page each lay out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...simulate import (
    CardFigures,
    Difference,
    Estimate,
    Lengths,
    Report,
    Run,
    Tuning,
    Wins,
    as_text,
)
from .conclusions import conclusions
from .numbers import NOTHING, minutes, number, percent
from .tuning import is_tuning, tuning_findings, tuning_heading

NOTES = (
    "Brackets hold 95% intervals. Seat 0 starts the game. Several winners split a game between "
    "them, and a game stopped at the move cap has no winner and no length. 'Held' counts the "
    "moves that a card waits in its holder's hand for each time that it is played."
)
STAR_NOTE = "* differs from the first ruleset beyond chance, allowing for the number of tests."

_MOST_CARDS = 12


class Cell(NamedTuple):
    value: str
    interval: str = ""
    differs: bool = False


class Section(NamedTuple):
    title: str
    rows: dict[str, list[Cell]]


def sections(report: Report) -> list[Section]:
    """The table, which has a column for each run."""
    runs = report.runs
    starred = {
        (each.measure, each.runs[1])
        for each in report.differences
        if each.beyond_chance and each.runs[0] == 0
    }

    def plain(value: Callable[[Run], object]) -> list[Cell]:
        return [Cell(str(value(run))) for run in runs]

    def estimates(measure: str) -> list[Cell]:
        return [
            _cell(run.measures.get(measure), _shown(measure), (measure, place) in starred)
            for place, run in enumerate(runs)
        ]

    def wins(of: Callable[[Run], Sequence[Wins]]) -> dict[str, list[Cell]]:
        names = dict.fromkeys(each.name for run in runs for each in of(run))
        return {name: estimates(f"wins of {name}") for name in names}

    played = {
        "players": plain(lambda run: run.players),
        "games": plain(lambda run: f"{run.games:,}"),
        "moves": plain(lambda run: f"{run.moves:,}"),
        "stopped at the cap": plain(lambda run: f"{run.unfinished:,}"),
        "shared wins": [_cell(run.shared_wins, percent) for run in runs],
    }
    each_game = {name: estimates(f"{name} a game") for name in ("rounds", "busts", "reshuffles")}
    found = [
        Section("Played", played),
        Section("Wins by seat", wins(lambda run: () if run.wins_by_team else run.wins_by_seat)),
        Section("Wins by team", wins(lambda run: run.wins_by_team)),
        Section("Wins by bot", wins(lambda run: run.wins_by_bot if run.wins_by_bot[1:] else ())),
        Section("Minutes a game", {"mean": [_cell(run.minutes, minutes) for run in runs]}),
        Section("Moves a game", _spread(estimates("moves a game"), [r.game_length for r in runs])),
        Section(
            "Moves a round", _spread(estimates("moves a round"), [r.round_length for r in runs])
        ),
        Section("In a game", each_game),
        Section("Wins if dealt it", _by_card(runs, lambda c: _cell(c.dealt_win_share, percent))),
        Section("Plays a game", _by_card(runs, _play_of)),
        Section("Busts by card", _busts(runs)),
    ]
    return [section for section in found if section.rows]


def findings(report: Report) -> dict[str, list[str]]:
    """Sentences, by the ruleset or the pair that they are about."""
    if isinstance(report, Tuning) and is_tuning(report):
        return {tuning_heading(report): list(tuning_findings(report))}
    found = {
        label: list(conclusions(run)) for label, run in zip(report.labels, report.runs, strict=True)
    }
    for (first, second), differences in groupby(report.differences, lambda each: each.runs):
        title = f"{report.labels[second]}, against {report.labels[first]}"
        found[title] = list(_between(list(differences)))
    return found


def heading(report: Report) -> str:
    """How to get the same figures again."""
    run = report.runs[0]
    varied = report.varied if isinstance(report, Tuning) else ()
    fixed = as_text({key: value for key, value in run.settings.items() if key not in varied})
    said = f"Bots: {', '.join(run.bots)}. Seed: {run.seed}. Move cap: {run.max_moves:,}."
    return f"{said} Set: {fixed}." if fixed else said


def commonest_busts(runs: Sequence[Run]) -> list[str]:
    """The cards that have the largest share of any run's busts, largest first."""
    shares = [(n / run.busts, card) for run in runs for card, n in run.busts_by_card.items()]
    ranked = dict.fromkeys(card for _, card in sorted(shares, key=lambda pair: -pair[0]))
    return list(ranked)[:_MOST_CARDS]


def _between(differences: Sequence[Difference]) -> Iterator[str]:
    beyond = [each for each in differences if each.beyond_chance]
    for each in beyond:
        before, after = each.values
        show = _shown(each.measure)
        way = "up" if (after or 0) > (before or 0) else "down"
        measure = each.measure[0].upper() + each.measure[1:]
        yield f"{measure}: {way} from {show(before)} to {show(after)}, beyond chance."
    if not beyond:
        yield "No difference is beyond chance; more games could show a smaller one."
    elif len(beyond) < len(differences):
        yield "No other difference is beyond chance."


def _spread(means: list[Cell], lengths: Sequence[Lengths]) -> dict[str, list[Cell]]:
    def cells(text: str) -> list[Cell]:
        return [Cell(text.format(each) if each.histogram else NOTHING) for each in lengths]

    return {
        "mean": means,
        "median": cells("{0.median:,}"),
        "middle 80%": cells("{0.p10:,} to {0.p90:,}"),
        "all": cells("{0.min:,} to {0.max:,}"),
    }


def _busts(runs: Sequence[Run]) -> dict[str, list[Cell]]:
    cards = commonest_busts(runs)
    counts = {card: [run.busts_by_card.get(card, 0) for run in runs] for card in cards}
    rest = [run.busts - sum(run.busts_by_card.get(card, 0) for card in cards) for run in runs]
    if any(rest):
        counts["other cards:"] = rest  # No card's name has a colon.
    return {
        card: [
            Cell(percent(count / run.busts) if count else NOTHING)
            for count, run in zip(row, runs, strict=True)
        ]
        for card, row in counts.items()
    }


def _shown(measure: str) -> Callable[[float | None], str]:
    return percent if measure.startswith(("wins of ", "unfinished")) else number


def _by_card(runs: Sequence[Run], cell: Callable[[CardFigures], Cell]) -> dict[str, list[Cell]]:
    cells = [{card.name: cell(card) for card in run.cards} for run in runs]
    names = dict.fromkeys(name for each in cells for name in each)
    return {name: [each.get(name, Cell(NOTHING)) for each in cells] for name in names}


def _play_of(card: CardFigures) -> Cell:
    held = "" if card.moves_held is None else f"(held {card.moves_held:,.1f})"
    return Cell(number(card.plays_per_game), held)


def _cell(
    estimate: Estimate | None, show: Callable[[float | None], str], differs: bool = False
) -> Cell:
    if estimate is None or estimate.value is None:
        return Cell(NOTHING)
    ends = ", ".join(show(end).removesuffix("%") for end in (estimate.low, estimate.high))
    return Cell(show(estimate.value), "" if estimate.low is None else f"[{ends}]", differs)
