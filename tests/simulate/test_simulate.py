import json
import os
import pickle
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

import ono99core as ono
from ono99core.simulate import compare, simulate, workers
from ono99core.simulate.plan import Plan
from tests.simulate.games import CLASSIC, ENDLESS, FIRST_WINS

LOCK = threading.Lock()


def test_the_figures_add_up():
    run = simulate(CLASSIC, players=3, games=40, seed=1)
    assert (run.games, run.unfinished, run.interrupted, run.path) == (40, 0, False, "compiled")
    for lengths, count in ((run.game_length, 40), (run.round_length, run.rounds)):
        assert sum(times for _, times in lengths.histogram) == count
        assert sum(length * times for length, times in lengths.histogram) == run.moves
        assert lengths.mean.low < lengths.mean.value == run.moves / count < lengths.mean.high
        assert lengths.min <= lengths.p10 <= lengths.median <= lengths.p90 <= lengths.max
    assert sum(run.busts_by_card.values()) == run.busts == run.rounds
    assert (
        8 * 40 <= run.busts <= 11 * 40
    )  # Two players bust four times, and the winner up to three.
    for wins in (run.wins_by_seat, run.wins_by_bot):
        assert sum(each.wins for each in wins) == 40
    assert json.loads(json.dumps(run.to_dict())) == run.to_dict()


def test_seats_count_from_the_first_starter_and_bots_rotate_through_them():
    run = simulate(FIRST_WINS, players=4, games=60, bots="random,safe,greedy")
    assert [(each.wins, each.beyond_chance) for each in run.wins_by_seat] == [
        (60, True),
        *[(0, True)] * 3,
    ]
    assert [(each.wins, each.beyond_chance) for each in run.wins_by_bot] == [(20, False)] * 3


def test_each_of_three_bots_follows_each_other_equally_often():
    lineups = Plan(CLASSIC, 3, 6, ("random", "safe", "greedy"), "", 1).lineups
    assert len(set(lineups)) == len(lineups) == 6


def test_a_bot_named_more_often_has_more_seats_and_a_larger_fair_share():
    run = simulate(FIRST_WINS, players=4, games=80, bots="greedy,safe,safe,safe")
    assert [(each.name, each.wins, each.fair) for each in run.wins_by_bot] == [
        ("greedy", 20, 0.25),
        ("safe", 60, 0.75),
    ]


def test_two_functions_of_one_name_are_two_bots():
    bots = [lambda view: view.legal_moves[0], lambda view: view.legal_moves[-1]]
    run = simulate(FIRST_WINS, games=2, bots=bots)
    assert [each.name for each in run.wins_by_bot] == ["<lambda>", "<lambda> (2)"]


def test_several_winners_split_a_game():
    run = simulate("ninety-eight", players=4, games=100, seed=1)
    assert sum(each.wins for each in run.wins_by_seat) == 300
    assert [each.share.value for each in run.wins_by_seat] == [
        each.wins / 300 for each in run.wins_by_seat
    ]
    assert [each.wins for each in run.wins_by_bot] == [100, 100]
    assert sum(each.share.value for each in run.wins_by_bot) == pytest.approx(1)


def test_a_game_stopped_at_the_cap_has_no_winner_and_no_length():
    run = simulate(ENDLESS, players=4, games=5, max_moves=20)
    assert (run.games, run.moves, run.unfinished, run.rounds) == (5, 100, 5, 0)
    assert run.reshuffles == 5 * 9  # A stock lasts two moves, so at moves 3, 5 ... 19.
    assert run.game_length.mean.value is run.game_length.median is None
    assert all(each.share.value is None for each in run.wins_by_seat)
    json.dumps(run.to_dict(), allow_nan=False)


def test_a_game_won_on_the_last_move_allowed_is_finished():
    assert simulate(FIRST_WINS, games=3, max_moves=1).unfinished == 0


def test_a_seed_gives_the_same_figures_wherever_the_games_are_played(monkeypatch):
    options = {"games": 30, "seed": "x"}
    alone = simulate(CLASSIC, **options)
    monkeypatch.setattr(workers, "_SECONDS_THAT_PAY", 0)
    monkeypatch.setattr(workers, "_SECONDS_A_BATCH", 0)
    assert simulate(CLASSIC, jobs=2, **options) == alone
    with ThreadPoolExecutor(2) as threads:
        assert simulate(CLASSIC, executor=threads, **options) == alone
    assert compare([FIRST_WINS, CLASSIC], **options).runs[1] == alone
    assert simulate(CLASSIC, **options) == alone
    assert simulate(CLASSIC, **options | {"seed": "y"}).moves != alone.moves


def test_what_is_no_part_of_play_changes_no_figure():
    claims = {"any": {"always": "total <= 99"}}
    red = CLASSIC.extend({"name": "Red", "cards": {"hold": {"color": "red"}}, "claims": claims})
    plain, painted = compare([CLASSIC, red], games=30, seed=1).runs
    assert painted.game_length == plain.game_length


def test_a_run_with_no_seed_says_which_it_used():
    run = simulate(CLASSIC, games=3)
    assert simulate(CLASSIC, games=3, seed=run.seed) == run


def test_a_longer_run_begins_with_the_games_of_a_shorter_one():
    few, many = (simulate(CLASSIC, games=games, seed=1).game_length for games in (5, 5000))
    assert not Counter(dict(few.histogram)) - Counter(dict(many.histogram))
    assert (few.min, few.max) == (few.histogram[0][0], few.histogram[-1][0])


def players_of(*ranges, bots="safe"):
    rulesets = [
        ono.parse_rules(f"extends: classic\nplayers: {{min: {least}, max: {most}}}")
        for least, most in ranges
    ]
    return [run.players for run in compare(rulesets, games=1, max_moves=1, bots=bots).runs]


def test_the_usual_table_suits_the_rulesets():
    assert players_of((2, 8)) == [4]
    assert players_of((2, 8), (2, 3)) == [3, 3]
    assert players_of((2, 8), (6, 8)) == [6, 6]
    assert players_of((2, 2), (5, 8)) == [2, 5]
    assert players_of((2, 8), bots=["safe"] * 5) == [5]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "number of games must be"),
        ({"games": 2.5}, "number of games must be"),
        ({"games": True}, "number of games must be"),
        ({"jobs": 0}, "number of jobs must be"),
        ({"max_moves": 10**7}, "from 1 to 1,000,000"),
        ({"players": 9}, "from 2 to 8"),
        ({"seed": 1.5}, "a seed is"),
        ({"bots": ""}, "one or more bots"),
        ({"bots": "safe,safe,safe", "players": 2}, "3 bots do not fit in 2 seats"),
        ({"bots": lambda view, lock=LOCK: view.legal_moves[0], "jobs": 2}, "cannot be sent"),
        ({"path": "compile"}, "did you mean 'compiled'"),
    ],
)
def test_a_bad_call_is_refused_by_name(options, words):
    with pytest.raises(ono.OnoError, match=words):
        simulate(CLASSIC, **{"games": 1} | options)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ono.OnoError, match="a worker process died"):
        simulate(CLASSIC, games=1, bots=lambda view: os._exit(3), jobs=2)


def test_a_script_needs_no_guard_and_no_file_beside_it_is_run(tmp_path):
    (tmp_path / "signal.py").write_text("raise SystemExit('a stray file was run')")
    (tmp_path / "study.py").write_text(
        "from ono99core.simulate import simulate\n"
        "def first(view): return view.legal_moves[0]\n"
        "print(simulate('classic', games=4, bots=first, jobs=2).games)\n"
    )
    done = subprocess.run([sys.executable, "-P", "study.py"], cwd=tmp_path, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"4"], b"")


def test_a_worker_keeps_what_it_has_worked_out_for_each_of_many_rulesets():
    plans = [
        Plan(CLASSIC.extend({"total": {"limit": n}}), 4, 1, ("safe",), "", 9) for n in range(30)
    ]

    def played_with(plan):
        workers.play_sent_batch("one run", pickle.loads(pickle.dumps(plan)), range(1))
        return workers._rulesets["one run"][plan.rules]

    first = [played_with(plan) for plan in plans]
    assert all(played_with(plan) is rules for plan, rules in zip(plans, first, strict=True))


def test_progress_counts_up_to_all_the_games():
    calls = []
    compare([CLASSIC, FIRST_WINS], games=12, progress=lambda *call: calls.append(call))
    assert calls == sorted(set(calls))
    assert calls[0] == (1, 24)
    assert calls[-1] == (24, 24)


def test_an_interrupt_reports_what_was_finished_of_each_ruleset():
    def interrupt(done, total):
        if done > 4:
            raise KeyboardInterrupt

    runs = compare([CLASSIC, FIRST_WINS], seed=1, progress=interrupt).runs
    assert all(run.interrupted and 0 < run.games < 100 for run in runs)
    assert runs[0].moves == simulate(CLASSIC, games=runs[0].games, seed=1).moves


class Queue(Executor):
    """Plays each batch at once, and notes how many have not yet been taken back."""

    def __init__(self):
        self.out = self.most = 0

    def submit(self, function, *arguments):
        self.out += 1
        self.most = max(self.most, self.out)
        future = Future()
        future.set_result(function(*arguments))
        return future

    def take_back(self, done, total):
        self.out -= 1


def test_what_is_kept_does_not_grow_with_the_games(monkeypatch):
    monkeypatch.setattr(workers, "_MOST_GAMES_A_BATCH", 500)
    sizes = []
    for games in (10_000, 100_000):
        queue = Queue()
        run = simulate(FIRST_WINS, games=games, executor=queue, jobs=2, progress=queue.take_back)
        assert (run.games, queue.most) == (games, 4)
        sizes.append(len(pickle.dumps(run)))
    assert sizes[1] < 1.2 * sizes[0]


def test_a_real_difference_is_beyond_chance_and_a_new_name_is_none():
    shorter = ono.parse_rules("extends: classic\nname: short\ntokens: {start: 1}")
    report = compare([CLASSIC, shorter, CLASSIC], games=40, seed=1)
    beyond = Counter(each.runs for each in report.differences if each.beyond_chance)
    found = {each.measure for each in report.differences if each.beyond_chance}
    assert found >= {"moves a game", "rounds a game", "busts a game"}
    assert set(beyond) == {(0, 1), (1, 2)}
    assert report.labels == ("O'NO 99", "short", "O'NO 99 (2)")
    assert list(report.to_dict()) == ["runs", "differences"]


def test_rules_that_play_alike_are_seldom_told_apart():
    # A cap on tokens that nobody can reach makes other rules, and so other deals, of the same game.
    rules = ono.load_rules("ninety-nine-taiwan")
    twin = ono.parse_rules("extends: ninety-nine-taiwan\ntokens: {max: 9}")
    reports = [compare([rules, twin], games=200, seed=seed) for seed in range(60)]
    assert all(report.runs[0].moves != report.runs[1].moves for report in reports[:3])
    assert sum(any(each.beyond_chance for each in r.differences) for r in reports) <= 6
