"""How a process that works for the server is started."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ...simulate import exit_with_parent


def enter_background() -> None:
    """From now on this process ends with the server, and gives way to it for the processor."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    exit_with_parent()
    if sys.platform != "win32":
        os.nice(5)


@contextmanager
def holding_back_ctrl_c() -> Iterator[None]:
    """A process started meanwhile inherits this, which covers it until it enters the background."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
