import asyncio
import json
import os
import shlex
import time
from itertools import groupby
from pathlib import Path
from unittest.mock import Mock

import pytest

import ono99core as ono
from ono99core.frontends.web import work
from ono99core.frontends.web.jobs import Jobs
from tests.frontends.web.support import ENDLESS, PATIENCE

FOR_EVER = 100 * PATIENCE


def refusal_of(jobs, *call):
    with pytest.raises(ono.OnoError) as refusal:
        asyncio.run(jobs.run(*call))
    return refusal.value.code


def test_a_job_runs_in_another_process():
    assert asyncio.run(Jobs(PATIENCE, 1).run(os.getpid)) != os.getpid()


def test_a_job_is_killed_at_the_time_limit():
    assert refusal_of(Jobs(0.2, 1), time.sleep, FOR_EVER) == "time_limit"


def test_a_job_that_dies_or_is_refused_says_so_and_frees_its_place():
    jobs = Jobs(PATIENCE, 1)
    assert refusal_of(jobs, os._exit, 1) == "job_died"
    assert refusal_of(jobs, work.try_out, "extends: nothing") == "invalid_ruleset"


def test_a_class_queues_in_order_and_a_cancelled_job_gives_up_its_place():
    async def run():
        jobs, places = Jobs(FOR_EVER, 2), [[] for _ in range(30)]
        calls = [(time.sleep, FOR_EVER)] * 28 + [(abs, -1), (abs, -2)]
        tasks = [
            asyncio.create_task(jobs.run(*call, on_place=told.append))
            for call, told in zip(calls, places, strict=True)
        ]
        await asyncio.sleep(0)
        assert list(map(set, places)) == [{0}, {0}, *({place} for place in range(1, 29))]
        for task in reversed(tasks[:28]):
            task.cancel()
            await asyncio.wait([task])
        assert await asyncio.wait_for(asyncio.gather(*tasks[28:]), PATIENCE) == [1, 2]
        assert [place for place, _ in groupby(places[29])] == list(range(28, -1, -1))

    asyncio.run(run())


def test_a_job_that_is_no_longer_wanted_when_its_turn_comes_is_not_run():
    async def run():
        jobs, wanted = Jobs(PATIENCE, 1), {-1, -2, -3}
        calls = (jobs.run_if(lambda n=n: n in wanted, abs, n) for n in (-1, -2, -3))
        answers = asyncio.gather(*calls)
        await asyncio.sleep(0)
        wanted -= {-1, -2}
        assert await answers == [1, None, 3]

    asyncio.run(run())


@pytest.mark.parametrize(
    "job",
    [
        *(work.prove, work.judge, work.changes, lambda text, _: work.balance(text, "a.yaml", 2, 1)),
        *(lambda text, _: work.try_out(text), lambda text, _: work.page_to_print(text)),
    ],
)
def test_the_editors_text_reads_no_file(tmp_path, monkeypatch, job):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "private.yaml").write_text(ENDLESS)
    for parent in (file, file.name):
        (problem,) = work.check(f"extends: {parent}")
        assert "only a shipped game" in problem.message
        with pytest.raises(ono.RulesError):
            job(f"extends: {parent}", 1)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Extends: NEU\nname: Mine", ("Neu", "Mine")),
        (ono.shipped_rulesets()["neu"].read_text(), ("Neu", "Neu (2)")),
        ("extends: hundert\nname: For two\nplayers: {min: 2}", ("For two",)),
        (ENDLESS, ("Endless",)),
    ],
    ids=["variant", "copy", "outgrown", "orphan"],
)
def test_balance_stands_beside_the_parent_and_its_command_repeats_it(
    ono99, monkeypatch, text, labels
):
    monkeypatch.setattr(work, "balance_document", spy := Mock(wraps=work.balance_document))
    document = work.balance(text, "-it's.yaml", 2, 0).document
    (report,), command = spy.call_args.args, document[-1].text
    notes = [block for block in document if getattr(block, "tone", "") == "doubt"]
    assert report.labels == labels
    assert [(run.interrupted, run.players) for run in report.runs] == [(False, 2)] * len(labels)
    assert len(notes) == 3 - len(labels)
    Path("-it's.yaml").write_text(text)
    again = json.loads(ono99(*shlex.split(command)[1:], "--jobs", 1, "--json").stdout)
    assert again["runs"] == json.loads(json.dumps(report.to_dict()["runs"]))


@pytest.mark.parametrize(("seconds_a_game", "games"), [(1e-4, 20_000), (1e-2, 1_000), (9, 2)])
def test_balance_plays_as_many_games_as_fit(monkeypatch, seconds_a_game, games):
    played = []
    monkeypatch.setattr(work, "time", Mock(monotonic=lambda: sum(played) * seconds_a_game))
    assert work._as_many_as_fit(lambda games: played.append(games) or games, 15) == games
