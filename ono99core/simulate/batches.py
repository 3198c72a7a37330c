"""Shares the games out in batches, and adds up what comes back.

Every game is seeded by its number, so how they are batched, and where and in what order they are
played, changes no figure. That leaves the clock free to size the batches.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any

from .plan import Plan
from .tally import Tally
from .workers import Played, Workers, play_batch

Progress = Callable[[int, int], object]

_SECONDS_A_BATCH = 0.2  # Long enough to pay for sending it, short enough for Ctrl-C.
_FASTEST_GROWTH = 8
_MOST_GAMES_A_BATCH = 50_000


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


def play_all(jobs: Sequence[Job], workers: Workers, progress: Progress | None) -> None:
    play = _play_here if workers.executor is None else _play_there
    done, games = 0, sum(job.plan.games for job in jobs)
    for job, (tally, seconds) in play(jobs, workers):
        job.add(tally, seconds)
        done += tally.total("games")
        if progress:
            progress(done, games)


def _batches(jobs: Sequence[Job]) -> Iterator[tuple[Job, range]]:
    """The rulesets advance together, so that a run that is cut short still compares them."""
    while waiting := [job for job in jobs if job.sent < job.plan.games]:
        job = min(waiting, key=lambda job: job.sent)
        yield job, job.take_batch()


def _play_here(jobs: Sequence[Job], workers: Workers) -> Iterator[tuple[Job, Played]]:
    for job, numbers in _batches(jobs):
        yield job, play_batch(job.plan, numbers, workers.thinking_since)


def _play_there(jobs: Sequence[Job], workers: Workers) -> Iterator[tuple[Job, Played]]:
    """Keeps only a few batches in flight, so that memory does not grow with the games."""
    batches = _batches(jobs)
    flying: dict[Future[Any], Job] = {}
    try:
        while True:
            while len(flying) < 2 * workers.count and (batch := next(batches, None)):
                job, numbers = batch
                flying[workers.submit(job.plan, numbers)] = job
            if not flying:
                return
            # On Windows, only a wait with a time-out can be interrupted.
            done = wait(flying, timeout=1, return_when=FIRST_COMPLETED).done
            if not done:
                workers.check()
            for future in done:
                yield flying.pop(future), workers.result(future)
    finally:
        for future in flying:
            future.cancel()
