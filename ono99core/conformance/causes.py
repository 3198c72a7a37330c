"""Groups the cases that did not pass by what seems to have caused it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..common import counted, listed, quote
from .casefile import Json
from .failure import Result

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


def causes_of(results: Iterable[Result]) -> list[Cause]:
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
