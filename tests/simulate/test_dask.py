"""A real cluster on loopback, with two worker processes."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, nullcontext

import psutil
import pytest
from distributed import Client, LocalCluster

from ono99core.frontends.cli import simulate as command
from ono99core.simulate import WorkersError, cluster, simulate
from tests.simulate.games import CLASSIC

pytestmark = pytest.mark.slow

ON_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    "silence_logs": 50,
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"threads_per_worker": 1, "local_directory": tmp_path_factory.mktemp("dask")}
    with (
        LocalCluster(n_workers=2, **options, **ON_LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_the_command_gives_the_same_figures_on_a_cluster(client, ono99):
    call = ("simulate", "--games", 20, "--seed", 1, "--json")
    there = ono99(*call, "--scheduler", client.scheduler.address)
    assert json.loads(there.stdout)["runs"][0]["games"] == 20
    assert there.stdout == ono99(*call, "--jobs", 1).stdout


def test_a_worker_killed_in_mid_run_changes_no_figure(client):
    client.wait_for_workers(2, 60)
    victim, killed_at = psutil.Process(min(client.run(os.getpid).values())), []

    def kill_once(done, total):
        if done >= 6 and not killed_at:
            victim.kill()
            killed_at.append(done)

    options = {"games": 200, "seed": 1, "path": "plain"}
    run = simulate(CLASSIC, executor=client.get_executor(), jobs=2, progress=kill_once, **options)
    assert killed_at[0] < 100
    assert victim.pid not in client.run(os.getpid, on_error="ignore").values()
    assert run == simulate(CLASSIC, **options)


def test_a_scheduler_with_no_workers_is_reported(ono99, monkeypatch):
    monkeypatch.setattr(command, "_SECONDS_FOR_WORKERS", 0.2)
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as local:
        result = ono99("simulate", "--scheduler", local.scheduler_address)
    assert result.exit_code == 2
    assert "has no workers" in result.stderr


def test_a_scheduler_that_cannot_be_reached_is_reported(ono99, monkeypatch):
    monkeypatch.setattr(command, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, but not listening.
        result = ono99("simulate", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach a Dask scheduler" in result.stderr


def test_a_worker_with_another_version_is_named(client, monkeypatch):
    monkeypatch.setattr(cluster, "source_digest", lambda: "of another version")
    with pytest.raises(WorkersError, match=r"worker at tcp://127.0.0.1:\d+ has another version"):
        simulate(CLASSIC, games=4, executor=client.get_executor(), jobs=2)


@pytest.fixture
def start(tmp_path):
    """Starts `dask scheduler` or `dask worker` on loopback, with or without the package."""
    with ExitStack() as stack:

        def start(role, has_package=True):
            hide = "" if has_package else "sys.modules['ono99core'] = None;"
            code = f"import sys; {hide} from distributed.cli.dask_{role} import main; main()"
            own = ["--no-nanny", "--nthreads", "1", "--local-directory", tmp_path]
            own = own if role == "worker" else ["--port", "0"]
            options = [
                "--host",
                "127.0.0.1",
                "--dashboard-address",
                "127.0.0.1:0",
                "--no-dashboard",
            ]
            call = [sys.executable, "-c", code, *options, *own, "--scheduler-file", tmp_path / "at"]
            process = stack.enter_context(subprocess.Popen(call, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


def address_in(folder):
    for _ in range(1200):
        if (folder / "at").exists() and (folder / "at").read_text().endswith("}"):
            return json.loads((folder / "at").read_text())["address"]
        time.sleep(0.1)
    pytest.fail("the scheduler did not start")


def test_a_worker_that_lacks_the_package_is_named(start, tmp_path, ono99):
    start("scheduler")
    start("worker", has_package=False)
    result = ono99("simulate", "--games", 4, "--scheduler", address_in(tmp_path))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "does not have ono99core; install this one" in result.stderr


@pytest.mark.parametrize(
    ("victim", "words"), [("worker", "has no workers"), ("scheduler", "stopped answering")]
)
def test_a_cluster_that_dies_leaves_the_finished_games(
    start, tmp_path, ono99, monkeypatch, victim, words
):
    processes = {"scheduler": start("scheduler", has_package=False), "worker": start("worker")}
    monkeypatch.setattr(cluster, "SECONDS_FOR_WORKERS", 1)
    monkeypatch.setattr(
        command, "_progress", lambda: nullcontext(lambda *_: processes[victim].kill())
    )
    result = ono99("simulate", "--games", 10**9, "--json", "--scheduler", address_in(tmp_path))
    (run,) = json.loads(result.stdout)["runs"]
    assert (result.exit_code, run["interrupted"], run["games"] > 0) == (3, True, True)
    assert words in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
