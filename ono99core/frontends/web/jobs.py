"""Runs work on a visitor's ruleset in a process of its own, which is killed at a time limit."""

import asyncio
import contextlib
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ... import OnoError
from .processes import enter_background

Result = TypeVar("Result")

# A fork server starts a job in milliseconds, with the core already imported.
if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload([f"{__package__}.work"])


class Jobs:
    """Runs `at_once` jobs at a time. The others wait, and start in the order in which they came."""

    def __init__(self, seconds: float, at_once: int) -> None:
        # Or else a stray random.py in the current directory would break the fork server.
        os.environ["PYTHONSAFEPATH"] = "1"
        self.seconds = seconds
        self._at_once = at_once
        self._threads = ThreadPoolExecutor(at_once, thread_name_prefix="job")
        self._jobs: list[_Job] = []

    async def run(
        self,
        work: Callable[..., Result],
        *arguments: Any,
        on_place: Callable[[int], object] = lambda place: None,
    ) -> Result:
        """Cancelling the call takes the job out of the queue, or kills its process.

        `on_place` is told the job's place in the queue whenever it changes: 1 is next, 0 running.
        """
        self._jobs.append(job := _Job(on_place))
        try:
            answer = self._threads.submit(_supervise, work, arguments, self.seconds, job.stop)
            self._tell_places()
            return await asyncio.wrap_future(answer)
        finally:
            job.stop.set()
            self._jobs.remove(job)
            self._tell_places()

    def _tell_places(self) -> None:
        for index, job in enumerate(self._jobs):
            if (place := max(0, index + 1 - self._at_once)) != job.place:
                job.place = place
                job.on_place(place)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for job in self._jobs:
            job.stop.set()


@dataclass(eq=False)
class _Job:
    on_place: Callable[[int], object]
    place: int | None = None
    stop: threading.Event = field(default_factory=threading.Event)


def _supervise(
    work: Callable[..., Result], arguments: tuple[Any, ...], seconds: float, stop: threading.Event
) -> Result:
    answers, pipe = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_answer, args=(pipe, work, arguments), daemon=True)
    with answers:
        with pipe:
            process.start()
        deadline = time.monotonic() + seconds
        try:
            while not answers.poll(0.05):
                if stop.is_set() or time.monotonic() > deadline:
                    advice = "make the ruleset lighter, or raise the server's --time-limit"
                    message = f"That was stopped after {round(seconds, 1):g} s; {advice}."
                    raise OnoError("time_limit", message)
            answer: Result | OnoError = answers.recv()
        except (EOFError, OSError):
            raise OnoError("job_died", "That failed; the server's log may say why.") from None
        finally:
            process.kill()
            process.join()
    if isinstance(answer, OnoError):
        raise answer
    return answer


def _answer(pipe: Connection, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    enter_background()
    try:
        answer = work(*arguments)
    except OnoError as error:
        answer = error
    with contextlib.suppress(BrokenPipeError):
        pipe.send(answer)
