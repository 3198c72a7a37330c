"""Talks to one program: greets it, and gives its verdict on a case."""

import json
import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

from ..common import quote
from ..protocol import VERSION, RpcError, Server, with_integers
from .cases import Case, Subject
from .failure import Failure, Result
from .known import KnownDifferences
from .program import Program, ProgramError
from .states import Json, as_list, shown
from .trial import Call, Trial


class Hello(NamedTuple):
    rulesets: list[Any]
    features: list[Any]


class OutOfTime(Exception):
    pass


class NoGreeting(Exception):
    """The program's `hello` failed, so nothing more can be asked of it."""


class Session:
    """No request is sent after `deadline`. `breakdown` is the last case's, if it had one."""

    def __init__(self, call: Call | None, known: KnownDifferences | None) -> None:
        self._call, self.known = call or Server().call, known or KnownDifferences()
        self._program = call if isinstance(call, Program) else None
        self._hello: Hello | None = None
        self.deadline = math.inf
        self.breakdown: ProgramError | None = None
        self.requests = 0

    @property
    def hello(self) -> Hello:
        try:
            self._hello = self._hello or self._greet()
        except ProgramError as error:
            raise NoGreeting(f"The run stopped at 'hello': {error}") from None
        return self._hello

    @property
    def chatter(self) -> str | None:
        return self._program.chatter if self._program else None

    def _greet(self) -> Hello:
        try:
            answer = self._ask("hello", {})
        except RpcError as error:
            raise ProgramError(f"it answered error {error.code}, {shown(error.message)}") from None
        given = answer if isinstance(answer, dict) else {}
        hello = Hello(*(as_list(given.get(key, "")) for key in Hello._fields))
        has_lists = all(isinstance(each, list) for each in hello)
        if repr(given.get("protocol")) != repr(VERSION) or not has_lists:
            example = {"protocol": VERSION, "rulesets": ["NAME"], "features": []}
            raise ProgramError(f"expected a result like {shown(example)}, but got {shown(answer)}")
        return hello

    def lack(self, subject: Subject, needs: frozenset[str], basic: bool) -> str | None:
        """What the program would need, to be sent a case like that; None if it has it all."""
        ruleset = self._as_param(subject, basic)
        if ruleset is None:
            game = quote(subject.name) if basic else "its game"
            unknown = f"{game} to be listed by 'hello', or " if subject.is_named else ""
            return f"needs {unknown}the feature 'any_ruleset'"
        # A program that lists a game knows the further fields of that game's positions.
        waived = subject.formats if basic and isinstance(ruleset, str) else ()
        lacking = [feature for feature in needs if feature not in (*self.hello.features, *waived)]
        return f"needs the feature '{min(lacking)}'" if lacking else None

    def reads(self, subject: Subject) -> bool:
        """Whether the program's features cover the ruleset's format."""
        return all(feature in self.hello.features for feature in subject.formats)

    def _as_param(self, subject: Subject, basic: bool) -> str | Json | None:
        rulesets, features = self.hello
        is_listed = basic and subject.is_named and subject.name in rulesets
        takes_data = "any_ruleset" in features and (not is_listed or self.reads(subject))
        return subject.as_param(rulesets, takes_data)

    def trial(self, subject: Subject, basic: bool, *also_ignored: str) -> Trial:
        ruleset, known = self._as_param(subject, basic), self.known + KnownDifferences(also_ignored)
        assert ruleset is not None
        return Trial(subject, self._ask, ruleset, "errors" in self.hello.features, known)

    def judge(self, case: Case) -> Result:
        self.breakdown = None
        if reason := self.lack(case._subject, case.needs, case.basic):
            return Result(case, "skipped", reason=reason)
        start = time.monotonic()
        failure = self.attempt(case)
        result = Result(case, "passed", failure, seconds=time.monotonic() - start)
        if failure is None:
            return result
        if self.is_known(failure):
            return replace(result, verdict="expected")
        if case.rulings and failure.could_be_ruling:
            return replace(result, verdict="differs")
        return self._looked_into(replace(result, verdict="failed"))

    def attempt(self, case: Case, *also_ignored: str) -> Failure | None:
        trial = self.trial(case._subject, case.basic, *also_ignored)
        return self.with_its_log(trial, trial.run(case._steps))

    def is_known(self, failure: Failure) -> bool:
        """Whether it is a difference in moves that was named. A field that was is never seen."""
        return any(word.startswith("move:") for word in {*failure.excuses} & {*self.known.ignore})

    def _looked_into(self, result: Result) -> Result:
        """Runs the case again with what could be a house choice ignored: a bug may lie behind."""
        excuses: dict[str, Failure] = {}
        failure = result.failure
        while failure and not self.is_known(failure):
            if not (words := [word for word in failure.excuses if word not in excuses]):
                return replace(result, failure=failure)
            excuses.update(dict.fromkeys(words, failure))
            is_of_a_move = words[0].startswith("move:")
            failure = None if is_of_a_move else self.attempt(result.case, *excuses)
        return replace(result, excuses=excuses)

    def with_its_log(self, trial: Trial, failure: Failure | None) -> Failure | None:
        if trial.breakdown:  # The program is started afresh, so it is greeted again.
            self._hello, self.breakdown = None, trial.breakdown
        elif failure and self._program:
            return replace(failure, message=failure.message + self._program.fresh_stderr())
        return failure

    def _ask(self, method: str, params: Json) -> Any:
        """Both ways through JSON, so that a function is held to what a pipe would carry."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        self.requests += 1
        if self._program:
            return self._program(method, params)
        try:
            text = json.dumps(self._call(method, json.loads(json.dumps(params))))
            return json.loads(text, parse_float=lambda number: with_integers(float(number)))
        except (RpcError, ProgramError):
            raise
        except Exception as error:  # Whatever the function under test raises is its own fault.
            raise ProgramError(f"it raised {type(error).__name__}: {error}") from error
