"""What a tuning report says: its conclusions, and a line for each combination."""

from collections.abc import Iterator, Sequence

from ...common import counted
from ...simulate import Report, Run, Tuning, Wins, as_text
from .conclusions import largest_edge
from .numbers import NOTHING, minutes, number, percent

TUNING_NOTES = (
    "A length is the mean of the games that finished, and 'most' are the middle 80% of them. A "
    "seat or bot is named if it wins more than its share beyond chance; 'within N' is the largest "
    "edge, in percentage points, that the games leave possible, and '?' is that they cannot tell."
)


def is_tuning(report: Report) -> bool:
    """Whether it gets a line for each run, rather than a column."""
    return isinstance(report, Tuning) and bool(
        report.varied or (report.runs[1:] and report.minutes)
    )


def tuning_findings(report: Tuning) -> Iterator[str]:
    runs = dict(zip(report.labels, report.runs, strict=True))
    lengths = {label: run.minutes.value for label, run in runs.items() if run.minutes.value}
    assumed = f"if a move takes {report.runs[0].seconds_a_move:g} s"
    if any(run.interrupted for run in report.runs):
        yield "Interrupted: these figures are of the games that had been played."
    if not lengths:
        yield "No game finished, so these runs cannot tell how long a game lasts."
    elif report.minutes is not None:
        best = report.labels[0]
        nearest = f"Nearest to {report.minutes:g} minutes, {assumed}"
        yield f"{nearest}: {best}, at about {minutes(lengths[best])}."
    else:
        ends = (pick(lengths, key=lengths.__getitem__) for pick in (min, max))
        low, high = (f"{minutes(lengths[label])} ({label})" for label in ends)
        yield f"In minutes, {assumed}, a game lasts from about {low} to {high}."
    for each in report.refused:
        yield f"Not played: {report.label(each)}: {each.reason}."


def tuning_rows(report: Tuning) -> list[list[str]]:
    """The headings, and then a row for each run. A column that says nothing is left out."""
    runs = report.runs
    columns = {
        **({"ruleset": [run.ruleset for run in runs]} if report.names_rulesets else {}),
        **{
            key: [as_text({key: run.settings[key]}).removeprefix(f"{key}=") for run in runs]
            for key in report.varied
        },
        "minutes": [minutes(run.minutes.value) for run in runs],
        "most": [_most(run) for run in runs],
        "moves": [number(run.game_length.mean.value) for run in runs],
        "best seat": [_best(run, run.wins_by_seat).removeprefix("seat ") for run in runs],
        "best bot": [_best(run, run.wins_by_bot) if run.wins_by_bot[1:] else "" for run in runs],
        "shared wins": [_if_any(run.shared_wins.value) for run in runs],
        "unfinished": [_if_any(run.unfinished_share.value) for run in runs],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    return [list(shown), *map(list, zip(*shown.values(), strict=True))]


def tuning_heading(report: Tuning) -> str:
    run = report.runs[0]
    tables = {each.players for each in report.runs}
    players = f", {run.players} players" if len(tables) == 1 else ""
    return f"{counted(len(report.runs), 'combination')} of {run.games:,} games{players}"


def _most(run: Run) -> str:
    low, high, per_move = run.game_length.p10, run.game_length.p90, run.seconds_a_move / 60
    if low is None or high is None:
        return NOTHING
    return f"{minutes(low * per_move)} to {minutes(high * per_move)}"


def _best(run: Run, wins: Sequence[Wins]) -> str:
    if run.all_tied and run.all_tied == run.games - run.unfinished:
        return "all tie"
    best = max(wins, key=lambda each: (each.share.value or 0) - each.fair)
    if best.beyond_chance:
        return f"{best.name}: {percent(best.share.value)}"
    edge = largest_edge(wins)
    return "?" if edge is None else f"within {edge * 100 + 0.05:.1f}"


def _if_any(share: float | None) -> str:
    return percent(share) if share else ""
