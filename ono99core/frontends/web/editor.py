"""The rule editor: check as you type, then verify, chart, compare, print or play."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import events, html, ui

from ... import OnoError, parse_rules
from ...rules import shipped_rulesets, starter_text
from . import work
from .additions import Kind
from .draft import Draft, DraftTools, Reference, Text, text_from
from .frame import Site, button, rulebook, script_call, sheet, showing_errors, start_page
from .jobs import Result
from .lobby import PartyForm, form
from .printing import PrintPreview
from .results import TRIALS, ResultPanel
from .vocabulary import reference
from .work import Checked

_FIRST_NAME = "House rules"
_FIRST_PARENT = "classic"
_SHOW_RESULTS = "document.querySelector('.results').scrollIntoView({block: 'nearest'})"


class Editor:
    def __init__(self, site: Site) -> None:
        self._site = site
        # The text when typing paused; None while it goes on.
        self._text: Text | None = None
        self._checking = asyncio.Lock()
        self._valid_yaml: str | None = None
        self._jobs: set[asyncio.Future[Any]] = set()
        self._panels: dict[str, ResultPanel] = {}
        self._client = ui.context.client
        with start_page("Rule editor", "felt", "editor"):
            self._add_starting_points()
            DraftTools()
            button("Print", "print", "tool", on_click=self._print)
        self._preview = PrintPreview()
        with html.main().classes("workshop"):
            with html.section().classes("source"):
                self._add_actions()
                self._draft = Draft(starter_text(_FIRST_PARENT, _FIRST_NAME))
            with html.section().classes("results"):
                self._add_tabs()
        # A page that closes says so. One that just vanishes is given up after a while.
        ui.on("leave", self._abandon_jobs)
        self._client.on_delete(self._abandon_jobs)
        ui.on("typing", lambda: self._take(None))
        ui.on("paused", self._on_pause)
        ui.on("add", lambda event: self._add(*event.args))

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
                    button("Variant", on_click=partial(start, name, False))
                    button("Copy", on_click=partial(start, name, True))
        button("Start from…", "note_add", "tool", on_click=dialog.open)

    def _add_actions(self) -> None:
        with sheet("Players", "small") as dialog, form(self._play):
            self._party = PartyForm()
            self._party.on_players_change(lambda: self._take(self._text))
            html.p("Balance uses this number of players too.").classes("wide muted")
            button("Deal", "style", "primary wide").props("type=submit")
        with html.div().classes("actions"):
            for name, trial in TRIALS.items():
                button(name, trial.icon, on_click=partial(self._run, name))
            button("Play", "play_arrow", "primary", on_click=self._play)
            button("Choose players", "group_add", "icon", on_click=dialog.open)
        with html.div().classes("actions minor"):
            for kind in ("card", "claim"):
                ask = script_call("draft", "askName", kind)
                button(f"Add a {kind}", "add").on("click", js_handler=f"() => {ask}")

    def _add_tabs(self) -> None:
        with ui.tabs().props("no-caps dense active-color=primary align=left") as self._tabs:
            tabs = {name: ui.tab(name) for name in ("Rulebook", *TRIALS, "Reference")}
        with ui.tab_panels(self._tabs, value="Rulebook", animated=False):
            with ui.tab_panel("Rulebook"):
                with html.div().classes("banner stale") as self._old_book:
                    html.p("Out of date: this is the last version that had no problems.")
                self._old_book.set_visibility(False)
                self._rulebook = rulebook()
            for name in TRIALS:
                self._panels[name] = ResultPanel(name, tabs[name], partial(self._run, name))
            with ui.tab_panel("Reference"):
                Reference().props["parts"] = reference()

    # Checking

    def _take(self, text: Text | None) -> None:
        """Whatever was found of another text is out of date from now on."""
        self._text = text
        for name, panel in self._panels.items():
            panel.compare(self._inputs(name, text) if text else ())

    def _is_current(self, text: Text) -> bool:
        return text == self._text and not self._client.is_deleted

    async def _on_pause(self, event: events.GenericEventArguments) -> None:
        try:
            self._take(text := text_from(event.args))
            async with self._checking:  # One check at a time, however fast the typing.
                checked = self._is_current(text) and await self._check(text)
            if checked and self._is_current(text):
                await self._judge(text, checked.play)
        except OnoError as error:
            if not self._client.is_deleted:
                self._draft.say(f"Not checked. {error}")

    async def _check(self, text: Text) -> Checked | None:
        found = await self._short_job(work.check, text.yaml)
        if self._client.is_deleted:
            return None
        self._old_book.set_visibility(bool(self._valid_yaml) and not isinstance(found, Checked))
        if not isinstance(found, Checked):
            self._draft.show_problems(text, found)
            return None
        self._valid_yaml = text.yaml
        self._draft.show_problems(text, found.warnings)
        self._rulebook.set_content(found.book)
        self._party.fit(found.sizes)
        return found

    async def _judge(self, text: Text, play: str) -> None:
        # The same game always goes to the same process, which has its prover ready.
        prover = self._site.provers[hash(play) % len(self._site.provers)]
        is_wanted = partial(self._is_current, text)
        self._draft.show_verdicts(text, None)
        marks = await prover.run_if(is_wanted, work.judge, text.yaml, prover.seconds / 4)
        if marks is not None and is_wanted():
            self._draft.show_verdicts(text, marks)

    async def _valid_text(self) -> Text:
        text = await self._draft.read()
        async with self._checking:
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
        for panel in self._panels.values():
            panel.cancel()

    # The buttons

    async def _add(self, kind: Kind, name: str) -> None:
        with showing_errors():
            text = await self._valid_text()
            self._draft.edit(text, *await self._short_job(work.add, text.yaml, kind, name))

    def _inputs(self, trial: str, text: Text) -> tuple[object, ...]:
        # A part of the time limit, so that what is not settled in time is reported as such.
        seconds = self._site.long_jobs.seconds
        if trial == "Balance":
            return text.yaml, text.file_name, self._party.players, seconds / 4
        return text.yaml, seconds / 2

    async def _run(self, name: str) -> None:
        with showing_errors():
            inputs = self._inputs(name, await self._valid_text())
            self._tabs.set_value(name)
            ui.run_javascript(_SHOW_RESULTS)
            await self._panels[name].run(self._site.long_jobs, inputs)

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
