"""What `verify` found, as a list, with each witness to step through on a table."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any

from nicegui import html, ui

from ... import Game
from ..verdicts import sections, summary
from .frame import button, sheet
from .scene import Story
from .widgets import Felt

if TYPE_CHECKING:
    from ...verify import Report, Result

_ICONS = {"proved": "verified", "tested": "check", "refuted": "close"}


def show_verdicts(report: "Report") -> str:
    """Returns the summary."""
    viewer = WitnessViewer()
    for note in report.notes:
        html.p(note).classes("banner")
    for heading, rows in reversed(sections(report).items()):
        html.h3(heading)
        for title, result in sorted(rows, key=lambda row: not row[1].fails()):
            _show_result(title, result, viewer)
    return summary(report)


def _show_result(title: str, result: "Result", viewer: "WitnessViewer") -> None:
    with html.div().classes(f"verdict {result.verdict} {'fails' * result.fails()}"):
        with html.span().classes("stamp"):
            ui.icon(_ICONS.get(result.verdict, "help_outline"))
            html.span(result.verdict)
        with html.div():
            html.strong(title)
            html.p(result.detail)
            html.small(f"Method: {result.method}").classes("muted")
        if result.witness:
            opener = button("Step through", "slideshow")
            opener.on("click", partial(viewer.open, title, result.witness), [])


class WitnessViewer:
    def __init__(self) -> None:
        self._witness: Game | None = None
        self._title = ""
        with sheet("Witness", "witness") as self._dialog:
            with html.div().classes("stepper"):
                button("Previous move", "chevron_left", "icon").on(
                    "click", lambda: self._go(-1), []
                )
                button("Next move", "chevron_right", "icon").on("click", lambda: self._go(1), [])
                self._slider = ui.slider(min=0, max=1, value=0, on_change=self._draw)
                self._slider.props("aria-label=Move")
                button("Last move", "last_page", "icon").on("click", self._go_to_end, [])
                button("Download the witness", "download", "icon").on("click", self._download, [])
            self._caption = ui.label().props("role=status").classes("caption")
            self._felt = Felt().props("is-still")

    async def open(self, title: str, witness: Game) -> None:
        self._witness, self._title = witness, title
        self._slider.props["max"] = witness.move_number
        self._slider.set_value(0)
        await self._draw()
        self._dialog.open()

    def _go(self, moves: int) -> None:
        self._slider.set_value(min(max(self._step + moves, 0), self._slider.props["max"]))

    def _go_to_end(self) -> None:
        self._slider.set_value(self._slider.props["max"])

    @property
    def _step(self) -> int:
        return int(self._slider.value or 0)

    async def _draw(self) -> None:
        witness, step = self._witness, self._step
        if witness is None or not 0 <= step <= witness.move_number:
            return
        scene = await asyncio.to_thread(witness_scene, witness, step)
        if witness is self._witness and step == self._step:
            self._felt.show(scene)
            place = f"Move {step} of {witness.move_number}."
            self._caption.set_text(f"{self._title}. {place} {scene['latest']}")

    def _download(self) -> None:
        if self._witness:
            ui.download.content(self._witness.to_json(), "witness.json")


def witness_scene(witness: Game, step: int) -> dict[str, Any]:
    """The table after that many moves, with every hand face up: a witness has no secrets."""
    game, story = witness.rewind(step), Story(witness.rules)
    story.hear(game.events())
    scene = story.scene(game.view(None), [f"Seat {seat}" for seat in range(game.players)])
    for seat, hand in zip(scene["seats"], game.hands, strict=True):
        seat["hand"] = ", ".join(hand)
    return scene
