"""A short game on a server that listens on every address, in Chromium and in Firefox."""

import json
import re
import subprocess
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.frontends.web.support import (
    DOWN,
    PATIENCE,
    Server,
    at_table,
    choose,
    own_key,
    press,
    program,
)

pytestmark = pytest.mark.slow

ENTER = "\ue007"  # As WebDriver spells it.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everywhere")
    (folder / "down.yaml").write_text(DOWN)
    with Server(folder, folder / "down.yaml", "--pace", "0", "--host", "0.0.0.0") as server:
        yield server


def test_two_friends_play_on_a_server_that_listens_on_every_address(visit, server):
    host = visit(server, "/")
    choose(host, "With", "1 friend")
    press(host, "Deal")
    key = own_key(host)
    invitation = host.get_by_label("Invitation link").input_value()
    expect(host.get_by_text("It works on this computer only")).to_have_count(0)
    # The link names this computer's address on its network, which a test stays off.
    guest = visit(server, re.fullmatch(rf"http://.+:{server.port}(/join/.+)", invitation)[1])
    press(guest, "Take a seat")
    pages, starter = [host, at_table(guest)], server.record(key).game.turn
    for move in range(4):
        pages[(starter + move) % 2].locator(".slot.safe, .slot.bust").click()
    expect(pages[starter].get_by_role("heading", name="You win!")).to_be_visible()


class Firefox:
    """Playwright drives only its own build of Firefox, so this speaks WebDriver to geckodriver."""

    def __init__(self, port):
        self._address = f"http://127.0.0.1:{port}/session"
        # With no names to look up, Firefox cannot call on its makers' services.
        # And what is still fading in would have no text.
        preferences = {"network.dns.disabled": True, "ui.prefersReducedMotion": 1}
        options = {"args": ["-headless"], "prefs": preferences}
        wanted = {"moz:firefoxOptions": options, "timeouts": {"implicit": PATIENCE * 1000}}
        self._address += "/" + self.post("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def _ask(self, path, **request):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._address + path, headers=headers, **request)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=2 * PATIENCE) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            pytest.fail(f"{path}: {json.load(error)['value']['message']}")

    def post(self, path, **data):
        return self._ask(path, data=json.dumps(data).encode())

    def find(self, selector):
        (element,) = self.post("/element", using="css selector", value=selector).values()
        return f"/element/{element}"

    def click(self, selector):
        self.post(f"{self.find(selector)}/click")

    def text(self, selector):
        return self._ask(f"{self.find(selector)}/text")

    def quit(self):
        self._ask("", method="DELETE")


@pytest.fixture
def firefox(tmp_path):
    command = [program("geckodriver"), "--binary", program("firefox"), "--port", "0"]
    command += ["--websocket-port", "0", "--profile-root", tmp_path, "--log", "info"]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **quiet) as driver:
        try:
            browser = Firefox(re.search(r"Listening on .*:(\d+)", driver.stdout.readline())[1])
            yield browser
            browser.quit()
        finally:
            driver.kill()


def test_a_game_in_firefox_with_the_totals_said(firefox, server):
    firefox.post("/url", url=server.url)
    wait = "const look = () => window.did_handshake ? arguments[0]() : setTimeout(look, 50); look()"
    firefox.post("/execute/async", script=wait, args=[])
    firefox.click("[role=checkbox]")
    firefox.click("[type=submit]")
    for moves in ("0", "1"), ("2", "3"):
        at_move = ", ".join(f'[data-move="{move}"]' for move in moves)
        firefox.click(f":is({at_move}) .slot.untold[aria-disabled=false]")
        total = int(firefox.text(".task b"))
        firefox.post(f"{firefox.find('.pad input')}/value", text=f"{total - 7}{ENTER}")
    assert firefox.text(".sums") == "Your totals: 2 of 2 right. Well done!"
    assert firefox.text(".ending h2") in ("You win!", "Robin wins")
