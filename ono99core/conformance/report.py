"""What a run found, as data, as text and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args
from xml.etree import ElementTree

from ..common import counted, printable
from .casefile import Json
from .cases import Case
from .failure import Failure, failure_lines

Verdict = Literal["passed", "failed", "differs", "skipped", "expected"]

_MOST_IN_FULL = 10
_NOT_XML = re.compile("[\ufffe\uffff]")


@dataclass(frozen=True)
class Result:
    """`failure` says why a case did not pass, and `reason` why it was skipped.

    The verdict `expected` is for a case that did not pass, as was known beforehand.
    """

    case: Case
    verdict: Verdict
    failure: Failure | None = None
    reason: str | None = None
    seconds: float = field(default=0.0, compare=False)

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
        details = failure_lines(self.case, self.failure) if self.failure else [self.reason]
        lines = [f"  {line}".rstrip() for line in details if line is not None]
        return _plain([self._heading(), *lines])

    def _heading(self) -> str:
        return f"{self.verdict.upper()} {self.case.id}"


@dataclass(frozen=True)
class Report:
    """`problems` are faults of the program as a whole: its chatter, or why the run stopped.

    `stale` has a sentence for each failure that was expected, and did not come. `advice` says
    how to test a game that the program lists, if no case did.
    """

    results: tuple[Result, ...]
    problems: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    advice: str | None = None

    @property
    def counts(self) -> dict[str, int]:
        """By verdict. `expected` is left out where there is none."""
        found = Counter[str](result.verdict for result in self.results)
        return {
            each: found[each] for each in get_args(Verdict) if found[each] or each != "expected"
        }

    def passed(self, strict: bool = False) -> bool:
        """Not if no case ran; nor, with `strict`, if a case differs or anything is `stale`."""
        counts = self.counts
        return not (self._problems(strict) or counts["failed"] or (strict and counts["differs"]))

    def _problems(self, strict: bool) -> list[str]:
        nothing_ran = self.counts["skipped"] == len(self.results)
        return [*self.problems, *["No case ran."] * nothing_ran, *self.stale * strict]

    def to_dict(self, strict: bool = False) -> Json:
        return {
            "ok": self.passed(strict),
            **self.counts,
            "problems": self._problems(strict),
            "stale": list(self.stale),
            "cases": [result.to_dict() for result in self.results],
        }

    def __str__(self) -> str:
        paragraphs = [*self._told("differs"), *self._told("failed"), *self._skips()]
        paragraphs += [_plain(problem.split("\n")) for problem in self._problems(strict=True)]
        paragraphs += [printable(self.advice)] if self.advice else []
        words = {"expected": "failed as expected"}
        totals = ", ".join(f"{n} {words.get(each, each)}" for each, n in self.counts.items())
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
            test = _test_case(suite, printable(result.case.id), result.seconds)
            if result.verdict != "passed":
                why = result.failure.message.split("\n")[0] if result.failure else result.reason
                tag, message = tags.get(result.verdict, "skipped"), f"{result.verdict}: {why}"
                ElementTree.SubElement(test, tag, message=printable(message)).text = str(result)
        for number, problem in enumerate(self._problems(strict), 1):
            test, lines = _test_case(suite, f"run/{number}", 0), problem.split("\n")
            ElementTree.SubElement(test, "error", message=printable(lines[0])).text = _plain(lines)
        suite.set("tests", str(len(suite)))
        suite.set("time", f"{sum(result.seconds for result in self.results):.3f}")
        for total, tag in (("failures", "failure"), ("errors", "error")):
            suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
        root = ElementTree.Element("testsuites", suite.attrib)
        # Jenkins's xUnit schema refuses this count on the root.
        suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
        root.append(suite)
        ElementTree.indent(root)
        xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def _test_case(suite: ElementTree.Element, case_id: str, seconds: float) -> ElementTree.Element:
    file, name = case_id.split("/", 1)
    return ElementTree.SubElement(
        suite, "testcase", classname=file, name=name, time=f"{seconds:.3f}"
    )


def _plain(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))
