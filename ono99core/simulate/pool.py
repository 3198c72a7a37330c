"""The one pool of worker processes: for simulations, the editor's jobs and the server's bots.

`multiprocessing` would run the caller's script again in each worker, import from the current folder
on the way, and stop at 61 workers on Windows; nor can it stop one job. So a worker is a new Python
that reads pickled jobs from its standard input, and ends when that closes.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from ..common import OnoError

Result = TypeVar("Result")

_START = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as pool; pool.serve()"
_NICENESS = 5


class Pool(Executor):
    """Runs `count` jobs at once, in order. Cancelling a job's future stops it, even as it runs.

    Workers start when they are needed, and stay. In the `background` they give way to this process.
    """

    def __init__(self, count: int, background: bool = False) -> None:
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="pool")
        self._niceness = _NICENESS if background else 0
        self._idle: list[_Worker] = []
        self._unfinished: set[Future[Any]] = set()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        return self.within(None, partial(fn, *args, **kwargs))

    def within(
        self, seconds: float | None, work: Callable[..., Result], /, *arguments: Any
    ) -> Future[Result]:
        """A job that fails with `time_limit` if it runs longer, or else with `worker_died`."""
        request = cloudpickle.dumps(partial(work, *arguments))
        job: Future[Result] = Future()
        self._unfinished.add(job)
        job.add_done_callback(self._unfinished.discard)
        self._threads.submit(self._run, job, request, seconds)
        return job

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """A job may never end, so this stops them all."""
        for job in list(self._unfinished):
            job.cancel()
        self._threads.shutdown()
        while self._idle:
            self._idle.pop().close()

    def _run(self, job: Future[Any], request: bytes, seconds: float | None) -> None:
        """The future stays pending until its answer is here, so that it can be cancelled."""
        if job.cancelled():
            return
        worker = None
        try:
            worker = self._take_worker()
            job.add_done_callback(worker.stop_if_cancelled)
            answer, error = worker.ask(request, seconds)
        except Exception as failure:
            answer, error = None, failure
        is_wanted = job.set_running_or_notify_cancel()
        if worker and is_wanted and worker.is_ready():
            self._idle.append(worker)
        elif worker:
            worker.close()
        if is_wanted and error:
            job.set_exception(error)
        elif is_wanted:
            job.set_result(answer)

    def _take_worker(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_ready():
                worker.close()
            return worker
        return _Worker(self._niceness)


class _Worker:
    def __init__(self, niceness: int) -> None:
        self._is_stopped = False
        # Ctrl-C is for the caller to handle, so the terminal must not send it to a worker.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(niceness), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def ask(self, request: bytes, seconds: float | None) -> tuple[Any, BaseException | None]:
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs
        assert answers
        timer = threading.Timer(seconds or 0, self._stop)
        if seconds is not None:
            timer.start()
        try:
            pickle.dump(request, jobs)
            jobs.flush()
            answer = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            is_late = self._is_stopped and seconds is not None
            self._stop()
            if is_late:
                raise OnoError("time_limit", f"that was stopped after {seconds:g} s") from None
            raise OnoError("worker_died", "a worker process died") from None
        finally:
            timer.cancel()
        answered: tuple[Any, BaseException | None] = pickle.loads(answer)
        return answered

    def is_ready(self) -> bool:
        return not self._is_stopped and self._process.poll() is None

    def stop_if_cancelled(self, job: Future[Any]) -> None:
        if job.cancelled():
            self._stop()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._stop()

    def _stop(self) -> None:
        self._is_stopped = True
        self._process.kill()


def serve() -> None:
    """A worker's whole life. What its jobs print goes to standard error, and they read nothing."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """Notices that the caller has gone, even while a job hangs."""
        try:
            while True:
                waiting.put(pickle.load(jobs))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(_answer(waiting.get()), answers)
            answers.flush()
    os._exit(0)


def _answer(request: bytes) -> Any:
    try:
        return cloudpickle.dumps((pickle.loads(request)(), None))
    except Exception as error:
        if not isinstance(error, OnoError):
            error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return cloudpickle.dumps((None, error))
