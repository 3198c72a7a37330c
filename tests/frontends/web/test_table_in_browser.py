import json
import re

import pytest
from playwright.sync_api import expect

import ono99core as ono
from ono99core.frontends.web.records import MOVE_CAP
from tests.frontends.web.support import (
    DOWN,
    ENDLESS,
    PHONE,
    Server,
    at_move,
    at_table,
    choose,
    hand_on,
    key_of,
    own_key,
    press,
    sit,
)

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=throw(1)>"

# Every card is one of a kind, so that its name in a browser's traffic gives it away.
SINGLETONS = "name: Singletons\nplayers: {min: 2, max: 2}\nhand_size: 3\ntotal: {limit: 99}"
SINGLETONS += "\ntokens: {start: 3}\ncards:"
SINGLETONS += "".join(f"\n  card{n:02}: {{count: 1, effects: [add: 20]}}" for n in range(40))
# The lobby's picture shows the last card of each colour.
SINGLETONS += "\n  cover: {count: 1, effects: [add: 20]}"

ODD = f"""
name: "</title>{MARKUP}"
description: "{MARKUP}"
players: {{min: 2, max: 12}}
hand_size: 12
total: {{limit: 1000000, start: -999999}}
cards:
  "{MARKUP}": {{count: 50, choices: [<i>up</i>, down], effects: [pick_next]}}
  {"W" * 40}: {{count: 50, effects: [add: 1000000, skip: 1, reverse]}}
  any: {{count: 50, choices: {{min: 0, max: 100}}, effects: [set: choice]}}
  never: {{count: 50, playable_if: false, effects: []}}
"""

SWAPS = """
name: Swaps
players: {min: 2, max: 4}
hand_size: 2
draw: never
total: {limit: none}
tokens: {start: 2}
points: {goal: 9}
cards:
  swap: {count: 9, effects: [swap_hands]}
  fine: {count: 9, effects: [lose: 1]}
  two: {count: 9, effects: [add: 2]}
"""


def stacked(rules, players, hand, then=()):
    """Seat 0 opens, holding `hand`; so does everyone else."""
    deal = [card for card in hand for _ in range(players)]
    return ono.Game(rules, players, 1, dealer=players - 1, shuffles=[[*deal, *then]])


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    """Its bots do not pause."""
    folder = tmp_path_factory.mktemp("quick")
    (folder / "singletons.yaml").write_text(SINGLETONS)
    (folder / "down.yaml").write_text(DOWN)
    server = Server(folder, folder / "singletons.yaml", folder / "down.yaml", "--pace", "0")
    endless = ono.Game(ono.parse_rules(ENDLESS), 3)
    while endless.move_number < MOVE_CAP - 1000 or endless.turn != 0:
        endless.play("pass")
    server.keep(endless, "endless")
    with server:
        yield server


@pytest.fixture(scope="module")
def slow(tmp_path_factory):
    """Its bots pause so long that a position stays as a test leaves it."""
    server = Server(tmp_path_factory.mktemp("slow"), "--pace", "60")
    classic, odd = ono.load_rules(), ono.parse_rules(ODD)
    hands = [["2", "9", "10", "10"], ["3", "3", "4", "4"]]
    server.keep(ono.Game.at(classic, {"hands": hands, "total": 95, "turn": 0}), "bust", "rival")
    server.keep(ono.Game.at(classic, {"hands": hands, "owed": 2, "turn": 0}), "twice", "rival")
    server.keep(stacked(odd, 12, [card.name for card in odd.cards] * 3), "odd", MARKUP[:20])
    server.keep(stacked(odd, 2, ["any"] * 12), "choice", "rival")
    server.keep(stacked(odd, 2, ["never"] * 12), "stuck", "rival")
    server.keep(ono.Game(ono.load_rules("integers-25"), 2, 1, dealer=1), "many", "rival")
    hands = [["swap", "fine"], ["two", "two"], [], ["two", "fine", "two"]]
    position = {"hands": hands, "turn": 0, "points": [4, -1, 0, 7], "sitting_out": [2]}
    server.keep(ono.Game.at(ono.parse_rules(SWAPS), position), "swap", "Bo", "Cy", "Di")
    server.keep(ono.Game(classic, 5, dealer=4), "away", "Bo", "Cy", "Di", "Ed")
    hands = [["7", "10", "J", "Q", "K", "A"], ["7"], ["8"], ["9"]]
    server.keep(ono.Game.at(ono.load_rules("hundert"), {"hands": hands, "total": 95}), "long")
    with server:
        yield server


def test_a_whole_game_against_a_bot_from_the_keyboard(visit, quick):
    page = visit(quick, "/")
    choose(page, "Game", "O'NO 99 · classic")
    choose(page, "Players", "2")
    before = len(list(quick.data.glob("table-*.json")))
    page.get_by_role("button", name="Deal").dblclick()
    key = own_key(page)
    while True:
        page.locator(".prompt.own, .ending").wait_for()
        game = quick.record(key).game
        if game.over:
            break
        assert hand_on(page) == list(game.hands[0])
        expect(page.get_by_role("status")).to_contain_text(f"The total is {game.total}.")
        boldest = max(game.legal_moves(), key=lambda move: game.preview(move).attempted_total)
        page.keyboard.press("abcd"[game.hands[0].index(boldest)])
        expect(page.locator(".game")).not_to_have_attribute("data-move", str(game.move_number))

    title = "You win!" if game.winners == (0,) else "Robin wins"
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("won the game")
    assert len(list(quick.data.glob("table-*.json"))) == before + 1
    again = page.get_by_role("button", name="Play again")
    expect(again).to_be_focused()
    expect(again).to_be_enabled()
    page.keyboard.press("Enter")
    expect(page.locator(".prompt.own")).to_be_visible()
    expect(page.locator(".slot:focus")).to_have_count(1)
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("link", name="with Robin Round 1, your turn")).to_be_visible()


def test_two_browsers_at_one_table_are_sent_nothing_hidden(visit, quick):
    host = visit(quick, "/", listen=True)
    choose(host, "With", "1 friend")
    host.get_by_role("button", name="Deal").click()
    invitation = host.get_by_label("Invitation link").input_value().removeprefix(quick.url)
    guest = visit(quick, invitation, listen=True, **PHONE)
    guest.get_by_label("Your name").fill("Guest")
    guest.get_by_role("button", name="Take a seat").click()
    pages, keys = [host, guest], [own_key(host), own_key(guest)]
    onlooker = visit(quick, invitation, listen=True)
    expect(onlooker.get_by_text("Every seat at this table is taken")).to_be_visible()
    onlooker.get_by_role("link", name="Watch").click()
    at_table(onlooker)
    viewers = {0: host, 1: guest, None: onlooker}

    game = quick.record(keys[0]).game
    for page in (pages[1 - game.turn], onlooker):  # They send the mover's own card.
        send = "move => getElement(document.querySelector('.game')).$emit('play', move, 1, 0)"
        page.evaluate(send, game.legal_moves()[0])
    expect(pages[1 - game.turn].get_by_text("It is not your turn")).to_be_visible()

    for number in range(1, 8):  # Past a bust and a new deal.
        pages[game.turn].locator(".slot").first.click()
        for page in viewers.values():
            at_move(page, number)
        game = quick.record(keys[0]).game
        for seat, page in viewers.items():
            known = json.dumps([event.to_dict() for event in game.events(seat=seat)])
            assert cards_in(page.traffic) == cards_in([known])

    assert game.round == 2
    seed = json.loads(game.to_json())["setup"]["seed"]
    for seat, page in viewers.items():
        secrets = [seed, "ono99-save", *(key for n, key in enumerate(keys) if n != seat)]
        assert [secret for secret in secrets if secret in "".join(page.traffic)] == []


def cards_in(texts):
    return set(re.findall(r"card\d\d", "".join(texts)))


def test_bots_that_never_finish_are_stopped_and_the_table_says_so(visit, quick):
    page = sit(visit, quick, "endless")
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("dialog").get_by_role("button", name="Give up").click()
    page.get_by_role("button", name="Skip to the end").click()
    expect(page.get_by_text(f"Nobody had won after {MOVE_CAP:,} moves")).to_be_visible()


def test_a_bust_is_marked_in_words_before_and_after(visit, slow):
    page = sit(visit, slow, "bust")
    card = page.get_by_role("button", name="9, makes 104: bust")
    expect(card).to_contain_text("bust")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(card).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".moment")).to_contain_text("Bust!104")
    expect(page.get_by_role("log")).to_contain_text("You played 9, making 104: bust.")
    expect(page.locator(".slot").nth(1)).to_be_focused()
    assert page.evaluate("document.getAnimations().length") == 0, "motion is reduced"


def test_a_double_click_a_reload_and_a_crash_lose_and_repeat_nothing(visit, slow):
    page = sit(visit, slow, "twice")
    card = page.locator(".slot").nth(2).bounding_box()
    page.mouse.move(card["x"] + card["width"] / 2, card["y"] + card["height"] / 2)
    for clicks in (1, 2):  # The server answers between the halves, and a card is still owed.
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        at_move(page, 1)
    hand = hand_on(page)
    page.reload()
    at_table(page)
    assert hand_on(page) == hand

    with page.expect_event("load"):  # The page finds the new server by itself.
        slow.kill()
        notice = page.get_by_text("Connection lost")
        expect(notice).to_be_visible()
        box = page.locator("#popup").bounding_box()
        assert box["y"] + box["height"] < page.locator(".felt").bounding_box()["y"]
        slow.start()
    at_table(page)
    assert hand_on(page) == hand
    expect(page.locator(".prompt")).to_have_text("Your turn: play 1 more card.")
    page.get_by_role("button", name="2, makes 12").first.click()
    at_move(page, 2)
    assert slow.record(key_of("twice")).game.moves == ("10", "2")


def test_an_odd_ruleset_fits_a_phone_and_its_names_stay_text(visit, slow):
    page = sit(visit, slow, "odd", **PHONE)
    assert page.title().startswith(f"</title>{MARKUP}")
    expect(page.locator(".seat")).to_have_count(12)
    expect(page.get_by_role("button", name="never, 3 copies, cannot be")).to_be_disabled()
    page.get_by_role("button", name=MARKUP).tap()
    page.get_by_role("button", name="<i>up</i>").click()
    page.get_by_role("button", name="Heron").click()
    expect(page.get_by_role("log")).to_contain_text(f"You played {MARKUP} as <i>up</i>")
    assert slow.record(key_of("odd")).game.moves == (f"{MARKUP}:<i>up</i>@5",)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Rules").tap()
    expect(page.locator(".rulebook")).to_contain_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_one_of_a_hundred_and_one_choices_from_the_keyboard(visit, slow):
    page = sit(visit, slow, "choice")
    page.keyboard.press("a")
    expect(page.get_by_role("button", name="0", exact=True)).to_be_focused()
    expect(page.locator(".option")).to_have_count(101)
    for key in ("End", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".total")).to_have_text("99")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Rules")).to_contain_text("any number from 0 to 100")
    page.set_viewport_size({"width": 600, "height": 400})
    expect(page.locator(".sheet-body")).to_be_focused()
    page.keyboard.press("PageDown")
    page.wait_for_function("document.querySelector('.sheet-body').scrollTop > 0")
    page.keyboard.press("Escape")
    expect(page.locator(".slot").first).to_be_focused()


def test_a_stuck_player_is_told_and_can_go_on(visit, slow):
    page = sit(visit, slow, "stuck", **PHONE)
    assert overlaps(page, ".stuck", ".slot") == 0
    expect(page.locator(".prompt")).to_contain_text("no card to play")
    page.get_by_role("button", name="I'm stuck").click()
    expect(page.locator(".moment")).to_contain_text("Stuck!")
    page.locator(".moment").click()
    expect(page.get_by_role("heading", name="rival wins")).to_be_visible()


def test_a_hand_of_26_fits_a_phone_with_the_total(visit, slow):
    page = sit(visit, slow, "many", **PHONE)
    hand = slow.record(key_of("many")).game.hands[0]
    assert len(hand) == 26
    assert set(hand_on(page)) == set(hand)
    for part in (page.locator(".total"), page.locator(".hand")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".dial")).to_contain_text("no limit")
    page.locator(".slot").last.tap()
    at_move(page, 1)


def test_a_swap_asks_among_those_present_and_shows_their_points(visit, slow):
    page = sit(visit, slow, "swap", **PHONE)
    expect(page.get_by_role("img", name="Cy, sits out, 0 points")).to_be_visible()
    expect(page.locator(".facts")).to_have_text("first to 9")
    expect(page.locator(".slot.costly")).to_have_accessible_name("fine, makes 0, lose 1 token")
    page.get_by_role("button", name="swap, makes 0").tap()
    expect(page.get_by_role("heading", name="Swap hands with whom?")).to_be_visible()
    expect(page.locator(".option b")).to_have_text(["Bo", "Di"])
    press(page, "Di 7 points 2 tokens 3 cards")
    expect(page.locator(".hand .name")).to_have_text(["fine", "two", "two"])


def overlaps(page, one, other):
    """How many pairs of elements, one of each selector, cover one another."""
    count = """selectors => {
        const [ones, others] = selectors.map(each =>
            [...document.querySelectorAll(each)].map(element => element.getBoundingClientRect()));
        if (!ones.length || !others.length) return null;
        return ones.flatMap(a => others.filter(b =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length;
    }"""
    return page.evaluate(count, [one, other])


def test_on_a_small_phone_nothing_is_covered_cut_or_out_of_sight(visit, slow):
    page = sit(visit, slow, "long", **PHONE)
    expect(page.locator(".result").last).to_contain_text("score -18, others score 6")
    is_cut = "notes => notes.some(note => note.scrollHeight > note.clientHeight + 2)"
    for name, waited_for in ("long", ".slot"), ("away", "text=4 players are away"):
        page.goto(f"{slow.url}/seat/{key_of(name)}")
        at_table(page).wait_for_selector(waited_for)
        for width, height in (360, 640), (320, 568):
            page.set_viewport_size({"width": width, "height": height})
            expect(page.locator(".hand")).to_be_in_viewport(ratio=0.99)
            assert overlaps(page, ".avatar, .plate", ".stock, .discards, .dial") == 0
            assert not page.locator(".result, .result small").evaluate_all(is_cut)
    page.get_by_text("4 players are away").click()
    press(page, "Let a bot play for Di")
    expect(page.get_by_role("log")).to_contain_text("A bot took over for Di.")


def test_a_pupil_says_each_total_on_a_pad_and_is_told_what_they_missed(visit, quick):
    page = visit(quick, "/", **PHONE)
    choose(page, "Game", "Down · down.yaml")
    page.get_by_role("checkbox", name="Say the total").tap()
    press(page, "Deal")
    key = own_key(page)
    expect(page.locator(".result")).to_have_text(["Takes 7 off the total."])
    total = quick.record(key).game.total
    page.locator(".slot").tap()
    for name in ("9", "Delete", *str(abs(total - 7)), "Minus", "Say it"):
        page.get_by_role("button", name=name, exact=True).tap()
    expect(page.locator(".said")).to_have_text(f"Right: {total} - 7 = {total - 7}.")
    page.reload()
    expect(at_table(page).locator(".prompt")).to_have_text("Your turn.")
    page.keyboard.press("a")
    expect(page.get_by_role("textbox", name="The new total")).to_be_focused()
    page.keyboard.type("5\n")
    missed = f"{total - 14} - 7 = {total - 21}"
    expect(page.locator(".said")).to_have_text(f"Not quite: {missed}. You said 5.")
    expect(page.locator(".sums")).to_contain_text(
        f"1 of 2 right. To practise:{missed} (you said 5)"
    )


def test_the_games_are_listed_under_headings_that_cannot_be_chosen(visit, quick):
    page = visit(quick, "/")
    page.get_by_role("combobox", name="Game").click()
    options = page.get_by_role("option")
    first = ["Your rulesets", "Singletons · singletons.yaml", "Down · down.yaml", "O'NO 99"]
    for place, text in enumerate(first):
        expect(options.nth(place)).to_have_text(text)
    expect(options.nth(3)).to_be_disabled()
