"""Plays random games against a program, beside this engine, and shortens a disagreement."""

import json
import math
import os
import random
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any, NamedTuple

from ..common import OnoError, counted
from ..engine import REFEREE, Game, SetupError
from ..play import Playout
from ..protocol import FEATURES
from ..rules import STUCK, rules_from_dict, shipped_rulesets
from . import clauses as spec
from .casefile import Json
from .cases import FUZZED, Case, recorded_case
from .failure import Failure, Result
from .illegal import ILLEGAL_KINDS, after_the_end, refused_card
from .known import KnownDifferences
from .recorder import Recorder, Request, is_between_turns, play_request, set_up_request
from .session import NoGreeting, OutOfTime, Session
from .steps import read_step
from .subject import Subject, rules_of_play, subject_of
from .trial import Call

NO_GAME = "The fuzzer has no game that the program's 'hello' lists."
_LONGEST_GAME = 300
_MOST_MOVES_AHEAD = 200
_SECONDS_TO_SHORTEN = 30
_NEAREST_STARTS = 12
# What these show depends on all that has happened since the set-up.
_OF_THE_HISTORY = {"views", "events", "saves"}
# Whoever skips the cases of one of these clauses, or lets them fail, knows of that difference.
_CLAUSES_OF_MOVES = {f"move:{STUCK}": ("L4.4", "R6"), "move:bust": ("R6",)}
_LOST = (
    "It came after the program's own shuffle, and no position that was set up brings it back. So "
    "it cannot be kept as a case: look for something that outlasts a deal or a reshuffle."
)


def fuzz(
    call: Call | None = None,
    seconds: float = math.inf,
    *,
    rules: Sequence[str | os.PathLike[str]] = (),
    seed: int = 0,
    most_games: int | None = None,
    known: KnownDifferences | None = None,
) -> "Fuzzed":
    """Stops at the first disagreement, or after `seconds` or `most_games`.

    `rules` are shipped names or paths. With none, it plays every shipped game that the program can,
    and generated rulesets if it has the feature `any_ruleset`.
    """
    fuzzed = Fuzzed(Session(call, known), seed)
    fuzzed.run(seconds, rules, most_games)
    return fuzzed


class Fuzzed:
    """`result` is the first disagreement, as a short case. `problem` says why it could not play."""

    def __init__(self, session: Session, seed: int, earlier: Sequence[Result] = ()) -> None:
        """It goes past the differences in moves that the `earlier` results show to be known."""
        self._session, self.seed, self._rng = session, seed, random.Random(seed)
        self._known_moves = set(_known_moves(session.known, earlier))
        self.games = self.requests = 0
        self.result: Result | None = None
        self.problem: str | None = None

    def run(
        self, seconds: float, rules: Sequence[str | os.PathLike[str]], most_games: int | None = None
    ) -> None:
        session = self._session
        session.deadline, before = math.inf, session.requests
        try:
            subjects = self._subjects(list(map(subject_of, rules)))
            session.deadline = time.monotonic() + seconds
            for subject in islice(subjects, most_games):
                self.games += 1
                walk = _Walk(session, subject, self._rng)
                if (failure := walk.run()) and self._known_moves.isdisjoint(failure.excuses):
                    self._shorten(walk, failure)
                    break
        except NoGreeting as error:
            self.problem = str(error)
        except OutOfTime:
            pass
        finally:
            self.requests = session.requests - before
        self.problem = self.problem or (session.chatter if self.games else NO_GAME)

    def _subjects(self, given: list[Subject]) -> Iterator[Subject]:
        """Greets the program now, so that the time that it takes to start is not counted."""
        session, features = self._session, self._session.hello.features
        listed = [name for name in shipped_rulesets() if name in session.hello.rulesets]
        games = shipped_rulesets() if "any_ruleset" in features else listed
        named = [
            subject
            for subject in given or map(Subject, games)
            if not session.lack(subject, subject.formats, basic=True)
        ]

        def in_turn() -> Iterator[Subject]:
            for index in count() if named else ():
                yield named[index % len(named)]
                if "any_ruleset" in features and not given:
                    yield from (_generated(features, self._rng) for _ in range(4))

        return in_turn()

    def _shorten(self, walk: "_Walk", failure: Failure) -> None:
        self._session.deadline = time.monotonic() + _SECONDS_TO_SHORTEN
        for case, shorter in _Shrinker(self._session, walk, self._known_moves).run(failure):
            self.result = Result(
                case, "failed", shorter, excuses=dict.fromkeys(shorter.excuses, shorter)
            )

    def to_dict(self) -> Json:
        return {"seed": self.seed, "games": self.games, "requests": self.requests}

    def __str__(self) -> str:
        work = f"{counted(self.games, 'game')} and {counted(self.requests, 'request')}"
        found = "a" if self.result else "no"
        return f"Fuzzing with seed {self.seed} found {found} disagreement in {work}."


def _known_moves(known: KnownDifferences, earlier: Sequence[Result]) -> Iterator[str]:
    words = [*known.skip, *known.expect_failure]
    for move, numbers in _CLAUSES_OF_MOVES.items():
        name = move.removeprefix("move:")
        if any(name in word or spec.is_under(n, word) for word in words for n in numbers):
            yield move
    seen = (each.failure.excuses for each in earlier if each.failure and each.verdict == "expected")
    yield from (word for some in (known.ignore, *seen) for word in some if word.startswith("move:"))


def _generated(features: Sequence[str], rng: random.Random) -> Subject:
    from ..verify.strategies import pick_ruleset  # It takes a moment to import.

    newest = next(number for number in count(1) if f"format_{number + 1}" not in features)
    data = rules_of_play(pick_ruleset(rng.randint, format=newest))
    return _inline(data, as_text="yaml" in features and rng.random() < 0.3)


def _inline(data: Json, as_text: bool) -> Subject:
    rules = rules_from_dict(data)
    return Subject({"yaml": rules.to_yaml()} if as_text else rules.to_dict())


class _Sent(NamedTuple):
    """`game` is as it was before the request. `shuffled` is as a `Recorder` has it afterwards."""

    game: Game | None
    request: Request
    shuffled: bool


class _Walk:
    """One game: mostly legal moves, with illegal ones and questions between them."""

    def __init__(self, session: Session, subject: Subject, rng: random.Random) -> None:
        self._session, self.subject, self._rng = session, subject, rng
        self._rules = rules = subject.rules
        features = {f for f in FEATURES if f in session.hello.features and session.reads(subject)}
        if session.known.ignored(after_deal=True):  # These would show the same house choices again.
            features -= {"shuffles", "events", "saves", "full_state"}
        self.features = frozenset(features)
        self._recorder = Recorder(rules, features)
        self._trial = session.trial(subject, basic=True)
        self._illegal = [kind for kind in ILLEGAL_KINDS if kind.applies(rules)]
        self._slips = rng.choice((0.02, 0.1, 0.5))
        self.sent: list[_Sent] = []  # Since the set-up.

    def run(self) -> Failure | None:
        for request in self._requests():
            if request.method in ("setup", "new_game"):
                self.sent.clear()
            game = self._recorder.game.copy() if self.sent else None
            step = self._recorder.step(request)
            self.sent.append(_Sent(game, request, self._recorder.shuffled))
            if failure := self._trial.run([read_step(step, lambda: self._rules)]):
                return self._session.with_its_log(self._trial, failure)
        return None

    def _requests(self) -> Iterator[Request]:
        if self.subject.is_yaml:
            yield Request("check", {})
        yield self._start()
        for _ in range(_LONGEST_GAME):
            yield from self._questions()
            game = self._recorder.game
            if game.over:
                yield after_the_end(game)
                return
            yield self._move(game)
            if self._recorder.shuffled and not game.over:
                if not (adopted := self._adopted()):
                    return
                self._recorder.start(adopted)
                if self.features & _OF_THE_HISTORY:
                    if not (is_between_turns(adopted) or "full_state" in self.features):
                        return
                    yield set_up_request(adopted, self.features)

    def _start(self) -> Request:
        rng = self._rng
        players, seed = rng.choice(self._rules.table_sizes), rng.randrange(10**6)
        if "shuffles" in self.features and rng.random() < 0.5:
            params: Json = {"players": players, "seed": seed}
            if rng.random() < 0.3:
                params["dealer"] = rng.randrange(players)
            if self._rules.next_starter == "random" and rng.random() < 0.5:
                params["starters"] = rng.choices([None, *range(players)], k=players)
            return Request("new_game", params)
        playout = Playout(start := Game(self._rules, players, seed), seed)
        playout.play(["safe", "random"], rng.choice((0, rng.randrange(_MOST_MOVES_AHEAD))))
        game = start.copy()
        for move in playout.moves:
            game.play(move)
            if not game.over and (is_between_turns(game) or "full_state" in self.features):
                start = game.copy()
        return set_up_request(start, self.features, seed)

    def _move(self, game: Game) -> Request:
        rng = self._rng
        if "forfeits" in self.features and rng.random() < 0.01:
            return Request("forfeit", {"seat": rng.randrange(game.players)})
        if rng.random() < 0.05 and (example := rng.choice(self._illegal).example(game)):
            return play_request(*example)
        if rng.random() < 0.1 and (move := refused_card(game, rng)):
            return play_request(game.turn, move)
        view = game.view(game.turn)
        moves = (rng.random() > self._slips and view.safe_moves) or view.legal_moves
        return play_request(game.turn, rng.choice(moves))

    def _questions(self) -> Iterator[Request]:
        rng, game = self._rng, self._recorder.game
        seat = rng.choice([None, game.turn, *range(game.players)])
        since = max(0, self._recorder.events_seen - rng.randrange(40))
        viewer = REFEREE.value if rng.random() < 0.3 else seat
        for feature, chance, request in (
            ("legal_moves", 0.3, Request("legal_moves", {})),
            ("views", 0.2, Request("view", {"seat": seat})),
            ("events", 0.15, Request("events", {"since": since, "seat": viewer})),
            ("saves", 0.02, Request("save", {})),
        ):
            if feature in self.features and (game.over or rng.random() < chance):
                yield request
                if request.method == "save":
                    yield Request("load", {})

    def _adopted(self) -> Game | None:
        """This engine's game, with the program's own shuffle and house choices, if they fit."""
        known, game = self._session.known, self._recorder.game
        position, theirs = game.position(), self._trial.state
        fields = {"hands", "stock", "discards"}
        before = self.sent[-1].game
        if before and game.round != before.round:
            fields |= {"total", *known.ignored(after_deal=True)} - known.ignored(after_deal=False)
            fields |= {"turn", "starter"} if self._rules.next_starter == "random" else set()
            theirs = {**theirs, "starter": theirs.get("turn")}
        position.update((field, theirs[field]) for field in fields if field in theirs)
        try:
            return Game.at(self._rules, position, seed=0)
        except SetupError:
            return None


class _Shrinker:
    """From a long game in which a program disagreed with this engine, to a short case."""

    def __init__(self, session: Session, walk: _Walk, known_moves: set[str]) -> None:
        self._session, self._walk, self._known_moves = session, walk, known_moves
        self._subject, self._requests = walk.subject, [each.request for each in walk.sent]

    def run(self, failure: Failure) -> Iterator[tuple[Case, Failure]]:
        """Each case that the program was seen to fail, the shortest last."""
        case = self._case(self._subject, self._requests)
        is_repeatable = not any(each.shuffled for each in self._walk.sent[:-1])
        yield case if is_repeatable else replace(case, description=_LOST, _written=None), failure
        for requests in self._later_starts():
            if found := self._fails(self._subject, requests):
                is_repeatable = True
                yield found
                break
        while is_repeatable:
            yield from filter(None, self._without_requests())
            simpler = (self._fails(each, self._requests) for each in _simpler(self._subject))
            if not (found := next(filter(None, simpler), None)):
                return
            yield found

    def _later_starts(self) -> Iterator[list[Request]]:
        """The same requests from a later position: the nearest first, and then by doubling."""
        features, sent, tried = self._walk.features, self._walk.sent, 0
        for index in reversed(range(len(sent))):
            game = sent[index].game
            if sent[index].shuffled and index < len(sent) - 1:
                return
            if game and not game.over and (is_between_turns(game) or "full_state" in features):
                tried += 1
                is_first = sent[index - 1].shuffled or index == 1
                if tried <= _NEAREST_STARTS or tried.bit_count() == 1 or is_first:
                    yield [set_up_request(game, features), *(each.request for each in sent[index:])]

    def _without_requests(self) -> Iterator[tuple[Case, Failure] | None]:
        moves = [each for each in self._requests[1:-1] if each.method in ("play", "forfeit")]
        if len(moves) + 2 < len(self._requests):
            yield self._fails(self._subject, [self._requests[0], *moves, self._requests[-1]])
        for index in range(len(self._requests) - 2, 0, -1):
            yield self._fails(self._subject, self._requests[:index] + self._requests[index + 1 :])

    def _fails(self, subject: Subject, requests: list[Request]) -> tuple[Case, Failure] | None:
        """If the program fails this one too, it is kept as the best so far."""
        try:
            case = self._case(subject, requests)
        except OnoError:  # These requests make no case: one loads what none has saved, say.
            return None
        failure = self._session.attempt(case)
        if not (failure and self._known_moves.isdisjoint(failure.excuses)):
            return None
        self._subject, self._requests = subject, requests
        return case, failure

    def _case(self, subject: Subject, requests: list[Request]) -> Case:
        features = self._walk.features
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
    for data in () if subject.is_named else _less_one_rule(subject.resolved):
        with suppress(OnoError):
            yield _inline(data, as_text=subject.is_yaml)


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
