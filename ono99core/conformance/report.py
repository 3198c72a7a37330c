"""What a run found, with its failures grouped by cause: as data, as text and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, get_args
from xml.etree import ElementTree

from ..common import counted, listed, printable, quote
from .failure import Result, Verdict, plain_lines
from .states import Json

_MOST_IN_FULL = 10
_NOT_XML = re.compile("[\ufffe\uffff]")
_SUITE = "ono99 conform"
_MOST_CARDS_NAMED = 4
_HOUSE_CHOICES = {
    "turn:after-deal": "another player starts the new round (at random? see next_starter)",
    "direction:after-deal": "a new round starts in the other direction (see next_direction)",
    "stock": "the stock is not as expected",
    "discards": "the discards are not as expected, or cards are lost",
    "move:stuck": "the program refuses the move 'stuck', or makes it by itself",
    "move:bust": "the program refuses a card that busts (see bust.voluntary)",
}


@dataclass
class Cause:
    """`known` is the line for a file of known differences that would excuse it, if any would."""

    words: str
    known: str | None
    results: list[Result] = field(default_factory=list)

    @property
    def example(self) -> Result:
        """The case with the least else in it."""
        return min(self.results, key=_complexity)

    def to_dict(self) -> Json:
        cases = [result.case.id for result in self.results]
        example = self.example.case.id
        return {"cause": self._told(), "known": self.known, "example": example, "cases": cases}

    def __str__(self) -> str:
        return f"{self._told()} ({counted(len(self.results), 'case')})"

    def _told(self) -> str:
        """With what its cases' moves have in common."""
        failures = [result.failure for result in self.results if result.failure]
        cards = {each.card for each in failures}
        total, *other_totals = {each.outcome and each.outcome.attempted_total for each in failures}
        if self.known or None in cards:
            return self.words
        if len(cards) > 1 and total is not None and not other_totals:
            return f"{self.words}, on making a total of {total}"
        named = listed(sorted(map(quote, cards)), "or")
        return self.words if len(cards) > _MOST_CARDS_NAMED else f"{self.words}, on playing {named}"


def _causes_of(results: Iterable[Result]) -> list[Cause]:
    """Each case is in one. Those that no line would excuse come first, as the likeliest bugs."""
    causes: dict[str, Cause] = {}
    unmet = [result for result in results if result.verdict in ("failed", "differs")]
    # A case with one suspect shows that it is a cause, and so explains those with several.
    for result in sorted(unmet, key=lambda result: len(list(_suspects(result)))):
        suspects = [causes.get(each.known or each.words, each) for each in _suspects(result)]
        if result.excuses:  # It has all of them, so it goes to the one that is least seen.
            cause = min(suspects, key=lambda each: len(each.results))
            word = list(result.excuses)[suspects.index(cause)]
            result = replace(result, failure=result.excuses[word])
        else:
            cause = next((each for each in suspects if each.results), suspects[0])
        causes.setdefault(cause.known or cause.words, cause).results.append(result)
    return sorted(causes.values(), key=lambda each: (each.known is not None, -len(each.results)))


def _suspects(result: Result) -> Iterator[Cause]:
    assert result.failure
    if result.verdict == "differs":
        for ruling in result.case.rulings:
            yield Cause(f"the program parts from the ruling {ruling}", f"expect-failure {ruling}")
    elif result.excuses:
        for word, failure in result.excuses.items():
            other = failure.symptoms[0] if ":" in word else f"the state has no '{word}'"
            yield Cause(_HOUSE_CHOICES.get(word, other), f"ignore {word}")
    else:
        yield from (Cause(symptom, None) for symptom in result.failure.symptoms)


def _complexity(result: Result) -> tuple[int, ...]:
    assert result.failure
    sizes = (result.case.rulings, result.excuses, result.failure.requests, result.case._steps)
    return (*map(len, sizes), len(result.failure.differences))


@dataclass(frozen=True)
class Report:
    """`problems` are faults of the program as a whole, such as its chatter.

    `untested` has a sentence for each thing that a pass would need, and that was not tested.
    `stale` has one for each failure that was expected, and did not come.
    """

    results: tuple[Result, ...]
    problems: tuple[str, ...] = ()
    untested: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        """By verdict. `expected` is left out where there is none."""
        found = Counter[str](result.verdict for result in self.results)
        return {
            each: found[each] for each in get_args(Verdict) if found[each] or each != "expected"
        }

    @cached_property
    def causes(self) -> list[Cause]:
        return _causes_of(self.results)

    def verdict(self, strict: bool = False) -> Literal["passed", "failed", "undecided"]:
        """With `strict`, an expected failure that did not come is a failure."""
        if self.causes or self.problems or (strict and self.stale):
            return "failed"
        return "undecided" if self.untested else "passed"

    def passed(self, strict: bool = False) -> bool:
        return self.verdict(strict) == "passed"

    def _against_a_pass(self, strict: bool) -> list[str]:
        return [*self.problems, *self.untested, *(self.stale if strict else ())]

    def to_dict(self, strict: bool = False) -> Json:
        return {
            "ok": self.passed(strict),
            "verdict": self.verdict(strict),
            **self.counts,
            "problems": self._against_a_pass(strict),
            "stale": list(self.stale),
            "causes": [cause.to_dict() for cause in self.causes],
            "cases": [result.to_dict() for result in self.results],
        }

    def __str__(self) -> str:
        return self.text()

    def text(self, *notes: str, strict: bool = False) -> str:
        """The end is what a terminal shows, so the `notes` go before the causes and the verdict."""
        causes = enumerate(self.causes[:_MOST_IN_FULL], 1)
        examples = [f"{printable(f'Cause {n}: {each}')}\n{each.example}" for n, each in causes]
        reasons = Counter(result.reason for result in self.results if result.reason)
        skips = plain_lines(f"{count:4} skipped: {why}" for why, count in reasons.most_common())
        problems = [plain_lines(each.split("\n")) for each in self._against_a_pass(strict=True)]
        words = {"expected": "failed as expected"}
        totals = ", ".join(f"{n} {words.get(each, each)}" for each, n in self.counts.items())
        last = f"{self.verdict(strict).title()}. {counted(len(self.results), 'case')}: {totals}"
        paragraphs = [*examples, *notes, skips, plain_lines(self._summary()), *problems, last]
        return "\n\n".join(filter(None, paragraphs))

    def _summary(self) -> Iterator[str]:
        for number, cause in enumerate(self.causes, 1):
            yield f"Cause {number}: {cause}"
            if number > _MOST_IN_FULL:
                yield f"  To see it, give --case {cause.example.case.id}"
        if known := [(n, cause.known) for n, cause in enumerate(self.causes, 1) if cause.known]:
            yield ""
            if len(known) < len(self.causes):
                yield "Mend the causes with no line below first: they may explain the others."
            yield "A bug can look like a choice. For each that you meant, put its line in a file,"
            yield "and give that file to --known:"
            yield from (f"  {line:30}  # cause {number}" for number, line in known)

    def to_junit(self, strict: bool = False) -> str:
        suite = ElementTree.Element("testsuite", name=_SUITE)
        cause_of = {each.case.id: cause for cause in self.causes for each in cause.results}
        for result in self.results:
            test = _test_case(suite, printable(result.case.id), result.seconds)
            if cause := cause_of.get(result.case.id):
                tag, why = "failure", cause.words
            else:
                tag, why = "skipped", result.reason or "it is a known difference"
            if result.verdict != "passed":
                message = printable(f"{result.verdict}: {why}")
                ElementTree.SubElement(test, tag, message=message).text = str(result)
        for number, problem in enumerate(self._against_a_pass(strict), 1):
            test, lines = _test_case(suite, f"run/{number}", 0), problem.split("\n")
            error = ElementTree.SubElement(test, "error", message=printable(lines[0]))
            error.text = plain_lines(lines)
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


def is_junit_report(text: str) -> bool:
    """Whether `Report.to_junit` wrote it."""
    return bool(re.match(rf'<\?xml [^>]*>\s*<testsuites name="{_SUITE}"', text))
