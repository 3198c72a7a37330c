"""What `reach` rules out never happens, and it rules out what a rulebook needs it to."""

import random

import pytest

import ono99core as ono
from ono99core.rules import ASKED
from ono99core.rules.english.course import Course
from ono99core.rules.reach import reach
from ono99core.verify.strategies import pick_ruleset
from tests.support import CLASSIC, play_on, variant, with_card


@pytest.mark.parametrize("seed", range(4))
def test_no_game_does_what_is_ruled_out(seed, monkeypatch):
    if seed == 0:  # As for a very large ruleset.
        monkeypatch.setattr("ono99core.rules.reach._MOST_TEXT_IN_DETAIL", 0)
    rng = random.Random(seed)
    for _ in range(75):
        rules = pick_ruleset(rng.randint, format=3)
        found, course = reach(rules), Course(rules)
        game = play_on(ono.Game(rules, rules.table_sizes[-1], seed=seed), seed, moves=40)
        for event in game.events():
            if hasattr(event, "total"):
                assert found.totals.least <= event.total <= found.totals.most
            if event.type == "played":
                outcome = event.outcome
                done = {field for field in ASKED if getattr(outcome, field)} - {"turn_ends"}
                assert {ASKED[field].effect.name for field in done} <= course.used
                assert event.bust or event.card not in found.always_busts
                assert found.gets_stuck or event.card != "stuck"
                assert found.goes_above or outcome.attempted_total <= rules.total.highest
                assert found.goes_below or outcome.attempted_total >= rules.total.lowest
            if event.type == "eliminated" and not outcome.wins:
                assert course.ways_out
                assert course.goes_on_without_someone or event.move_number == game.move_number


def test_a_card_that_sets_a_total_above_the_limit_always_busts():
    assert reach(variant("total: {limit: 79}")).always_busts == ("99",)
    assert reach(CLASSIC).always_busts == ()


@pytest.mark.parametrize(
    ("effects", "keys", "least"),
    [
        ("[add: choice]", {"choices": "{min: 1, max: 6}"}, 0),
        ("[add: -5]", {"playable_if": "total >= 5"}, 0),
        ("[{if: total < 5, then: [], else: [add: -5]}]", {}, 0),
        ("[set: total // 2]", {}, 0),
        ("[set: 99 - total]", {}, 0),
        ("[set: -7]", {}, -7),
        ("[add: -1]", {}, -(10**9)),
    ],
)
def test_how_low_the_total_can_go(effects, keys, least):
    rules = with_card(effects, "  -10: {count: 0}", **keys)
    assert reach(rules).totals == (least, 99)
