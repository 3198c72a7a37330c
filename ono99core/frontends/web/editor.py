"""The rule editor: check as you type, then verify, chart, compare, print or play."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import background_tasks, events, html, ui

from ... import OnoError, Problem, parse_rules
from ...rules import shipped_rulesets, starter_text
from . import work
from .additions import Kind
from .draft import Draft, DraftTools, Text
from .frame import Rulebook, Site, button, sheet, showing_errors, start_page
from .jobs import Result
from .lobby import PartyForm, form
from .printing import PrintPreview
from .reference import show_reference
from .results import ResultPanel, show_balance, show_changes, show_verdicts
from .work import Checked

_TYPING_PAUSE = 0.25
_FIRST_NAME = "House rules"
_FIRST_PARENT = "classic"


class Editor:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._is_unchecked = False
        self._shown_revision = 0
        self._checking: asyncio.Task[None] | None = None
        self._valid_yaml: str | None = None
        self._jobs: set[asyncio.Future[Any]] = set()
        self._client = ui.context.client
        with start_page("Rule editor", "felt", "editor"):
            self._add_starting_points()
            DraftTools().on("decode", self._open_file)
            button("Print", "print", "tool").on("click", self._print, [])
        self._preview = PrintPreview()
        with html.main().classes("workshop"):
            with html.section().classes("source"):
                self._add_actions()
                self._draft = Draft(self._check_soon)
            with html.section().classes("results"):
                self._add_tabs()
        # A page that closes says so. One that just vanishes is given up after a while.
        ui.on("leave", self._abandon_jobs)
        self._client.on_delete(self._abandon_jobs)
        ui.timer(0, self._restore, once=True)

    # The page

    def _add_starting_points(self) -> None:
        def start(name: str, whole: bool) -> None:
            dialog.close()
            if whole:
                self._draft.start(shipped_rulesets()[name].read_text("utf-8"))
            else:
                self._draft.start(starter_text(name, _FIRST_NAME, self._site.shipped[name]))

        with sheet("Start from a shipped game") as dialog:
            html.p(
                "A variant says only what it changes, and a copy has every rule to edit. "
                "Your present text stays under Drafts."
            ).classes("muted")
            for name, rules in self._site.shipped.items():
                with html.div(role="group").classes("offer") as row:
                    row.props["aria-label"] = name
                    with html.p():
                        html.strong(rules.name)
                        html.span(rules.description).classes("muted")
                    button("Variant").on("click", partial(start, name, False), [])
                    button("Copy").on("click", partial(start, name, True), [])
        button("Start from…", "note_add", "tool").on("click", dialog.open, [])

    def _add_actions(self) -> None:
        with sheet("Players", "small") as dialog, form(self._play):
            self._party = PartyForm()
            self._party.on_players_change(self._check_soon)
            html.p("Balance uses this number of players too.").classes("wide muted")
            button("Deal", "style", "primary wide").props("type=submit")
        with html.div().classes("actions"):
            button("Verify", "verified").on("click", self._verify, [])
            button("Balance", "bar_chart").on("click", self._balance, [])
            button("Changes", "difference").on("click", self._compare, [])
            button("Play", "play_arrow", "primary").on("click", self._play, [])
            button("Choose players", "group_add", "icon").on("click", dialog.open, [])
        with html.div().classes("actions minor"):
            button("Add a card", "add").on("click", partial(self._add, "card"), [])
            button("Add a claim", "add").on("click", partial(self._add, "claim"), [])

    def _add_tabs(self) -> None:
        with ui.tabs().props("no-caps dense active-color=primary align=left") as self._tabs:
            book, verify, balance, changes, reference = map(
                ui.tab, ("Rulebook", "Verify", "Balance", "Changes", "Reference")
            )
        with ui.tab_panels(self._tabs, value=book, animated=False):
            with ui.tab_panel(book):
                with html.div().classes("banner stale") as self._old_book:
                    html.p("Out of date: this is the last version that had no problems.")
                self._old_book.set_visibility(False)
                self._rulebook = Rulebook()
            self._verdicts = ResultPanel(
                verify,
                "Press Verify to prove your claims, or see a game that breaks one.",
                "Verifying…",
                self._verify,
            )
            self._charts = ResultPanel(
                balance,
                "Press Balance to have bots play your game, and its parent beside it.",
                "Bots are playing…",
                self._balance,
            )
            self._changes = ResultPanel(
                changes,
                "Press Changes to see what your game does differently from its parent.",
                "Comparing…",
                self._compare,
            )
            with ui.tab_panel(reference):
                show_reference()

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
                if not self._client.is_deleted:
                    self._draft.say(f"Not checked. {error}")

    async def _check(self, text: Text) -> Checked | None:
        found = await self._short_job(work.check, text.yaml)
        if text.revision >= self._shown_revision:  # A button's check may outlast a later one.
            self._show(text, found)
        return found if isinstance(found, Checked) else None

    def _show(self, text: Text, found: Checked | tuple[Problem, ...]) -> None:
        self._shown_revision = text.revision
        if isinstance(found, Checked):
            self._valid_yaml = text.yaml
            self._draft.mark(text, (), found.warnings)
            self._rulebook.show(found.book)
            self._party.fit(found.sizes)
        else:
            self._draft.mark(text, found, ())
        self._old_book.set_visibility(self._valid_yaml not in (None, text.yaml))
        self._verdicts.compare(self._proof_inputs(text))
        self._changes.compare(self._proof_inputs(text))
        self._charts.compare(self._balance_inputs(text))

    async def _valid_text(self) -> Text:
        text = await self._draft.read()
        if text.yaml == self._valid_yaml or await self._check(text):
            return text
        raise OnoError("invalid_ruleset", "Mend the problems in the text first.")

    async def _short_job(self, job: Callable[..., Result], *arguments: object) -> Result:
        self._jobs.add(running := asyncio.ensure_future(self._site.checks.run(job, *arguments)))
        running.add_done_callback(self._jobs.discard)
        return await running

    def _abandon_jobs(self) -> None:
        for job in self._jobs:
            job.cancel()
        for panel in (self._verdicts, self._charts, self._changes):
            panel.cancel()

    # Changing the text

    async def _add(self, kind: Kind) -> None:
        with showing_errors():
            text = await self._draft.read()
            if not await self._draft.edit(text, *await self._short_job(work.add, text.yaml, kind)):
                raise OnoError("text_changed", "The text changed meanwhile; press that again.")

    async def _open_file(self, event: events.GenericEventArguments) -> None:
        with showing_errors():
            name, content = map(str, event.args)
            self._draft.start(await self._short_job(work.read_file, name, content))

    # Trying it out

    def _proof_inputs(self, text: Text) -> tuple[object, ...]:
        # Half the limit, so that what is not settled in time is reported as such.
        return text.yaml, self._site.long_jobs.seconds / 2

    def _balance_inputs(self, text: Text) -> tuple[object, ...]:
        return text.yaml, text.file_name, self._party.players, self._site.long_jobs.seconds / 4

    async def _verify(self) -> None:
        await self._run(self._verdicts, work.prove, self._proof_inputs, show_verdicts)

    async def _balance(self) -> None:
        await self._run(self._charts, work.balance, self._balance_inputs, show_balance)

    async def _compare(self) -> None:
        await self._run(self._changes, work.changes, self._proof_inputs, show_changes)

    async def _run(
        self,
        panel: ResultPanel,
        job: Callable[..., Result],
        inputs: Callable[[Text], tuple[object, ...]],
        show: Callable[[Result], str],
    ) -> None:
        with showing_errors():
            text = await self._valid_text()
            self._tabs.set_value(panel.name)
            ui.run_javascript(
                "document.querySelector('.results').scrollIntoView({block:'nearest'})"
            )
            await panel.run(self._site.long_jobs, job, inputs(text), show)

    async def _print(self) -> None:
        with showing_errors():
            text = await self._valid_text()
            page = await self._short_job(work.page_to_print, text.yaml)
            self._preview.open(page, f"{text.file_name.removesuffix('.yaml')}-cards.html")

    async def _play(self) -> None:
        with showing_errors():
            text = await self._valid_text()
            await self._short_job(work.try_out, text.yaml)
            rules = await asyncio.to_thread(parse_rules, text.yaml)
            await self._party.start_table(self._site, rules, draft=text.draft_id)
