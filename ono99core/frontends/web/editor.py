"""The rule editor: check as you type, then verify, chart, play or download."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import background_tasks, html, ui

from ... import OnoError, Problem, parse_rules
from ...rules import shipped_rulesets, starter_text
from . import work
from .balance import show_balance
from .draft import Draft, Text
from .frame import Site, button, sheet, showing_errors, start_page
from .jobs import Result
from .lobby import PartyForm, form
from .verdicts import show_verdicts
from .widgets import Rulebook
from .work import Checked

_TYPING_PAUSE = 0.25
_BALANCE_SECONDS = 6
_FIRST_NAME = "House rules"
_FIRST_PARENT = "classic"


class ResultPanel:
    """The tab of a long job: an invitation to run it, then a spinner, then what it found."""

    def __init__(self, name: str, invitation: str) -> None:
        self.name = name
        self.is_running = False
        self.yaml: str | None = None
        with ui.tab_panel(name):
            self.outdated = html.p(f"The text has changed. Press {name} again.").classes("banner")
            self.outdated.set_visibility(False)
            self.status = ui.label(invitation).props("role=status").classes("summary")
            self.body = html.div().classes("findings")

    def begin(self, yaml: str, status: str) -> None:
        self.yaml = yaml
        self.outdated.set_visibility(False)
        self.status.set_text(status)
        with self.body.clear():
            ui.linear_progress(show_value=False).props("indeterminate aria-label=Working")

    def compare(self, yaml: str) -> None:
        self.outdated.set_visibility(self.yaml not in (None, yaml))


class Editor:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._is_unchecked = False
        self._shown_revision = 0
        self._checking: asyncio.Task[None] | None = None
        self._last: tuple[str, Checked] | None = None
        self._jobs: set[asyncio.Future[Any]] = set()
        self._client = ui.context.client
        with start_page("Rule editor", "felt", "editor"):
            self._add_starting_points()
            button("Download", "download", "tool").on("click", self._download, [])
        with html.main().classes("workshop"):
            with html.section().classes("source"):
                self._add_actions()
                self._draft = Draft(self._check_soon)
            with html.section().classes("results"):
                self._add_tabs()
        self._client.on_delete(self._abandon_jobs)
        ui.timer(0, self._restore, once=True)

    # The page

    def _add_starting_points(self) -> None:
        def start(name: str, whole: bool) -> None:
            dialog.close()
            file = shipped_rulesets()[name]
            self._draft.replace(
                file.read_text("utf-8") if whole else starter_text(name, _FIRST_NAME)
            )

        with sheet("Start from a shipped game") as dialog:
            html.p(
                "This replaces your text; undo brings it back. A variant says only what it "
                "changes. A copy has every rule to edit."
            ).classes("muted")
            for name, rules in self._site.shipped.items():
                with html.div(role="group").classes("starting-point") as row:
                    row.props["aria-label"] = name
                    with html.p():
                        html.strong(rules.name)
                        html.span(rules.description).classes("muted")
                    button("Variant").on("click", partial(start, name, False), [])
                    button("Copy").on("click", partial(start, name, True), [])
        button("Start from…", "note_add", "tool").on("click", dialog.open, [])

    def _add_actions(self) -> None:
        with sheet("Play with", "small") as dialog, form(self._play):
            self._party = PartyForm()
            button("Deal", "style", "primary wide").props("type=submit")
        with html.div().classes("actions"):
            button("Verify", "verified").on("click", self._verify, [])
            button("Balance", "bar_chart").on("click", self._balance, [])
            button("Play", "play_arrow", "primary").on("click", self._play, [])
            button("Choose players", "group_add", "icon").on("click", dialog.open, [])

    def _add_tabs(self) -> None:
        with ui.tabs().props("no-caps dense active-color=primary align=left") as self._tabs:
            for name in ("Rulebook", "Verify", "Balance"):
                ui.tab(name)
        with ui.tab_panels(self._tabs, value="Rulebook", animated=False):
            with ui.tab_panel("Rulebook"):
                self._old_book = html.p("This is the last version that had no problems.")
                self._old_book.classes("banner").set_visibility(False)
                self._rulebook = Rulebook()
            self._verdicts = ResultPanel(
                "Verify", "Press Verify to prove your claims, or see a game that breaks one."
            )
            self._charts = ResultPanel(
                "Balance", "Press Balance to have bots play your game, and its parent beside it."
            )

    # Checking

    async def _restore(self) -> None:
        await self._draft.restore(starter_text(_FIRST_PARENT, _FIRST_NAME))
        self._check_soon()

    def _check_soon(self) -> None:
        self._is_unchecked = True
        if self._checking is None or self._checking.done():
            self._checking = background_tasks.create(self._keep_checking(), context=self._client)

    async def _keep_checking(self) -> None:
        """One check at a time, however fast the typing."""
        while self._is_unchecked and not self._client.is_deleted:
            await asyncio.sleep(_TYPING_PAUSE)
            self._is_unchecked = False
            try:
                await self._check(await self._draft.read())
            except TimeoutError:
                self._is_unchecked = True
            except OnoError as error:
                self._is_unchecked |= error.code == "busy"
                if not self._client.is_deleted:
                    self._draft.say(f"Not checked. {error}")

    async def _check(self, text: Text) -> Checked | None:
        found = await self._job(self._site.checks.run(work.check, text.yaml))
        if text.revision >= self._shown_revision:  # A button's check may outlast a later one.
            self._show(text, found)
        return found if isinstance(found, Checked) else None

    def _show(self, text: Text, found: Checked | tuple[Problem, ...]) -> None:
        self._shown_revision = text.revision
        self._verdicts.compare(text.yaml)
        self._charts.compare(text.yaml)
        if not isinstance(found, Checked):
            self._draft.mark(text, found)
            self._old_book.set_visibility(self._last is not None)
            return
        self._last = text.yaml, found
        self._draft.mark(text, ())
        self._old_book.set_visibility(False)
        self._rulebook.show(found.book)
        self._party.fit(found.fewest, found.most)

    async def _valid_yaml(self) -> str:
        text = await self._draft.read()
        if (self._last and self._last[0] == text.yaml) or await self._check(text):
            return text.yaml
        raise OnoError("invalid_ruleset", "Mend the problems in the text first.")

    async def _job(self, call: Awaitable[Result]) -> Result:
        self._jobs.add(job := asyncio.ensure_future(call))
        job.add_done_callback(self._jobs.discard)
        return await job

    def _abandon_jobs(self) -> None:
        for job in self._jobs:
            job.cancel()

    # The four buttons

    async def _verify(self) -> None:
        # Half the limit, so that what is not settled in time is reported as such.
        seconds = self._site.long_jobs.seconds / 2
        await self._run(self._verdicts, "Verifying…", work.prove, seconds, show_verdicts)

    async def _balance(self) -> None:
        seconds = min(_BALANCE_SECONDS, self._site.long_jobs.seconds / 4)
        await self._run(self._charts, "Bots are playing…", work.balance, seconds, show_balance)

    async def _run(
        self,
        panel: ResultPanel,
        status: str,
        job: Callable[[str, float], Result],
        seconds: float,
        show: Callable[[Result], str],
    ) -> None:
        with showing_errors():
            yaml = await self._valid_yaml()
            self._tabs.set_value(panel.name)
            ui.run_javascript(
                "document.querySelector('.results').scrollIntoView({block:'nearest'})"
            )
            if panel.is_running:
                return
            panel.is_running = True
            panel.begin(yaml, status)
            try:
                found = await self._job(self._site.long_jobs.run(job, yaml, seconds))
                with panel.body.clear():
                    panel.status.set_text(show(found))
            except OnoError as error:
                panel.body.clear()
                panel.status.set_text(error.message)
            finally:
                panel.is_running = False

    async def _play(self) -> None:
        with showing_errors():
            yaml = await self._valid_yaml()
            await self._job(self._site.checks.run(work.try_out, yaml))
            rules = await asyncio.to_thread(parse_rules, yaml)
            await self._party.start_table(self._site, rules)

    async def _download(self) -> None:
        """The text as it is, problems and all, so that unfinished work can be kept too."""
        with showing_errors():
            text = await self._draft.read()
            ui.download.content(text.yaml, file_name(self._last[1].name if self._last else ""))


def file_name(title: str) -> str:
    words = re.findall(r"[^\W_]+", title.lower().replace("'", ""))
    return f"{'-'.join(words)[:60] or 'ruleset'}.yaml"
