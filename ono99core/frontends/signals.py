"""The signals that ask a program to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType


@contextmanager
def on_stop_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Handles Ctrl-C, a closed terminal and a request to stop alike."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    with ExitStack() as undo:
        for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):  # As under nohup.
                with suppress(ValueError):  # Only the main thread has signals.
                    undo.callback(signal.signal, number, signal.signal(number, handler))
        yield
