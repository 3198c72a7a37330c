"""Talks to one program: greets it, and gives its verdict on a case."""

import json
import math
import time
from typing import Any, NamedTuple

from ..common import quote
from ..protocol import FEATURES, VERSION, RpcError, with_integers
from .casefile import Json
from .cases import Case
from .failure import Failure
from .known import KnownDifferences
from .program import Program, ProgramError
from .report import Result
from .states import as_list, shown
from .subject import Subject
from .trial import Call, Mismatch, Trial


class Hello(NamedTuple):
    rulesets: list[str]
    features: list[str]


class OutOfTime(Exception):
    pass


class NoGreeting(Exception):
    """The program's `hello` failed, so nothing more can be asked of it."""


class Session:
    """No request is sent after `deadline`. `breakdown` is the last case's, if it had one."""

    def __init__(self, call: Call, known: KnownDifferences) -> None:
        self._call, self.known = call, known
        self._hello: Hello | None = None
        self.deadline = math.inf
        self.breakdown: ProgramError | None = None
        self.requests = 0
        # The games whose rules it has in code, as far as its `hello` has shown.
        self.games_in_code: list[str] = []

    @property
    def hello(self) -> Hello:
        try:
            self._hello = self._hello or self._greet()
        except ProgramError as error:
            raise NoGreeting(f"The run stopped at 'hello': {error}") from None
        return self._hello

    def _greet(self) -> Hello:
        try:
            answer = self._ask("hello", {})
        except RpcError as error:
            raise ProgramError(f"it answered error {error.code}, {shown(error.message)}") from None
        given = answer if isinstance(answer, dict) else {}
        lists = [as_list(given.get(key, "")) for key in Hello._fields]
        names = [each for each in lists if isinstance(each, list)]
        if repr(given.get("protocol")) != repr(VERSION) or len(names) < len(lists):
            example = {"protocol": VERSION, "rulesets": ["NAME"], "features": []}
            raise ProgramError(f"expected a result like {shown(example)}, but got {shown(answer)}")
        hello = Hello(*names)
        if "any_ruleset" not in hello.features:
            self.games_in_code = [name for name in hello.rulesets if isinstance(name, str)]
        return hello

    def lack(self, subject: Subject, needs: frozenset[str], basic: bool) -> str | None:
        """What the program would need, to be sent a case like that; None if it has it all."""
        ruleset = self._as_param(subject, basic)
        if ruleset is None:
            game = quote(subject.name) if basic else "its game"
            unknown = f"{game} to be listed by 'hello', or " if subject.is_named else ""
            return f"needs {unknown}the feature 'any_ruleset'"
        # The further fields of a format 2 position are part of a game that the program has listed.
        waived = ["format_2"] if basic and isinstance(ruleset, str) else []
        for feature in reversed(FEATURES):
            if feature in needs and feature not in (*self.hello.features, *waived):
                return f"needs the feature '{feature}'"
        return None

    def _as_param(self, subject: Subject, basic: bool) -> str | Json | None:
        rulesets, features = self.hello
        if basic and subject.is_named and subject.name in rulesets:
            has_format = subject.rules.format == 1 or "format_2" in features
            return subject.as_param(rulesets, "any_ruleset" in features and has_format)
        return subject.as_param(rulesets, "any_ruleset" in features)

    def trial(self, subject: Subject, basic: bool) -> Trial:
        ruleset = self._as_param(subject, basic)
        assert ruleset is not None
        return Trial(subject, self._ask, ruleset, "errors" in self.hello.features, self.known)

    def judge(self, case: Case) -> Result:
        self.breakdown = None
        if reason := self.lack(case._subject, case.needs, case.basic):
            return Result(case, "skipped", reason=reason)
        trial, start = self.trial(case._subject, case.basic), time.monotonic()
        try:
            trial.run(case._steps)
        except (Mismatch, ProgramError) as error:
            differs = case.rests_on_ruling and isinstance(error, Mismatch) and error.could_be_ruling
            failure, seconds = self.failure(trial, error), time.monotonic() - start
            return Result(case, "differs" if differs else "failed", failure, seconds=seconds)
        return Result(case, "passed", seconds=time.monotonic() - start)

    def failure(self, trial: Trial, error: Mismatch | ProgramError) -> Failure:
        if isinstance(error, ProgramError):
            # A program that broke down is started afresh, so it is greeted again.
            self._hello, self.breakdown = None, error
            return trial.failure(str(error))
        logged = self._call.fresh_stderr() if isinstance(self._call, Program) else ""
        return trial.failure(f"{error}{logged}", error.differences)

    def _ask(self, method: str, params: Json) -> Any:
        """Both ways through JSON, so that a function is held to what a pipe would carry."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        self.requests += 1
        if isinstance(self._call, Program):
            return self._call(method, params)
        try:
            return with_integers(_through_json(self._call(method, _through_json(params))))
        except (RpcError, ProgramError):
            raise
        except Exception as error:  # Whatever the function under test raises is its own fault.
            raise ProgramError(f"it raised {type(error).__name__}: {error}") from error


def _through_json(value: Any) -> Any:
    return json.loads(json.dumps(value))
