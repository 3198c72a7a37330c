"""What the charts of a balance report show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ...common.document import Chart, Mark
from ...simulate import CardFigures, Estimate, Lengths, Report, Run, Wins
from .conclusions import side_of, sides

_SHARES = "The dot is what happened, the line is where the truth probably lies, and grey is fair."
_MOST_BARS = 12
_MOST_CARDS = 20
_PART_WITH_EVEN_BARS = 0.99


def charts(report: Report) -> Iterator[Chart]:
    """Those that have something to show."""
    runs = report.runs

    def chart(title: str, key: str, of_runs: Sequence[Mapping[str, Mark | None]]) -> list[Chart]:
        names = dict.fromkeys(name for marks in of_runs for name in marks if marks[name])
        rows = {name: [marks.get(name) for marks in of_runs] for name in names}
        return [Chart(title, key, "%", report.labels, rows)] if rows else []

    by_bot = [_wins(run.wins_by_bot) if run.wins_by_bot[1:] else {} for run in runs]
    yield from chart(f"Wins by {side_of(*runs)}", _SHARES, [_wins(sides(run)) for run in runs])
    yield from chart("Wins by bot", _SHARES, by_bot)
    for whole, lengths in (
        ("game", [run.game_length for run in runs]),
        ("round", [run.round_length for run in runs]),
    ):
        key = f"How many of the {whole}s took that many moves."
        yield from chart(f"Length of a {whole}", key, _lengths(lengths))
    yield from chart("Wins when dealt the card", _SHARES, _cards(runs))
    busts = [{card: Mark(100 * part) for card, part in each.items()} for each in bust_shares(runs)]
    yield from chart("Busts by card", "How many of the busts were made with that card.", busts)


def bust_shares(runs: Sequence[Run]) -> list[dict[str, float]]:
    """Each run's share of busts by card, for the cards with the largest share of any run's."""
    shares = [(n / run.busts, card) for run in runs for card, n in run.busts_by_card.items()]
    ranked = dict.fromkeys(card for _, card in sorted(shares, key=lambda pair: -pair[0]))
    found = []
    for run in runs:
        counts = {card: run.busts_by_card.get(card, 0) for card in list(ranked)[:_MOST_BARS]}
        if len(ranked) > _MOST_BARS:
            counts["other cards:"] = run.busts - sum(counts.values())  # No card's name has a colon.
        found.append({card: count / run.busts for card, count in counts.items() if run.busts})
    return found


def _share(share: Estimate, fair: float) -> Mark | None:
    if share.value is None:
        return None
    return Mark(*(100 * (each or 0) for each in (share.value, share.low, share.high, fair)))


def _wins(wins: Sequence[Wins]) -> dict[str, Mark | None]:
    return {each.name: _share(each.share, each.fair) for each in wins}


def _cards(runs: Sequence[Run]) -> list[dict[str, Mark | None]]:
    """The cards that are furthest from a fair share in any run, in the ruleset's order."""

    def nearness(card: CardFigures) -> float:
        share = card.dealt_win_share.value
        return 0 if share is None else -abs(share - card.fair)

    ranked = sorted((card for run in runs for card in run.cards), key=nearness)
    shown = list(dict.fromkeys(card.name for card in ranked))[:_MOST_CARDS]
    return [
        {c.name: _share(c.dealt_win_share, c.fair) for c in run.cards if c.name in shown}
        for run in runs
    ]


def _lengths(runs: Sequence[Lengths]) -> list[dict[str, Mark]]:
    """Every run has the same bars. The last takes the few that are far longer than the rest."""
    if not (played := [each for each in runs if each.histogram]):
        return []
    least, most = min(each.min or 0 for each in played), max(each.max or 0 for each in played)
    usual_most = max(map(_usual_most, played))
    step = (usual_most - least) // _MOST_BARS + 1
    starts = range(least, usual_most + 1, step)
    ends = [*(start - 1 for start in starts[1:]), most]
    names = [f"{a:,}" if a == b else f"{a:,} to {b:,}" for a, b in zip(starts, ends, strict=True)]
    found = []
    for each in runs:
        counts = Counter[str]()
        for length, count in each.histogram:
            counts[names[min((length - least) // step, len(names) - 1)]] += count
        found.append({name: Mark(100 * counts[name] / counts.total()) for name in names if counts})
    return found


def _usual_most(lengths: Lengths) -> int:
    left = _PART_WITH_EVEN_BARS * sum(count for _, count in lengths.histogram)
    return next(length for length, count in lengths.histogram if (left := left - count) <= 0)
