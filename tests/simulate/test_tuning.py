import json
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.simulate import read_settings, simulate, tune
from tests.simulate.games import CLASSIC, ENDLESS

FEW = {"games": 20, "seed": 1, "path": "compiled"}


def test_each_combination_is_the_run_of_that_ruleset():
    vary = {"tokens.start": range(2), "cards.hold.count": [0, 6]}
    report = tune("classic", set={"hand_size": 5}, vary=vary, **FEW)
    assert [list(run.settings.values()) for run in report.runs] == [
        [5, tokens, holds] for tokens in (0, 1) for holds in (0, 6)
    ]
    assert report.labels[1] == "tokens.start=0, cards.hold.count=6"
    written = "extends: classic\nhand_size: 5\ntokens: {start: 0}\ncards: {hold: {count: 6}}"
    assert report.runs[1].moves == simulate(ono.parse_rules(written), **FEW).moves
    assert json.loads(json.dumps(report.to_dict())) == report.to_dict()


@pytest.mark.parametrize("source", ["classic", CLASSIC], ids=["name", "ruleset"])
def test_the_nearest_to_a_length_comes_first_with_its_yaml(source):
    report = tune(source, vary={"tokens.start": range(4)}, minutes=20, seconds_a_move=10, **FEW)
    assert [run.settings["tokens.start"] for run in report.runs] == [1, 0, 2, 3]
    best = report.runs[0]
    assert best.minutes.value == pytest.approx(best.game_length.mean.value / 6)
    assert simulate(ono.parse_rules(report.best), **FEW).moves == best.moves


def test_a_game_that_never_ends_is_not_the_nearest():
    vary = {"cards.hold.effects": [[], [{"add": 1}]]}
    report = tune(ENDLESS, vary=vary, minutes=5, max_moves=60, **FEW)
    assert [run.unfinished for run in report.runs] == [0, 20]
    assert tune(ENDLESS, minutes=5, max_moves=60, **FEW).best is None


def test_a_combination_that_is_no_game_is_listed_with_its_reason():
    report = tune("classic", vary={"hand_size": [4, 9], "players": [3, 9]}, **FEW)
    assert [(run.settings["hand_size"], run.players) for run in report.runs] == [(4, 3)]
    reasons = {tuple(each.settings.values()): each.reason for each in report.refused}
    assert "the deck has 54 cards" in reasons[9, 3]
    assert "from 2 to 8, not 9" in reasons[4, 9]
    assert len(reasons) == 3


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a=1..3", [1, 2, 3]),
        (" a = -1 .. 0, 5", [-1, 0, 5]),
        ("a=none,no,010", ["none", "no", "010"]),
        ("a=[add: 5],[reverse, skip: 1]", [[{"add": 5}], ["reverse", {"skip": 1}]]),
    ],
)
def test_values_are_read_as_typed(text, values):
    assert read_settings([text], several=True) == {"a": values}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--vary tokens.start=1..15 --vary hand_size=1..15", "more than 200 combinations"),
        ("--vary tokens.start=1..99999999999999999999", "more than 200 combinations"),
        ("--vary tokens.start=3..1", "go up by whole numbers"),
        ("--vary tokens.start", "needs a key and a value"),
        ("--vary total.limit=1,000", "with no commas"),
        ("--vary hand_size=[1", "cannot read '[1'"),
        ("--vary tokens.strat=1,2", "did you mean 'start'?"),
        ("--set cards.hodl.count=0", "has no card 'hodl'; did you mean 'hold'?"),
        ("--set hand_size=3,4", "vary it"),
        ("--set hand_size=3 --vary hand_size=4,5", "given twice"),
        ("--set tokens=3 --set tokens.start=2", "given twice"),
        ("--set hand_size=0", "with hand_size=0, "),
        ("--minutes 0", "minutes must be above 0"),
        ("--seconds-a-move nan", "seconds a move must be above 0"),
    ],
)
def test_a_bad_setting_is_refused_before_any_game(ono99, arguments, words):
    result = ono99("simulate", "--games", 10**9, *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_command_gives_a_line_for_each_a_chart_and_a_file_that_works(ono99):
    Path("house.yaml").write_text("extends: classic\ncards: {a.b: {count: 1, effects: []}}")
    call = "house.yaml --vary tokens.start=0..1 --vary cards.a.b.count=2,-1 --minutes 10 --seed 1"
    text = ono99("simulate", *call.split(), "--games", 30, "--jobs", 1, "--report", "r.html").stdout
    assert text.index("Nearest to 10 minutes, if a move takes 5 s") < text.index("best seat")
    assert text.count("Not played") == 2
    assert [line.split()[:2] for line in text.splitlines() if "greedy: " in line] == [
        ["1", "2"],
        ["0", "2"],
    ]
    Path("best.yaml").write_text(text[text.index("# The nearest") :])
    best = ono.load_rules("best.yaml")
    assert (best.tokens.start, best.cards[-1].count) == (1, 2)
    page = Path("r.html").read_text(encoding="utf-8")
    assert (page.count("<figure"), page.count("<tr>")) == (1, 3)
