"""Several people at one table, each in a browser of their own."""

import pytest
import segno
from playwright.sync_api import expect

import ono99core as ono
from tests.frontends.web.support import (
    ENDLESS,
    PHONE,
    Server,
    at_move,
    at_table,
    connected,
    hand_on,
    key_of,
    own_key,
    press,
    sit,
)

pytestmark = pytest.mark.slow

FINISHED = [f"over{number}" for number in range(21)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("friends"), "--pace", "0")
    passing = ono.parse_rules(ENDLESS)
    server.keep(ono.Game(passing, 2, dealer=1), "Ann", "Ben")
    server.keep(ono.Game(passing, 4), "Cy", None, None, None)
    server.keep(ono.Game(ono.load_rules(), 2), "Di", "Ed")
    server.keep(ono.Game(passing, 2, dealer=1), "Flo", "Gus")
    server.keep(ono.Game(passing, 2, dealer=1), "Hal", "Ida")
    server.keep(ono.Game(passing, 4, dealer=3), "Jay", "Kay", "Lee")
    for name in FINISHED:
        (game := ono.Game(passing, 2)).play("forfeit@1", seat=1)
        server.keep(game, name)
    with server:
        yield server


def second_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def test_play_goes_on_without_the_host_who_can_come_back(visit, server):
    host, guest = sit(visit, server, "Ann"), sit(visit, server, "Ben", **PHONE)
    address = host.url
    host.goto("about:blank")
    press(guest, "Let a bot play for Ann")
    at_move(guest, 1)
    expect(guest.get_by_role("img", name="Ann, bot")).to_be_visible()

    host.goto(address)
    expect(host.locator(".prompt")).to_have_text("A bot is playing for you.")
    press(host, "Take your seat back")
    expect(host.locator(".prompt")).to_have_text("Ben to play.")
    guest.locator(".slot").tap()
    expect(host.locator(".prompt")).to_have_text("Your turn.")
    assert server.record(key_of("Ann")).game.move_number == 2


def test_a_browser_returns_to_its_seat_unless_it_asks_for_another(visit, server):
    invitation = f"/join/{key_of('join Cy')}"
    page = visit(server, invitation, **PHONE)
    early_tab = second_tab(page, server.url + invitation)
    connected(early_tab)
    page.get_by_label("Your name").fill("Jo")
    press(page, "Take a seat")
    key = own_key(page)
    top = page.locator(".invitation").bounding_box()["y"]
    seats = [seat.bounding_box() for seat in page.locator(".seat").all()]
    assert max(seat["y"] + seat["height"] for seat in seats) <= top

    press(early_tab, "Take a seat")
    assert own_key(early_tab) == key
    page.go_back()
    page.get_by_role("link", name="Back to your seat").click()
    assert own_key(page) == key
    assert server.record(key).free_seats == [2, 3]

    page.go_back()
    press(page, "Add another player on this device")
    page.get_by_label("Your name").fill("Kit")
    press(page, "Take a seat")
    assert server.record(own_key(page)).free_seats == [3]
    early_tab.reload()
    expect(early_tab.get_by_role("img", name="Kit")).to_be_visible()  # It is still Jo's tab.

    press(page, "Leave the table")
    expect(page.get_by_label("Your name")).to_have_value("Jo")
    press(early_tab, "Fill with bots")
    expect(early_tab.locator(".hand")).to_be_visible()
    assert [seat.bot for seat in server.record(key).seats] == [False, False, True, True]


def test_a_copied_address_gives_no_hand_away_and_the_private_link_does(visit, server):
    page = sit(visit, server, "Di")
    assert key_of("Di") not in page.url
    stranger = at_table(visit(server, page.url.removeprefix(server.url), listen=True))
    expect(stranger.get_by_text("You are watching.")).to_be_visible()
    press(stranger, "Share")
    expect(stranger.locator("summary")).to_have_text(["Link to watch"])
    assert hand_on(stranger) == []
    for secret in (key_of("Di"), key_of("join Di")):
        assert secret not in "".join(stranger.traffic)

    press(page, "Share")
    invitation = f"{server.url}/join/{key_of('join Di')}"
    expect(page.get_by_label("Invitation link")).to_have_value(invitation)
    code = segno.make_qr(invitation).svg_data_uri(light="#fff", omitsize=True)
    expect(page.get_by_role("img", name="QR code")).to_have_attribute("src", code)
    expect(page.get_by_label("Your private link")).to_be_hidden()
    page.get_by_text("Do not share").click()
    stranger.goto(page.get_by_label("Your private link").input_value())
    assert hand_on(at_table(stranger)) == list(server.record(key_of("Di")).game.hands[0])
    assert stranger.url == page.url


def test_the_next_game_waits_for_everyone_and_survives_an_open_give_up_dialog(visit, server):
    host, guest = sit(visit, server, "Flo"), sit(visit, server, "Gus")
    for page in (host, guest):
        press(page, "Give up")
    expect(host.get_by_role("button", name="Keep playing")).to_be_focused()
    guest.get_by_role("dialog").get_by_role("button", name="Give up").click()
    expect(host.get_by_role("dialog")).to_have_count(0)
    expect(host.get_by_role("button", name="Play again")).to_be_focused()

    guest.get_by_role("button", name="Play again").dblclick()
    expect(guest.locator(".prompt")).to_have_text("Waiting for Flo to play again.")
    expect(host.locator(".prompt")).to_have_text("Gus would like to play again.")
    expect(guest.get_by_role("heading", name="Flo wins")).to_be_visible()
    press(host, "Play again")
    result = "Last game: Flo won, after 1 round and 1 move."
    expect(guest.locator(".near .last-result")).to_have_text(result)
    record = server.record(key_of("Flo"))
    assert (record.game_number, record.game.moves, record.only_bots_are_in) == (2, (), False)


def test_your_tables_lead_with_an_old_unfinished_game_and_one_can_be_removed(visit, server):
    page = sit(visit, server, "Hal", **PHONE)
    remember = "async keys => keys.map((await import('/static/seats.js')).remember)"
    own_key(page)
    page.evaluate(remember, list(map(key_of, FINISHED)))
    page.get_by_role("link", name="Home").click()
    first = page.locator(".own-tables a").first
    expect(first).to_contain_text("Endless with Ida")
    expect(first).to_contain_text("Round 1, your turn · ")
    expect(first).to_be_in_viewport(ratio=1)

    press(page, "Remove Endless with Ida")
    expect(page.get_by_text("You will give up your seat.")).to_be_visible()
    press(page, "Remove")
    expect(first).to_contain_text("Finished")
    press(page, "Show all 21")
    expect(page.locator(".own-tables a")).to_have_count(21)
    assert server.record(key_of("Ida")).people == [1]


def test_a_browser_without_storage_keeps_its_seat_through_a_reload(visit, server):
    page = visit(server, "/join/guess")
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 'off'; }})")
    page.goto(server.url)
    with page.expect_event("load"):  # As when Back restores the page.
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    press(page, "Deal")
    key = own_key(page)
    assert key not in page.url
    page.reload()
    expect(page.locator(".slot")).to_have_count(len(server.record(key).game.hands[0]))


def test_a_device_that_has_shown_one_hand_is_given_no_other(visit, server):
    invitation = f"{server.url}/join/{key_of('join Jay')}"
    page = sit(visit, server, "Kay")
    own_key(page)
    page.goto(invitation)
    expect(page.get_by_role("link", name="Back to your seat")).to_be_visible()
    expect(page.get_by_text("Add another player")).to_have_count(0)

    def drop_seat(how):
        page.goto(server.url)
        press(page, "Remove Endless with Jay, Lee and Finch")
        press(page, how)
        expect(page.locator(".own-tables")).to_have_count(0)

    drop_seat("Remove")
    page.goto(invitation)
    press(page, "Take over from a bot")
    key = own_key(page)
    assert server.record(key).seat_of(key) == 1
    expect(page.get_by_role("log")).to_contain_text("You took over from Robin.")

    drop_seat("Forget on this device")
    page.go_back()
    expect(page.get_by_text("You are watching.")).to_be_visible()
    page.goto(invitation)
    expect(page.get_by_text("This device has shown a hand of this game")).to_be_visible()
    assert server.record(key).seat_of(key) == 1
