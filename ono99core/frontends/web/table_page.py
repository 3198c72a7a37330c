"""The page of one seat, or of an onlooker."""

import asyncio
from typing import Any

from nicegui import events, html, ui

from ... import IllegalMove, Move
from ...common import counted
from ...rules import FORFEIT
from .frame import Site, button, call_script, no_such_table, sheet, showing_errors, start_page
from .records import MOVE_CAP
from .rulebook import book_of
from .scene import Story, paused
from .table import PAUSES_A_MOMENT, Table
from .widgets import Felt, Rulebook

# What a second click on the same button runs into. The table already shows why.
_HARMLESS = ("stale_move", "not_playing", "not_in")


def seat_page(site: Site, key: str) -> None:
    if table := site.room.by_key(key):
        TablePage(site, table, table.record.seat_of(key))
        call_script("seats", "remember", key)
    else:
        no_such_table()


def watch_page(site: Site, invitation: str) -> None:
    if table := site.room.by_invitation(invitation):
        TablePage(site, table, None)
    else:
        no_such_table()


class TablePage:
    """The seat is fixed by the page's address: nothing that the browser sends can name another."""

    def __init__(self, site: Site, table: Table, seat: int | None) -> None:
        self._site, self._table, self._seat = site, table, seat
        self._rules = table.record.game.rules
        self._story, self._games_dealt = Story(self._rules), table.games_dealt
        with start_page(self._rules.name, "felt", "hand"):
            self._add_rulebook()
            self._give_up = self._add_give_up()
        self._felt = Felt().on("play", self._play).on("act", self._act)
        self._refresh()
        ui.context.client.on_connect(lambda: table.watch(self._refresh, seat))
        ui.context.client.on_delete(lambda: table.unwatch(self._refresh))

    def _add_rulebook(self) -> None:
        async def fill() -> None:
            if "shown" not in rulebook.props:
                rulebook.show(await asyncio.to_thread(book_of, self._rules))

        with sheet("Rules") as dialog:
            rulebook = Rulebook()
        dialog.on("before-show", fill, [])
        opener = button("Rules", "menu_book", "tool").on("click", dialog.open, [])
        opener.props["aria-keyshortcuts"] = "?"

    def _add_give_up(self) -> ui.element:
        async def forfeit() -> None:
            dialog.close()
            await self._move(Move(FORFEIT, target=self._seat), None)

        with sheet("Give up this game?", "small") as dialog:
            html.p("You will be out, and the others will play on.")
            with html.div().classes("buttons"):
                button("Keep playing").on("click", dialog.close, [])
                button("Give up", kind="primary").on("click", forfeit, [])
        return button("Give up", "flag", "tool").on("click", dialog.open, [])

    # From the browser

    async def _play(self, event: events.GenericEventArguments) -> None:
        match event.args:
            case [str(move), int(move_number)]:
                await self._move(move, move_number)

    async def _move(self, move: str, move_number: int | None) -> None:
        if self._seat is None:
            return
        with showing_errors():
            try:
                await self._table.play(self._seat, move, move_number)
            except IllegalMove as refusal:
                if refusal.code not in _HARMLESS:
                    raise

    async def _act(self, event: events.GenericEventArguments) -> None:
        if event.args not in self._actions():
            return
        with showing_errors():
            if event.args == "again":
                await self._table.deal_again()
            elif event.args == "bots":
                await self._table.seat_bots()
            else:
                self._table.hurry()

    def _actions(self) -> list[str]:
        record = self._table.record
        if self._seat is None:
            return []
        if record.free_seats:
            return ["bots"] if self._seat == 0 else []
        if record.is_finished:
            return ["again"]
        return ["hurry"] if record.only_bots_are_in and not self._table.is_hurried else []

    # To the browser

    def _refresh(self) -> None:
        table, record = self._table, self._table.record
        if self._games_dealt != table.games_dealt:
            self._story, self._games_dealt = Story(self._rules), table.games_dealt
        view = record.game.view(self._seat)
        self._story.hear(record.game.events(self._story.heard))
        scene = self._unless_paused(self._story.scene(view, record.names(self._seat)))
        for shown, seat in zip(scene["seats"], record.seats, strict=True):
            is_here = shown["number"] in {*table.present, self._seat}
            kind = "bot" if seat.bot else "free" if seat.is_free else "here" if is_here else "away"
            shown["kind"] = kind
        scene |= {
            "actions": self._actions(),
            "trouble": table.trouble,
            "momentSeconds": 0 if table.is_hurried else table.pace * PAUSES_A_MOMENT,
        }
        self._felt.show(scene)
        self._give_up.set_visibility(record.is_playing and self._seat in view.players_in)

    def _unless_paused(self, scene: dict[str, Any]) -> dict[str, Any]:
        """A table that is waiting for friends, or has stopped at the cap, says so instead."""
        record = self._table.record
        if record.is_capped:
            text = f"Nobody had won after {MOVE_CAP:,} moves, so the game was stopped."
            ending = {"title": "No winner", "text": text, "icon": "all_inclusive", "won": False}
            return {**paused(scene, "The game was stopped."), "ending": ending}
        if record.free_seats:
            prompt = f"Waiting for {counted(len(record.free_seats), 'more player')}."
            invitation = {"origin": self._site.shared_address, "path": f"/join/{record.invitation}"}
            return {**paused(scene, prompt), "invitation": invitation}
        return scene
