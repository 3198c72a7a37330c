"""Small rulesets, stored tables and a real server, for the tests of the web frontend."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from ono99core.frontends.web.records import Seat, TableRecord, bot

PATIENCE = 120  # Seconds. Only a failure waits this long.
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}

ENDLESS = """
name: Endless
players: {min: 2, max: 4}
hand_size: 1
total: {limit: 9}
cards: {pass: {count: 9, effects: []}}
"""

# Each of two players moves twice, and the fourth move is a bust that ends the game.
DOWN = """
name: Down
players: {min: 2, max: 2}
hand_size: 1
total: {limit: none, floor: -21, below_floor: bust}
cards: {seven: {count: 9, effects: [add: -7]}}
"""


def key_of(name):
    return re.sub(r"\W", "_", name).ljust(22, "_")


def record_of(game, *people):
    """People take the first seats, each with `key_of` their name. None is a free seat.

    The invitation is `key_of("join FIRST")`.
    """
    seats = [Seat(name=name, key=key_of(name)) if name else Seat() for name in people]
    bots = map(bot, range(len(people), game.players))
    invitation = key_of(f"join {people[0]}")
    return TableRecord(game=game, seats=(*seats, *bots), skill="greedy", invitation=invitation)


class Server:
    """`ono99 web` with no terminal, in an empty folder. It is reached over loopback."""

    def __init__(self, folder, *arguments):
        self.data, self.cwd, self.log = folder / "data", folder / "cwd", folder / "log"
        self.data.mkdir()
        self.cwd.mkdir()
        self.port, self._arguments, self._process = 0, arguments, None

    def keep(self, game, *people):
        """Stores a table, for the next start."""
        path = self.data / f"table-{people[0]}.json"
        path.write_text(record_of(game, *people).to_json())

    def start(self):
        # -P keeps the current directory off the import path, as the `ono99` script does.
        command = [sys.executable, "-P", "-m", "ono99core", "web", "--data", self.data]
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                [*command, "--port", str(self.port), *self._arguments],
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        address = re.search(
            r"http://(?:127\.0\.0\.1|localhost):(\d+)", self._process.stdout.readline()
        )
        assert address, self.log.read_text()
        self.url, self.port = f"http://127.0.0.1:{address[1]}", int(address[1])

    def interrupt(self):
        self._process.send_signal(signal.SIGINT)

    def wait(self):
        return self._process.wait(PATIENCE)

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def record(self, key):
        records = (
            TableRecord.from_json(path.read_bytes()) for path in self.data.glob("table-*.json")
        )
        return next(record for record in records if record.seat_of(key) is not None)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._process.terminate()
        try:
            self.wait()
        finally:
            self.kill()
        assert self._process.returncode == 0
        assert "Traceback" not in self.log.read_text(), self.log.read_text()


# In a browser


def program(*names):
    """The first that is on PATH. Without one the test is skipped, except in CI."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{names[0]} is not on PATH, and CI may not skip the browser tests")
    return pytest.skip(f"{names[0]} is not on PATH")


def sit(visit, server, name, **options):
    return at_table(visit(server, f"/seat/{key_of(name)}", **options))


def connected(page):
    page.wait_for_function("window.did_handshake")


def at_table(page):
    expect(page.locator(".game")).to_be_visible()
    connected(page)
    return page


def own_key(page):
    return at_table(page).wait_for_function("history.state?.seat").json_value()


def choose(page, field, option):
    page.get_by_role("combobox", name=field).click()
    page.get_by_role("option", name=option, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def at_move(page, number):
    expect(page.locator(".game")).to_have_attribute("data-move", str(number))


def hand_on(page):
    return page.locator(".hand .name").all_text_contents()
