"""Ctrl-C, a closed terminal and a request to stop all end a sitting, but never in mid-save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


class StopSignals:
    """While `caught`, a signal raises `KeyboardInterrupt` where it is `allowed`, and else waits."""

    def __init__(self) -> None:
        self._is_allowed = self._is_waiting = False

    @contextmanager
    def caught(self) -> Iterator[None]:
        is_main = threading.current_thread() is threading.main_thread()
        numbers = [getattr(signal, name) for name in _NAMES if is_main and hasattr(signal, name)]
        # One that is ignored, as under nohup, stays so.
        earlier = {
            number: signal.signal(number, self._arrive)
            for number in numbers
            if signal.getsignal(number) not in (signal.SIG_IGN, None)
        }
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        self._allow()
        try:
            yield
        finally:
            self._is_allowed = False

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """For a step inside `allowed` that must not be cut short."""
        self._is_allowed = False
        yield
        self._allow()

    def _allow(self) -> None:
        self._is_allowed = True
        if self._is_waiting:
            self._arrive()

    def _arrive(self, *_: object) -> None:
        self._is_waiting = True
        if self._is_allowed:
            self._is_allowed = False
            raise KeyboardInterrupt
