"""The rows from `verify`, in an author's words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ..common import counted, listed
from ..common.document import Example, Finding, Tone

if TYPE_CHECKING:
    from ..verify import Report, Result

_LABELS = {"vacuous": "empty"}
_TONES: dict[str, Tone] = {"proved": "good", "tested": "strong", "bounds": "strong"}
_CANNOT_GET_STUCK = "the game cannot get stuck"
_BOUNDS = {"round-is-bounded": "the longest round", "game-ends": "the longest game"}
_NO_BOUND = {"refuted": "endless", "unknown": "not known"}


class Line(NamedTuple):
    """What is said of one row or of several. `label` is a verdict, or `advice`, or `bounds`."""

    label: str
    title: str
    detail: str
    rows: Sequence["Result"]

    def fails(self, strict: bool = False) -> bool:
        return any(row.fails(strict) for row in self.rows)

    def finding(self, strict: bool = False) -> Finding:
        examples = [Example(r.witness, self.title, _why(r)) for r in self.rows if r.witness]
        if self.fails(strict):
            return Finding(self.title, self.label.upper(), self.detail, "bad", examples)
        tone = _TONES.get(self.label, "doubt")
        return Finding(self.title, self.label, self.detail, tone, examples)


def lines(results: Sequence["Result"]) -> Iterator[Line]:
    """Rows that say the same of several numbers of players become one, as do the engine's."""
    # A number of players that only a forfeit reaches is left to the JSON.
    shown = (r for r in results if (r.kind, r.verdict) != ("termination", "vacuous"))
    for (kind, name), group in groupby(shown, _subject):
        rows = list(group)
        if kind == "invariant":
            yield from _of_the_engine(rows)
        elif name in _BOUNDS:
            yield Line("bounds", _BOUNDS[name], _bounds(rows), rows)
        elif kind == "termination":
            for _, alike in groupby(rows, lambda row: (row.verdict, row.detail)):
                same = list(alike)
                yield _line(same, f"{_CANNOT_GET_STUCK}, with {_span(same)} players in")
        elif kind == "advice":
            yield from (Line("advice", row.detail, "", [row]) for row in rows)
        else:
            yield from (_line([row], row.name) for row in rows)


def _why(row: "Result") -> str:
    """What the row's example game shows; for a claim, after the claim's own conditions."""
    for claim in row.witness.rules.claims if row.witness else ():
        if (row.kind, row.name) == ("claim", claim.name):
            parts = claim.model_dump(mode="json", exclude={"name"}, exclude_none=True)
            said = ", ".join(
                f"{key}: {value if isinstance(value, str) else ' and '.join(value)}"
                for key, value in parts.items()
            )
            return f"The claim is \u201c{said}\u201d. {row.detail}"
    return row.detail


def _subject(row: "Result") -> tuple[str, str]:
    return row.kind, "" if row.kind == "invariant" else row.name


def _line(rows: Sequence["Result"], title: str) -> Line:
    first = rows[0]
    detail = first.detail if first.verdict != "proved" or first.witness else ""
    return Line(_LABELS.get(first.verdict, first.verdict), title, detail, rows)


def _of_the_engine(rows: Sequence["Result"]) -> Iterator[Line]:
    for verdict in ("proved", "tested", "unknown"):
        if alike := [row for row in rows if row.verdict == verdict]:
            title = f"the engine plays this ruleset by the rules: {counted(len(alike), 'check')}"
            yield Line(verdict, title, ", ".join(row.name for row in alike), alike)
    yield from (_line([row], f"the engine: {row.name}") for row in rows if row.verdict == "refuted")


def _bounds(rows: Sequence["Result"]) -> str:
    def length(row: "Result") -> str:
        return _NO_BOUND.get(row.verdict) or f"at most {row.bound:,} moves"

    runs = (f"{_span(list(alike))} players: {said}" for said, alike in groupby(rows, length))
    return "; ".join(runs) + "."


def _span(rows: Sequence["Result"]) -> str:
    sizes = [row.players or 0 for row in rows]
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"{sizes[0]} to {sizes[-1]}"
    return listed(list(map(str, sizes)), "or")


def summary(report: "Report", strict: bool = False) -> str:
    """The answer, a count of the claims, and whatever else decided it."""
    results = report.results
    claims = Counter(_LABELS.get(r.verdict, r.verdict) for r in results if r.kind == "claim")
    tally = listed([f"{number} {verdict}" for verdict, number in claims.items()])
    said = f"{counted(claims.total(), 'claim')}: {tally}" if claims else "The ruleset has no claims"
    sentences = [report.answer(strict).capitalize(), said]
    endings = [row for row in results if row.kind == "termination"]
    if any(row.fails() for row in endings):
        sentences.append("The game can get stuck")
    elif any(row.is_undecided for row in endings):
        sentences.append("It is not known whether the game can get stuck")
    if any(row.kind == "invariant" and row.fails() for row in results):
        sentences.append("The engine has a fault")
    if any(row.kind == "advice" for row in results):
        sentences.append("See the advice")
    return ". ".join(sentences) + "."
