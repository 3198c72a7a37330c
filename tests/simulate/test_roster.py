import sys
from functools import partial
from random import Random

import pytest

from ono99core import OnoError
from ono99core.simulate import BOTS, BotError, get_bot, simulate
from tests.simulate.games import CLASSIC, view_at

VIEW = view_at(["2", "9", "hold", "99"], 95)

MODULE = """
def first(view): return view.legal_moves[0]
def any_move(view, rng): return rng.choice(view.legal_moves)
def optional(view, rng=None): return view.legal_moves[-1] if rng else None
def deep(view, depth=1): return view.legal_moves[depth]
def shouting(view): return "HOLD"
def three(a, b, c): pass
def broken(view): return 1 // 0
def quits(view): raise SystemExit(0)
def cheats(view): return "double"
def forfeits(view): return "forfeit@1"
def silent(view): pass
class Player:
    def move(self, view): return view.legal_moves[0]
player = Player()
number = 3
"""


@pytest.fixture(autouse=True)
def module_in_the_current_directory(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MODULE)
    (tmp_path / "typo.py").write_text("def f(:\n")
    (tmp_path / "needy.py").write_text("import need\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    yield
    sys.modules.pop("mine", None)


def test_our_bots_are_found_in_any_letter_case():
    assert get_bot(" Greedy") is BOTS["greedy"]


@pytest.mark.parametrize(
    ("name", "move"),
    [
        ("mine:first", "2"),
        ("mine.py:first", "2"),
        ("mine:player.move", "2"),
        ("mine:optional", "99"),
        ("mine:deep", "9"),
        ("mine:shouting", "hold"),
        ("mine:any_move", Random(0).choice(VIEW.legal_moves)),
    ],
)
def test_a_users_bot_takes_a_view_and_may_take_a_generator(name, move):
    assert get_bot(name)(VIEW, Random(0)) == move


def test_any_callable_is_a_bot():
    bot = partial(lambda place, view: view.legal_moves[place], 1)
    assert get_bot(bot)(VIEW, Random(0)) == "9"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("clever", "random, safe, greedy, search, module:callable"),
        ("nowhere:f", "cannot find the module 'nowhere'"),
        ("needy:f", "importing 'needy' raised ModuleNotFoundError: No module named 'need'"),
        ("typo:f", "SyntaxError"),
        ("mine:frist", "did you mean 'first'"),
        ("mine:number", "is not a function"),
        ("mine:Player", "is not a function"),
        ("mine:three", r"must take \(view\) or \(view, rng\)"),
        ("bots/mine.py:f", "is not module:callable"),
        ("mine:", "is not module:callable"),
        (7, "a name or a callable"),
    ],
)
def test_a_bot_that_cannot_be_had_is_refused(name, words):
    with pytest.raises(OnoError, match=words) as caught:
        get_bot(name)
    assert caught.value.code == "bad_bot"


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("broken", "bot_raised", r"raised ZeroDivisionError: .* \(mine.py, line 8\)"),
        ("quits", "bot_raised", "raised SystemExit"),
        ("cheats", "bot_illegal_move", "returned 'double' .* do not hold .*: 2, 9, hold, 99"),
        ("forfeits", "bot_illegal_move", "returned 'forfeit@1'"),
        ("silent", "bot_illegal_move", "returned None"),
    ],
)
def test_a_bot_at_fault_is_named_with_its_fault(name, code, words):
    with pytest.raises(BotError, match=f"'mine:{name}' {words}") as caught:
        get_bot(f"mine:{name}")(VIEW, Random(0))
    assert caught.value.code == code


def test_a_users_bot_plays_the_same_in_other_processes():
    options = {"games": 6, "bots": "mine:any_move,safe", "seed": 1}
    assert simulate(CLASSIC, jobs=2, **options) == simulate(CLASSIC, **options)


def test_a_fault_in_another_process_says_which_game():
    with pytest.raises(BotError, match=r"seed 5, game \d+: the bot 'mine:broken' raised"):
        simulate(CLASSIC, games=6, bots="mine:broken", seed=5, jobs=2)
