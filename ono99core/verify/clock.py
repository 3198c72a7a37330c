"""The time budget, shared out among the checks."""

import time


class OutOfTime(Exception):
    """The work was given up, so nothing may be concluded from it."""


class Clock:
    """A deadline. `ran_out` remembers whether any work under it, or a share of it, was given up."""

    def __init__(self, seconds: float, whole: "Clock | None" = None) -> None:
        self._deadline = time.monotonic() + seconds
        self._whole = whole
        self.ran_out = False

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def share(self, fraction: float) -> "Clock":
        """A deadline for one piece of work; what it does not use is left for the rest."""
        return Clock(self.left * fraction, self)

    def check(self) -> None:
        if time.monotonic() >= self._deadline:
            raise self.give_up()

    def give_up(self) -> OutOfTime:
        self.ran_out = True
        return self._whole.give_up() if self._whole else OutOfTime()
