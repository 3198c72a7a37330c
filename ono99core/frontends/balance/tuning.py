"""What a tuning report says: its conclusions, and a line for each combination."""

from collections.abc import Iterator, Sequence

from ...common import counted
from ...common.document import Block, Bullets, Cell, Chart, Heading, Mark, Paragraph, Table
from ...simulate import Run, Tuning, Wins, as_text
from .conclusions import (
    NOTHING,
    bounds,
    minutes,
    pace,
    percent,
    side_of,
    sides,
    usual_minutes,
)


def tuning_blocks(report: Tuning) -> Iterator[Block]:
    yield Heading(counted(len(report.runs) + len(report.refused), "combination"))
    yield Bullets(list(_findings(report)))
    rows = {
        label: [Mark(run.minutes.value, *usual_minutes(run), report.minutes)]
        for label, run in zip(report.labels, report.runs, strict=True)
        if run.minutes.value
    }
    if rows:
        aim = " Grey is the length that you asked for." if report.minutes else ""
        key = f"The dot is the average, and 8 games in 10 are on the line.{aim}"
        yield Chart("Minutes a game", key, "", ["average"], rows)
    yield _table(report)
    yield Paragraph(
        "Minutes and moves are averages, and 'most take' holds 8 games in 10. A best "
        f"{side_of(*report.runs)} or bot is named, with its share of the wins, only if luck cannot "
        "explain its lead. Otherwise 'none above' gives the most that any of them could be "
        "winning, and 'cannot tell' calls for more games.",
        "quiet",
    )


def _findings(report: Tuning) -> Iterator[str]:
    runs = dict(zip(report.labels, report.runs, strict=True))
    lengths = {label: run.minutes.value for label, run in runs.items() if run.minutes.value}
    if any(run.interrupted for run in report.runs):
        yield "Interrupted: these figures are of the games that had been played."
    if not lengths:
        yield "No game finished, so these runs cannot tell how long a game lasts."
    elif report.minutes is not None:
        best = report.labels[0]
        nearest = f"Nearest to {report.minutes:g} minutes, {pace(report.runs[0])}"
        yield f"{nearest}: {best}, at about {minutes(lengths[best])} minutes."
    else:
        ends = (pick(lengths, key=lengths.__getitem__) for pick in (min, max))
        low, high = (f"{minutes(lengths[label])} minutes ({label})" for label in ends)
        yield f"A game lasts from about {low} to {high}, {pace(report.runs[0])}."
    for each in report.refused:
        yield f"Not played: {report.label(each)}: {each.reason}."


def _table(report: Tuning) -> Table:
    """A column that says nothing is left out."""
    runs = report.runs
    is_named = report.names_rulesets or not report.varied
    keys = {"ruleset": [run.ruleset for run in runs]} if is_named else {}
    for key in report.varied:
        keys[key] = [as_text({key: run.settings[key]}).removeprefix(f"{key}=") for run in runs]
    figures = {
        "minutes": [minutes(run.minutes.value) for run in runs],
        "most take": [_most(run) for run in runs],
        "moves": [_whole(run.game_length.mean.value) for run in runs],
        f"best {side_of(*runs)}": [_best(run, sides(run)) for run in runs],
        "best bot": [_best(run, run.wins_by_bot) if run.wins_by_bot[1:] else "" for run in runs],
        "shared wins": [_if_any(run.shared_wins.value) for run in runs],
        "unfinished": [_if_any(run.unfinished_share.value) for run in runs],
    }
    shown = keys | {title: cells for title, cells in figures.items() if any(cells)}
    rows = [list(map(Cell, row)) for row in zip(*shown.values(), strict=True)]
    return Table(list(shown), rows, len(keys))


def _most(run: Run) -> str:
    return " to ".join(map(minutes, usual_minutes(run))) if run.minutes.value else NOTHING


def _best(run: Run, wins: Sequence[Wins]) -> str:
    if run.all_tied and run.all_tied == run.games - run.unfinished:
        return "all tie"
    best = max(wins, key=lambda each: (each.share.value or 0) - each.fair)
    if best.beyond_chance:
        return f"{best.name}: {percent(best.share.value)}"
    return f"none above {ends[1]}" if (ends := bounds(wins)) else "cannot tell"


def _whole(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


def _if_any(share: float | None) -> str:
    return percent(share) if share else ""
