import re
from collections import Counter
from html import unescape
from pathlib import Path

import pytest

import ono99core as ono
from ono99core.frontends.printing import printable_page
from ono99core.frontends.printing.icons import icon_svg
from ono99core.rules import EFFECTS
from tests.frontends.web.conftest import browser  # noqa: F401
from tests.support import CLASSIC, variant

ODD_NAMES = variant(f"""
    name: <b>Frogs</b>
    cards:
      {"W" * 40}: {{count: 1, effects: [add: 12, reverse], description: {"WWW mmm iii " * 31}}}
      {"蛙" * 40}: {{count: 1, effects: [set: 3], say: {"蛙" * 219}}}
      WWW: {{count: 1, effects: [add: 1000000, skip: 1]}}
      лягушка-путешественница: {{count: 1, effects: [gain: 1]}}
      ضفدع كبير: {{count: 1, effects: [skip: 1], say: {"word " * 200}}}
      <script>x</script>: {{count: 1, effects: [win], description: <img src=x>}}
""")


def count(kind, page):
    return page.count(f'class="{kind}"')


@pytest.mark.parametrize("name", ono.shipped_rulesets())
def test_every_copy_of_every_card_is_there_with_what_it_does(name):
    rules = ono.load_rules(name)
    printed = re.findall(
        r'class="name"[^>]*>(.*?)<.*?class="rule"[^>]*>(.*?)<', printable_page(rules)
    )
    assert Counter((unescape(card), unescape(text)) for card, text in printed) == {
        (card.name, ono.explain_card(rules, card.name)): card.count for card in rules.cards
    }


@pytest.mark.parametrize(
    ("rules", "tokens", "score_sheets"),
    [
        (CLASSIC, 24, 0),
        (ono.load_rules("ono99-2022"), 0, 0),
        (ono.load_rules("hundert"), 0, 1),
        (variant("tokens: {max: 5}\nafter_card: [gain: 1]"), 40, 0),
        (variant("tokens: {start: 1000000}"), 0, 1),
        (variant("players: {max: 9}\npoints: {}\nafter_card: [score: 1]"), 27, 2),
    ],
)
def test_there_are_tokens_and_score_sheets_for_the_largest_table(rules, tokens, score_sheets):
    page = printable_page(rules)
    assert (count("token", page), count("scores", page)) == (tokens, score_sheets)


def test_the_page_loads_nothing_and_users_text_stays_text():
    page = printable_page(ODD_NAMES)
    assert not re.search(r"<script|<img|<link|<b>F|url\(|https?:|@import", page)
    assert "&lt;script&gt;x&lt;/script&gt;" in page
    assert page.count("See the rulebook") == 1


def test_every_icon_of_the_browser_has_a_drawing():
    icons = [icon for _, icon in filter(None, (spec.face for spec in EFFECTS.values()))] + [
        "alt_route",
        "calculate",
        "pause",
    ]
    assert all("<path" in icon_svg(icon) for icon in icons)


def test_in_chromium_cards_are_poker_size_and_hold_their_text_on_either_paper(browser):  # noqa: F811
    page = browser.new_page()
    page.set_content(printable_page(ODD_NAMES))
    page.emulate_media(media="print")
    box = page.locator(".cards .cut").last.bounding_box()
    assert (box["width"], box["height"]) == pytest.approx((2.5 * 96, 3.5 * 96), abs=0.1)
    spilled = """[...document.querySelectorAll('.cards .cut :is(.name, .hint, .icon, .rule)')]
        .filter((part) => {
            const inner = part.getBoundingClientRect();
            const outer = part.parentElement.getBoundingClientRect();
            return inner.left < outer.left || inner.right > outer.right
                || inner.top < outer.top || inner.bottom > outer.bottom;
        }).map((part) => part.textContent)"""
    assert page.evaluate(spilled) == []
    page.evaluate("document.querySelector('.book').remove()")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 7 + 1


def test_print_writes_a_page_and_replaces_only_a_file_that_it_is_told_to(ono99):
    assert ono99("print").stdout.startswith("Wrote cards.html.")
    again = ono99("print", "neu")
    assert (again.exit_code, "add --output cards.html" in again.stderr) == (2, True)
    assert Path("cards.html").read_text(encoding="utf-8") == printable_page(CLASSIC)
    assert ono99("print", "neu", "--output", "cards.html").exit_code == 0
    assert Path("cards.html").read_text(encoding="utf-8") == ono99("print", "neu", "-o", "-").stdout


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("house.yaml", "try --output"),
        ("cards.pdf", "from a browser"),
        ("no/x.html", "cannot write"),
    ],
)
def test_a_slip_in_the_output_loses_nothing(ono99, output, advice):
    Path("house.yaml").write_text("extends: classic\n")
    result = ono99("print", "house.yaml", "--output", output)
    assert (result.exit_code, advice in result.stderr) == (2, True)
    assert [path.read_text() for path in Path().iterdir()] == ["extends: classic\n"]
