"""The tabs of the editor's long jobs: a job's place in the queue, and then what it found."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from nicegui import html, ui

from ... import OnoError
from ...common.document import Finding
from ..pages import as_html
from . import work
from .frame import button
from .jobs import Jobs
from .witness import WitnessViewer


class Trial(NamedTuple):
    """A long job, with its button and its tab."""

    icon: str
    purpose: str
    working: str
    job: Callable[..., work.Findings]


TRIALS = {
    "Verify": Trial(
        "verified",
        "learn whether your game can get stuck, and to see a game that breaks a claim",
        "Verifying…",
        work.prove,
    ),
    "Balance": Trial(
        "bar_chart",
        "have bots play your game, and its parent beside it",
        "Bots are playing…",
        work.balance,
    ),
    "Changes": Trial(
        "difference",
        "see what your game does differently from its parent",
        "Comparing…",
        work.changes,
    ),
}


class ResultPanel:
    """The panel of a trial's tab. `start` is called when the job is wanted again."""

    def __init__(self, name: str, tab: ui.tab, start: Callable[[], Awaitable[None]]) -> None:
        self._tab, self._trial = tab, TRIALS[name]
        # The job whose result is shown, or that is under way, and its arguments.
        self._job: asyncio.Future[work.Findings] | None = None
        self._inputs: tuple[object, ...] | None = None
        with ui.tab_panel(tab):
            with html.div().classes("banner stale") as self._stale:
                html.p("Out of date: this is for an earlier text, or other players.")
                button("Run again", "refresh", on_click=start)
            invitation = f"Press {name} to {self._trial.purpose}."
            self._status = ui.label(invitation).props("role=status").classes("summary")
            self._body = html.div().classes("findings document")
        self._mark(is_stale=False)

    async def run(self, jobs: Jobs, inputs: tuple[object, ...]) -> None:
        """New inputs take the old job's place."""
        if self._job and not self._job.done() and inputs == self._inputs:
            return
        self.cancel()
        self._inputs = inputs
        self._mark(is_stale=False)
        with self._body.clear():
            ui.linear_progress(show_value=False).props("indeterminate aria-label=Working")
        running = jobs.run(self._trial.job, *inputs, on_place=self._say_place)
        self._job = job = asyncio.ensure_future(running)
        await asyncio.wait([job])
        if job is not self._job or self._body.is_deleted:
            return
        with self._body.clear():
            try:
                self._status.set_text("Stopped." if job.cancelled() else _show(job.result()))
            except OnoError as error:
                self._status.set_text(error.message)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def compare(self, inputs: tuple[object, ...]) -> None:
        """Marks the result as out of date, unless these inputs would give it."""
        self._mark(is_stale=self._inputs not in (None, inputs))

    def _mark(self, is_stale: bool) -> None:
        self._stale.set_visibility(is_stale)
        self._tab.props["alert"] = is_stale and "warning"

    def _say_place(self, place: int) -> None:
        waiting = f"Waiting for the server: number {place} in the queue."
        if not self._status.is_deleted:
            self._status.set_text(waiting if place else self._trial.working)


def _show(found: work.Findings) -> str:
    """Draws the document and returns the summary. Each example game gets a button that opens it."""
    viewer = WitnessViewer()
    for block in found.document:
        with html.div().classes("block"):
            ui.html(as_html([block], top_level=3), sanitize=False)  # It escapes all text itself.
            for example in block.examples if isinstance(block, Finding) else ():
                button("Step through", "slideshow", on_click=partial(viewer.open, example))
    return found.summary
