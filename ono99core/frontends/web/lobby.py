"""The ways to a seat: starting a table, coming back to one, and accepting an invitation."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import html, ui

from ... import Ruleset
from ...common import counted, listed
from ...rules import USUAL_PLAYERS
from .faces import face_of
from .frame import Site, button, call_script, link, no_such_table, showing_errors, start_page
from .records import LONGEST_NAME, Record, Skill, new_key, person
from .table import Table
from .widgets import Fan

_MOST_TABLES_LISTED = 20
_SKILLS: dict[Skill, str] = {"safe": "Easy", "greedy": "Steady", "search": "Sharp"}


class PartyForm:
    """Asks who is to sit at a new table."""

    def __init__(self) -> None:
        self._keys: dict[object, str] = {}
        self._name = _name_field().classes("wide")
        self._players = _select("Players", {USUAL_PLAYERS: str(USUAL_PLAYERS)}, USUAL_PLAYERS)
        self._skill = _select("Bots", dict(_SKILLS), "greedy")
        self._friends = _select("Against", {0: "Bots"}, 0).classes("wide")
        self._players.on_value_change(self._offer_friends)
        self._offer_friends()

    def fit(self, fewest: int, most: int) -> None:
        players = min(max(self._players.value, fewest), most)
        self._players.set_options({n: str(n) for n in range(fewest, most + 1)}, value=players)

    def _offer_friends(self) -> None:
        others = self._players.value - 1
        options = {friends: _opponents(friends, others - friends) for friends in range(others + 1)}
        self._friends.set_options(options, value=min(self._friends.value, others))

    async def start_table(self, site: Site, rules: Ruleset) -> None:
        players = min(max(self._players.value, rules.players.min), rules.players.max)
        party = (players, self._friends.value, self._skill.value)
        # The same request gets the same key, so that a double click opens one table.
        key = self._keys.setdefault((rules, *party), new_key())
        host = person(self._name.value or "", key, 0)
        await site.room.open(await asyncio.to_thread(Record.deal, rules, host, *party))
        ui.navigate.to(f"/seat/{key}")


def _opponents(friends: int, bots: int) -> str:
    return listed([counted(n, noun) for n, noun in ((friends, "friend"), (bots, "bot")) if n])


def _select(label: str, options: dict[Any, str], value: Any) -> ui.select:
    return ui.select(options, label=label, value=value).props("outlined options-dense")


def _name_field() -> ui.input:
    return ui.input("Your name").props(f"outlined maxlength={LONGEST_NAME} autocomplete=nickname")


def form(submit: Callable[[], Awaitable[None]]) -> ui.element:
    return ui.element("form").classes("fields").on("submit.prevent", submit, [])


def home_page(site: Site) -> None:
    async def deal() -> None:
        with showing_errors():
            await fields.start_table(site, site.games[game.value][1])

    def describe_game() -> None:
        rules = site.games[game.value][1]
        fields.fit(rules.players.min, rules.players.max)
        description.set_text(rules.description)
        fan.show(_sample_faces(rules))

    with start_page("O'NO 99"):
        link("Write a variant", "/editor", "edit_note")
    with html.main().classes("lobby"):
        fan = Fan()
        with html.section().classes("panel"):
            html.h2("New table")
            with form(deal):
                titles = [f"{rules.name} · {source}" for source, rules in site.games]
                game = _select("Game", dict(enumerate(titles)), 0).classes("wide")
                description = ui.label().classes("wide muted")
                fields = PartyForm()
                button("Deal", "style", "primary wide").props("type=submit")
        yours = html.section().classes("panel")
    yours.set_visibility(False)
    game.on_value_change(describe_game)
    describe_game()
    ui.timer(0, lambda: _list_tables(site, yours), once=True)


def _sample_faces(rules: Ruleset) -> list[dict[str, str]]:
    """The last card of each colour, which is the most striking in most decks."""
    faces = {face.colour: face for face in map(face_of, rules.cards)}
    return [face._asdict() for face in faces.values()][-6:]


async def _own_tables(site: Site) -> dict[str, Table]:
    """The tables at which this browser has sat, by its key, the latest first."""
    try:
        keys = await call_script("seats", "remembered")
    except TimeoutError:
        return {}
    keys = keys[:_MOST_TABLES_LISTED] if isinstance(keys, list) else []
    return {key: table for key in map(str, keys) if (table := site.room.by_key(key))}


async def _list_tables(site: Site, panel: ui.element) -> None:
    tables = await _own_tables(site)
    panel.set_visibility(bool(tables))
    with panel:
        html.h2("Your tables")
        for key, table in tables.items():
            with html.a(href=f"/seat/{key}").classes("table-link"):
                html.strong(table.record.game.rules.name)
                html.span(_progress(table.record)).classes("muted")


def _progress(record: Record) -> str:
    stage = "waiting for friends" if record.free_seats else f"round {record.game.round}"
    return f"{record.game.players} players, {'finished' if record.is_finished else stage}"


def join_page(site: Site, invitation: str) -> None:
    """Opening it takes no seat, so a chat program that previews the link does no harm."""
    table = site.room.by_invitation(invitation)
    if table is None:
        no_such_table()
        return
    key, record = new_key(), table.record

    async def sit() -> None:
        with showing_errors():
            await table.sit(name.value or "", key)
            ui.navigate.to(f"/seat/{key}")

    async def offer_own_seat() -> None:
        for own_key, each in (await _own_tables(site)).items():
            if each is table:
                with other_ways:
                    link("Back to your seat", f"/seat/{own_key}", "event_seat")
                return

    start_page(record.game.rules.name)
    with html.main().classes("lobby"):
        Fan().show(_sample_faces(record.game.rules))
        with html.section().classes("panel"):
            if record.free_seats:
                html.h2(f"{record.seats[0].name} has saved you a seat")
                with form(sit):
                    name = _name_field().classes("wide")
                    button("Take a seat", kind="primary wide").props("type=submit")
            else:
                html.h2("Every seat at this table is taken")
            with html.div().classes("buttons") as other_ways:
                link("Watch", f"/watch/{invitation}", "visibility")
    ui.timer(0, offer_own_seat, once=True)
