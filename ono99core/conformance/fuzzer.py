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
from itertools import count, cycle, islice
from typing import Any

from ..common import OnoError, counted
from ..engine import REFEREE, Game, Move, SetupError
from ..play import Playout
from ..rules import STUCK, rules_from_dict, rules_of_play, shipped_rulesets
from . import clauses as spec
from .casefile import read_step
from .cases import FUZZED, Case, Subject, recorded_case, subject_of
from .failure import Failure, Result
from .known import KnownDifferences
from .recorder import (
    Recorder,
    Request,
    after_the_end,
    illegal_moves,
    is_between_turns,
    play_request,
    set_up_request,
)
from .session import Call, NoGreeting, OutOfTime, Session
from .states import Json
from .trial import Trial, attempt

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

_Draft = tuple[Subject, list[Request]]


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
            playable = self._playable(list(map(subject_of, rules)))
            session.deadline = time.monotonic() + seconds
            for subject in islice(self._in_turn(playable, generates=not rules), most_games):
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

    def _playable(self, given: list[Subject]) -> list[Subject]:
        """Greets the program now, so that the time that it takes to start is not counted."""
        session = self._session
        session.greet()
        takes_any = "any_ruleset" in session.features
        shipped = [Subject(g) for g in shipped_rulesets() if takes_any or g in session.games]
        return [s for s in given or shipped if not session.lack(s, s.formats, basic=True)]

    def _in_turn(self, named: list[Subject], generates: bool) -> Iterator[Subject]:
        for subject in cycle(named):
            yield subject
            if generates and "any_ruleset" in self._session.features:
                yield from (_generated(self._session.features, self._rng) for _ in range(4))

    def _shorten(self, walk: "_Walk", failure: Failure) -> None:
        """Keeps the shortest case that the program is seen to fail, within a limit of time."""
        self._session.deadline = time.monotonic() + _SECONDS_TO_SHORTEN
        case, best = _case(walk.subject, walk.sent, walk.features), (walk.subject, walk.sent)
        self._keep(
            case if walk.is_repeatable else replace(case, description=_LOST, _written=None), failure
        )
        later = ((walk.subject, requests) for requests in walk.later_starts())
        found = self._first_to_fail(later, walk.features) or (best if walk.is_repeatable else None)
        while found:
            found = self._first_to_fail(_simpler(*found), walk.features)

    def _first_to_fail(self, drafts: Iterator[_Draft], features: frozenset[str]) -> _Draft | None:
        for draft in drafts:
            with suppress(OnoError):  # It makes no case: it loads what was never saved, say.
                failure = attempt(self._session, case := _case(*draft, features))
                if failure and self._known_moves.isdisjoint(failure.excuses):
                    self._keep(case, failure)
                    return draft
        return None

    def _keep(self, case: Case, failure: Failure) -> None:
        excuses = dict.fromkeys(failure.excuses, failure)
        self.result = Result(case, "failed", failure, excuses=excuses)

    def to_dict(self) -> Json:
        return {"seed": self.seed, "games": self.games, "requests": self.requests}

    def __str__(self) -> str:
        work = f"{counted(self.games, 'game')} and {counted(self.requests, 'request')}"
        found = "a" if self.result else "no"
        said = f"Fuzzing with seed {self.seed} found {found} disagreement in {work}."
        if self.result and self._session.known.expect_failure:
            said += "\nIf that is a rule of your own, write it in a ruleset, and give --rules."
        return said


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
    data = rules_of_play(pick_ruleset(rng.randint, format=newest), is_named=True)
    return _inline(data, as_text="yaml" in features and rng.random() < 0.3)


def _inline(data: Json, as_text: bool) -> Subject:
    rules = rules_from_dict(data)
    return Subject({"yaml": rules.to_yaml()} if as_text else rules.to_dict())


class _Walk:
    """One game: mostly legal moves, with illegal ones and questions between them."""

    def __init__(self, session: Session, subject: Subject, rng: random.Random) -> None:
        self._session, self.subject, self._rng = session, subject, rng
        self._rules = rules = subject.rules
        features = set(session.features if subject.formats.issubset(session.features) else ())
        if session.known.ignored(after_deal=True):  # These would show the same house choices again.
            features -= {"shuffles", "events", "saves", "full_state"}
        self.features = frozenset(features)
        self._recorder = Recorder(rules, features)
        self._trial = Trial(session, subject, basic=True)
        self._slips = rng.choice((0.02, 0.1, 0.5))
        self.sent: list[Request] = []  # Since the set-up.
        self.is_repeatable = True  # Not after a shuffle of the program's own.
        # The games since such a shuffle that could be set up, by the requests sent before them.
        self._starts: dict[int, Game] = {}

    def run(self) -> Failure | None:
        for request in self._requests():
            if self._recorder.shuffled:
                self.is_repeatable, self._starts = False, {}
            if request.method in ("setup", "new_game"):
                self.sent, self.is_repeatable, self._starts = [], True, {}
            elif self.sent and self._can_set_up(self._recorder.game):
                self._starts[len(self.sent)] = self._recorder.game.copy()
            self.sent.append(request)
            step = read_step(self._recorder.step(request), lambda: self._rules)
            if failure := self._trial.run([step]):
                return failure
        return None

    def later_starts(self) -> Iterator[list[Request]]:
        """The same requests from a later position: the nearest first, and then by doubling."""
        for tried, (index, game) in enumerate(reversed(self._starts.items()), 1):
            if tried <= _NEAREST_STARTS or tried.bit_count() == 1 or tried == len(self._starts):
                yield [set_up_request(game, self.features), *self.sent[index:]]

    def _can_set_up(self, game: Game) -> bool:
        return not game.over and (is_between_turns(game) or "full_state" in self.features)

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
            round_before = game.round
            yield self._move(game)
            if self._recorder.shuffled and not game.over:
                if not (adopted := self._adopted(game.round != round_before)):
                    return
                self._recorder.start(adopted)
                if self.features & _OF_THE_HISTORY:
                    if not self._can_set_up(adopted):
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
            if self._can_set_up(game):
                start = game.copy()
        return set_up_request(start, self.features, seed)

    def _move(self, game: Game) -> Request:
        rng = self._rng
        if "forfeits" in self.features and rng.random() < 0.01:
            return Request("forfeit", {"seat": rng.randrange(game.players)})
        if rng.random() < 0.05:
            return play_request(*rng.choice(list(illegal_moves(game)))[-2:])
        view = game.view(game.turn)
        if rng.random() < 0.1:  # Any card in the hand, which `playable_if` or the limit may forbid.
            card = rng.choice([card for card in self._rules.cards if card.name in view.hand])
            move = Move(card.name, rng.choice(card.choices or [None]))
            if not any(each.startswith(f"{move}@") for each in view.legal_moves):
                return play_request(game.turn, move)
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

    def _adopted(self, dealt: bool) -> Game | None:
        """This engine's game, with the program's own shuffle and house choices, if they fit."""
        known, game = self._session.known, self._recorder.game
        position, theirs = game.position(), self._trial.state
        fields = {"hands", "stock", "discards"}
        if dealt:
            fields |= {"total", *known.ignored(after_deal=True)} - known.ignored(after_deal=False)
            fields |= {"turn", "starter"} if self._rules.next_starter == "random" else set()
            theirs = {**theirs, "starter": theirs.get("turn")}
        position.update((field, theirs[field]) for field in fields if field in theirs)
        try:
            return Game.at(self._rules, position, seed=0)
        except SetupError:
            return None


def _case(subject: Subject, requests: list[Request], features: frozenset[str]) -> Case:
    recorder, steps = Recorder(subject.rules, features), []
    for request in requests:
        if not recorder.shuffled:
            steps.append(recorder.step(request))
    if len(steps) > 1 and "setup" in steps[0]:
        del steps[0]["expect"]  # It says the position over again.
    basic = {} if "full_state" in features else {"basic": True}
    # Named for its content, so that cases kept from several runs do not clash.
    name = f"{FUZZED}-{zlib.crc32(json.dumps([subject.resolved, steps]).encode()):08x}"
    return recorded_case(FUZZED, subject, {"name": name, **basic, "steps": steps})


def _simpler(subject: Subject, requests: list[Request]) -> Iterator[_Draft]:
    """Without the questions, or one request, or one effect or condition of a generated ruleset."""
    moves = [each for each in requests[1:-1] if each.method in ("play", "forfeit")]
    if len(moves) + 2 < len(requests):
        yield subject, [requests[0], *moves, requests[-1]]
    for index in range(len(requests) - 2, 0, -1):
        yield subject, requests[:index] + requests[index + 1 :]
    for data in () if subject.is_named else _less_one_rule(subject.resolved):
        with suppress(OnoError):
            yield _inline(data, as_text=subject.is_yaml), requests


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
