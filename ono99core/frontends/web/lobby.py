"""The ways to a seat: starting a table, coming back to one, and accepting an invitation."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import events, html, ui

from ... import OnoError, Ruleset
from ...common import counted, listed
from ...rules import USUAL_PLAYERS
from ..faces import face_of
from .frame import (
    Games,
    Site,
    ask_script,
    button,
    call_script,
    link,
    no_such_table,
    own_keys,
    showing_errors,
    start_page,
)
from .own_tables import rows_of
from .records import LONGEST_NAME, Skill, TableRecord, new_key, person, table_id
from .seating import open_seat
from .table_page import table_address
from .widgets import Fan, TableList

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

    @property
    def players(self) -> int:
        return int(self._players.value)

    def on_players_change(self, callback: Callable[[], object]) -> None:
        self._players.on_value_change(callback)

    def _offer_friends(self) -> None:
        others = self._players.value - 1
        options = {friends: _opponents(friends, others - friends) for friends in range(others + 1)}
        self._friends.set_options(options, value=min(self._friends.value, others))

    async def start_table(self, site: Site, rules: Ruleset, draft: str | None = None) -> None:
        """With the id of a `draft`, it is a trial game, which replaces that draft's last one."""
        players = min(max(self.players, rules.players.min), rules.players.max)
        party = (players, self._friends.value, self._skill.value, draft)
        # The same request gets the same key, so that a double click opens one table.
        key = self._keys.setdefault((rules, *party), new_key())
        name = self._name.value or ""
        record = await asyncio.to_thread(TableRecord.deal, rules, person(name, key, 0), *party)
        table = await site.room.open(record)
        _go_to_seat(table.record, key, name)


def _opponents(friends: int, bots: int) -> str:
    return listed([counted(n, noun) for n, noun in ((friends, "friend"), (bots, "bot")) if n])


def _select(label: str, options: dict[Any, str], value: Any) -> ui.select:
    return ui.select(options, label=label, value=value).props("outlined options-dense")


def _name_field() -> ui.input:
    async def recall() -> None:
        name = await ask_script("seats", "ownName")
        if isinstance(name, str) and not field.value:
            field.set_value(name)

    field = ui.input("Your name").props(f"outlined maxlength={LONGEST_NAME} autocomplete=nickname")
    ui.timer(0, recall, once=True)
    return field


def form(submit: Callable[[], Awaitable[None]]) -> ui.element:
    return ui.element("form").classes("fields").on("submit.prevent", submit, [])


def _lobby() -> ui.element:
    """Back may restore a page as it was left, with seats and tables that are out of date."""
    ui.add_head_html("<script>onpageshow = event => event.persisted && location.reload()</script>")
    return ui.element("main").classes("lobby")


def home_page(site: Site) -> None:
    async def deal() -> None:
        with showing_errors():
            await fields.start_table(site, games[game.value])

    def describe_game() -> None:
        rules = games[game.value]
        fields.fit(rules.players.min, rules.players.max)
        description.set_text(rules.description)
        fan.show(_sample_faces(rules))

    with start_page("O'NO 99"):
        link("Write a variant", "/editor", "edit_note")
    with _lobby():
        fan = Fan()
        tables = TableList()
        with html.section().classes("panel"):
            html.h2("New table")
            with form(deal):
                game, games = _game_field(site.games)
                description = ui.label().classes("wide muted")
                fields = PartyForm()
                button("Deal", "style", "primary wide").props("type=submit")
    tables.on("remove", lambda event: _remove_table(site, tables, event))
    game.on_value_change(describe_game)
    describe_game()
    ui.timer(0, lambda: _list_tables(site, tables), once=True)


def _game_field(groups: Games) -> tuple[ui.select, dict[int, Ruleset]]:
    """The list of games, and the game for each of its values. A heading cannot be chosen."""
    rows: list[str] = []
    games: dict[int, Ruleset] = {}
    for heading, group in groups.items():
        rows.append(heading)
        for source, rules in group:
            games[len(rows)] = rules
            rows.append(f"{rules.name} · {source}")
    field = _select("Game", dict(enumerate(rows)), min(games)).classes("wide")
    field.props[":option-disable"] = f"option => !{list(games)}.includes(option.value)"
    return field.props("popup-content-class=games"), games


def _sample_faces(rules: Ruleset) -> list[dict[str, str]]:
    """The last card of each colour, which is the most striking in most decks."""
    faces = {face.colour: face for face in map(face_of, rules.cards)}
    return [face._asdict() for face in faces.values()][-6:]


async def _list_tables(site: Site, tables: TableList) -> None:
    listing = await site.room.listing(await own_keys())
    tables.show(await asyncio.to_thread(rows_of, listing))


async def _remove_table(site: Site, tables: TableList, event: events.GenericEventArguments) -> None:
    key = str(event.args)
    with showing_errors():
        if table := await site.room.by_key(key):
            await table.leave(key)
        await ask_script("seats", "forget", key)
        await _list_tables(site, tables)


async def join_page(site: Site, invitation: str) -> None:
    """Opening it takes no seat, so a chat program that previews the link does no harm."""
    if table := await site.room.by_invitation(invitation):
        JoinPage(site, table.record)
    else:
        no_such_table()


class JoinPage:
    """A browser that has a seat is led back to it, unless it asks for another."""

    def __init__(self, site: Site, record: TableRecord) -> None:
        self._site, self._invitation = site, record.invitation
        self._key, self._wants_another = new_key(), False
        seat = open_seat(record)
        start_page(record.game.rules.name)
        with _lobby():
            Fan().show(_sample_faces(record.game.rules))
            with html.section().classes("panel") as self._seated:
                html.h2("You have a seat at this table")
                link("Back to your seat", table_address(record), "event_seat", "primary")
                if seat is not None:
                    button("Add another player on this device").on("click", self._add_another, [])
            with html.section().classes("panel") as self._newcomer:
                if record.free_seats:
                    html.h2(f"{record.seats[record.people[0]].name} has saved you a seat")
                else:
                    html.h2("Every seat at this table is taken")
                if seat is not None:
                    with form(self._sit):
                        self._name = _name_field().classes("wide")
                        label = "Take a seat" if record.free_seats else "Take over from a bot"
                        button(label, kind="primary wide").props("type=submit")
                link("Watch", f"/watch/{table_id(record.invitation)}", "visibility")
        self._show(is_seated=False)
        ui.timer(0, self._greet, once=True)

    def _show(self, *, is_seated: bool) -> None:
        self._seated.set_visibility(is_seated)
        self._newcomer.set_visibility(not is_seated)

    async def _greet(self) -> None:
        self._show(is_seated=await self._own_key() is not None)

    def _add_another(self) -> None:
        self._wants_another = True
        self._name.set_value("")
        self._show(is_seated=False)
        self._name.run_method("focus")

    async def _own_key(self) -> str | None:
        keys = await own_keys()
        table = await self._site.room.by_invitation(self._invitation)
        return next((key for key in keys if table and table.record.seat_of(key) is not None), None)

    async def _sit(self) -> None:
        # Another tab may have taken a seat since this page was opened.
        own_key = None if self._wants_another else await self._own_key()
        key, name = own_key or self._key, self._name.value or ""
        with showing_errors():
            if (table := await self._site.room.by_invitation(self._invitation)) is None:
                raise OnoError("table_closed", "This table has been removed.")
            await table.sit(name, key)
            _go_to_seat(table.record, key, "" if own_key or self._wants_another else name)


def _go_to_seat(record: TableRecord, key: str, name: str) -> None:
    call_script("seats", "enter", key, table_address(record), name)
