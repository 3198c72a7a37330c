"""Keeps the benchmark's own side runnable. Nothing here is timed."""

import runpy

from tests.support import ROOT


def test_each_workload_counts_the_decisions_of_whole_games():
    ours = runpy.run_path(ROOT / "docs/benchmark/ours.py")
    # Three of four players must bust four times each.
    for name in ("play", "play_with_views", "environment"):
        assert ours[name]() >= 12
    assert ours["bulk"](games=10) >= 10 * 12
    assert ours["game_after"](500).move_number == 500
