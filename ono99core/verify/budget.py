"""The one budget: a deadline and a count of moves, shared out among the checks.

Work stops by the count where it can, so that it finds the same on any machine. The deadline holds
in any case.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from math import inf
from types import FrameType
from typing import Any, TypeVar

from ..common import OnoError, quote

DEFAULT_BUDGET = 30.0

_LONGEST = 1_000_000
# A move is one that a search looks at in Python. Other work is paid for in moves that take as long.
_MOVES_A_SECOND = 12_000

_Item = TypeVar("_Item")


class OutOfTime(Exception):
    """The work was given up, so nothing may be concluded from it."""


class Budget:
    """It is true while some `moves` are left. Past its deadline, `check` and `spend` raise.

    `ran_out` remembers whether any work under it, or under a share of it, was given up.
    """

    def __init__(
        self, seconds: float = inf, moves: float = inf, whole: "Budget | None" = None
    ) -> None:
        self.moves, self.spent, self.ran_out = moves, 0.0, False
        self._deadline, self._whole = time.monotonic() + seconds, whole
        self._signals: list[Callable[[], object]] = whole._signals if whole is not None else []

    @classmethod
    def of(cls, seconds: float) -> "Budget":
        """What a user's `budget` buys."""
        if not isinstance(seconds, int | float) or not 0 < seconds <= _LONGEST:
            message = f"the budget must be above 0 and at most {_LONGEST:,} seconds"
            raise OnoError("bad_budget", f"{message}, not {quote(seconds)}")
        return cls(seconds, seconds * _MOVES_A_SECOND)

    def __bool__(self) -> bool:
        return self.moves > 0

    @property
    def seconds(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def share(self, fraction: float) -> "Budget":
        """That much of the time and of the moves. What it does not use is left for the rest."""
        return Budget(self.seconds * fraction, self.moves * fraction, self)

    def up_to(self, moves: float) -> "Budget":
        """The same deadline, with no more than so many of the moves."""
        return Budget(self.seconds, min(moves, self.moves), self)

    def among(self, items: Sequence[_Item]) -> Iterator[tuple[_Item, "Budget"]]:
        """A share for each. A hard one may take more than an even share, but never all."""
        for done, item in enumerate(items):
            left = len(items) - done
            yield item, self.share(1 if left == 1 else min(1 / 2, 4 / left))

    def spend(self, moves: float) -> None:
        budget: Budget | None = self
        while budget is not None:
            budget.moves -= moves
            budget.spent += moves
            budget = budget._whole
        self.check()

    def check(self) -> None:
        self._heed_signals()
        if time.monotonic() >= self._deadline:
            raise self.give_up()

    def give_up(self) -> OutOfTime:
        self.ran_out = True
        return OutOfTime() if self._whole is None else self._whole.give_up()

    @contextmanager
    def holding_interrupts(self) -> Iterator[None]:
        """Inside the block, the program's handlers for Ctrl-C and SIGTERM run at the next `check`.

        Python drops an exception that is raised in a finaliser, and each of Z3's terms has one.
        A second signal does not wait.
        """
        with ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        signal.signal(number, partial(self._hold, handler))
                        restore.callback(signal.signal, number, handler)
            yield
        self._heed_signals()

    def _hold(self, handler: Callable[..., Any], number: int, frame: FrameType | None) -> None:
        if self._signals:
            handler(number, frame)
        else:
            self._signals.append(partial(handler, number, frame))

    def _heed_signals(self) -> None:
        if self._signals:
            self._signals.pop()()
