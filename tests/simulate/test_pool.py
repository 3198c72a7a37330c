import os
import subprocess
import sys
import time

import psutil
import pytest

from ono99core import OnoError
from ono99core.simulate import Pool


@pytest.fixture
def pool():
    with Pool(1) as pool:
        yield pool


def test_a_worker_stays_through_errors_and_prints_and_ends_with_the_pool(pool):
    worker = pool.submit(os.getpid).result()
    assert pool.submit(print, "not an answer", flush=True).result() is None
    assert isinstance(pool.submit(input).exception(), EOFError)
    assert pool.submit(os.getpid).result() == worker != os.getpid()
    pool.shutdown()
    assert not psutil.pid_exists(worker)


def test_a_job_is_stopped_at_its_limit_or_when_cancelled_and_the_next_runs(pool, tmp_path):
    worker = pool.submit(os.getpid).result()
    with pytest.raises(OnoError, match=r"stopped after 0\.05 s"):
        pool.within(0.05, time.sleep, 600).result()
    assert not psutil.pid_exists(worker)
    running = pool.submit(lambda: ((tmp_path / "begun").touch(), time.sleep(600)))
    while not (tmp_path / "begun").exists():
        time.sleep(0.01)
    assert running.cancel()
    assert pool.submit(abs, -1).result(timeout=120) == 1


def test_a_busy_worker_ends_when_its_caller_is_killed():
    code = (
        "import os, time; from ono99core.simulate import Pool;"
        "Pool(1).submit(lambda: (print(os.getpid(), flush=True), time.sleep(600))).result()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as caller:
        assert int(caller.stderr.readline()) != caller.pid
        caller.kill()
        assert caller.communicate(timeout=120) == (None, b"")  # The worker holds this pipe too.
