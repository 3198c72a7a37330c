"""Where batches are played: here, in processes on this machine, or by any executor."""

import multiprocessing
import os
import pickle
import secrets
import signal
import threading
import time
from collections.abc import Iterator, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..common import OnoError, quote
from ..rules import Ruleset
from .games import play_games
from .plan import BotSpec, Plan
from .roster import bot_name
from .tally import Tally

if TYPE_CHECKING:
    from .report import Report

# The games' tally, and the seconds that they took.
Played = tuple[Tally, float]

_RUNS_REMEMBERED = 4

# In a worker: each recent run's rulesets, which keep what earlier batches worked out for them.
_rulesets: dict[str, dict[Ruleset, Ruleset]] = {}
# In a worker of `processes`: its part of the times that `Workers.thinking_since` shares.
_thinking_since: MutableSequence[float] | None = None


class WorkersError(OnoError):
    """The workers could not go on. `report` has the games that they had finished."""

    report: "Report | None" = None


def play_batch(plan: Plan, numbers: range, since: MutableSequence[float] | None) -> Played:
    start = time.perf_counter()
    tally = play_games(plan, numbers, since)
    return tally, time.perf_counter() - start


def play_sent_batch(run: str, plan: Plan, numbers: range) -> Played:
    known = _rulesets.setdefault(run, {})
    for old in list(_rulesets)[:-_RUNS_REMEMBERED]:
        _rulesets.pop(old, None)
    plan = replace(plan, rules=known.setdefault(plan.rules, plan.rules))
    return play_batch(plan, numbers, _thinking_since)


class Workers:
    """Plays batches in this process, or with `executor`, which has about `count` workers.

    `thinking_since` has, for each worker and then each bot, the time at which the bot was asked
    for a move that it has not made yet, or 0. Only this machine's workers keep it.
    """

    def __init__(self, bots: int, executor: Executor | None = None, count: int = 1) -> None:
        self.executor, self.count = executor, count
        self.thinking_since: Any = [0.0] * bots
        self.run = secrets.token_hex(8)

    def submit(self, plan: Plan, numbers: range) -> Future[Any]:
        assert self.executor is not None
        return self.executor.submit(play_sent_batch, self.run, plan, numbers)

    def result(self, future: Future[Any]) -> Played:
        played: Played = future.result()
        return played

    def check(self) -> None:
        """Called while no batch comes back. Raises `WorkersError` if none ever will."""


@contextmanager
def processes(count: int, bots: Sequence[BotSpec]) -> Iterator[Workers]:
    for bot in bots:
        _check_can_be_sent(bot)
    since, started = multiprocessing.RawArray("d", count * len(bots)), multiprocessing.Value("i")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(since, started, count))
    workers = Workers(len(bots), pool, count)
    workers.thinking_since = since
    try:
        _check_can_start(pool)
        yield workers
    except BaseException as error:
        # A bot may never return, so nothing waits for the batches that are under way.
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        if isinstance(error, BrokenExecutor):
            message = "a worker process died; run with one job to see why"
            raise WorkersError("worker_died", message) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _check_can_be_sent(bot: BotSpec) -> None:
    try:
        pickle.dumps(bot)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        message = (
            f"the bot {quote(bot_name(bot))} cannot be sent to other processes; "
            "define it at the top level of a module, or use one job"
        )
        raise OnoError("bad_bot", message) from error


def _check_can_start(pool: Executor) -> None:
    """A process that is spawned runs the main script first, and so may come here itself."""
    try:
        first = pool.submit(int)
    except RuntimeError:
        raise SystemExit(1) from None  # This is such a process. Its parent says what is wrong.
    try:
        first.result()
    except BrokenExecutor:
        if multiprocessing.get_start_method() == "fork":
            raise
        message = (
            "the worker processes could not start, since each first runs your script again; "
            'put the call in a file, under `if __name__ == "__main__":`, or use one job'
        )
        raise OnoError("worker_died", message) from None


def _start_worker(since: Any, started: Any, count: int) -> None:
    """Ctrl-C ends a worker at once and in silence, and so does the death of its parent."""
    global _thinking_since
    with started.get_lock():
        place, started.value = started.value, started.value + 1
    bots = len(since) // count
    _thinking_since = memoryview(since).cast("B").cast("d")[place * bots : (place + 1) * bots]  # type: ignore[assignment]
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    exit_with_parent()


def exit_with_parent() -> None:
    """From now on, this process ends when the one that started it does."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
