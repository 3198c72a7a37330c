"""Runs cases on a program, and goes on for as long as that is any use."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..common import quote
from ..rules import shipped_rulesets
from .cases import Case, is_meant_by, load_cases
from .failure import Failure, Result
from .fuzzer import NO_GAME, Fuzzed
from .generate import generate_cases
from .known import KnownDifferences
from .report import Report
from .session import Call, NoGreeting, OutOfTime, Session
from .trial import attempt

TIME_LIMIT = 300.0
_MOST_HANGS = 3
_MOST_BREAKDOWNS_IN_A_ROW = 10


def conform(
    call: Call | None = None,
    cases: Iterable[Case] | None = None,
    *,
    time_limit: float = TIME_LIMIT,
    progress: Callable[[Result], None] | None = None,
    known: KnownDifferences | None = None,
) -> Report:
    """Runs the cases on `call` (by default, this engine).

    By default they are the shipped ones, and those made for the games that its `hello` lists.
    `call(method, params)` returns the result, or raises `RpcError`; a `Program` is one. No request
    is sent after `time_limit` seconds. `progress` is given each result as it comes.
    """
    run = Run(call, known, is_whole=cases is None)
    if cases is None:
        cases = load_cases()
        for game in run.games_without(cases):
            cases += generate_cases(game).cases
    for result in run.judge(list(cases), time_limit):
        if progress:
            progress(result)
    return run.report()


class Run:
    """It can report at any time. A run that `is_whole` must test each game that is listed."""

    def __init__(self, call: Call | None, known: KnownDifferences | None, is_whole: bool) -> None:
        self._session, self._is_whole = Session(call, known), is_whole
        self._cases: Sequence[Case] = ()
        self._results: list[Result] = []
        self._hangs = self._breakdowns = 0
        self._problems: list[str] = []
        self._untested: list[str] = []
        self.fuzzed: Fuzzed | None = None

    def greet(self) -> list[str]:
        """Returns the games that the program lists, which are none if it does not answer."""
        try:
            if not self._problems:
                self._session.greet()
        except NoGreeting as error:
            self._problems.append(str(error))
        return self._session.games

    def games_without(self, cases: Iterable[Case]) -> list[str]:
        """The shipped games that the program lists, and that these cases would not test enough.

        For a program with its rules in code, only cases for the three basic methods are enough.
        """
        games, features = self.greet(), self._session.features
        usable = set(features if "any_ruleset" in features else ())
        tested = {
            case.rules_source for case in cases if case.tests_its_game and case.needs <= usable
        }
        return [game for game in games if game in shipped_rulesets() and game not in tested]

    def judge(self, cases: Sequence[Case], time_limit: float) -> Iterator[Result]:
        self._cases = cases
        self.greet()
        self._session.deadline = time.monotonic() + time_limit
        try:
            for case in cases:
                if self._problems:
                    return
                self._results.append(self._judge(case))
                yield self._results[-1]
        except NoGreeting as error:
            self._problems.append(str(error))
        except OutOfTime:
            self.stop(f"The run stopped at its time limit of {time_limit:g} s; raise --time-limit.")

    def fuzz(self, seconds: float, rules: Sequence[str | os.PathLike[str]], seed: int) -> None:
        self.fuzzed = fuzzed = Fuzzed(self._session, seed, self._results)
        fuzzed.run(seconds, rules)
        if fuzzed.problem and fuzzed.problem != self._session.chatter:
            (self._untested if fuzzed.problem == NO_GAME else self._problems).append(fuzzed.problem)

    @property
    def sources(self) -> list[str | Path]:
        """The names and paths of the cases' rulesets."""
        return list(dict.fromkeys(case.rules_source for case in self._cases if case.rules_source))

    def stop(self, why: str) -> None:
        self._untested.append(why)

    @property
    def has_stopped(self) -> bool:
        return bool(self._problems or self._untested)

    def _judge(self, case: Case) -> Result:
        session, known = self._session, self._session.known
        for word in known.skip:
            if is_meant_by(case, word):
                return Result(case, "skipped", reason=f"told to skip {quote(word)}")
        session.greet()
        if reason := session.lack(case._subject, case.needs, case.basic):
            return Result(case, "skipped", reason=reason)
        session.breakdown, start = None, time.monotonic()
        failure = attempt(session, case)
        result = Result(case, "passed", failure, seconds=time.monotonic() - start)
        if failure:
            is_expected = any(is_meant_by(case, word) for word in known.expect_failure)
            if is_expected or known.excuses_a_move(failure.excuses):
                result = replace(result, verdict="expected")
            elif case.rulings and failure.could_be_ruling:
                result = replace(result, verdict="differs")
            else:
                result = self._looked_into(replace(result, verdict="failed"))
        self._count_breakdown()
        return result

    def _looked_into(self, result: Result) -> Result:
        """Runs the case again with what could be a house choice ignored: a bug may lie behind."""
        excuses: dict[str, Failure] = {}
        failure = result.failure
        while failure and not self._session.known.excuses_a_move(failure.excuses):
            if not (words := [word for word in failure.excuses if word not in excuses]):
                return replace(result, failure=failure)
            excuses.update(dict.fromkeys(words, failure))
            is_of_a_move = words[0].startswith("move:")
            failure = None if is_of_a_move else attempt(self._session, result.case, *excuses)
        return replace(result, excuses=excuses)

    def _count_breakdown(self) -> None:
        error = self._session.breakdown
        self._hangs += bool(error and error.hung)
        self._breakdowns = self._breakdowns + 1 if error else 0
        if self._hangs == _MOST_HANGS:
            self._problems.append(f"The run stopped after the program hung {_MOST_HANGS} times.")
        elif self._breakdowns == _MOST_BREAKDOWNS_IN_A_ROW:
            in_a_row = f"{self._breakdowns} cases in a row"
            self._problems.append(f"The run stopped after the program broke down in {in_a_row}.")

    def report(self) -> Report:
        rest = self._cases[len(self._results) :]
        results = (
            *self._results,
            *(Result(case, "skipped", reason="the run stopped first") for case in rest),
            *([self.fuzzed.result] if self.fuzzed and self.fuzzed.result else []),
        )
        problems = (*self._problems, *filter(None, [self._session.chatter]))
        untested = self._untested if self.has_stopped else list(self._not_tested())
        return Report(results, problems, tuple(untested), tuple(self._stale()))

    def _not_tested(self) -> Iterator[str]:
        ran = [result.case for result in self._results if result.verdict != "skipped"]
        if not ran:
            yield "No case ran."
        played = {case.ruleset for case in ran if case.tests_its_game}
        # Cases that were chosen say what is to be tested, unless none of their games could be.
        if not self._is_whole and (played or not any(case.tests_its_game for case in self._cases)):
            return
        for game in self._session.games:
            if game not in played and game not in self._session.known.skip:
                rules = game if game in shipped_rulesets() else f"{game}.yaml"
                yield (
                    f"The program lists the game {quote(game)}, and no case tested it. To make its "
                    f"cases, add --rules {rules}. To leave it out, add --skip {game}."
                )
        if ran and not (played or self._session.games or "any_ruleset" in self._session.features):
            yield "No case played a game, for the program's 'hello' lists none."

    def _stale(self) -> Iterator[str]:
        for word in self._session.known.expect_failure:
            verdicts = {each.verdict for each in self._results if is_meant_by(each.case, word)}
            if verdicts - {"skipped"} == {"passed"} and not self.has_stopped:
                yield f"Every case of {quote(word)} passed; stop expecting it to fail."
