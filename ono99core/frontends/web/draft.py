"""The editor's text box, and the problems marked in it. The text itself is the browser's."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from nicegui import html, ui

from ... import OnoError, Problem
from ...common import counted, listed
from ...rules import Fix
from .frame import button, call_script, script_call
from .vocabulary import vocabulary

# What `parse_rules` calls its text. A problem with another file is in the parent.
_OWN_FILE = "<text>"
_WORD = re.compile(r"[^\s:,\]}]+")
_DRAFT_ID = re.compile(r"\w{1,32}")


class Text(NamedTuple):
    """A draft as the browser had it. `revision` counts the changes since the page was opened."""

    revision: int
    yaml: str
    draft_id: str
    file_name: str


class DraftTools(ui.element, component="static/drafts.js"):
    """Drafts, Open and Download. Emits `decode` with the name and bytes of a file not in UTF-8."""


class Draft:
    def __init__(self, on_change: Callable[[], object]) -> None:
        self._box = ui.codemirror(
            on_change=lambda: on_change(), language="YAML", theme="githubDark", indent="  "
        ).set_line_wrapping(True)
        with html.div().classes("problems"):
            self._status = ui.label("Checking…").props("role=status").classes("status")
            self._list = html.div()

    async def restore(self, first_text: str) -> None:
        """Shows the draft that the address names, or the browser's latest, or else `first_text`."""
        await call_script("draft", "attach", self._box.id, first_text, vocabulary())

    def start(self, text: str) -> None:
        """Opens the text as another draft. The one that was open stays in the browser's list."""
        call_script("draft", "start", text)

    async def read(self) -> Text:
        match await call_script("draft", "read"):
            case [int(revision), str(yaml), str(key), str(name)] if _DRAFT_ID.fullmatch(key):
                return Text(revision, yaml, key, name)
        raise OnoError("no_text", "The text did not reach the server; reload the page.")

    async def edit(self, text: Text, yaml: str, select: tuple[int, int, int] | None = None) -> bool:
        """Changes the text to `yaml`, unless it has been typed in since it was read."""
        return await call_script("draft", "edit", text.revision, yaml, select) is True

    def say(self, status: str, tone: str = "bad") -> None:
        self._status.set_text(status)
        self._status.classes(replace=f"status {tone}")

    def mark(self, text: Text, problems: Sequence[Problem], warnings: Sequence[Problem]) -> None:
        tone = "bad" if problems else "warned" if warnings else "good"
        marks = decorations(text.yaml, [*problems, *warnings], tone)
        call_script("draft", "mark", text.revision, list(marks))
        counts = [(len(problems), "problem"), (len(warnings), "warning")]
        self.say(listed([counted(*each) for each in counts if each[0]]) or "No problems", tone)
        with self._list.clear():
            for problem in (*problems, *warnings):
                with html.div().classes("problem-row"):
                    _list_problem(problem)
                    if problem.fix and problem.file == _OWN_FILE:
                        fixer = button("Fix it", "build")
                        fixer.props["title"] = problem.fix.label
                        fixer.on("click", partial(self._fix, text, problem.fix), [])

    async def _fix(self, text: Text, fix: Fix) -> None:
        await self.edit(text, fix.apply(text.yaml))


def _list_problem(problem: Problem) -> None:
    with html.button(type="button").classes("problem") as row:
        if problem.file == _OWN_FILE:
            place = (max(problem.line, 1), max(problem.column, 1))
            # In the browser alone, or what is typed next would be lost while the server answered.
            row.on("click", js_handler=f"() => {script_call('draft', 'goTo', *place)}")
            html.b(f"Line {place[0]}")
        else:
            html.b("In the parent")
        html.span(problem.message)


def decorations(text: str, problems: Sequence[Problem], tone: str) -> Iterator[dict[str, Any]]:
    """For each problem: its word underlined, and its line tinted, with the message under it."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    messages: dict[int, list[str]] = {}
    for problem in problems:
        if problem.file != _OWN_FILE:
            continue
        number = min(max(problem.line, 1), len(lines))
        messages.setdefault(number, []).append(problem.message)
        if word := _WORD.match(lines[number - 1], max(problem.column - 1, 0)):
            span = {
                "from": starts[number - 1] + word.start(),
                "to": starts[number - 1] + word.end(),
            }
            yield {"kind": "mark", **span, "class": "faulty-word"}
    for number, said in messages.items():
        # Drawn by the style sheet: a browser may take text inside the box for part of the draft.
        shown = {"class": f"faulty-line {tone}", "attributes": {"data-fault": "\n".join(said)}}
        yield {"kind": "line", "line": number, **shown}
