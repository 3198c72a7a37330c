"""A balance report: who played, what the games show, and then the charts and the figures."""

import shlex
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby

from ...common import listed
from ...common.document import Block, Bullets, Cell, Code, Heading, Paragraph, Table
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
from ..pages import as_html, signature, whole_page
from .charts import bust_shares, charts
from .conclusions import NOTHING, conclusions, minutes, number, percent, side_of, sides
from .tuning import tuning_blocks

_HABITS = {
    "random": "plays any card, even one that goes bust",
    "safe": "plays any card that does it no harm",
    "greedy": "saves its best cards, and pushes the total up",
    "search": "thinks ahead, by trying out each of its moves",
}
_NOTES = (
    "A move is one player's decision, usually one card. Seat 0 plays first.",
    "A range in brackets is where the true figure probably lies (a 95% confidence interval). More "
    "games make it narrower.",
    "Several winners split a game between them. An unfinished game has no winner and no length.",
    "'Waits' is how many moves its holder makes with the card in hand, for each time it is played.",
)
_STAR = "* marks a difference from the first ruleset that is too large to be luck."

Rows = dict[str, list[Cell]]


def balance_document(report: Report, told_last: Collection[str] = ()) -> Iterator[Block]:
    """`told_last` has the labels of any rulesets that are there only to be compared with."""
    yield Paragraph(" ".join(_who_played(report)))
    if isinstance(report, Tuning) and (report.varied or (report.runs[1:] and report.minutes)):
        yield from tuning_blocks(report)
    else:
        for title, sentences in sorted(_findings(report), key=lambda each: each[0] in told_last):
            yield from (Heading(title), Bullets(list(sentences)))
        yield Heading("The figures", 2)
        yield from charts(report)
        yield (table := _table(report))
        has_star = any(cell.tone for row in table.rows for cell in row)
        yield from (Heading("How to read the figures"), Bullets([*_NOTES, *[_STAR][:has_star]]))
    yield Paragraph(f"For the same figures again, use --seed {shlex.quote(report.runs[0].seed)}.")
    if isinstance(report, Tuning) and report.best:
        yield Code(f"# The nearest, to save as a file:\n{report.best}")


def balance_page(report: Report) -> str:
    title = f"Balance of {listed(list(dict.fromkeys(run.ruleset for run in report.runs)))}"
    body = as_html([Heading(title, 1), *balance_document(report)])
    return whole_page(
        title, "simulate", f'<main class="document">{body}</main>', "balance/page.css"
    )


def is_balance_page(text: str) -> bool:
    return signature("simulate") in text


def _who_played(report: Report) -> Iterator[str]:
    run, games = report.runs[0], {f"{run.games:,}" for run in report.runs}
    sizes = listed([str(size) for size in sorted({run.players for run in report.runs})], "or")
    many = min(games) if len(games) == 1 else f"up to {max(run.games for run in report.runs):,}"
    played = f"{many} {'game' if many == '1' else 'games'}{' of each' if report.runs[1:] else ''}"
    yield f"Bots, which are computer players, played {played}, with {sizes} players in a game."
    for bot in dict.fromkeys(run.bots):
        yield f"The bot called {bot} {_HABITS.get(bot, 'is your own')}."
    varied = report.varied if isinstance(report, Tuning) else ()
    if fixed := as_text({key: value for key, value in run.settings.items() if key not in varied}):
        yield f"The rules were changed to {fixed}."


def _findings(report: Report) -> Iterator[tuple[str, Iterator[str]]]:
    """Sentences, under the ruleset or the pair that they are about."""
    yield from zip(report.labels, map(conclusions, report.runs), strict=True)
    for (first, second), differences in groupby(report.differences, lambda each: each.runs):
        yield f"{report.labels[second]}, against {report.labels[first]}", _between([*differences])


def _between(differences: Sequence[Difference]) -> Iterator[str]:
    beyond = [each for each in differences if each.beyond_chance]
    for each in beyond:
        (before, after), show = each.values, _shown(each.measure)
        way = "up" if (after or 0) > (before or 0) else "down"
        measure = each.measure[0].upper() + each.measure[1:]
        yield f"{measure}: {way} from {show(before)} to {show(after)}."
    if not beyond:
        yield "Every difference could be luck. More games could show a small one."
    else:
        others = " Any other could be." if len(beyond) < len(differences) else ""
        yield f"Each difference above is too large to be luck.{others}"


def _table(report: Report) -> Table:
    """It has a column for each run."""
    runs = report.runs
    starred = {
        (d.measure, d.runs[1]) for d in report.differences if d.beyond_chance and not d.runs[0]
    }

    def counts(value: Callable[[Run], int]) -> list[Cell]:
        return [Cell(f"{value(run):,}") for run in runs]

    def estimates(measure: str) -> list[Cell]:
        return [
            _cell(run.measures.get(measure), _shown(measure), (measure, place) in starred)
            for place, run in enumerate(runs)
        ]

    def wins(of: Callable[[Run], Sequence[Wins]]) -> Rows:
        return {each.name: estimates(f"wins of {each.name}") for run in runs for each in of(run)}

    def by_card(cell: Callable[[CardFigures], Cell]) -> Rows:
        return _by_name([{card.name: cell(card) for card in run.cards} for run in runs])

    sections = {
        "Played": {
            "players": counts(lambda run: run.players),
            "games": counts(lambda run: run.games),
            "moves": counts(lambda run: run.moves),
            "unfinished games": counts(lambda run: run.unfinished),
            "shared wins": [_cell(run.shared_wins, percent) for run in runs],
        },
        "Seats of each team": _by_name([_seats_of_teams(run) for run in runs]),
        f"Wins by {side_of(*runs)}": wins(sides),
        "Wins by bot": wins(lambda run: run.wins_by_bot if run.wins_by_bot[1:] else ()),
        "In an average game": {
            "minutes": [_cell(run.minutes, minutes) for run in runs],
            **{name: estimates(f"{name} a game") for name in ("rounds", "busts", "reshuffles")},
        },
        "Moves in a game": _spread(estimates("moves a game"), [r.game_length for r in runs]),
        "Moves in a round": _spread(estimates("moves a round"), [r.round_length for r in runs]),
        "Wins when dealt the card": by_card(lambda card: _cell(card.dealt_win_share, percent)),
        "Times played in an average game": by_card(_plays),
        "Busts by card": _by_name(
            [{card: Cell(percent(part)) for card, part in e.items()} for e in bust_shares(runs)]
        ),
    }
    rows: list[list[Cell]] = []
    for title, named in sections.items():
        if named:
            rows += [[Cell(title)], *([Cell(name), *cells] for name, cells in named.items())]
    return Table(["", *report.labels], rows)


def _by_name(of_runs: Sequence[dict[str, Cell]]) -> Rows:
    names = dict.fromkeys(name for cells in of_runs for name in cells)
    return {name: [cells.get(name, Cell(NOTHING)) for cells in of_runs] for name in names}


def _seats_of_teams(run: Run) -> dict[str, Cell]:
    seats, teams = list(map(str, range(run.players))), run.wins_by_team
    return {team.name: Cell(listed(seats[at :: len(teams)])) for at, team in enumerate(teams)}


def _spread(averages: list[Cell], lengths: Sequence[Lengths]) -> Rows:
    def cells(text: str) -> list[Cell]:
        return [Cell(text.format(each) if each.histogram else NOTHING) for each in lengths]

    return {
        "average": averages,
        "median": cells("{0.median:,.10g}"),
        "8 in 10 take": cells("{0.p10:,} to {0.p90:,}"),
        "all take": cells("{0.min:,} to {0.max:,}"),
    }


def _shown(measure: str) -> Callable[[float | None], str]:
    return percent if measure.startswith(("wins of ", "unfinished")) else number


def _plays(card: CardFigures) -> Cell:
    waits = "" if card.moves_held is None else f"(waits {card.moves_held:,.1f})"
    return Cell(number(card.plays_per_game), waits)


def _cell(
    estimate: Estimate | None, show: Callable[[float | None], str], is_starred: bool = False
) -> Cell:
    if estimate is None or estimate.value is None:
        return Cell(NOTHING)
    ends = " to ".join(show(end).removesuffix("%") for end in (estimate.low, estimate.high))
    value, note = show(estimate.value), "" if estimate.low is None else f"({ends})"
    return Cell(f"{value}*", note, "doubt") if is_starred else Cell(value, note)
