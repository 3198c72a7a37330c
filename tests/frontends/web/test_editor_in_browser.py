import json
import re

import pytest
from playwright.sync_api import expect

import ono99core as ono
from tests.frontends.web.support import Server, choose
from tests.support import ROOT

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=throw(1)>"
STALE = "Out of date: this is for an earlier text"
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
    server = Server(tmp_path_factory.mktemp("editor"), "--time-limit", "90")
    (stray := server.cwd / "random.py").write_text("raise SystemExit('a file of the user was run')")
    with server:
        yield server
    assert list(server.cwd.iterdir()) == [stray]


@pytest.fixture
def page(visit, server):
    page = visit(server, "/editor")
    expect(page.get_by_text("No problems", exact=True)).to_be_visible()
    return page


def box(page):
    return page.get_by_role("textbox", name="Ruleset")


def write(page, text):
    box(page).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def text_of(page):
    return page.evaluate("import('/static/draft.js').then(draft => draft.current().text)")


def second_tab(page, server):
    tab = page.context.new_page()
    tab.goto(f"{server.url}/editor")
    expect(tab.locator(".status.good, .status.bad")).to_be_visible()
    return tab


def expect_drafts(page, *names):
    press(page, "Drafts")
    expect(page.locator(".offer strong")).to_have_text(list(names))
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_edit_its_error_the_fix_verify_and_play(page, server):
    write(page, VARIANT)
    expect(page.locator(".faulty-word")).to_have_text("efects")
    expect(page.locator(".faulty-line")).to_have_attribute("data-fault", re.compile("'effects'"))
    press(page, "Play")
    expect(page.get_by_text("Mend the problems")).to_be_visible()

    page.get_by_role("button", name="Line 6").click()
    expect(box(page)).to_be_focused()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("f")
    expect(page.locator(".rulebook")).to_contain_text(MARKUP)
    expect(page.locator(".faulty-line")).to_have_count(0)

    press(page, "Verify")
    expect(page.locator(".summary")).to_contain_text("Failed. 1 claim: 1 refuted.")
    page.locator(".block:has(.finding.bad)", has_text="the total stays low").get_by_role(
        "button"
    ).click()
    for step, total in enumerate((0, 7, 14)):
        expect(page.locator(".caption")).to_contain_text(f"Move {step} of 2")
        expect(page.locator(".witness .total")).to_have_text(str(total))
        expect(page.locator(".why")).to_be_visible(visible=total == 14)
        press(page, "Next move")
    expect(page.locator(".why")).to_contain_text("“never: total > 10”. With 2 players")
    with page.expect_download() as witness:
        press(page, "Download the witness")
    assert ono.Game.from_json(witness.value.path().read_text()).total == 14
    press(page, "Close")
    expect(page.locator("img[src=x]")).to_have_count(0)

    page.locator(".finding").last.scroll_into_view_if_needed()
    box(page).press("ControlOrMeta+End")
    page.keyboard.insert_text("#")
    expect(page.get_by_text(STALE)).to_be_in_viewport()
    page.keyboard.press("Backspace")
    expect(page.get_by_text(STALE)).to_be_hidden()

    press(page, "Play")
    page.get_by_role("group", name="Your hand").get_by_role("button").first.click()
    expect(page.get_by_role("log")).to_contain_text("You played <b>")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    page.get_by_role("link", name="Back to the draft").click()
    expect(page.locator(".rulebook")).to_contain_text(MARKUP)
    assert text_of(page) == VARIANT.replace("efects", "effects")


def test_balance_has_the_chosen_players_and_conclusions_first_and_names_stay_text(page):
    write(page, f"extends: ninety-eight\nname: {MARKUP}\ntokens: {{start: 1}}\nhand_size: 2")
    press(page, "Choose players")
    choose(page, "Players", "2")
    press(page, "Close")
    press(page, "Balance")
    expect(page.locator(".summary")).to_contain_text("with 2 players")
    headings = [MARKUP, f"{MARKUP}, against Ninety-Eight", "Ninety-Eight", "The figures"]
    assert page.locator(".findings h3").all_text_contents()[:4] == headings
    expect(page.locator(".findings")).not_to_contain_text("Interrupted")
    expect(page.get_by_role("columnheader")).to_have_text(["", "Ninety-Eight", MARKUP])
    expect(page.locator(".chart figcaption bdi").last).to_have_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)
    press(page, "Choose players")
    choose(page, "Players", "3")
    expect(page.get_by_text(STALE)).to_be_visible()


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
    assert downloaded(page) == ("café-night.yaml", text)
    write(page, "a\nb")  # Over the problem's message, which must not become part of the text.
    assert text_of(page) == "a\nb"


def test_starting_from_a_shipped_game_loses_no_draft(page):
    press(page, "Start from…")
    page.get_by_role("group", name="lobo-77").get_by_role("button", name="Copy").click()
    expect(page.locator(".rulebook")).to_contain_text("Lobo 77")
    lobo = ono.shipped_rulesets()["lobo-77"].read_text("utf-8")
    assert downloaded(page) == ("lobo-77.yaml", lobo)
    box(page).press("ControlOrMeta+z")
    expect(page.locator(".rulebook")).to_contain_text("House rules")
    page.reload()
    expect(page.locator(".rulebook")).to_contain_text("House rules")

    press(page, "Drafts")
    rows = [page.get_by_role("group", name=name) for name in ("House rules", "Lobo 77")]
    for row, name in [(rows[1], "Delete"), (rows[1], "Restore"), (rows[0], "Delete")]:
        row.get_by_role("button", name=name).click()
    rows[1].get_by_role("button", name="Edit").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert text_of(page) == lobo
    expect_drafts(page, "Lobo 77")


def test_two_tabs_lose_nothing(page, server):
    write(page, "extends: classic\nname: First")
    other = second_tab(page, server)
    box(other).press("ControlOrMeta+End")
    other.keyboard.insert_text(" and more")
    expect(box(page)).to_contain_text("First and more")
    write(other, "extends: neu\nname: 'Second''s'  # A comment.")
    other.close()
    page.reload()
    expect(page.locator(".rulebook")).to_contain_text("First and more")
    expect_drafts(page, "Second's", "First and more", "House rules")

    # A tab that slept through another's edit does not write over it.
    page.evaluate("""() => {
        const key = `ono99.drafts.${new URLSearchParams(location.search).get("draft")}`;
        localStorage[key] = localStorage[key].replace("and more", "unnoticed");
    }""")
    box(page).press("ControlOrMeta+End")
    page.keyboard.insert_text("!")
    expect_drafts(page, "First and more!", "Second's", "First unnoticed", "House rules")


@pytest.mark.parametrize(
    ("sample", "shown", "names"),
    [
        ("editor-draft-release-1.0", "Café 🎉 night", {"Café 🎉 night", "Second tab"}),
        ("editor-drafts-format-1", "Second tab", {"Café 🎉 night", "Second tab", "House rules"}),
    ],
)
def test_drafts_stored_by_a_release_open_whole(visit, server, sample, shown, names):
    stored = json.loads((ROOT / f"tests/frozen/{sample}.json").read_text("utf-8"))
    page = visit(server, "/static/icon.svg")
    page.evaluate("all => Object.keys(all).forEach(a => Object.assign(window[a], all[a]))", stored)
    page.goto(f"{server.url}/editor")
    expect(box(page)).to_contain_text(f"name: {shown}")
    press(page, "Drafts")
    expect(page.locator(".offer")).to_have_count(len(names))
    assert set(page.locator(".offer strong").all_text_contents()) == names
    page.get_by_role("group", name="Café").get_by_role("button", name="Edit").click()
    frog = "  frog: {count: 2, effects: [add: 5]}\n"
    assert text_of(page) == f"extends: classic\nname: Café 🎉 night\ncards:\n{frog}"


def test_files_open_by_button_and_by_drop(page):
    def choose(content):
        with page.expect_file_chooser() as chooser:
            press(page, "Open")
        chooser.value.set_files({"name": "a.yaml", "mimeType": "text/plain", "buffer": content})

    choose("\ufeffextends: neu\r\nname: Лягушка\r\n".encode())
    expect(page.locator(".rulebook")).to_contain_text("Лягушка")
    assert text_of(page) == "extends: neu\nname: Лягушка\n"
    choose("extends: neu\nname: 蛙\n".encode("utf-16"))
    expect(page.locator(".rulebook")).to_contain_text("蛙")
    choose(b"\x89PNG\r\n\x1a\n\x00\x81\x8d")
    expect(page.get_by_role("alert")).to_contain_text("a.yaml")
    files = page.evaluate_handle("""() => {
        const files = new DataTransfer();
        files.items.add(new File(["extends: neu\\nname: Dropped"], "b.yaml"));
        return files;
    }""")
    box(page).dispatch_event("drop", {"dataTransfer": files})
    expect(page.locator(".rulebook")).to_contain_text("Dropped")
    expect_drafts(page, "Dropped", "蛙", "Лягушка", "House rules")


def test_drafts_and_download_work_while_the_server_is_down(page, server):
    server.kill()
    try:
        write(page, text := "extends: neu\nname: O'NO 99 (mine) ../..\n")
        assert downloaded(page) == ("ono-99-mine.yaml", text)
        expect_drafts(page, "O'NO 99 (mine) ../..", "House rules")
    finally:
        server.start()
    expect(page.locator(".rulebook")).to_contain_text("O'NO 99 (mine)")


# What is there, what is typed with no space at the start of a line, and the result.
TYPING = [
    ("cards:", "\nfrog:\ncount: 2", "cards:\n  frog:\n    count: 2"),
    ("cards:", "\na: {count: 1\n\n\nb", "cards:\n  a: {count: 1}\n\n\n  b"),
    ("Cards: # Mine\n# a: b\n", "\nfrog", "Cards: # Mine\n# a: b\n\n  frog"),
    ("cards:\n   a: {}\n", "b:\nc", "cards:\n   a: {}\n   b:\n     c"),
    ("cards:\n", "tokens:\ns", "cards:\ntokens:\n  s"),
    ("total:", "\nlimit: 5\n\nhand_size: 3", "total:\n  limit: 5\nhand_size: 3"),
    (
        "after_card:",
        "\n- add: 1\nif: total > 9\nthen:\nskip: 1\n\nelse: [\n\nx",
        "after_card:\n  - add: 1\n  - if: total > 9\n    then:\n      - skip: 1\n    else: []\nx",
    ),
    (
        "bust:\n  effects:\n  - end_round",
        "\nwin\n",
        "bust:\n  effects:\n  - end_round\n  - win\n  - ",
    ),
    ("claims:\n  a:\n    never: bust", "\nwhen", "claims:\n  a:\n    never: bust\n    when"),
]
# What is there, what is typed, the completion that is chosen, and the result.
COMPLETIONS = [
    ("extends: neu\n", "han", "hand_size", "hand_size: "),
    ("extends: ", "lo", "lobo-77", "lobo-77"),
    ("tokens: {start: 1, eliminated: ", "at_z", "at_zero", "at_zero"),
    ("total: ", "li", "limit", "{limit: }"),
    ("cards:\n  count:\n    ", "pl", "playable_if", "playable_if: "),
    ("cards:\n  a: {effects: [add: 1, ", "rev", "reverse", "reverse"),
    ("bust:\n  effects: ", "lo", "lose", "[lose: ]"),
    ("after_card: [", "i", "if", "{if: }"),
    (
        "claims:\n  a:\n    when: card in ['a', 'b'] and ",
        "tokens_b",
        "tokens_before",
        "tokens_before",
    ),
]


def test_enter_indents_as_the_place_needs_and_words_complete(page):
    for before, keys, after in TYPING:
        write(page, before)
        page.keyboard.type(keys)
        assert text_of(page) == after
    for before, keys, chosen, added in COMPLETIONS:
        write(page, before)
        page.keyboard.type(keys)
        page.locator(".cm-completionLabel").get_by_text(chosen, exact=True).click()
        assert text_of(page) == before + added

    write(page, "cards:\n  a:\n    playable_if: t")
    page.keyboard.type("o")
    expect(page.locator(".cm-completionLabel")).to_have_text(["total", "total_before"])


def test_a_newcomer_adds_a_card_and_a_claim_and_looks_a_word_up(page):
    press(page, "Add a card")
    expect(page.locator(".rulebook")).to_contain_text("new card")
    page.keyboard.type("frog")
    press(page, "Add a claim")
    expect(box(page)).to_contain_text("new claim")
    rules = ono.parse_rules(text_of(page))
    assert (rules.cards[-1].name, rules.claims[-1].name) == ("frog", "new claim")

    page.get_by_role("tab", name="Reference").click()
    page.get_by_label("Find in the reference").fill("Flip")
    expect(page.locator(".reference dt")).to_have_text(["reverse"])


def test_advice_is_applied_and_the_game_is_compared_and_printed(page):
    write(page, "extends: classic\nname: House rules #2\ncards:\nhold: {effects: [skip: 1]}\n")
    for status in ("2 problems", "1 problem"):
        expect(page.locator(".status")).to_have_text(status)
        press(page, "Fix it")
    expect(page.locator(".status")).to_have_text("No problems")
    assert ono.parse_rules(text_of(page)).name == "House rules #2"

    press(page, "Changes")
    expect(page.locator(".finding").last).to_contain_text("Now: skips 1 player.")
    press(page, "Print")
    expect(page.frame_locator(".paper").get_by_role("heading").first).to_have_text("House rules #2")
    with page.expect_download() as download:
        press(page, "Download the page")
    assert download.value.suggested_filename == "house-rules-2-cards.html"
