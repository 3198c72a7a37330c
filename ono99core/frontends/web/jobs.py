"""Runs work on a visitor's ruleset in another process, which is killed at a time limit."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar

from ... import OnoError
from ...simulate import Pool

Result = TypeVar("Result")


class Jobs:
    """Runs `at_once` jobs at a time. The others wait, and start in the order in which they came."""

    def __init__(self, seconds: float, at_once: int) -> None:
        self.seconds = seconds
        self._at_once = at_once
        self._pool = Pool(at_once, background=True)
        self._queue: list[Callable[[int], object]] = []  # Each job's `on_place`.
        self._turn = asyncio.Lock()

    async def run(
        self,
        work: Callable[..., Result],
        *arguments: Any,
        on_place: Callable[[int], object] = lambda place: None,
    ) -> Result:
        """Cancelling the call takes the job out of the queue, or kills its process.

        `on_place` is told the job's place in the queue as jobs come and go: 1 is next, 0 running.
        """
        self._queue.append(on_place)
        try:
            answer = self._pool.within(self.seconds, work, *arguments)
            self._tell_places()
            return await asyncio.wrap_future(answer)
        except Exception as error:
            code = error.code if isinstance(error, OnoError) else None
            if code == "time_limit":
                advice = "make the ruleset lighter, or raise the server's --time-limit"
                message = f"That was stopped after {round(self.seconds, 1):g} s; {advice}."
                raise OnoError("time_limit", message) from None
            if code in (None, "worker_died"):
                logging.getLogger(__name__).error("A job failed.", exc_info=error)
                raise OnoError("job_died", "That failed; the server's log may say why.") from None
            raise
        finally:
            self._queue.remove(on_place)
            self._tell_places()

    async def run_if(
        self, is_wanted: Callable[[], bool], work: Callable[..., Result], *arguments: Any
    ) -> Result | None:
        """Runs one such job at a time, unless it is no longer wanted when its turn comes.

        So no job need be cancelled, which would cost its process and all that it keeps.
        """
        async with self._turn:
            return await self.run(work, *arguments) if is_wanted() else None

    def _tell_places(self) -> None:
        for number, on_place in enumerate(self._queue, 1):
            on_place(max(0, number - self._at_once))

    def stop(self) -> None:
        self._pool.shutdown()
