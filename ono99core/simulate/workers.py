"""Where batches are played: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from ..common import OnoError, quote
from .plan import BotSpec
from .roster import bot_name


@contextmanager
def processes(count: int, bots: Sequence[BotSpec]) -> Iterator[Executor]:
    for bot in bots:
        _check_can_be_sent(bot)
    pool = ProcessPoolExecutor(count, initializer=_start_worker)
    try:
        yield pool
    except BrokenExecutor as error:
        message = "a worker process died; run with one job to see why"
        raise OnoError("worker_died", message) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _check_can_be_sent(bot: BotSpec) -> None:
    try:
        pickle.dumps(bot)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        message = (
            f"the bot {quote(bot_name(bot))} cannot be sent to other processes; "
            "define it at the top level of a module, or use one job"
        )
        raise OnoError("bad_bot", message) from error


def _start_worker() -> None:
    """Ctrl-C ends a worker at once and in silence, and so does the death of its parent."""
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    exit_with_parent()


def exit_with_parent() -> None:
    """From now on, this process ends when the one that started it does."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
