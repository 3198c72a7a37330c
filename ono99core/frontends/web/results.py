"""The tab of one of the editor's long jobs: its place in the queue, and then what it found."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import html, ui

from ... import OnoError
from .frame import button
from .jobs import Jobs, Result


class ResultPanel:
    """`inputs` are the arguments of the job whose result is shown, or that is under way."""

    def __init__(
        self, tab: ui.tab, invitation: str, working: str, start: Callable[[], Awaitable[None]]
    ) -> None:
        self.inputs: tuple[object, ...] | None = None
        self.name: str = tab.props["name"]
        self._tab, self._working = tab, working
        self._job: asyncio.Future[Any] | None = None
        with ui.tab_panel(tab):
            with html.div().classes("banner stale") as self._stale:
                html.p("Out of date: this is for an earlier text, or other players.")
                button("Run again", "refresh").on("click", start, [])
            self._status = ui.label(invitation).props("role=status").classes("summary")
            self._body = html.div().classes("findings")
        self._mark(is_stale=False)

    async def run(
        self,
        jobs: Jobs,
        work: Callable[..., Result],
        inputs: tuple[object, ...],
        show: Callable[[Result], str],
    ) -> None:
        """`show` draws the result and returns its summary. New inputs take the old job's place."""
        if self._job and not self._job.done() and inputs == self.inputs:
            return
        self.cancel()
        self.inputs = inputs
        self._mark(is_stale=False)
        with self._body.clear():
            ui.linear_progress(show_value=False).props("indeterminate aria-label=Working")
        self._job = job = asyncio.ensure_future(jobs.run(work, *inputs, on_place=self._say_place))
        await asyncio.wait([job])
        if job is not self._job or self._body.is_deleted:
            return
        with self._body.clear():
            try:
                self._status.set_text("Stopped." if job.cancelled() else show(job.result()))
            except OnoError as error:
                self._status.set_text(error.message)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def compare(self, inputs: tuple[object, ...]) -> None:
        """Marks the result as out of date, unless these inputs would give it."""
        self._mark(is_stale=self.inputs not in (None, inputs))

    def _mark(self, is_stale: bool) -> None:
        self._stale.set_visibility(is_stale)
        self._tab.props["alert"] = is_stale and "warning"

    def _say_place(self, place: int) -> None:
        waiting = f"Waiting for the server: number {place} in the queue."
        if not self._status.is_deleted:
            self._status.set_text(waiting if place else self._working)
