"""The compiled table against the plain one, and both at the limits of the language.

`.ci/run` also runs this file under the address and undefined-behaviour sanitizers.
"""

import gc
import random
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.common import compiled
from ono99core.engine import Situation, cache, forms, named_table, situation_in, table_of
from ono99core.simulate import get_bot, simulate
from ono99core.verify.strategies import games, rulesets
from tests.simulate.games import HUGE
from tests.support import CLASSIC, needs_compiled, play_on, variant

# It reads every variable, at the widest range of each, and does all that fills or empties a pile.
BUSY = """
players: {min: 2, max: 50}
hand_size: %d
turn_up: %s
total: {limit: none}
points: {}
after_card:
  - score: (held + copies + owed + played + cards_laid + stock_size) %% 7
  - score: players_in - players_present
  - {if: last_card == card or players_active < 3, then: [reverse]}
cards:
  flood: {count: %d, effects: [draw: 100, {draw: 100, who: others}, force: 100]}
  shed: {count: 40, effects: [discard_copies, add: total * 1000 + 1000000, skip: 100]}
  swap: {count: 40, effects: [swap_hands, {draw: 100, who: chosen}, add: -1000000]}
  rest: {count: 3, effects: [sit_out, refill]}
  out: {count: 1, effects: [eliminate]}
"""
EXACT_DECK = """
players: {min: 2, max: 2}
hand_size: all
draw: never
total: {limit: 500}
cards:
""" + "".join(f"  c{n}: {{count: 1, effects: [add: {n % 9}]}}\n" for n in range(200))
AT_THE_LIMITS = {
    "200 kinds, 50 hands of 100": (HUGE, 50, 4),
    "10,000 cards, all turned up": (ono.parse_rules(BUSY % (100, "rest", 9916)), 50, 6),
    "a stock that runs out": (ono.parse_rules(BUSY % (2, 3, 20)), 3, 300),
    "one card each": (ono.parse_rules(BUSY % (1, 0, 1)), 50, 200),
    "no stock": (ono.parse_rules(EXACT_DECK), 2, 150),
}


def story(rules, players, seed, moves):
    game, rng, seen = ono.Game(rules, players, seed), random.Random(seed), []
    while not game.over and game.move_number < moves:
        forfeit = f"forfeit@{rng.choice(game.players_in)}"
        game.play(forfeit if rng.random() < 0.02 else rng.choice(game.legal_moves()), ono.REFEREE)
        game = game.copy()
        seen.append((game.view(game.turn), game.position()))
    return seen, game.events(seat=ono.REFEREE), game.to_json()


def in_both_forms(*arguments):
    fastest = story(*arguments)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forms, "set_up", named_table.set_up)
        return fastest, story(*arguments)


@needs_compiled
@given(rulesets(format=3), st.integers())
def test_a_game_is_the_same_compiled_or_not(rules, seed):
    fastest, plain = in_both_forms(rules, rules.table_sizes[-1], seed, 40)
    assert fastest == plain


@needs_compiled
@pytest.mark.parametrize("name", AT_THE_LIMITS)
def test_at_the_limits_a_game_is_the_same_compiled_or_not(name):
    rules, players, moves = AT_THE_LIMITS[name]
    fastest, plain = in_both_forms(rules, players, 1, moves)
    assert fastest == plain
    options = {"players": players, "games": 2, "bots": "safe,greedy", "max_moves": moves, "seed": 1}
    fastest, plain = (simulate(rules, path=path, **options) for path in ("compiled", "plain"))
    assert fastest.to_dict() == plain.to_dict() | {"path": "compiled"}
    view = ono.Game(rules, players, 1)
    view = view.view(view.turn)
    assert get_bot("search")(view, random.Random(1)) in view.legal_moves


@pytest.mark.parametrize(
    "name", [name for name in Situation._fields if name not in ("copies", "total")]
)
def test_the_memo_tells_apart_the_ends_of_every_variable(name):
    containers = compiled.fastest("engine.containers")
    spans = cache.Kinds(AT_THE_LIMITS["10,000 cards, all turned up"][0]).spans
    memo, variables = containers.Memo(spans), compiled.fastest("engine.records").Variables()
    for each in spans:
        setattr(variables, each, 0)
    keys = [(value, copies) for value in (-1, 0, 1, spans[name] - 2) for copies in (0, 100)]
    for key in keys:
        setattr(variables, name, key[0])
        memo.put(variables, key[1], key)
    assert memo.size == len(set(keys)) == 8


@given(games(rulesets(format=2)).filter(lambda game: game.rules.format == 2 and not game.over))
def test_a_view_gives_the_situation_that_the_table_does(game):
    assert situation_in(game.view(None), 2) == table_of(game).situation(2)


def test_a_variable_that_is_only_compared_has_a_row_for_each_side():
    rules = variant("cards: {hold: {playable_if: cards_laid > 5 or last_card == '99'}}")
    kinds, start = cache.Kinds(rules), table_of(ono.Game(rules, 3, 1)).situation(1)
    assert len({kinds.for_all(start._replace(cards_laid=n)) for n in range(100)}) == 3
    assert len({kinds.for_all(start._replace(last_card=card.name)) for card in rules.cards}) == 2
    assert len({kinds.for_all(start._replace(owed=n, held=n)) for n in range(1, 9)}) == 1
    assert len({kinds.for_card(0, start._replace(cards_laid=n)) for n in range(100)}) == 1


def test_what_is_worked_out_for_a_ruleset_dies_with_it():
    rules = variant("name: brief")
    game = play_on(ono.Game(rules, 4, 1))
    get_bot("search")(game.rewind(0).view(game.rewind(0).turn), random.Random(1))
    gone = weakref.ref(rules.cards[0])
    del rules, game
    gc.collect()
    assert gone() is None


def test_a_copy_keeps_the_event_log_rather_than_replay(monkeypatch):
    game = play_on(ono.Game(CLASSIC, 4, 1), moves=50)
    before = game.events()
    monkeypatch.setattr(forms, "set_up", lambda *_: pytest.fail("the game was replayed"))
    twin = play_on(game.copy(), moves=1)
    assert twin.events()[: len(before)] == game.events() == before
    assert twin.events(len(before))[0].type == "played"


def test_threads_may_share_a_ruleset():
    rules, interval = variant("name: shared"), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            moves = list(pool.map(lambda n: play_on(ono.Game(rules, 4, n)).moves, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert moves == [play_on(ono.Game(CLASSIC, 4, n)).moves for n in range(8)]


def test_play_can_be_mocked(monkeypatch):
    calls = []
    monkeypatch.setattr(ono.Game, "play", lambda self, move: calls.append(move))
    ono.Game(CLASSIC, 2).play("x")
    assert calls == ["x"]


@needs_compiled
def test_an_edited_source_wins_over_a_stale_build(monkeypatch):
    monkeypatch.setattr(compiled, "source_digest", lambda: "edited")
    assert "has changed since it was built" in compiled.why_not_compiled.__wrapped__()


def test_the_command_says_which_form_it_runs(monkeypatch):
    def said(*arguments):
        command = [sys.executable, "-m", "ono99core", *arguments]
        return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT)

    assert ("core is compiled" in said("--version")) == (compiled.why_not_compiled() is None)
    monkeypatch.setenv("ONO99_COMPILE", "never")
    assert "core is not compiled: ONO99_COMPILE is 'never'" in said("--version")
    slow = said("simulate", "--games", "1000", "--max-moves", "1", "--jobs", "1")
    assert slow.startswith("This will be slow, since the core is not compiled")
