"""The editor's text box, and what is said under it. The text itself is the browser's."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from nicegui import html, ui

from ... import OnoError, Problem
from ...common import counted, listed
from .frame import button, call_script, script_call
from .vocabulary import vocabulary
from .work import Mark

# What `parse_rules` calls its text. A problem with another file is in the parent.
_OWN_FILE = "<text>"
_DRAFT_ID = re.compile(r"\w{1,32}")


class Text(NamedTuple):
    """A draft as the browser had it. `revision` counts the changes since the page was opened."""

    revision: int
    yaml: str
    draft_id: str
    file_name: str


def text_from(sent: object) -> Text:
    match sent:
        case [int(revision), str(yaml), str(key), str(name)] if _DRAFT_ID.fullmatch(key):
            return Text(revision, yaml, key, name)
    raise OnoError("no_text", "The text did not reach the server; reload the page.")


class DraftTools(ui.element, component="static/drafts.js"):
    """Drafts, Open and Download."""


class Reference(ui.element, component="static/reference.js"):
    """Lists its `parts`. It is one element, since every open editor holds one."""


class Draft:
    """Shows the draft that the address names, or the browser's latest, or else `first_text`.

    The page gets the event `typing`, and then `paused`, whose arguments are for `text_from`.
    """

    def __init__(self, first_text: str) -> None:
        html.div().classes("text-box")
        with html.div().classes("problems"):
            self._status = ui.label("Checking…").props("role=status").classes("status")
            self._problems = html.div()
            self._verdicts = html.div().classes("claims")
        call_script("draft", "attach", first_text, vocabulary())

    def start(self, text: str) -> None:
        """Opens the text as a new draft. The one that was open stays in the browser's list."""
        call_script("draft", "open", {"text": text})

    async def read(self) -> Text:
        return text_from(await call_script("draft", "read"))

    def edit(self, text: Text, yaml: str, line: int) -> None:
        """Changes the text to `yaml`, and leaves the cursor at the end of that line."""
        call_script("draft", "edit", text.revision, yaml, line)

    def say(self, status: str, tone: str = "bad") -> None:
        self._status.set_text(status)
        self._status.classes(replace=f"status {tone}")

    def show_problems(self, text: Text, problems: Sequence[Problem]) -> None:
        warnings = sum(problem.severity == "warning" for problem in problems)
        counts = [(len(problems) - warnings, "problem"), (warnings, "warning")]
        tone = "bad" if warnings < len(problems) else "doubt" if warnings else "good"
        self.say(listed([counted(*each) for each in counts if each[0]]) or "No problems", tone)
        marks = []
        with self._problems.clear():
            for problem in problems:
                if problem.file != _OWN_FILE:
                    html.p(f"In the parent: {problem.message}").classes("problem")
                    continue
                mark = Mark(max(problem.line, 1), max(problem.column, 1), tone, problem.message)
                marks.append(mark._asdict())
                with _row(mark):
                    if fix := problem.fix:
                        mend = partial(self.edit, text, fix.apply(text.yaml), mark.line)
                        button("Fix it", "build", on_click=mend).props["title"] = fix.label
        call_script("draft", "markProblems", text.revision, marks)

    def show_verdicts(self, text: Text, marks: Sequence[Mark] | None) -> None:
        """The browser shows them only while its text is this one. None means not yet."""
        said, marks = "Checking the claims…" if marks is None else "No claims", marks or ()
        if tally := [f"{n} {label}" for label, n in Counter(m.label for m in marks).items()]:
            said = f"{counted(len(marks), 'claim')}: {listed(tally)}"
        with self._verdicts.clear():
            html.p(said, role="status")
            for mark in marks:
                if mark.tone != "good":
                    _row(mark)
        call_script("draft", "markVerdicts", text.revision, [mark._asdict() for mark in marks])


def _row(mark: Mark) -> ui.element:
    row: ui.element = html.div().classes("problem-row")
    with row, html.button(type="button").classes(f"problem {mark.tone}") as jump:
        # In the browser alone, or what is typed next would be lost while the server answered.
        jump.on("click", js_handler=f"() => {script_call('draft', 'goTo', mark.line, mark.column)}")
        html.b(f"Line {mark.line}")
        html.span(f"{mark.label.capitalize()}. {mark.message}" if mark.label else mark.message)
    return row
