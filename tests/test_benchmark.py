"""Keeps the benchmark's own side runnable. Nothing here is timed."""

import runpy

import ono99core as ono
from tests.support import ROOT


def test_each_workload_counts_the_decisions_of_whole_games():
    ours = runpy.run_path(ROOT / "docs/benchmark/ours.py")
    # Three of four players must bust four times each.
    for name in ("play", "play_with_views", "environment"):
        assert ours[name]() >= 12
    assert ours["bulk"](games=10) >= 10 * 12
    assert ours["game_after"](500).move_number == 500
    assert ours["with_a_bot"](ours["any_safe_move"], ours["RULES"], 9) == 9


def test_each_large_ruleset_loads_and_is_large():
    text_of = runpy.run_path(ROOT / "docs/benchmark/rulesets.py")["text_of"]
    wide, many, high, long, crowd, largest = (
        ono.parse_rules(text_of(name))
        for name in ["wide", "many", "high", "long", "crowd", "largest"]
    )
    assert (len(wide.cards[-1].choices), len(many.cards), high.total.limit) == (1000, 184, 20_000)
    assert (len(long.after_card), crowd.players.max, len(largest.cards)) == (30, 50, 200)
