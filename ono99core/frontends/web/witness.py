"""A dialog in which to step through an example game, on a table with every hand face up."""

import asyncio
import math
from typing import Any

from nicegui import html, ui

from ... import Game, Played, RoundStarted
from ...common.document import Example
from .frame import Felt, button, sheet
from .scene import scene_of


class WitnessViewer:
    def __init__(self) -> None:
        self._example: Example | None = None
        with sheet("Example game", "witness") as self._dialog:
            with html.div().classes("stepper"):
                button("Previous move", "chevron_left", "icon", lambda: self._go(-1))
                button("Next move", "chevron_right", "icon", lambda: self._go(1))
                self._slider = ui.slider(min=0, max=1, value=0, on_change=self._draw)
                self._slider.props("aria-label=Move")
                button("Last move", "last_page", "icon", lambda: self._go(math.inf))
                button("Download the game", "download", "icon", self._download)
            self._caption = ui.label().props("role=status").classes("caption")
            self._why = ui.label().classes("banner why")
            self._felt = Felt().props("is-still")

    async def open(self, example: Example) -> None:
        self._example = example
        self._why.set_text(example.why)
        self._slider.props["max"] = example.game.move_number
        self._slider.set_value(0)
        await self._draw()
        self._dialog.open()

    def _go(self, moves: float) -> None:
        self._slider.set_value(min(max(self._step + moves, 0), self._slider.props["max"]))

    @property
    def _step(self) -> int:
        return int(self._slider.value or 0)

    async def _draw(self) -> None:
        example, step, last = self._example, self._step, self._slider.props["max"]
        if example is None or not 0 <= step <= last:
            return
        scene = await asyncio.to_thread(witness_scene, example.game, step)
        if example is self._example and step == self._step:
            self._felt.show(scene)
            self._caption.set_text(f"{example.title}. Move {step} of {last}. {scene['latest']}")
            self._why.set_visibility(step == last)

    def _download(self) -> None:
        if self._example:
            ui.download.content(self._example.game.to_json(), "example-game.json")


def witness_scene(witness: Game, step: int) -> dict[str, Any]:
    """The table after that many moves.

    A move that ends a round is shown on that round's table, and not on the deal that follows it.
    """
    game = witness.rewind(step)
    scene = _scene(game)
    events = [event for event in game.events() if event.move_number == step]
    if not step or not any(isinstance(event, RoundStarted) for event in events):
        return scene
    earlier = _scene(before := witness.rewind(step - 1))
    for seat, old in zip(scene["seats"], earlier["seats"], strict=True):
        seat |= {key: old[key] for key in ("hand", "cards", "lastCard")}
    scene |= {key: earlier[key] for key in ("round", "total", "direction", "stock", "discards")}
    if isinstance(play := events[0], Played):
        hand = list(before.hands[play.seat])
        if play.card in hand:
            hand.remove(play.card)
        laid = {"hand": ", ".join(hand), "cards": len(hand), "lastCard": scene["moment"]["face"]}
        scene["seats"][play.seat] |= laid
        scene["total"] = scene["moment"]["total"]
    return {**scene, "turn": None}


def _scene(game: Game) -> dict[str, Any]:
    scene = scene_of(game, None, [f"Seat {seat}" for seat in range(game.players)])
    for seat, hand in zip(scene["seats"], game.hands, strict=True):
        seat["hand"] = ", ".join(hand)
    return scene
