"""The time budget, shared out among the checks."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType


class OutOfTime(Exception):
    """The work was given up, so nothing may be concluded from it."""


class Clock:
    """A deadline. `ran_out` remembers whether any work under it, or a share of it, was given up."""

    def __init__(self, seconds: float, whole: "Clock | None" = None) -> None:
        self._deadline = time.monotonic() + seconds
        self._whole = whole
        self._interrupts: list[Callable[[], object]] = whole._interrupts if whole else []
        self.ran_out = False

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def share(self, fraction: float) -> "Clock":
        """A deadline for one piece of work; what it does not use is left for the rest."""
        return Clock(self.left * fraction, self)

    def check(self) -> None:
        self._heed_interrupts()
        if time.monotonic() >= self._deadline:
            raise self.give_up()

    def give_up(self) -> OutOfTime:
        self.ran_out = True
        return self._whole.give_up() if self._whole else OutOfTime()

    @contextmanager
    def holding_interrupts(self) -> Iterator[None]:
        """Inside the block, the program's handler for Ctrl-C runs at the next `check`.

        Python drops an exception that is raised in a finaliser, and each of Z3's terms has one.
        A second Ctrl-C does not wait.
        """
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            yield
            return

        def hold(number: int, frame: FrameType | None) -> None:
            if self._interrupts:
                handler(number, frame)
            else:
                self._interrupts.append(partial(handler, number, frame))

        signal.signal(signal.SIGINT, hold)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
        self._heed_interrupts()

    def _heed_interrupts(self) -> None:
        if self._interrupts:
            self._interrupts.pop()()
