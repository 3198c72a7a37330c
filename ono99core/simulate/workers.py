"""Shares the games out in batches, here or among workers, and adds up what comes back.

Every game is seeded by its number, so how they are batched, and where and in what order they are
played, changes no figure. That leaves the clock free to size the batches.
"""

import mmap
import os
import pickle
import secrets
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

from ..common import OnoError, listed, quote
from ..common.compiled import fastest
from ..engine import View
from ..play import BOTS, Bot, SimpleBot
from ..rules import Ruleset
from . import counts
from .plan import Plan
from .pool import Pool
from .report import Report
from .roster import BotError, get_bot
from .tally import Tally

# The games' tally, and the seconds that they took.
Played = tuple[Tally, float]

_SECONDS_A_BATCH = 0.2  # Long enough to pay for sending it, short enough for Ctrl-C.
_SECONDS_THAT_PAY = 1.0  # With less left to play, starting processes would save no time.
_FASTEST_GROWTH = 16
_MOST_GAMES_A_BATCH = 50_000
_RUNS_REMEMBERED = 4

# In a worker: each recent run's rulesets, which keep what earlier batches worked out for them.
_rulesets: dict[str, dict[Ruleset, Ruleset]] = {}


class WorkersError(OnoError):
    """The workers could not go on. `report` has the games that they had finished."""

    report: Report | None = None


@dataclass
class Job:
    """A plan, and how far it has got."""

    plan: Plan
    tally: Tally = field(default_factory=Tally)
    sent: int = 0
    size: int = 1

    def take_batch(self) -> range:
        numbers = range(self.sent, min(self.sent + self.size, self.plan.games))
        self.sent = numbers.stop
        return numbers

    def add(self, tally: Tally, seconds: float) -> None:
        self.tally += tally  # A new one, so that an interrupt cannot leave half a batch in it.
        growth = min(_SECONDS_A_BATCH / max(seconds, 1e-9), _FASTEST_GROWTH)
        self.size = min(max(int(tally.total("games") * growth), 1), _MOST_GAMES_A_BATCH)


def _batches(jobs: Sequence[Job]) -> Iterator[tuple[Job, range]]:
    """The rulesets advance together, so that a run that is cut short still compares them."""
    while waiting := [job for job in jobs if job.sent < job.plan.games]:
        job = min(waiting, key=lambda job: job.sent)
        yield job, job.take_batch()


class Here:
    """Plays in this process."""

    def __init__(self, plan: Plan) -> None:
        self._names = plan.names
        self._own = [place for place, bot in enumerate(plan.contenders) if bot not in list(BOTS)]
        self._since = [0.0] * len(self._names)

    def play(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Played]]:
        for job, numbers in _batches(jobs):
            yield job, play_batch(job.plan, numbers, self._since)

    def note(self) -> str | None:
        """Names the user's bot that has been choosing its move the longest, since it may hang."""
        thinking = [(since[bot], bot) for since in self._times() for bot in self._own if since[bot]]
        if not thinking:
            return None
        since, bot = min(thinking)
        name, seconds = quote(self._names[bot]), time.time() - since
        return f"The bot {name} had been choosing one move for {seconds:.1f} s."

    def close(self) -> None:
        """Stops any workers that were started for this run."""

    def _times(self) -> list[Sequence[float]]:
        return [self._since]

    def _own_bots(self) -> str:
        return listed([quote(self._names[bot]) for bot in self._own], "or")


class Workers(Here):
    """Plays by an executor, which has about `count` workers."""

    def __init__(self, plan: Plan, executor: Executor, count: int) -> None:
        super().__init__(plan)
        self._executor, self._count, self._run = executor, count, secrets.token_hex(8)

    def play(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Played]]:
        """Keeps only a few batches in flight, so that memory does not grow with the games."""
        batches = _batches(jobs)
        flying: dict[Future[Any], Job] = {}
        try:
            while True:
                while len(flying) < 2 * self._count and (batch := next(batches, None)):
                    job, numbers = batch
                    flying[self._submit(job.plan, numbers)] = job
                if not flying:
                    return
                # On Windows, only a wait with a time-out can be interrupted.
                done = wait(flying, timeout=1, return_when=FIRST_COMPLETED).done
                if not done:
                    self._check()
                for future in done:
                    yield flying.pop(future), self._result(future)
        finally:
            for future in flying:
                future.cancel()

    def _submit(self, plan: Plan, numbers: range) -> Future[Any]:
        return self._executor.submit(play_sent_batch, self._run, plan, numbers)

    def _result(self, future: Future[Any]) -> Played:
        played: Played = future.result()
        return played

    def _check(self) -> None:
        """Called while no batch comes back. Raises `WorkersError` if none ever will."""


class Processes(Workers):
    """Plays in processes of its own. Each keeps its bots' times in a file, for `note`."""

    def __init__(self, plan: Plan, count: int) -> None:
        super().__init__(plan, Pool(count), count)
        self._folder = tempfile.TemporaryDirectory(prefix="ono99-") if self._own else None

    def play(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Played]]:
        """A user's bot never plays here, where it could crash or hang the caller."""
        done, games, start = 0, sum(job.plan.games for job in jobs), time.perf_counter()
        for job, played in () if self._own else Here.play(self, jobs):
            yield job, played
            done, seconds = done + played[0].total("games"), time.perf_counter() - start
            if seconds > _SECONDS_A_BATCH and seconds * (games / done - 1) > _SECONDS_THAT_PAY:
                break
        yield from super().play(jobs)

    def close(self) -> None:
        self._executor.shutdown()
        if self._folder:
            self._folder.cleanup()

    def _submit(self, plan: Plan, numbers: range) -> Future[Any]:
        folder = self._folder.name if self._folder else None
        try:
            return self._executor.submit(play_sent_batch, self._run, plan, numbers, folder)
        except (pickle.PicklingError, TypeError) as error:
            message = f"the bot {self._own_bots()} cannot be sent to other processes ({error})"
            advice = "name it as module:callable, or use one job"
            raise OnoError("bad_bot", f"{message}; {advice}") from error

    def _result(self, future: Future[Any]) -> Played:
        try:
            return super()._result(future)
        except OnoError as error:
            if error.code != "worker_died":
                raise
            raise WorkersError(error.code, f"{error}; run with one job to see why") from None

    def _times(self) -> list[Sequence[float]]:
        files = Path(self._folder.name).iterdir() if self._folder else ()
        return [array("d", times) for file in files if (times := file.read_bytes())]


def play_sent_batch(run: str, plan: Plan, numbers: range, folder: str | None = None) -> Played:
    known = _rulesets.setdefault(run, {})
    for old in list(_rulesets)[:-_RUNS_REMEMBERED]:
        _rulesets.pop(old, None)
    plan = replace(plan, rules=known.setdefault(plan.rules, plan.rules))
    since: Any = array("d", [0] * len(plan.contenders))
    if folder:
        with Path(folder, str(os.getpid())).open("w+b", buffering=0) as file:
            file.write(since)
            since = memoryview(mmap.mmap(file.fileno(), 0)).cast("d")
    return play_batch(plan, numbers, since)


def play_batch(plan: Plan, numbers: range, since: MutableSequence[float]) -> Played:
    """`since` gets the time at which each bot was asked for a move, and 0 once it has made it."""
    form = counts if plan.path == "plain" else fastest("simulate.counts")
    bots, rng, game = [get_bot(bot) for bot in plan.contenders], Random(), 0

    def begin(number: int) -> None:
        nonlocal game
        game = number
        rng.seed(f"{plan.key}:{number}")

    def asking(place: int, bot: Bot) -> Callable[[View], str]:
        def ask(view: View) -> str:
            since[place] = time.time()
            try:
                move = bot(view, rng)
            except BotError as error:
                where = f"{quote(plan.rules.name)}, seed {plan.seed}, game {game + 1}"
                raise BotError(error.code, f"{where}: {error}", **error.params) from error
            since[place] = 0
            return move

        return ask

    players = [b if isinstance(b, SimpleBot) else asking(place, b) for place, b in enumerate(bots)]
    start = time.perf_counter()
    tally = form.count_games(plan, numbers, players, None if players == bots else begin)
    return tally, time.perf_counter() - start
