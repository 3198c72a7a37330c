import json
import re

import pytest
from playwright.sync_api import expect

import ono99core as ono
from ono99core.rules import starter_text
from tests.frontends.web import conftest
from tests.frontends.web.support import Server, choose
from tests.support import ROOT

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=throw(1)>"
STARTER = starter_text("classic", "House rules")
A = "extends: neu\nname: A\n"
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


# To load the page costs more than most tests do, so they share one.
visit = pytest.fixture(conftest.visit.__wrapped__, scope="module")


@pytest.fixture(scope="module")
def shared_page(visit, server):
    return visit(server, "/editor")


@pytest.fixture
def page(shared_page):
    """With one draft, the starter, as at a first visit."""
    box(shared_page).wait_for()
    expect(shared_page.get_by_role("dialog")).to_have_count(0)  # One that closes takes the focus.
    shared_page.evaluate("import('/static/draft.js').then(d => (localStorage.clear(), d.open()))")
    shared_page.get_by_role("tab", name="Rulebook").click()
    return shared_page


def box(page):
    return page.get_by_role("textbox", name="Ruleset")


def paste(page, text):
    """The editor may not notice `insert_text` if that leaves the same text on the page."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def write(page, text):
    box(page).click()
    page.keyboard.press("ControlOrMeta+a")
    paste(page, text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def text_of(page):
    return page.evaluate("import('/static/draft.js').then(draft => draft.current().text)")


def stored(page):
    """The text of every draft, in alphabetical order."""
    drafts = page.evaluate("import('/static/draft-store.js').then(store => store.all())")
    return sorted(draft["text"] for draft in drafts)


def append(page, text):
    box(page).press("ControlOrMeta+End")
    page.keyboard.insert_text(text)


def undo(page, times=1):
    for _ in range(times):
        box(page).press("ControlOrMeta+z")


def in_drafts(page, name, action):
    press(page, "Drafts")
    page.get_by_role("group", name=name).first.get_by_role("button", name=action).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def open_file(page, content):
    page.locator("input[type=file]").set_input_files(
        {"name": "a.yaml", "mimeType": "text/plain", "buffer": content}
    )


def add(page, kind, name):
    press(page, f"Add a {kind}")
    expect(page.get_by_label(f"Name of the new {kind}")).to_be_focused()
    page.keyboard.insert_text(name)
    page.keyboard.press("Enter")


def verdicts(page):
    """Each line that has a verdict beside it, and the verdict."""
    lines = page.locator("[data-verdict]")
    return lines.evaluate_all("all => all.map(line => [line.textContent, line.dataset.verdict])")


def expect_drafts(page, *names):
    press(page, "Drafts")
    expect(page.locator(".offer strong")).to_have_text(list(names))
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_edit_its_error_the_fix_verify_and_play(page):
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
        press(page, "Download the game")
    assert ono.Game.from_json(witness.value.path().read_text()).total == 14
    press(page, "Close")
    expect(page.locator("img[src=x]")).to_have_count(0)

    page.locator(".finding").last.scroll_into_view_if_needed()
    append(page, "#")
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


def test_verdicts_come_by_themselves_and_never_stand_beside_a_newer_text(page):
    claims = "claims:\n  a: {possible: bust}\n  <i>:\n    never: total > 10"
    write(page, VARIANT.replace("efects", "effects").split("claims")[0] + claims)
    said = page.locator(".claims")
    expect(said).to_contain_text("2 claims: 1 proved and 1 refuted")
    expect(said.get_by_role("button", name="Line 9")).to_contain_text("14")
    assert verdicts(page) == [["  a: {possible: bust}", "proved"], ["  <i>:", "refuted"]]

    # In one task of the browser's: an edit, and then an answer about the text before it.
    shown = page.evaluate("""async () => {
        const draft = await import("/static/draft.js");
        const [revision, text] = draft.read();
        draft.edit(revision, `${text}0`, 10);
        draft.markVerdicts(revision, [{line: 9, tone: "bad", label: "refuted"}]);
        const all = [...document.querySelectorAll("[data-verdict], .claims")];
        return all.filter(each => each.checkVisibility()).length;
    }""")
    assert shown == 0
    expect(said).to_contain_text("2 claims: 2 proved")
    assert [verdict for _, verdict in verdicts(page)] == ["proved", "proved"]
    append(page, " and")
    expect(page.locator(".status")).to_have_text("1 problem")
    expect(said).to_be_hidden()
    assert verdicts(page) == []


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
    press(page, "Close")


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
    box(page).press("ControlOrMeta+a")
    # Over the problem's message, which must not become part of the text.
    page.keyboard.insert_text("a\nb")
    assert text_of(page) == "a\nb"


def test_undo_stays_within_a_draft_and_a_deleted_one_can_be_restored(page):
    append(page, "# Mine")
    press(page, "Start from…")
    page.get_by_role("group", name="lobo-77").get_by_role("button", name="Copy").click()
    expect(box(page)).to_contain_text("name: Lobo 77")
    lobo = ono.shipped_rulesets()["lobo-77"].read_text("utf-8")
    assert downloaded(page) == ("lobo-77.yaml", lobo)
    append(page, "#")
    undo(page, 3)
    assert text_of(page) == lobo
    in_drafts(page, "House rules", "Edit")
    undo(page, 3)
    assert stored(page) == sorted([lobo, STARTER + "# Mine"])

    press(page, "Drafts")
    rows = [page.get_by_role("group", name=name) for name in ("House rules", "Lobo 77")]
    for row, name in [(rows[1], "Delete"), (rows[1], "Restore"), (rows[0], "Delete")]:
        row.get_by_role("button", name=name).click()
    press(page, "Close")
    undo(page)
    assert [text_of(page)] == stored(page) == [lobo]


@pytest.mark.parametrize("key", ["Delete", "x", "ControlOrMeta+x"])
def test_to_replace_everything_and_undo_leaves_the_drafts_as_they_were(page, key):
    append(page, "# Mine")
    address = page.url
    for each in ("ControlOrMeta+a", key):
        box(page).press(each)
    assert STARTER + "# Mine" in stored(page)
    undo(page, 3)
    assert (page.url, stored(page)) == (address, [STARTER + "# Mine"])


def clear_and_paste(page):
    for key in ("ControlOrMeta+a", "Delete"):
        box(page).press(key)
    paste(page, A)


@pytest.mark.parametrize(
    "copy",
    [
        lambda page: write(page, A),
        clear_and_paste,
        lambda page: open_file(page, A.encode()),
        lambda page: in_drafts(page, "A", "Duplicate"),
    ],
    ids=["pasted over", "pasted in", "opened", "duplicated"],
)
def test_to_edit_a_copy_leaves_the_original_alone(page, copy):
    page.evaluate("localStorage.clear()")
    page.evaluate("text => import('/static/draft.js').then(draft => draft.open({text}))", A)
    address = page.url
    copy(page)
    expect(page).not_to_have_url(address)
    append(page, "# Not this")
    undo(page)
    append(page, "# But this")
    assert stored(page) == [A, A + "# But this"]


def test_two_tabs_lose_nothing(page, server):
    write(page, first := "extends: classic\nname: First")
    other = page.context.new_page()
    other.goto(f"{server.url}/editor")
    append(other, " and more")
    expect(box(page)).to_contain_text("First and more")
    write(other, "extends: neu\nname: 'Second''s'  # A comment.")
    other.close()
    assert text_of(page) == first + " and more"

    # A tab that slept through another's edit does not write over it.
    page.evaluate("""() => {
        const key = `ono99.drafts.${new URLSearchParams(location.search).get("draft")}`;
        localStorage[key] = localStorage[key].replace("and more", "unnoticed");
    }""")
    append(page, "!")
    expect_drafts(page, "First and more!", "Second's", "First unnoticed", "House rules")


@pytest.mark.parametrize(
    ("sample", "shown"),
    [("editor-draft-release-1.0", "Café 🎉 night"), ("editor-drafts-format-1", "Second tab")],
)
def test_drafts_stored_by_a_release_open_whole(page, server, sample, shown):
    areas = json.loads((ROOT / f"tests/frozen/{sample}.json").read_text("utf-8"))
    page.evaluate("localStorage.clear()")
    page.evaluate("all => Object.keys(all).forEach(a => Object.assign(window[a], all[a]))", areas)
    page.goto(f"{server.url}/editor")
    expect(box(page)).to_contain_text(f"name: {shown}")
    values = [value for area in areas.values() for value in area.values()]
    assert stored(page) == sorted(json.loads(v)["text"] if v[0] == "{" else v for v in values)
    in_drafts(page, "Café", "Edit")
    frog = "  frog: {count: 2, effects: [add: 5]}\n"
    assert text_of(page) == f"extends: classic\nname: Café 🎉 night\ncards:\n{frog}"


def test_files_open_by_button_and_by_drop(page):
    with page.expect_file_chooser():
        press(page, "Open")
    for name, encoding in [("Лягушка", "utf-8"), ("蛙", "utf-16-le"), ("Żaba", "utf-16-be")]:
        open_file(page, f"\ufeffextends: neu\r\nname: {name}\r\n".encode(encoding))
        expect(box(page)).to_contain_text(name)
        assert text_of(page) == f"extends: neu\nname: {name}\n"
    for refused in (b"\x89PNG\r\n\x1a\n\x00\x81\x8d", "name: Café".encode("cp1252")):
        open_file(page, refused)
        page.get_by_role("alert").filter(has_text="a.yaml").get_by_role("button").click()
        expect(page.get_by_role("alert").filter(has_text="a.yaml")).to_have_count(0)
    files = page.evaluate_handle("""() => {
        const files = new DataTransfer();
        files.items.add(new File(["extends: neu\\nname: Dropped"], "b.yaml"));
        return files;
    }""")
    box(page).dispatch_event("drop", {"dataTransfer": files})
    expect(page.locator(".rulebook")).to_contain_text("Dropped")
    expect_drafts(page, "Dropped", "Żaba", "蛙", "Лягушка", "House rules")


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
    ("extends: neu\n", "te", "teams", "teams: "),
    ("cards:\n  a:\n    color: ", "pu", "purple", "purple"),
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


def test_enter_never_parts_a_key_from_its_colon(page):
    text = "claims:\n  mine:\n    never: bust"
    write(page, text)
    for key in ("ArrowUp", "End", "ArrowLeft", "Shift+ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert text_of(page) == text.replace("mine:", "mine:\n    ")
    write(page, "cards:\n  a:")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("b\ncount: 2")
    assert text_of(page) == "cards:\n  ab:\n    count: 2"


def test_a_newcomer_adds_a_card_and_a_claim_and_looks_a_word_up(page):
    add(page, "card", "7")
    expect(page.get_by_text("The game has a card '7'")).to_be_visible()
    assert text_of(page) == STARTER
    add(page, "card", "frog")
    expect(page.locator(".rulebook")).to_contain_text("frog")
    add(page, "claim", "rule #1: no debts")
    expect(page.locator(".claims")).to_contain_text("2 claims: 2 proved")
    page.keyboard.type("\nwhen: bust")
    rules = ono.parse_rules(text_of(page))
    assert rules.cards[-1].name == "frog"
    claims = [(claim.name, bool(claim.when)) for claim in rules.claims]
    assert claims == [("a bust can happen", False), ("rule #1: no debts", True)]

    page.get_by_role("tab", name="Reference").click()
    page.get_by_label("Find in the reference").fill("Reverses")
    expect(page.locator(".reference dt")).to_have_text(["reverse", "reversed"])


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
    press(page, "Close")


def test_drafts_and_download_work_while_the_server_is_down(page, server):
    server.kill()
    try:
        write(page, text := "extends: neu\nname: O'NO 99 (mine) ../..\n")
        assert downloaded(page) == ("ono-99-mine.yaml", text)
        expect_drafts(page, "O'NO 99 (mine) ../..", "House rules")
    finally:
        server.start()
    expect(page.locator(".rulebook")).to_contain_text("O'NO 99 (mine)")
