"""What every process that works for the server does first."""

import os
import signal
import sys

from ...simulate import exit_with_parent


def enter_background() -> None:
    """From now on this process ends with the server, and gives way to it for the processor."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    exit_with_parent()
    if sys.platform != "win32":
        os.nice(5)
