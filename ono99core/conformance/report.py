"""What a run found, as data, as text and as JUnit XML."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal, NamedTuple, get_args
from xml.etree import ElementTree

from ..common import counted, printable
from .casefile import Json
from .cases import Case
from .clauses import clauses, is_ruling
from .states import Difference, shown

Verdict = Literal["passed", "failed", "differs", "skipped"]

_WIDTH = 98
_LABEL = 10
_COLUMN = 38
_MOST_IN_FULL = 10
_PILE_END = 6
_NOT_XML = re.compile("[\ufffe\uffff]")


class Failure(NamedTuple):
    """The request that went wrong, and the position in which it was sent."""

    message: str
    position: Any
    request: str
    differences: tuple[Difference, ...]

    def to_dict(self) -> Json:
        return {**self._asdict(), "differences": [each._asdict() for each in self.differences]}


@dataclass(frozen=True)
class Result:
    """`failure` says why a case failed or differs, and `reason` why it was skipped."""

    case: Case
    verdict: Verdict
    failure: Failure | None = None
    reason: str | None = None

    def to_dict(self) -> Json:
        return {
            "id": self.case.id,
            "verdict": self.verdict,
            "ruleset": self.case.ruleset,
            "clauses": list(self.case.clauses),
            "ruling": self.case.rests_on_ruling,
            "recorded": self.case.recorded,
            "reason": self.reason,
            "failure": self.failure and self.failure.to_dict(),
        }

    def __str__(self) -> str:
        return _plain([self._heading(), *(f"  {line}".rstrip() for line in self._details())])

    def _heading(self) -> str:
        return f"{self.verdict.upper()} {self.case.id}"

    def _details(self) -> Iterator[str]:
        if self.failure is None:
            yield from filter(None, [self.reason])
            return
        message, position, request, differences = self.failure
        yield from _labelled("about", self.case.description)
        if self.case.recorded:
            yield from _labelled("clauses", f"{' '.join(self.case.clauses)} (a recorded game)")
        else:
            for number in sorted(self.case.clauses, key=lambda number: not is_ruling(number)):
                yield from _labelled(number, clauses()[number])
        yield from _labelled("ruleset", *_ruleset_lines(self.case))
        yield from _labelled("position", *_position_lines(position))
        yield from _labelled("sent", request)
        yield from _labelled("but", *message.split("\n"))
        yield from _side_by_side(differences)


@dataclass(frozen=True)
class Report:
    """`problems` are faults of the program as a whole: its chatter, or why the run stopped."""

    results: tuple[Result, ...]
    problems: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        found = Counter[str](result.verdict for result in self.results)
        return {verdict: found[verdict] for verdict in get_args(Verdict)}

    def passed(self, strict: bool = False) -> bool:
        """A run in which no case ran does not pass. With `strict`, neither does a `differs`."""
        counts = self.counts
        return not (self._run_problems() or counts["failed"] or (strict and counts["differs"]))

    def _run_problems(self) -> list[str]:
        nothing_ran = self.counts["skipped"] == len(self.results)
        return [*self.problems, *(["No case ran."] if nothing_ran else [])]

    def to_dict(self, strict: bool = False) -> Json:
        return {
            "ok": self.passed(strict),
            **self.counts,
            "problems": self._run_problems(),
            "cases": [result.to_dict() for result in self.results],
        }

    def __str__(self) -> str:
        paragraphs = [*self._told("differs"), *self._told("failed"), *self._skips()]
        paragraphs += [_plain(problem.split("\n")) for problem in self._run_problems()]
        totals = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())
        return "\n\n".join([*paragraphs, f"{counted(len(self.results), 'case')}: {totals}"])

    def _told(self, verdict: Verdict) -> Iterator[str]:
        results = [result for result in self.results if result.verdict == verdict]
        yield from map(str, results[:_MOST_IN_FULL])
        if rest := results[_MOST_IN_FULL:]:
            brief = [f"{each._heading()}  {' '.join(each.case.clauses)}" for each in rest]
            yield _plain([*brief, "To see one of these in full, give its name to --case."])

    def _skips(self) -> Iterator[str]:
        reasons = Counter(result.reason for result in self.results if result.reason)
        if reasons:
            yield _plain([f"{count:4} skipped: {why}" for why, count in reasons.most_common()])

    def to_junit(self, strict: bool = False) -> str:
        """A case that differs is a failure with `strict`, and is otherwise shown as skipped."""
        suite = ElementTree.Element("testsuite", name="ono99 conform")
        tags = {"failed": "failure", "differs": "failure" if strict else "skipped"}
        for result in self.results:
            file, name = printable(result.case.id).split("/", 1)
            test = ElementTree.SubElement(suite, "testcase", classname=file, name=name)
            if result.verdict != "passed":
                why = result.failure.message.split("\n")[0] if result.failure else result.reason
                tag, message = tags.get(result.verdict, "skipped"), f"{result.verdict}: {why}"
                ElementTree.SubElement(test, tag, message=printable(message)).text = str(result)
        for number, problem in enumerate(self._run_problems(), 1):
            test = ElementTree.SubElement(suite, "testcase", classname="run", name=str(number))
            lines = problem.split("\n")
            ElementTree.SubElement(test, "error", message=printable(lines[0])).text = _plain(lines)
        suite.set("tests", str(len(suite)))
        for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
        root = ElementTree.Element("testsuites", suite.attrib)
        root.append(suite)
        ElementTree.indent(root)
        xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def _plain(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))


def _labelled(label: str, *paragraphs: str) -> Iterator[str]:
    lines = [line for each in paragraphs for line in _wrapped(each, _WIDTH - _LABEL)]
    for index, line in enumerate(lines):
        yield f"{'' if index else label:{_LABEL}}{line}"


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False)


def _ruleset_lines(case: Case) -> list[str]:
    if case._subject.is_named:
        return [case.ruleset]
    if isinstance(source := case._subject.source, dict) and case._subject.is_yaml:
        return [line[:200] for line in source["yaml"].splitlines()[:30]]
    return [f"{case.ruleset}, as the case's file gives it"]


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


def _side_by_side(differences: tuple[Difference, ...]) -> Iterator[str]:
    if not differences:
        return
    rows = [Difference("", "expected", "got"), *differences]
    first = min(_COLUMN, max(_LABEL - 2, *(len(row.field) for row in rows)))
    second = min(_COLUMN, max(len(row.expected) for row in rows))
    widths = (first, second, max(_COLUMN, _WIDTH - first - second - 4))
    for row in rows:
        cells = [_wrapped(text, width) for text, width in zip(row, widths, strict=True)]
        for field, expected, got in zip_longest(*cells, fillvalue=""):
            yield f"{field:{first}}  {expected:{second}}  {got}"
