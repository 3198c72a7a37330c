"""Plays batches on a Dask cluster, and finds out when it cannot go on, rather than wait."""

import hashlib
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from ..common import printable
from .plan import Plan
from .workers import Played, Workers, WorkersError, play_sent_batch

SECONDS_FOR_AN_ANSWER = 10
SECONDS_FOR_WORKERS = 20

_PACKAGE = Path(__file__).resolve().parent.parent


def client_of(executor: Executor) -> Any:
    """The Dask client behind an executor, or None."""
    is_dask = type(executor).__module__.startswith("distributed.")
    return getattr(executor, "_client", None) if is_dask else None


@cache
def source_digest() -> str:
    """Two installs from git can have one version number, and yet play differently."""
    layers = ("rules", "engine", "play", "simulate")
    paths = sorted(path for layer in layers for path in (_PACKAGE / layer).rglob("*.py*"))
    texts = (path.read_text(encoding="utf-8") for path in paths if path.suffix != ".pyc")
    return hashlib.sha256("".join(sorted(texts)).encode()).hexdigest()


def play_pickled_batch(digest: str, batch: bytes) -> Played | None:
    return play_sent_batch(*pickle.loads(batch)) if digest == source_digest() else None


def _task() -> Callable[[str, bytes], Any]:
    """A nested function is sent by value, so the scheduler needs no ono99core to pass it on."""

    def play_ono99_batch(digest: str, batch: bytes) -> Any:
        from importlib import import_module, util

        worker = import_module("distributed").get_worker().address
        if util.find_spec("ono99core") is None:
            return "missing", worker
        try:
            play = import_module("ono99core.simulate.cluster").play_pickled_batch
        except (ImportError, AttributeError):
            return "other", worker
        played = play(digest, batch)
        return ("other", worker) if played is None else ("played", played)

    return play_ono99_batch


class Cluster(Workers):
    def __init__(self, plan: Plan, executor: Executor, count: int) -> None:
        super().__init__(plan, executor, count)
        self._client, self._task = client_of(executor), _task()
        self._had_workers = time.monotonic()

    def note(self) -> str | None:
        if not self._own:
            return None
        return f"If the bot {self._own_bots()} hangs, it holds its Dask workers; restart them."

    def _submit(self, plan: Plan, numbers: range) -> Future[Any]:
        if self._client.status != "running":
            raise _scheduler_lost()
        batch = cloudpickle.dumps((self._run, plan, numbers))
        return self._executor.submit(self._task, source_digest(), batch)

    def _result(self, future: Future[Any]) -> Played:
        self._had_workers = time.monotonic()
        try:
            kind, value = future.result()
        except (CancelledError, OSError) as error:
            raise _scheduler_lost() from error
        except import_module("distributed").KilledWorker as error:
            message = "the same games killed several Dask workers; run with one job to see why"
            raise WorkersError("worker_died", message) from error
        if kind == "played":
            played: Played = value
            return played
        has = "does not have ono99core" if kind == "missing" else "has another version of ono99core"
        message = f"the Dask worker at {printable(value)} {has}; install this one, and restart it"
        raise WorkersError("bad_worker", message, worker=value)

    def _check(self) -> None:
        client = self._client
        try:
            workers = client.sync(client.scheduler.ncores, callback_timeout=SECONDS_FOR_AN_ANSWER)
        except (OSError, AttributeError, RuntimeError) as error:  # It has no `scheduler` once lost.
            raise _scheduler_lost() from error
        if workers:
            self._had_workers = time.monotonic()
        elif time.monotonic() - self._had_workers > SECONDS_FOR_WORKERS:
            advice = f"start some with: dask worker {client.scheduler.address}"
            raise WorkersError("no_workers", f"the Dask scheduler has no workers; {advice}")


def _scheduler_lost() -> WorkersError:
    return WorkersError("no_scheduler", "the Dask scheduler stopped answering; start it again")
