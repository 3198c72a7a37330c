"""A report from `verify`, arranged for people. The terminal and the browser each lay it out."""

from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING

from ..common import counted, listed

if TYPE_CHECKING:
    from ..verify import Report, Result

_HEADINGS = {
    "invariant": "The engine, playing this ruleset",
    "termination": "Rounds and games",
    "claim": "Claims",
    "advice": "Advice",
}
_PLAYERS = {"round-can-end": "{} players in", "round-is-bounded": "dealt to {} players"}


def sections(report: "Report") -> dict[str, list[tuple[str, "Result"]]]:
    """Titled rows, by heading. Those that say the same of several numbers of players become one."""
    found: dict[str, list[tuple[str, Result]]] = {heading: [] for heading in _HEADINGS.values()}
    # A number of players that only a forfeit reaches is left to the JSON.
    shown = (r for r in report.results if (r.kind, r.verdict) != ("termination", "vacuous"))
    for _, alike in groupby(shown, lambda r: (r.name, r.verdict, r.detail, r.witness)):
        first, *others = alike
        span = f"{first.players} to {others[-1].players}" if others else first.players
        players = _PLAYERS.get(first.name, "{} players").format(span)
        title = f"{first.name}, {players}" if first.players else first.name
        found[_HEADINGS[first.kind]].append((title, first))
    return {heading: rows for heading, rows in found.items() if rows}


def summary(report: "Report", strict: bool = False) -> str:
    claims = Counter(result.verdict for result in report.results if result.kind == "claim")
    tally = listed([f"{number} {verdict}" for verdict, number in claims.items()])
    said = f"{counted(claims.total(), 'claim')}: {tally}" if claims else "The ruleset has no claims"
    others = dict.fromkeys(r.name for r in report.results if r.kind != "claim" and r.fails(strict))
    also = f" Refuted: {listed(list(others))}." if others else ""
    undecided = Counter(
        result.name
        for result in report.results
        if result.kind == "termination" and result.verdict in ("tested", "unknown")
    )
    if sizes := [f"{name} at {counted(n, 'table size')}" for name, n in undecided.items()]:
        also += f" Undecided: {listed(sizes)}."
    if any(result.kind == "advice" for result in report.results):
        also += " See the advice."
    return f"{'Passed' if report.passed(strict) else 'Failed'}. {said}.{also}"
