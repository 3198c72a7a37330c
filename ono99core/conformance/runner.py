"""Runs cases on a program, and goes on for as long as that is any use."""

import json
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..protocol import FEATURES, VERSION, RpcError, Server
from .casefile import Json
from .cases import Case, load_cases
from .program import Program, ProgramError
from .report import Report, Result
from .states import shown
from .trial import Call, Mismatch, Trial

TIME_LIMIT = 300.0
_MOST_HANGS = 3
_MOST_BREAKDOWNS_IN_A_ROW = 10


def conform(
    call: Call | None = None,
    cases: Iterable[Case] | None = None,
    *,
    time_limit: float = TIME_LIMIT,
    progress: Callable[[Result], None] | None = None,
) -> Report:
    """Runs the cases (by default, the shipped ones) on `call` (by default, this engine).

    `call(method, params)` returns the result, or raises `RpcError`; a `Program` is one. No request
    is sent after `time_limit` seconds. `progress` is given each result as it comes.
    """
    chosen = load_cases() if cases is None else list(cases)
    run = _Run(call or Server().call, time_limit)
    results = []
    for case in chosen:
        results.append(run.judge(case))
        if progress:
            progress(results[-1])
    problems = [run.stopped, call.chatter if isinstance(call, Program) else None]
    return Report(tuple(results), tuple(filter(None, problems)))


class _Hello(NamedTuple):
    rulesets: list[str]
    features: list[str]


class _OutOfTime(Exception):
    pass


class _Run:
    def __init__(self, call: Call, time_limit: float) -> None:
        self._call = call
        self._time_limit, self._deadline = time_limit, time.monotonic() + time_limit
        self._hello: _Hello | None = None
        self._hangs = self._breakdowns = 0
        self.stopped: str | None = None

    def judge(self, case: Case) -> Result:
        if not self.stopped:
            try:
                # A program that broke down is started afresh, so it is greeted again.
                self._hello = self._hello or self._greet()
                return self._try(case, self._hello)
            except ProgramError as error:
                self.stopped = f"The run stopped at 'hello': {error}"
            except _OutOfTime:
                limit = f"{self._time_limit:g} s"
                self.stopped = f"The run stopped at its time limit of {limit}; raise --time-limit."
        return Result(case, "skipped", reason="the run stopped first")

    def _greet(self) -> _Hello:
        try:
            answer = self._ask("hello", {})
        except RpcError as error:
            raise ProgramError(f"it answered error {error.code}, {shown(error.message)}") from None
        given = answer if isinstance(answer, dict) else {}
        lists = [given.get("rulesets"), given.get("features")]
        names = [each for each in lists if isinstance(each, list)]
        if repr(given.get("protocol")) != repr(VERSION) or len(names) < len(lists):
            example = {"protocol": VERSION, "rulesets": ["NAME"], "features": []}
            raise ProgramError(f"expected a result like {shown(example)}, but got {shown(answer)}")
        return _Hello(*names)

    def _try(self, case: Case, hello: _Hello) -> Result:
        ruleset = case._subject.as_param(hello.rulesets, "any_ruleset" in hello.features)
        if ruleset is None:
            unknown = "its game to be listed by 'hello', or " if case._subject.is_named else ""
            return Result(case, "skipped", reason=f"needs {unknown}the feature 'any_ruleset'")
        for feature in reversed(FEATURES):
            if feature in case.needs and feature not in hello.features:
                return Result(case, "skipped", reason=f"needs the feature '{feature}'")
        trial = Trial(case, self._ask, ruleset, gives_reasons="errors" in hello.features)
        try:
            trial.run()
            result = Result(case, "passed")
        except Mismatch as mismatch:
            differs = case.rests_on_ruling and mismatch.could_be_ruling
            logged = self._call.fresh_stderr() if isinstance(self._call, Program) else ""
            failure = trial.failure(f"{mismatch}{logged}", mismatch.differences)
            result = Result(case, "differs" if differs else "failed", failure)
        except ProgramError as error:
            self._note_breakdown(error)
            return Result(case, "failed", trial.failure(str(error)))
        self._breakdowns = 0
        return result

    def _note_breakdown(self, error: ProgramError) -> None:
        self._hello = None
        self._hangs += error.hung
        self._breakdowns += 1
        if self._hangs == _MOST_HANGS:
            self.stopped = f"The run stopped after the program hung {_MOST_HANGS} times."
        elif self._breakdowns == _MOST_BREAKDOWNS_IN_A_ROW:
            self.stopped = (
                f"The run stopped after it broke down in {self._breakdowns} cases in a row."
            )

    def _ask(self, method: str, params: Json) -> Any:
        """Both ways through JSON, so that a function is held to what a pipe would carry."""
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        try:
            return _through_json(self._call(method, _through_json(params)))
        except (RpcError, ProgramError):
            raise
        except Exception as error:  # Whatever the function under test raises is its own fault.
            raise ProgramError(f"it raised {type(error).__name__}: {error}") from error


def _through_json(value: Any) -> Any:
    return _DECODER.decode(json.dumps(value))


def _number(text: str) -> int | float:
    """JSON has one kind of number, and some languages write 5 as 5.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)
