"""A real cluster on loopback, with two worker processes."""

import json
import os
import socket

import psutil
import pytest
from distributed import Client, LocalCluster

from ono99core.frontends.cli import simulate as command
from ono99core.simulate import simulate
from tests.simulate.games import CLASSIC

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
        LocalCluster(n_workers=2, **options, **ON_LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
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
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as cluster:
        result = ono99("simulate", "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 2
    assert "has no workers" in result.stderr


def test_a_scheduler_that_cannot_be_reached_is_reported(ono99, monkeypatch):
    monkeypatch.setattr(command, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, but not listening.
        result = ono99("simulate", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach a Dask scheduler" in result.stderr
