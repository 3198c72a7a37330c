"""Runs cases on a program, and goes on for as long as that is any use."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..common import quote
from ..protocol import Server
from ..rules import shipped_rulesets
from .cases import Case, is_meant_by, load_cases
from .known import KnownDifferences
from .program import Program
from .report import Report, Result
from .session import NoGreeting, OutOfTime, Session
from .trial import Call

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
    """Runs the cases (by default, the shipped ones) on `call` (by default, this engine).

    `call(method, params)` returns the result, or raises `RpcError`; a `Program` is one. No request
    is sent after `time_limit` seconds. `progress` is given each result as it comes.
    """
    chosen = load_cases() if cases is None else list(cases)
    known = known or KnownDifferences()
    session = Session(call or Server().call, known)
    run = _Run(session, time_limit)
    results = []
    for case in chosen:
        results.append(run.judge(case))
        if progress:
            progress(results[-1])
    problems = [run.stopped, call.chatter if isinstance(call, Program) else None]
    stale = [
        f"Every case of {quote(word)} passed; stop expecting it to fail."
        for word in known.expect_failure
        if _all_passed([result for result in results if is_meant_by(result.case, word)])
    ]
    advice = _advice(session.games_in_code, results)
    return Report(tuple(results), tuple(filter(None, problems)), tuple(stale), advice)


def _advice(games: Sequence[str], results: Sequence[Result]) -> str | None:
    """For a program whose game has no cases among these that it could be sent."""
    played = {result.case.ruleset for result in results if result.verdict != "skipped"}
    untested = [game for game in games if game != "classic" and game not in played]
    if not untested or any(result.case.basic for result in results):
        return None
    rules = untested[0] if untested[0] in shipped_rulesets() else f"{untested[0]}.yaml"
    return f"No case tested the game {quote(untested[0])}. To make its cases, add --rules {rules}."


def _all_passed(results: Sequence[Result]) -> bool:
    return {result.verdict for result in results} - {"skipped"} == {"passed"}


class _Run:
    def __init__(self, session: Session, time_limit: float) -> None:
        self._session, self._time_limit = session, time_limit
        session.deadline = time.monotonic() + time_limit
        self._hangs = self._breakdowns = 0
        self.stopped: str | None = None

    def judge(self, case: Case) -> Result:
        known = self._session.known
        for word in known.skip:
            if is_meant_by(case, word):
                return Result(case, "skipped", reason=f"told to skip {quote(word)}")
        result = self._attempt(case)
        if result.failure and any(is_meant_by(case, word) for word in known.expect_failure):
            return replace(result, verdict="expected")
        return result

    def _attempt(self, case: Case) -> Result:
        if not self.stopped:
            try:
                result = self._session.judge(case)
            except NoGreeting as error:
                self.stopped = str(error)
            except OutOfTime:
                limit = f"{self._time_limit:g} s"
                self.stopped = f"The run stopped at its time limit of {limit}; raise --time-limit."
            else:
                if result.verdict != "skipped":
                    self._count_breakdown()
                return result
        return Result(case, "skipped", reason="the run stopped first")

    def _count_breakdown(self) -> None:
        error = self._session.breakdown
        self._hangs += bool(error and error.hung)
        self._breakdowns = self._breakdowns + 1 if error else 0
        if self._hangs == _MOST_HANGS:
            self.stopped = f"The run stopped after the program hung {_MOST_HANGS} times."
        elif self._breakdowns == _MOST_BREAKDOWNS_IN_A_ROW:
            self.stopped = (
                f"The run stopped after it broke down in {self._breakdowns} cases in a row."
            )
