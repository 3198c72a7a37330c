"""From a long game in which a program disagreed with this engine, to a short case."""

import json
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..common import OnoError
from ..engine import Game
from ..rules import rules_from_dict
from .casefile import Json
from .cases import FUZZED, Case, recorded_case
from .failure import Failure
from .recorder import Recorder, Request, is_between_turns, set_up_request
from .report import Result
from .session import NoGreeting, OutOfTime, Session
from .subject import Subject

_SECONDS = 30
_NEAREST_STARTS = 12
_LOST = (
    "It came after the program's own shuffle, and no position that was set up brings it back. So "
    "it cannot be kept as a case: look for something that outlasts a deal or a reshuffle."
)


class Sent(NamedTuple):
    """`game` is as it was before the request. `shuffled` is as a `Recorder` has it afterwards."""

    game: Game | None
    request: Request
    shuffled: bool


class Disagreement(NamedTuple):
    """`sent` has the requests from the set-up to the one that failed."""

    subject: Subject
    features: frozenset[str]
    sent: Sequence[Sent]
    failure: Failure


def shrunk(session: Session, found: Disagreement) -> Result:
    """The shortest case that the program was seen to fail, within a limit of time."""
    shrinker = _Shrinker(session, found)
    session.deadline = time.monotonic() + _SECONDS
    with suppress(OutOfTime, NoGreeting):
        shrinker.run()
    return shrinker.result


class _Shrinker:
    def __init__(self, session: Session, found: Disagreement) -> None:
        self._session, self._found = session, found
        self._subject, self._requests = found.subject, [each.request for each in found.sent]
        self.result = Result(self._case(self._subject, self._requests), "failed", found.failure)
        self._is_repeatable = not any(each.shuffled for each in found.sent[:-1])
        if not self._is_repeatable:
            lost = replace(self.result.case, description=_LOST, _written=None)
            self.result = replace(self.result, case=lost)

    def run(self) -> None:
        if any(self._fails(self._subject, each) for each in self._later_starts()):
            self._is_repeatable = True
        if self._is_repeatable:
            self._drop_requests()
            while any(self._fails(each, self._requests) for each in _simpler(self._subject)):
                self._drop_requests()

    def _later_starts(self) -> Iterator[list[Request]]:
        """The same requests from a later position: the nearest first, and then by doubling."""
        _, features, sent, _ = self._found
        tried = 0
        for index in reversed(range(len(sent))):
            game = sent[index].game
            if sent[index].shuffled and index < len(sent) - 1:
                return
            if game and not game.over and (is_between_turns(game) or "full_state" in features):
                tried += 1
                is_first = sent[index - 1].shuffled or index == 1
                if tried <= _NEAREST_STARTS or tried.bit_count() == 1 or is_first:
                    yield [set_up_request(game, features), *(each.request for each in sent[index:])]

    def _drop_requests(self) -> None:
        moves = [each for each in self._requests[1:-1] if each.method in ("play", "forfeit")]
        if len(moves) + 2 < len(self._requests):
            self._fails(self._subject, [self._requests[0], *moves, self._requests[-1]])
        for index in range(len(self._requests) - 2, 0, -1):
            self._fails(self._subject, self._requests[:index] + self._requests[index + 1 :])

    def _fails(self, subject: Subject, requests: list[Request]) -> bool:
        """If the program fails this one too, it is kept as the best so far."""
        try:
            result = self._session.judge(self._case(subject, requests))
        except OnoError:  # These requests make no case: one loads what none has saved, say.
            return False
        if result.failure:
            self.result, self._subject, self._requests = result, subject, requests
        return result.failure is not None

    def _case(self, subject: Subject, requests: list[Request]) -> Case:
        features = self._found.features
        recorder, steps = Recorder(subject.rules, features), []
        for request in requests:
            if recorder.shuffled:
                break
            steps.append(recorder.step(request))
        if len(steps) > 1 and "setup" in steps[0]:
            del steps[0]["expect"]  # It says the position over again.
        basic = {} if "full_state" in features else {"basic": True}
        # Named for its content, so that cases kept from several runs do not clash.
        name = f"{FUZZED}-{zlib.crc32(json.dumps([subject.resolved, steps]).encode()):08x}"
        return recorded_case(FUZZED, subject, {"name": name, **basic, "steps": steps})


def _simpler(subject: Subject) -> Iterator[Subject]:
    """A generated ruleset, less one effect or condition."""
    if subject.is_named:
        return
    for data in _less_one_rule(subject.resolved):
        with suppress(OnoError):
            rules = rules_from_dict(data)
            yield Subject({"yaml": rules.to_yaml()} if subject.is_yaml else rules.to_dict())


def _less_one_rule(data: Json) -> Iterator[Json]:
    for key, value in data.items():
        smaller: list[Any] = []
        if key in ("effects", "after_card", "then", "else"):
            smaller += [value[:index] + value[index + 1 :] for index in range(len(value))]
        if key == "playable_if" and value is not None:
            smaller.append(None)
        if isinstance(value, dict):
            smaller += _less_one_rule(value)
        for index, item in enumerate(value if isinstance(value, list) else ()):
            for less in _less_one_rule(item) if isinstance(item, dict) else ():
                smaller.append([*value[:index], less, *value[index + 1 :]])
        yield from ({**data, key: each} for each in smaller)
