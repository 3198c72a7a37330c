"""How a case came out, and how that is shown."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

from ..common import counted, fold, printable
from ..engine import Outcome
from ..rules import explain_after_card, explain_bust, explain_card, rulebook, rulebook_sections
from .cases import Case, Subject
from .clauses import clauses, is_ruling
from .recorder import Request
from .states import Difference, Json, shown

Verdict = Literal["passed", "failed", "differs", "skipped", "expected"]

_WIDTH, _LABEL, _COLUMN = 98, 10, 38
_PILE_END = 6
_MOST_EARLIER = 8
_MOST_LINES_OF_RULES = 60


@dataclass
class Failure(Exception):
    """The last of `requests` went wrong. It was sent in `position`.

    `symptoms` say what is wrong in words that other failures may share, the likeliest cause first.
    `excuses` are the words for `ignore` that could explain it all. `dealt` and `outcome` are what
    this engine makes of the move.
    """

    message: str
    differences: Sequence[Difference] = ()
    symptoms: Sequence[str] = ()
    excuses: Sequence[str] = ()
    could_be_ruling: bool = True
    position: Any = None
    requests: Sequence[Request] = ()
    dealt: bool = False
    outcome: Outcome | None = None

    @property
    def request(self) -> str:
        return _request_text(self.requests[-1])

    @property
    def card(self) -> str | None:
        card = self.requests[-1].params.get("card")
        return card if isinstance(card, str) else None

    def to_dict(self) -> Json:
        return {
            "message": self.message,
            "position": self.position,
            "earlier": list(map(_request_text, self.requests[:-1])),
            "request": self.request,
            "differences": [each.to_dict() for each in self.differences],
        }


@dataclass(frozen=True)
class Result:
    """`failure` says why a case did not pass, and `reason` why it was skipped.

    The verdict `expected` is for a case that did not pass, as was known beforehand. A failed case
    passes with all of its `excuses` ignored; each has the failure that showed it.
    """

    case: Case
    verdict: Verdict
    failure: Failure | None = None
    reason: str | None = None
    excuses: Mapping[str, Failure] = field(default_factory=dict)
    seconds: float = field(default=0.0, compare=False)

    def to_dict(self) -> Json:
        return {
            "id": self.case.id,
            "verdict": self.verdict,
            "ruleset": self.case.ruleset,
            "clauses": list(self.case.clauses),
            "ruling": bool(self.case.rulings),
            "recorded": self.case.recorded,
            "reason": self.reason,
            "failure": self.failure and self.failure.to_dict(),
        }

    def __str__(self) -> str:
        details = _details(self.case, self.failure) if self.failure else [self.reason or ""]
        heading = f"{self.verdict.upper()} {self.case.id}"
        return plain_lines([heading, *(f"  {line}".rstrip() for line in details if line)])


def plain_lines(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def _details(case: Case, failure: Failure) -> Iterator[str]:
    yield from _labelled("about", case.description)
    if case.recorded and case.clauses and not case.basic:
        yield from _labelled("clauses", f"{' '.join(case.clauses)} (a recorded game)")
    else:
        for number in sorted(case.clauses, key=lambda number: not is_ruling(number)):
            yield from _labelled(number, clauses()[number])
    yield from _rules_lines(case, failure)
    earlier = failure.requests[1:-1]
    left_out = len(earlier) - _MOST_EARLIER
    more = [f"{counted(left_out, 'request')}, and then:"] if left_out > 0 else []
    yield from _labelled("earlier", *more, *map(_request_text, earlier[-_MOST_EARLIER:]))
    yield from _labelled("position", *_position_lines(failure.position))
    yield from _labelled("sent", failure.request)
    yield from _labelled("but", *failure.message.split("\n"))
    yield from _side_by_side(failure.differences)


def _request_text(request: Request) -> str:
    given = {key: value for key, value in request.params.items() if key != "position"}
    return f"{request.method} {shown(given)}"


def _labelled(label: str, *paragraphs: str) -> Iterator[str]:
    lines = [line for each in paragraphs for line in _wrapped(each, _WIDTH - _LABEL)]
    for index, line in enumerate(lines):
        yield f"{'' if index else label:{_LABEL}}{line}"


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)


def _rules_lines(case: Case, failure: Failure) -> Iterator[str]:
    """A ruleset that stands only in the case is told whole. Of another, what bears on the move."""
    subject = case._subject
    if isinstance(source := subject.source, dict):
        text = source["yaml"] if subject.is_yaml else rulebook(subject.rules)
        lines = [line[:200] for line in text.splitlines() if line.strip("=- ")]
        yield from _labelled("ruleset", *lines[:_MOST_LINES_OF_RULES])
        return
    yield from _labelled("ruleset", subject.name)
    if case.recorded or not case.clauses:  # Or else its clauses tell the rules.
        yield from _rules_of_the_move(subject, failure)


def _rules_of_the_move(subject: Subject, failure: Failure) -> Iterator[str]:
    rules, bust = subject.rules, failure.outcome and failure.outcome.bust
    for card in rules.cards:
        if fold(card.name) == fold(failure.card or ""):
            yield from _labelled("card", f"{card.name}: {explain_card(rules, card.name)}")
            yield from _labelled("then", "" if bust else explain_after_card(rules))
    yield from _labelled("bust", explain_bust(rules) if bust else "")
    fields = {each.source for each in failure.differences}
    wanted = {
        "Your turn": not failure.dealt and fields <= {"answer", "hands", "stock", "discards"},
        "Tokens": fields & {"tokens", "players_in"},
        "A new round": failure.dealt,
        "Winning": fields & {"over", "winners"},
    }
    sections = (each for each in rulebook_sections(rules)[1:] if wanted.get(each.title))
    yield from _labelled("rules", *(text for each in sections for text in each.paragraphs))


def _position_lines(position: Any) -> list[str]:
    if not isinstance(position, dict):
        return []
    rest = {key: value for key, value in position.items() if key not in ("over", "winners")}
    hands, stock, discards = (rest.pop(key, None) for key in ("hands", "stock", "discards"))
    lines = [", ".join(f"{key} {shown(value)}" for key, value in rest.items())]
    if isinstance(hands, list):
        lines += [f"seat {seat} holds {shown(hand)}" for seat, hand in enumerate(hands[:50])]
    if isinstance(stock, list):
        top = f"stock of {len(stock)}, starting {shown(stock[:_PILE_END])}"
        lines.append(top if stock else "the stock is empty")
    if isinstance(discards, list) and discards:
        lines.append(f"discards of {len(discards)}, ending {shown(discards[-_PILE_END:])}")
    return lines


def _side_by_side(differences: Sequence[Difference]) -> Iterator[str]:
    if not differences:
        return
    rows = [("", "expected", "got")]
    for each in differences:
        rows.append(each[:3])
        if first := each.first:
            rows.append((f"^ {first.field}", first.expected, f"{first.got}  <- first difference"))
    left = min(_COLUMN, max(_LABEL - 2, *(len(row[0]) for row in rows)))
    middle = min(_COLUMN, max(len(row[1]) for row in rows))
    widths = (left, middle, max(_COLUMN, _WIDTH - left - middle - 4))
    for row in rows:
        cells = [_wrapped(text, width) for text, width in zip(row, widths, strict=True)]
        for name, expected, got in zip_longest(*cells, fillvalue=""):
            yield f"{name:{left}}  {expected:{middle}}  {got}"
