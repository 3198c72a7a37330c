"""The ways to a seat: starting a table, coming back to one, and accepting an invitation."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any

from nicegui import html, ui

from ... import OnoError, Ruleset
from ...common import counted, listed
from ...rules import USUAL_PLAYERS
from ..faces import face_of
from . import seating
from .frame import (
    Fan,
    Games,
    Site,
    TableList,
    ask_for_list,
    ask_script,
    button,
    call_script,
    link,
    showing_errors,
    start_page,
)
from .records import LONGEST_NAME, Skill, TableRecord, mark_of, names_of, new_key, person
from .room import Listed
from .table import Table

_SKILLS: dict[Skill, str] = {"safe": "Easy", "greedy": "Steady", "search": "Sharp"}


class PartyForm:
    """Asks who is to sit at a new table."""

    def __init__(self) -> None:
        self._keys: dict[object, str] = {}
        self._name = _name_field().classes("wide")
        self._players = _select("Players", {USUAL_PLAYERS: str(USUAL_PLAYERS)}, USUAL_PLAYERS)
        self._skill = _select("Bots", dict(_SKILLS), "greedy")
        self._friends = _select("With", {0: "Bots"}, 0).classes("wide")
        self._says_total = _practice_field()
        self._players.on_value_change(self._offer_friends)
        self._offer_friends()

    def fit(self, sizes: Sequence[int]) -> None:
        """Offers only these sizes of table."""
        self._players.set_options({n: str(n) for n in sizes}, value=self._nearest(sizes))

    def _nearest(self, sizes: Sequence[int]) -> int:
        return min(sizes, key=lambda size: abs(size - self.players))

    @property
    def players(self) -> int:
        return int(self._players.value)

    def on_players_change(self, callback: Callable[[], object]) -> None:
        self._players.on_value_change(callback)

    def _offer_friends(self) -> None:
        others = self._players.value - 1
        options = {friends: _company(friends, others - friends) for friends in range(others + 1)}
        self._friends.set_options(options, value=min(self._friends.value, others))

    async def start_table(self, site: Site, rules: Ruleset, draft: str | None = None) -> None:
        """With the id of a `draft`, it is a trial game, which replaces that draft's last one."""
        players = self._nearest(rules.table_sizes)
        party = (players, self._friends.value, self._skill.value, draft)
        # The same request gets the same key, so that a double click opens one table.
        name, says_total = self._name.value or "", bool(self._says_total.value)
        key = self._keys.setdefault((rules, says_total, *party), new_key())
        host = person(name, key, 0, says_total=says_total)
        record = await asyncio.to_thread(TableRecord.deal, rules, host, *party)
        table = await site.room.open(record)
        call_script("seats", "enter", key, table.record.address, name)


def _company(friends: int, bots: int) -> str:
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


def _practice_field() -> ui.checkbox:
    return ui.checkbox("Say the total: I work out each new total myself").classes("wide")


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
        fields.fit(rules.table_sizes)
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
    tables.on("remove", lambda event: _drop_seat(site, tables, str(event.args), leaves=True))
    tables.on("forget", lambda event: _drop_seat(site, tables, str(event.args), leaves=False))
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
    listing = await site.room.listing(await ask_for_list("ownKeys"))
    tables.show(await asyncio.to_thread(rows_of, listing))


def rows_of(listing: Iterable[Listed]) -> list[dict[str, Any]]:
    """Unfinished games first; then the latest first."""
    return sorted(map(_row, listing), key=lambda row: (row["isFinished"], row["secondsAgo"]))


def _row(table: Listed) -> dict[str, Any]:
    key, title, notes, changed_at = table
    own, progress = notes.seat_of(key), notes.progress
    names = names_of(notes.seats, own)
    others = [n for n, seat in enumerate(notes.seats) if n != own and not seat.is_free]
    others.sort(key=lambda number: notes.seats[number].key is None)
    is_shared = any(notes.seats[number].key for number in others)
    turn = None
    if any(seat.is_free for seat in notes.seats):
        stage = "Waiting for friends"
    elif progress.is_finished or (turn := progress.turn) is None:
        stage = "Finished"
    else:
        stage = (
            f"Round {progress.round}, {'your turn' if turn == own else f'{names[turn]} to play'}"
        )
    return {
        "key": key,
        "address": notes.address,
        "game": title,
        "company": f"with {listed([names[number] for number in others])}" if others else "",
        "stage": stage,
        "isOwnTurn": turn == own,
        "isFinished": progress.is_finished,
        "secondsAgo": max(0, time.time() - changed_at),
        "warning": "You will give up your seat." if is_shared else "The game will be deleted.",
    }


async def _drop_seat(site: Site, tables: TableList, key: str, *, leaves: bool) -> None:
    """This browser forgets the seat. Unless its person `leaves`, other devices can still use it."""
    with showing_errors():
        if leaves and (table := await site.room.find("seat", key)):
            await table.change(seating.leave, key)
        await ask_script("seats", "forget", key, mark_of(key))
        await _list_tables(site, tables)


class JoinPage:
    """A browser that has a seat is led back to it. Unless a game is on, it can ask for another.

    Opening the page takes no seat, so a chat program that previews the link does no harm.
    """

    def __init__(self, table: Table) -> None:
        self._table, record = table, table.record
        self._key, self._wants_another = new_key(), False
        start_page(record.game.rules.name)
        with _lobby():
            Fan().show(_sample_faces(record.game.rules))
            with html.section().classes("panel") as self._seated:
                html.h2("You have a seat at this table")
                link("Back to your seat", record.address, "event_seat", "primary")
                if not record.is_playing and not self._refusal([]):
                    button("Add another player on this device", on_click=self._add_another)
            with html.section().classes("panel") as self._newcomer:
                host = record.seats[record.people[0]].name
                html.h2(f"{host} has saved you a seat" if record.free_seats else "Join this table")
                self._why_not = ui.label()
                with form(self._sit) as self._form:
                    self._name = _name_field().classes("wide")
                    self._says_total = _practice_field()
                    label = "Take a seat" if record.free_seats else "Take over from a bot"
                    button(label, kind="primary wide").props("type=submit")
                link("Watch", f"/watch/{mark_of(record.invitation)}", "visibility")
        self._show(is_seated=False, refusal=self._refusal([]))
        ui.timer(0, self._greet, once=True)

    def _refusal(self, known: list[str]) -> str:
        try:
            seating.open_seat(self._table.record, known)
        except OnoError as error:
            return error.message
        return ""

    def _show(self, *, is_seated: bool, refusal: str = "") -> None:
        self._seated.set_visibility(is_seated)
        self._newcomer.set_visibility(not is_seated)
        self._why_not.set_text(refusal).set_visibility(bool(refusal))
        self._form.set_visibility(not refusal)

    async def _greet(self) -> None:
        own_key, known = await self._ask_browser()
        self._show(is_seated=own_key is not None, refusal=self._refusal(known))

    def _add_another(self) -> None:
        self._wants_another = True
        self._name.set_value("")
        self._show(is_seated=False)
        self._name.run_method("focus")

    async def _ask_browser(self) -> tuple[str | None, list[str]]:
        """Its key for this table, if it has one, and the marks of all seats that it has held."""
        keys, marks = await ask_for_list("ownKeys"), await ask_for_list("formerMarks")
        return self._table.record.key_among(keys), [*marks, *map(mark_of, keys)]

    async def _sit(self) -> None:
        # Another tab may have taken a seat since this page was opened.
        own_key, known = await self._ask_browser()
        is_new = own_key is None and not self._wants_another
        key = self._key if own_key is None or self._wants_another else own_key
        name, table = self._name.value or "", self._table
        with showing_errors():
            await table.change(seating.sit, name, key, known, bool(self._says_total.value))
            call_script("seats", "enter", key, table.record.address, name if is_new else "")
