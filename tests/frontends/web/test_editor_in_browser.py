import pytest
from playwright.sync_api import expect

import ono99core as ono
from tests.frontends.web.support import Server

MARKUP = "<img src=x onerror=throw(1)>"
VARIANT = f"""\
name: {MARKUP}
players: {{min: 2, max: 2}}
hand_size: 2
total: {{limit: 20}}
cards:
  <b>: {{count: 9, efects: [add: 7]}}
claims:
  the total stays low:
    never: total > 10
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("editor"), "--time-limit", "120", "--max-tables", "1")
    (stray := server.cwd / "random.py").write_text("raise SystemExit('a file of the user was run')")
    with server:
        yield server
    assert list(server.cwd.iterdir()) == [stray]


@pytest.fixture
def page(visit, server):
    page = visit(server, "/editor")
    expect(page.get_by_text("No problems", exact=True)).to_be_visible()
    return page


def write(page, text):
    page.get_by_role("textbox", name="Ruleset").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def test_an_edit_its_error_the_fix_verify_and_play(page, server):
    write(page, VARIANT)
    expect(page.locator(".faulty-word")).to_have_text("efects")
    expect(page.locator(".faulty-line")).to_contain_text("did you mean 'effects'?")
    press(page, "Play")
    expect(page.get_by_text("Mend the problems")).to_be_visible()

    page.get_by_role("button", name="Line 6").click()
    expect(page.get_by_role("textbox", name="Ruleset")).to_be_focused()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("f")
    expect(page.locator(".rulebook")).to_contain_text(MARKUP)
    expect(page.locator(".faulty-line")).to_have_count(0)

    press(page, "Verify")
    expect(page.locator(".summary")).to_contain_text("Failed. 1 claim: 1 refuted.")
    page.locator(".verdict.fails", has_text="the total stays low").get_by_role("button").click()
    for step, total in enumerate((0, 7, 14)):
        expect(page.locator(".caption")).to_contain_text(f"Move {step} of 2")
        expect(page.locator(".witness .total")).to_have_text(str(total))
        press(page, "Next move")
    with page.expect_download() as witness:
        press(page, "Download the witness")
    assert ono.Game.from_json(witness.value.path().read_text()).total == 14
    press(page, "Close")
    expect(page.locator("img[src=x]")).to_have_count(0)

    press(page, "Play")
    page.get_by_role("group", name="Your hand").get_by_role("button").first.click()
    expect(page.get_by_role("log")).to_contain_text("You played <b>")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    page.go_back()
    expect(page.locator(".rulebook")).to_contain_text(MARKUP)
    write(page, "extends: classic")
    press(page, "Play")
    expect(page.get_by_text("This server is full")).to_be_visible()


def test_balance_stands_beside_the_parent_and_names_stay_text(page):
    write(page, f"extends: ninety-eight\nname: {MARKUP}\ntokens: {{start: 1}}\nhand_size: 2")
    press(page, "Balance")
    expect(page.get_by_role("columnheader")).to_have_text(["", "Ninety-Eight", MARKUP])
    expect(page.get_by_role("heading", name=f"{MARKUP}, against Ninety-Eight")).to_be_visible()
    chart = page.locator(".nicegui-echart").first
    expect(chart.locator("svg")).to_contain_text("Ninety-Eight")
    chart.hover()
    expect(chart.locator("div", has_text=MARKUP).last).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)
    write(page, "extends: neu")
    expect(page.get_by_text("The text has changed")).to_be_visible()


def test_fast_typing_survives_the_checks_a_reload_and_a_download(page):
    text = "extends: neu\nname: Café 🎉 night\nhand_size: many and many more words"
    write(page, "#")
    page.keyboard.press("Backspace")
    page.keyboard.type(text, delay=20)
    expect(page.get_by_role("button", name="Line 3")).to_be_visible()
    page.keyboard.insert_text("x" * 100_001)
    expect(page.get_by_text("The editor takes 100,000 characters")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Line 3")).to_be_visible()
    assert downloaded(page) == ("ruleset.yaml", text)


def test_starting_from_a_shipped_game_can_be_undone(page):
    press(page, "Start from…")
    page.get_by_role("group", name="lobo-77").get_by_role("button", name="Copy").click()
    expect(page.locator(".rulebook")).to_contain_text("Lobo 77")
    assert downloaded(page) == (
        "lobo-77.yaml",
        ono.shipped_rulesets()["lobo-77"].read_text("utf-8"),
    )
    page.get_by_role("textbox", name="Ruleset").press("ControlOrMeta+z")
    expect(page.locator(".rulebook")).to_contain_text("House rules")
