"""The page of one seat, or of a spectator."""

import asyncio
import json
from typing import Any
from urllib.parse import urlencode

import segno
from nicegui import background_tasks, events, html, ui
from starlette.requests import Request

from ... import IllegalMove, Move
from ...rules import FORFEIT
from ..printing import book_of
from . import seating
from .frame import (
    Felt,
    LinkList,
    Site,
    ask_for_list,
    button,
    call_script,
    link,
    rulebook,
    sheet,
    showing_errors,
    start_page,
)
from .guard import is_loopback
from .offers import Viewpoint
from .records import TableRecord, mark_of
from .table import PAUSES_A_MOMENT, REMOVED, Table, Watcher

# What a second click on the same button runs into. The table already shows why.
_HARMLESS = ("stale_move", "not_playing", "not_in")


class Links:
    """Those that can be passed on, each with its QR code. `shared_address` is the site's."""

    def __init__(self, invitation: str, request: Request, shared_address: str | None) -> None:
        self._invitation = invitation
        self._origin, self._is_local = str(request.base_url).rstrip("/"), False
        host = request.url.hostname or ""
        if is_loopback(host) or host in ("0.0.0.0", "::"):
            self._origin, self._is_local = shared_address or self._origin, not shared_address

    def invitation(self) -> dict[str, Any]:
        text = "Invite your friends with this link. Each gets a seat."
        return self._link("Invitation link", text, f"/join/{self._invitation}")

    def all_for(self, key: str | None) -> list[dict[str, Any]]:
        """The links of the seat with this key. Someone who only watches can invite nobody."""
        text = "Whoever opens it sees the table, and no hand."
        watch = self._link("Link to watch", text, f"/watch/{mark_of(self._invitation)}")
        if key is None:
            return [watch]
        text = "To go on from another device. Whoever opens it sees your hand and plays as you."
        private = self._link("Your private link", text, f"/seat/{key}")
        return [self.invitation(), watch, private | {"isPrivate": True}]

    def _link(self, title: str, text: str, path: str) -> dict[str, Any]:
        address = self._origin + path
        code = segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)
        return {
            "title": title,
            "text": text,
            "address": address,
            "code": code,
            "isLocal": self._is_local,
        }


class TablePage:
    """The seat is fixed by its key: nothing else that the browser sends can name another."""

    def __init__(self, site: Site, table: Table) -> None:
        self._table, self._client = table, ui.context.client
        self._rules = table.record.game.rules
        self._links = Links(table.record.invitation, self._client.request, site.shared_address)
        # Nothing is drawn until the page knows its viewer.
        self._watcher = Watcher(lambda: None, is_connected=False)
        self._game_shown = table.record.game_number
        with start_page(self._rules.name, "felt", "hand", "links"):
            self._add_way_to_draft()
            self._add_rulebook()
            self._add_links()
            self._add_give_up()
        self._felt = Felt().on("play", self._play).on("act", self._act)
        table.watch(self._watcher)
        self._client.on_connect(self._on_connect)
        self._client.on_disconnect(self._on_disconnect)
        self._client.on_delete(self._on_disconnect)

    async def find_seat(self) -> None:
        """The seat is that of the browser's first key for this table."""
        await self.show_to(self._table.record.key_among(await ask_for_list("ownKeys")))

    async def open_private_link(self, key: str) -> None:
        """The key leaves the address bar before anything is drawn."""
        state = json.dumps([{"seat": key}, "", self._table.record.address])
        ui.add_head_html(f"<script>history.replaceState(...{state})</script>")
        await self.show_to(key)

    async def show_to(self, key: str | None) -> None:
        if self._client.is_deleted:
            return
        if key:
            call_script("seats", "keep", key)
        self._watcher.key, self._watcher.on_change = key, self._draw_soon
        if self._client.has_socket_connection:
            self._table.watch(self._watcher)
        else:
            await self._draw()  # The page arrives with its table.

    def _on_connect(self) -> None:
        self._watcher.is_connected = True
        self._table.watch(self._watcher)

    def _on_disconnect(self) -> None:
        # A browser's new socket may connect before its old one is found dead.
        if not self._client.has_socket_connection:
            self._table.unwatch(self._watcher)

    @property
    def _seat(self) -> int | None:
        return self._table.record.seat_of(self._watcher.key)

    # The bar

    def _add_way_to_draft(self) -> None:
        address = f"/editor?{urlencode({'draft': self._table.record.draft})}"
        self._way_to_draft = link("Back to the draft", address, "edit_note", "tool")
        self._way_to_draft.set_visibility(False)

    def _add_rulebook(self) -> None:
        async def fill() -> None:
            if not book.content:
                book.set_content(await asyncio.to_thread(book_of, self._rules))

        with sheet("Rules") as dialog:
            book = rulebook()
        dialog.on("before-show", fill, [])
        self._opener("Rules", "menu_book", dialog).props["aria-keyshortcuts"] = "?"

    def _add_links(self) -> None:
        async def fill() -> None:
            key = None if self._seat is None else self._watcher.key
            links.show(await asyncio.to_thread(self._links.all_for, key))

        with sheet("Share this table", "small") as dialog:
            links = LinkList()
        dialog.on("before-show", fill, [])
        self._opener("Share", "qr_code_2", dialog)

    def _add_give_up(self) -> None:
        async def forfeit() -> None:
            if self._give_up_dialog.value:  # Or it was for a game that is no longer shown.
                self._give_up_dialog.close()
                await self._move(Move(FORFEIT, target=self._seat), self._game_shown, None)

        with sheet("Give up this game?", "small") as self._give_up_dialog:
            html.p("You will be out, and the others will play on.")
            with html.div().classes("buttons"):
                keep = button("Keep playing", on_click=self._give_up_dialog.close)
                keep.props("autofocus tabindex=0")
                button("Give up", kind="primary", on_click=forfeit)
        self._give_up = self._opener("Give up", "flag", self._give_up_dialog)
        self._give_up.set_visibility(False)

    def _opener(self, label: str, icon: str, dialog: ui.dialog) -> ui.element:
        """When the dialog closes, the focus goes back to the game and not to this button."""
        dialog.props("no-refocus").on("hide", lambda: self._felt.run_method("focusNext"), [])
        return button(label, icon, "tool", on_click=dialog.open)

    # From the browser

    async def _play(self, event: events.GenericEventArguments) -> None:
        match event.args:
            case [str(move), int(game_number), int(move_number), int(said)]:
                await self._move(move, game_number, move_number, said)
            case [str(move), int(game_number), int(move_number), *_]:
                await self._move(move, game_number, move_number)

    async def _move(
        self, move: str, game_number: int, move_number: int | None, said: int | None = None
    ) -> None:
        if (key := self._watcher.key) is None:
            return
        with showing_errors():
            try:
                await self._table.change(seating.play, key, move, game_number, move_number, said)
            except IllegalMove as refusal:
                if refusal.code not in _HARMLESS:
                    raise

    async def _act(self, event: events.GenericEventArguments) -> None:
        table, key = self._table, self._watcher.key
        if key is None or self._seat is None:
            return
        with showing_errors():
            match event.args:
                case ["again" | "deal" as action, int(game_number)]:
                    waited_for = table.waited_for if action == "again" else set()
                    await table.change(seating.play_again, key, game_number, waited_for)
                case ["bots", _]:
                    await table.change(seating.fill_with_bots)
                case ["back", _]:
                    await table.change(seating.take_back, key)
                case ["hurry", _]:
                    table.hurry()
                case ["leave", _]:
                    await table.change(seating.leave, key)
                    call_script("seats", "leave", key, mark_of(key))
                case [action, _]:
                    for seat in table.absent:
                        if action in (f"hand:{seat}", f"offer:{seat}"):
                            offered = action.startswith("offer")
                            await table.change(seating.hand_to_bot, seat, offered=offered)

    # To the browser

    def _draw_soon(self) -> None:
        """One scene at a time, however fast the table changes."""
        background_tasks.create_lazy(self._draw(), name=f"draw {self._client.id}")

    async def _draw(self) -> None:
        table = self._table
        seen = Viewpoint(table.record, self._seat, table.absent, table.is_hurried)
        scene = await asyncio.to_thread(self._scene, seen)
        if not self._client.is_deleted:
            self._felt.show(scene | {"trouble": REMOVED if table.is_closed else table.trouble})
            self._fit_bar(seen.record, seen.seat)

    def _scene(self, seen: Viewpoint) -> dict[str, object]:
        scene = seen.scene()
        scene["momentSeconds"] = 0 if seen.is_hurried else self._table.pace * PAUSES_A_MOMENT
        if seen.record.free_seats and seen.seat is not None:
            scene["invitation"] = self._links.invitation()
        return scene

    def _fit_bar(self, record: TableRecord, seat: int | None) -> None:
        is_in = seat is not None and seat in record.game.players_in and not record.seats[seat].bot
        can_give_up = is_in and record.is_playing
        if not can_give_up or record.game_number != self._game_shown:
            self._give_up_dialog.close()
        self._give_up.set_visibility(can_give_up)
        self._way_to_draft.set_visibility(seat == 0 and record.draft is not None)
        self._game_shown = record.game_number
