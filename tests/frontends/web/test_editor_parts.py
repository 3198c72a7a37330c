import pytest

import ono99core as ono
from ono99core.frontends.web import work
from ono99core.frontends.web.balance import charts
from ono99core.frontends.web.draft import decorations
from ono99core.frontends.web.editor import file_name
from ono99core.simulate import compare
from tests.frontends.web.support import ENDLESS


def test_a_problem_is_marked_on_its_line_and_word():
    text = "extends: classic\ncards:\n  🎉: {count: 1, efects: []}\n"
    line, word, message = decorations(text, work.check(text))
    assert line["line"] == 3
    assert text[word["from"] : word["to"]] == "efects"
    assert text[: message["position"]].endswith("[]}")
    assert "did you mean 'effects'?" in message["text"]


@pytest.mark.parametrize("text", ["", "\n\n", "a: [", "a: 1\u2028b: [\x85", "```\nextends: x\n```"])
def test_every_mark_lies_within_the_text(text):
    marks = list(decorations(text, work.check(text)))
    assert marks
    for mark in marks:
        assert 1 <= mark.get("line", 1) <= text.count("\n") + 1
        assert 0 <= mark.get("to", mark.get("position", 0)) <= len(text)


@pytest.mark.parametrize(
    ("title", "name"),
    [("O'NO 99 (mine)", "ono-99-mine.yaml"), ("../..", "ruleset.yaml"), ("Café", "café.yaml")],
)
def test_a_download_is_named_after_the_ruleset(title, name):
    assert file_name(title) == name


def test_the_charts_share_their_bars_and_each_adds_up():
    short = ono.parse_rules("extends: classic\ntokens: {start: 0}")
    drawn = charts(compare([short, "classic"], games=12, seed=1, path="plain").runs)
    for ours, theirs in drawn.values():
        assert list(ours) == list(theirs)
        assert sum(ours.values()) == pytest.approx(100, abs=1.5)
        assert sum(theirs.values()) == pytest.approx(100, abs=1.5)


def test_games_without_an_end_have_nothing_to_chart():
    runs = compare([ono.parse_rules(ENDLESS)], games=2, max_moves=9, path="plain").runs
    assert not any(value for (bars,) in charts(runs).values() for value in bars.values())
