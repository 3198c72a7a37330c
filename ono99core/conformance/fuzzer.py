"""Plays random games against a program, move for move beside this engine."""

import math
import os
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from ..common import counted
from ..engine import REFEREE, Game, Move, SetupError
from ..protocol import Server
from ..rules import shipped_rulesets
from .casefile import Json
from .illegal import ILLEGAL_KINDS, after_the_end, refused_card
from .known import KnownDifferences
from .program import Program, ProgramError
from .recorder import Recorder, Request, is_between_turns, play_request, set_up_request
from .report import Report, Result
from .session import NoGreeting, OutOfTime, Session
from .shrinker import Disagreement, Sent, shrunk
from .steps import read_step
from .subject import Subject, subject_of
from .trial import Call, Mismatch

_LONGEST_GAME = 300
_MOST_MOVES_AHEAD = 200
# What these show depends on all that has happened since the set-up.
_OF_THE_HISTORY = {"views", "events", "saves"}


@dataclass(frozen=True)
class Fuzzed:
    """`result` is the first disagreement, as a short case. `problem` is as in a `Report`."""

    seed: int
    games: int
    requests: int
    result: Result | None = None
    problem: str | None = None

    def added_to(self, report: Report) -> Report:
        results = (*report.results, *filter(None, [self.result]))
        problems = (*report.problems, *filter(None, [self.problem]))
        return replace(report, results=results, problems=problems)

    def to_dict(self) -> Json:
        return {"seed": self.seed, "games": self.games, "requests": self.requests}

    def __str__(self) -> str:
        work = f"{counted(self.games, 'game')} and {counted(self.requests, 'request')}"
        found = "a" if self.result else "no"
        return f"Fuzzing with seed {self.seed} found {found} disagreement in {work}."


def fuzz(
    call: Call | None = None,
    seconds: float = math.inf,
    *,
    rules: Sequence[str | os.PathLike[str]] = (),
    seed: int = 0,
    most_games: int | None = None,
    known: KnownDifferences | None = None,
) -> Fuzzed:
    """Stops at the first disagreement, or after `seconds` or `most_games`.

    `rules` are shipped names or paths. With none, it plays every shipped game that the program can,
    and generated rulesets if it has the feature `any_ruleset`.
    """
    session, rng = Session(call or Server().call, known or KnownDifferences()), random.Random(seed)
    games = 0
    try:
        subjects = _subjects(session, list(map(subject_of, rules)), rng)
        session.deadline = time.monotonic() + seconds
        for subject in subjects:
            if games == most_games:
                break
            games += 1
            if found := _Walk(session, subject, rng).run():
                requests = session.requests
                return Fuzzed(seed, games, requests, shrunk(session, found))
    except NoGreeting as error:
        return Fuzzed(seed, games, session.requests, problem=str(error))
    except OutOfTime:
        pass
    problem = None if games else "The fuzzer has no game that the program's 'hello' lists."
    if isinstance(call, Program):
        problem = problem or call.chatter
    return Fuzzed(seed, games, session.requests, problem=problem)


def _subjects(session: Session, given: list[Subject], rng: random.Random) -> Iterator[Subject]:
    """Greets the program now, so that the time that it takes to start is not counted."""
    features = session.hello.features
    named = []
    for subject in given or map(Subject, shipped_rulesets()):
        if not session.lack(subject, frozenset(), basic=True):
            needs = frozenset(["format_2"] if subject.rules.format > 1 else [])
            named += [] if session.lack(subject, needs, basic=bool(given)) else [subject]

    def in_turn() -> Iterator[Subject]:
        for index in count() if named else ():
            yield named[index % len(named)]
            if "any_ruleset" in features and not given:
                yield from (_generated(features, rng) for _ in range(4))

    return in_turn()


def _generated(features: Sequence[str], rng: random.Random) -> Subject:
    from ..verify.strategies import pick_ruleset  # It takes a moment to import.

    rules = pick_ruleset(rng.randint, format=2 if "format_2" in features else 1)
    is_text = "yaml" in features and rng.random() < 0.3
    return Subject({"yaml": rules.to_yaml()} if is_text else rules.to_dict())


class _Walk:
    """One game: mostly legal moves, with illegal ones and questions between them."""

    def __init__(self, session: Session, subject: Subject, rng: random.Random) -> None:
        self._session, self._subject, self._rng = session, subject, rng
        self._rules = rules = subject.rules
        features = set(session.hello.features)
        if rules.format > 1 and "format_2" not in features:
            features = set()
        if session.known.ignore:  # These would show the same house choices again.
            features -= {"shuffles", "events", "saves", "full_state"}
        self._features = frozenset(features)
        self._recorder = Recorder(rules, features)
        self._trial = session.trial(subject, basic=True)
        self._illegal = [kind for kind in ILLEGAL_KINDS if kind.applies(rules)]
        self._slips = rng.choice((0.02, 0.1, 0.5))
        self._sent: list[Sent] = []

    def run(self) -> Disagreement | None:
        try:
            for request in self._requests():
                self._send(request)
        except (Mismatch, ProgramError) as error:
            failure = self._session.failure(self._trial, error)
            return Disagreement(self._subject, self._features, self._sent, failure)
        return None

    def _send(self, request: Request) -> None:
        if request.method in ("setup", "new_game"):
            self._sent.clear()
        game = self._recorder.game.copy() if self._sent else None
        step = self._recorder.step(request)
        self._sent.append(Sent(game, request, self._recorder.shuffled))
        self._trial.run([read_step(step, lambda: self._rules)])

    def _requests(self) -> Iterator[Request]:
        if self._subject.is_yaml:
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
                if self._features & _OF_THE_HISTORY:
                    if not (is_between_turns(adopted) or "full_state" in self._features):
                        return
                    yield set_up_request(adopted, self._features)

    def _start(self) -> Request:
        rng, table = self._rng, self._rules.players
        players, seed = rng.randint(table.min, table.max), rng.randrange(10**6)
        if "shuffles" in self._features and rng.random() < 0.5:
            dealer = {"dealer": rng.randrange(players)} if rng.random() < 0.3 else {}
            return Request("new_game", {"players": players, "seed": seed, **dealer})
        game = Game(self._rules, players, seed)
        start = game.copy()
        for _ in range(rng.choice((0, rng.randrange(_MOST_MOVES_AHEAD)))):
            game.play(self._legal_move(game))
            if game.over:
                break
            if is_between_turns(game) or "full_state" in self._features:
                start = game.copy()
        return set_up_request(start, self._features, seed)

    def _legal_move(self, game: Game) -> Move:
        view, rng = game.view(game.turn), self._rng
        return rng.choice((rng.random() > self._slips and view.safe_moves) or view.legal_moves)

    def _move(self, game: Game) -> Request:
        rng = self._rng
        if "forfeits" in self._features and rng.random() < 0.01:
            return Request("forfeit", {"seat": rng.randrange(game.players)})
        if rng.random() < 0.05 and (example := rng.choice(self._illegal).example(game)):
            return play_request(*example)
        if rng.random() < 0.1 and (move := refused_card(game, rng)):
            return play_request(game.turn, move)
        return play_request(game.turn, self._legal_move(game))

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
            if feature in self._features and (game.over or rng.random() < chance):
                yield request
                if request.method == "save":
                    yield Request("load", {})

    def _adopted(self) -> Game | None:
        """This engine's game, with the program's own shuffle and house choices, if they fit."""
        known, game = self._session.known, self._recorder.game
        position, theirs = game.position(), self._trial.state
        fields = {"hands", "stock", "discards"}
        before = self._sent[-1].game
        if before and game.round != before.round:
            fields |= {"total", *known.ignored(after_deal=True)} - known.ignored(after_deal=False)
            theirs = {**theirs, "starter": theirs.get("turn")}
        position.update((field, theirs[field]) for field in fields if field in theirs)
        try:
            return Game.at(self._rules, position, seed=0)
        except SetupError:
            return None
