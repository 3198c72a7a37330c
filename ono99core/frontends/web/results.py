"""The tabs of the editor's long jobs: a job's place in the queue, and then what it found."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any

from nicegui import html, ui

from ... import OnoError
from ...common import listed
from ...common.document import Block, Code, Finding, Heading, Paragraph
from ..balance import balance_document
from ..changes import answer, changes_document, title
from ..pages import as_html
from ..verdicts import lines, summary
from .frame import button
from .jobs import Jobs, Result
from .witness import WitnessViewer
from .work import Balance

if TYPE_CHECKING:
    from ...verify import Diff, Report


def show_verdicts(report: "Report") -> str:
    """Like the next two, it draws the result and returns its summary. What fails comes first."""
    verdicts = sorted(lines(report.results), key=lambda line: not line.fails())
    show_document([*_notes(report.notes), *(line.finding() for line in verdicts)])
    return summary(report)


def show_changes(diff: "Diff") -> str:
    show_document([answer(diff), *changes_document(diff)])
    return f"{title(diff)}."


def show_balance(found: Balance) -> str:
    report, run = found.report, found.report.runs[0]
    *parent, _ = report.labels
    advice = Paragraph("Download the text, and run this in the folder that has it.")
    again = (Heading("To repeat this run"), advice, Code(found.command))
    show_document([*_notes(found.notes), *balance_document(report, told_last=parent), *again])
    games = f"{run.games:,} games each" if parent else f"{run.games:,} games"
    return f"{games} of {listed(list(report.labels))}, with {run.players} players."


def show_document(blocks: Iterable[Block]) -> None:
    """Each example game gets a button, which opens it on a table."""
    viewer = WitnessViewer()
    for block in blocks:
        with html.div().classes("block"):
            ui.html(as_html([block], top_level=3), sanitize=False)  # It escapes all text itself.
            for example in block.examples if isinstance(block, Finding) else ():
                viewer.offer(*example)


def _notes(notes: Iterable[str]) -> list[Paragraph]:
    return [Paragraph(note, "doubt") for note in notes]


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
            self._body = html.div().classes("findings document")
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
