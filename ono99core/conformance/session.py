"""Talks to one program: greets it, knows what it can be sent, and sends that."""

import json
import math
import time
from collections.abc import Callable
from typing import Any

from ..common import quote
from ..protocol import VERSION, RpcError, Server, with_integers
from .cases import Subject
from .known import KnownDifferences
from .program import Program, ProgramError
from .states import Json, as_list, shown

Call = Callable[[str, Json], Any]


class OutOfTime(Exception):
    pass


class NoGreeting(Exception):
    """The program's `hello` failed, so nothing more can be asked of it."""

    def __str__(self) -> str:
        return f"The run stopped at 'hello': {self.args[0]}"


class Session:
    """`games` and `features` are those that the program lists, once it has been greeted.

    No request is sent after `deadline`. `breakdown` is the latest, until it is cleared.
    """

    def __init__(self, call: Call | None, known: KnownDifferences | None) -> None:
        self._call, self.known = call or Server().call, known or KnownDifferences()
        self.program = call if isinstance(call, Program) else None
        self.games: list[str] = []
        self.features: list[str] = []
        self._is_greeted = False
        self.deadline = math.inf
        self.breakdown: ProgramError | None = None
        self.requests = 0

    @property
    def chatter(self) -> str | None:
        return self.program.chatter if self.program else None

    def greet(self) -> None:
        """Once, and again after each breakdown, since the program then starts afresh."""
        if self._is_greeted:
            return
        try:
            answer = self.ask("hello", {})
        except RpcError as error:
            raise NoGreeting(f"it answered error {error.code}, {shown(error.message)}") from None
        except ProgramError as error:
            raise NoGreeting(str(error)) from None
        given = answer if isinstance(answer, dict) else {}
        lists = [as_list(given.get(key, "")) for key in ("rulesets", "features")]
        has_lists = all(isinstance(each, list) for each in lists)
        if repr(given.get("protocol")) != repr(VERSION) or not has_lists:
            example = {"protocol": VERSION, "rulesets": ["NAME"], "features": []}
            raise NoGreeting(f"expected a result like {shown(example)}, but got {shown(answer)}")
        self.games, self.features = (
            list(dict.fromkeys(name for name in names if isinstance(name, str))) for names in lists
        )
        self._is_greeted = True

    def lack(self, subject: Subject, needs: frozenset[str], basic: bool) -> str | None:
        """What the program would need, to be sent a case like that; None if it has it all."""
        ruleset = self.as_param(subject, basic)
        if ruleset is None:
            game = quote(subject.name) if basic else "its game"
            unknown = f"{game} to be listed by 'hello', or " if subject.is_named else ""
            return f"needs {unknown}the feature 'any_ruleset'"
        # A program that lists a game knows the further fields of that game's positions.
        waived = subject.formats if basic and isinstance(ruleset, str) else ()
        lacking = needs.difference(self.features, waived)
        return f"needs the feature '{min(lacking)}'" if lacking else None

    def as_param(self, subject: Subject, basic: bool) -> str | Json | None:
        """The form in which the program can be sent the ruleset, if there is one."""
        is_listed = subject.is_named and subject.name in self.games
        if subject.is_yaml or (is_listed and isinstance(subject.source, str)):
            return subject.as_json
        prefers_the_name = basic and is_listed and not subject.formats.issubset(self.features)
        if "any_ruleset" in self.features and not prefers_the_name:
            return subject.resolved
        return subject.name if is_listed else None

    def ask(self, method: str, params: Json) -> Any:
        if time.monotonic() > self.deadline:
            raise OutOfTime
        self.requests += 1
        try:
            return (self.program or self._as_if_by_pipe)(method, params)
        except ProgramError as error:
            self._is_greeted, self.breakdown = False, error
            raise

    def _as_if_by_pipe(self, method: str, params: Json) -> Any:
        """Both ways through JSON, so that a function is held to what a pipe would carry."""
        try:
            text = json.dumps(self._call(method, json.loads(json.dumps(params))))
            return json.loads(text, parse_float=lambda number: with_integers(float(number)))
        except (RpcError, ProgramError):
            raise
        except Exception as error:  # Whatever the function under test raises is its own fault.
            raise ProgramError(f"it raised {type(error).__name__}: {error}") from error
