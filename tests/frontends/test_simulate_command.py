import json
import math
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from ono99core import load_rules
from ono99core.common import package
from ono99core.frontends.cli import simulate as command

AWKWARD = r"""
extends: classic
name: "<b>[red]$x$[/]\e[2J"
tokens: {start: 0}
cards:
  <script>$\b$[/]: {count: 9, effects: [add: 40]}
"""
ENDLESS = """
players: {min: 2, max: 3}
hand_size: 1
total: {limit: 1}
cards: {a: {count: 4, effects: []}}
"""


@pytest.fixture
def simulate(ono99):
    return lambda *arguments: ono99("simulate", "--games", 40, "--seed", 1, "--jobs", 1, *arguments)


def prose(result):
    return " ".join(result.stdout.split())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


def test_json_has_a_run_for_each_ruleset(simulate):
    result = simulate("classic", "ninety-eight", "--json")
    runs = json.loads(result.stdout)["runs"]
    assert (result.exit_code, result.stderr) == (0, "")
    assert [(r["ruleset"], r["games"], r["unfinished"]) for r in runs] == [
        ("O'NO 99", 40, 0),
        ("Ninety-Eight", 40, 0),
    ]
    assert type(runs[0]["moves"]) is int
    assert runs[0]["moves"] > runs[1]["moves"] > 40


def test_the_table_sets_rulesets_side_by_side_and_says_what_differs(simulate):
    text = simulate("classic", "ninety-eight").stdout
    rows = {line.split()[0]: line for line in reversed(text.splitlines()) if line.strip()}
    assert rows["games"].split() == ["games", "40", "40"]
    assert rows["average"].count("*") == 1
    assert "Ninety-Eight, against O'NO 99\n  - Moves a game: down from" in text
    assert "Skill counts: the greedy bot wins" in text
    assert "\x1b" not in text


def test_many_rulesets_fit_a_narrow_terminal_whole(simulate, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    names = ("classic", "ninety-nine-taiwan", "twenty-one", "integers-25")
    text = simulate(*names, "--games", 2).stdout
    assert max(map(len, text.splitlines())) <= 60
    figures = text.partition("The figures")[2]
    assert all(load_rules(name).name in figures for name in names)
    assert figures.count("Wins by seat") > 1


def test_games_stopped_at_the_cap_are_reported(simulate):
    Path("endless.yaml").write_text(ENDLESS)
    result = simulate("endless.yaml", "--max-moves", 10, "--report", "r.html")
    assert "40 of 40 games had no winner after 10 moves" in result.stdout
    assert "stands out" not in result.stdout
    assert "cannot tell" in result.stdout
    assert "svg" not in Page("r.html").tags


def test_no_seat_is_called_fair_without_the_edge_that_is_ruled_out(simulate):
    assert "this run cannot tell whether a seat wins more." in prose(simulate())
    arguments = ("ninety-nine-taiwan", "--games", 600, "--bots", "safe")
    (run,) = json.loads(simulate(*arguments, "--json").stdout)["runs"]
    ends = [each["share"][end] for each in run["wins_by_seat"] for end in ("low", "high")]
    low, high = math.floor(1000 * min(ends)) / 10, math.ceil(1000 * max(ends)) / 10
    text = prose(simulate(*arguments))
    assert text.index(f"luck, each wins between {low}% and {high}%") < text.index("Played")


def test_a_game_in_which_everyone_ties_is_called_that(simulate):
    Path("ties.yaml").write_text("extends: classic\nbust: {effects: [end_game]}")
    text = simulate("ties.yaml").stdout
    assert "Everyone ties" in text
    assert "stands out" not in text
    shares = json.loads(simulate("ties.yaml", "classic", "--json").stdout)["runs"]
    assert [(run["shared_wins"]["value"], run["all_tied"]) for run in shares] == [(1, 40), (0, 0)]


def test_the_strong_the_weak_and_the_dead_are_named(simulate):
    Path("planted.yaml").write_text(
        "extends: classic\ntokens: {start: 0}\ncards:\n"
        "  gift: {count: 1, effects: [gain: 3]}\n"
        "  brick: {count: 3, playable_if: total > 1000, effects: []}"
    )
    text = prose(simulate("planted.yaml", "--games", 4000, "--bots", "greedy"))
    assert "Strong cards: 'gift' (" in text
    assert "Weak cards: 'brick' (" in text
    assert "hardly ever played: 'brick'." in text


def test_a_report_explains_its_bots_and_has_no_jargon(simulate):
    for arguments in ((), ("--vary", "tokens.start=0,1", "--games", 200)):
        text = prose(simulate(*arguments))
        assert text.index("greedy") == text.index("greedy saves its best cards")
        assert not re.search(r"(?i)\b(path|cap|within|mean|beyond chance)\b", text)
    assert re.search(r" 0 .* none above \d\d\.\d% greedy: \d\d\.\d% 1 ", text)


def test_a_game_of_teams_is_reported_by_team(simulate):
    Path("pairs.yaml").write_text("extends: twenty-nine\nteams: 2\nplayers: {min: 4, max: 4}")
    text = prose(simulate("pairs.yaml", "--games", 600, "--report", "r.html"))
    assert re.search(r"The teams are not equal: team . wins", text)
    assert re.search(r"Seats of each team team . 0 and 2 team . 1 and 3 Wins by team", text)
    assert Page("r.html").texts.count("Wins by team") == 2
    text += prose(simulate("pairs.yaml", "--vary", "total.start=0,1"))
    assert "best team" in text
    assert not re.search(r"(by|best|No|a) seat", text)


def test_the_file_that_tuning_prints_is_the_game_that_it_played(simulate):
    Path("mine.yaml").write_text(
        "extends: classic\ntokens: {start: 0}\ncards: {hold: {effects: [skip: 1], say: Jump.}}"
    )
    settings = ("--set", "cards.hold.effects=[add: 20]", "--vary", "hand_size=2,3")
    tuned = json.loads(simulate("mine.yaml", *settings, "--minutes", 1, "--json").stdout)
    Path("best.yaml").write_text(tuned["best"])
    (run,) = json.loads(simulate("best.yaml", "--json").stdout)["runs"]
    assert run | {"ruleset": "", "settings": {}} == tuned["runs"][0] | {
        "ruleset": "",
        "settings": {},
    }


def test_the_page_stands_alone_and_users_text_stays_text(simulate):
    Path("awkward.yaml").write_text(AWKWARD)
    Path("endless.yaml").write_text(ENDLESS)
    result = simulate("awkward.yaml", "endless.yaml", "--max-moves", 200, "--report", "r.html")
    page, name, card = Page("r.html"), r"<b>[red]$x$[/]\x1b[2J", r"<script>$\b$[/]"
    assert name in result.stdout
    assert card in result.stdout
    assert page.tags.count("figure") == 6
    assert not {"script", "link", "img", "image"} & set(page.tags)
    assert page.texts.count(card) == 5  # In two charts, and three parts of the table.
    assert page.texts.count(name) > 5
    assert not [key for key, _ in page.attributes if key.endswith(("href", "src"))]
    assert Path("r.html").stat().st_mode == Path("endless.yaml").stat().st_mode


@pytest.fixture
def no_run(monkeypatch):
    monkeypatch.setattr(command, "compare", lambda *_, **__: pytest.fail("the run was started"))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("nowhere/r.html", "no such file or directory"),
        (".", "not a regular file"),
        ("house.yaml", "did not write"),
    ],
)
def test_a_page_that_cannot_be_written_is_refused_before_the_run(simulate, no_run, path, words):
    Path("house.yaml").write_text("extends: classic")
    result = simulate("--report", path)
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [
        ("house.yaml", "extends: classic")
    ]


def test_only_a_page_of_its_own_is_replaced(simulate):
    Path("index.html").write_text(mine := "<!doctype html><title>My site</title>")
    assert simulate("--report", "index.html").exit_code == 2
    assert Path("index.html").read_text() == mine
    Path("ends.yaml").write_text(ENDLESS)
    for _ in range(2):
        assert simulate("ends.yaml", "--max-moves", 1, "--report", "r.html").exit_code == 0


def test_workers_that_die_leave_the_run_undecided(ono99):
    Path("late.py").write_text(
        "import os\ngames = 0\ndef bot(view):\n    global games\n"
        "    games += view.move_number == 0\n"
        "    return view.legal_moves[0] if games < 9 else os._exit(1)\n"
    )
    result = ono99("simulate", "--bots", "late:bot", "--jobs", 2, "--json")
    assert (result.exit_code, json.loads(result.stdout)["runs"][0]["interrupted"]) == (3, True)


def test_a_missing_extra_is_reported_before_the_run(ono99, monkeypatch):
    monkeypatch.setattr(package, "find_spec", lambda module: None)
    result = ono99("simulate", "--games", 10**9, "--scheduler", "unused")
    assert result.exit_code == 2
    assert 'pip install ".[dask]"' in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("--players", 1),
        ("--games", 0),
        ("--jobs", -1),
        ("--bots", "clever"),
        ("--scheduler", "unused"),
        ("missing.yaml",),
    ],
)
def test_a_bad_call_exits_2(simulate, arguments):
    result = simulate(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr


def start(folder, bot, *arguments):
    (folder / "mine.py").write_text(bot)
    # -P keeps the current directory off the path, as it is for the installed command.
    call = [sys.executable, "-P", "-m", "ono99core", "simulate", "--bots", "mine:bot", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(call, cwd=folder, start_new_session=True, **pipes)


def test_a_bot_at_fault_exits_2_with_one_line(tmp_path):
    with start(tmp_path, "def bot(view):\n    return view.best\n", "--jobs", "2") as process:
        output, errors = process.communicate(timeout=120)
    assert (process.returncode, output, errors.count("\n")) == (2, "", 1)
    assert "raised AttributeError" in errors
    assert "mine.py, line 2" in errors


STALLING_BOT = """
import time
games = 0

def bot(view):
    global games
    games += view.move_number == 0
    if games > 20:
        print("stalled", flush=True)
        time.sleep(600)
    return view.legal_moves[0]
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize(("jobs", "send", "number"), [("1", "kill", 15), ("2", "killpg", 2)])
def test_a_signal_reports_what_was_finished_and_names_a_hung_bot(tmp_path, jobs, send, number):
    with start(tmp_path, STALLING_BOT, "--json", "--jobs", jobs) as process:
        try:
            assert process.stderr.readline().startswith("stalled")
            getattr(os, send)(process.pid, number)
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    (run,) = json.loads(output)["runs"]
    assert (process.returncode, run["interrupted"]) == (128 + number, True)
    assert 0 < run["games"] <= 40
    assert "Traceback" not in errors
    assert "The bot 'mine:bot' had been choosing one move for" in errors
