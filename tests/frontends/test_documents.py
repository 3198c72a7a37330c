import re
from dataclasses import replace

import pytest

import ono99core as ono
from ono99core.common.document import (
    Bullets,
    Cell,
    Chart,
    Code,
    Finding,
    Heading,
    Mark,
    Paragraph,
    Table,
    as_markdown,
    as_text,
    columns,
)
from ono99core.frontends.balance import balance_document
from ono99core.frontends.balance.charts import charts
from ono99core.frontends.pages import as_html
from ono99core.simulate import Report, compare

ODD = '<img src="x">\'&\x1b[2J\u202e'
PROSE = [Heading(ODD), Paragraph(ODD), Table([ODD, ODD], [[Cell(ODD), Cell(ODD, ODD)]])]
EVERY_BLOCK = [
    *PROSE,
    Table([ODD, ODD], [[Cell(ODD)], [Cell(""), Cell("")]]),
    Bullets([ODD]),
    Code(f"{ODD}\n{ODD}"),
    Finding(ODD, "proved", ODD),
    Chart(ODD, ODD, "%", [ODD, ODD], {ODD: [Mark(1), None]}),
]


@pytest.fixture(scope="module")
def report():
    short = ono.parse_rules("extends: classic\ntokens: {start: 0}\ncards: {99: {count: 0}}")
    return compare([short, "classic"], games=12, seed=1)


def test_users_text_stays_text_in_every_layout():
    page, text = as_html(EVERY_BLOCK), as_text(EVERY_BLOCK, None)
    assert not re.search("[\x1b\u202e]", page + text + as_markdown(PROSE))
    assert page.count("&lt;img src=&quot;x&quot;&gt;&#x27;&amp;\\x1b") == page.count("img") == 21
    assert text.count("<img") == 15
    assert as_markdown(PROSE).count(r"\<img") == 7


@pytest.mark.parametrize("word", ["frog ", "蛙", "é"])
def test_a_table_is_folded_and_split_to_fit_and_loses_nothing(word):
    table = Table(["", "a", "b"], [[Cell(word * 40), Cell(word * 50), Cell("1", "(0 to 2)")]])
    text = as_text([table], 60)
    assert max(map(columns, text.splitlines())) <= 60
    assert (text.count(word.strip()), text.count("1 (0 to 2)")) == (40 + 50 + 40, 1)


def test_a_mark_is_drawn_at_its_place_between_round_numbers():
    page = as_html([Chart("", "", "%", ["a"], {"b": [Mark(24, 21, 29, 25)]})])
    assert re.findall(r">(\d+)%</text>", page) == ["20", "22", "24", "26", "28", "30"]
    assert 'class="range" x1="10.00%" x2="90.00%"' in page
    assert 'class="due" x1="50.00%"' in page
    assert 'cx="40.00%"' in page


def test_the_charts_have_intervals_share_their_bars_and_name_every_row(report):
    seats, _, games, rounds, cards, busts = charts(report)
    assert [mark is None for mark in cards.rows["99"]] == [True, False]
    share = report.runs[1].wins_by_seat[0].share
    assert seats.rows["seat 0"][1] == (100 * share.value, 100 * share.low, 100 * share.high, 25)
    for chart in (games, rounds, busts):
        for marks in zip(*chart.rows.values(), strict=True):
            assert sum(mark.value for mark in marks) == pytest.approx(100)
    named = re.findall(r">([^<]*)</bdi><svg", as_html([busts]))
    assert set(named) == {card for run in report.runs for card in run.busts_by_card}


def test_a_median_between_two_lengths_is_shown_whole(report):
    run = report.runs[0]
    run = replace(run, game_length=replace(run.game_length, median=205.5))
    assert re.search(r"median +205\.5\n", as_text(balance_document(Report([run])), 80))
