"""The editor's text box, and the problems marked in it. The text itself is the browser's."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from nicegui import html, ui

from ... import OnoError, Problem
from ...common import counted
from .frame import call_script, script_call

# What `parse_rules` calls its text. A problem with another file is in the parent.
_OWN_FILE = "<text>"
_WORD = re.compile(r"[^\s:,\]}]+")


class Text(NamedTuple):
    revision: int
    yaml: str


class Draft:
    def __init__(self, on_change: Callable[[], object]) -> None:
        self._box = ui.codemirror(
            on_change=lambda: on_change(), language="YAML", theme="githubDark", indent="  "
        ).set_line_wrapping(True)
        with html.div().classes("problems"):
            self._status = ui.label("Checking…").props("role=status").classes("status")
            self._list = html.div()

    async def restore(self, first_text: str) -> None:
        """Shows the text that this browser had, or else `first_text`."""
        await call_script("draft", "attach", self._box.id, first_text)

    def replace(self, text: str) -> None:
        call_script("draft", "replace", text)

    async def read(self) -> Text:
        match await call_script("draft", "read"):
            case [int(revision), str(yaml)]:
                return Text(revision, yaml)
        raise OnoError("no_text", "The text did not reach the server; reload the page.")

    def say(self, status: str, is_good: bool = False) -> None:
        self._status.set_text(status)
        self._status.classes(replace=f"status {'good' if is_good else 'bad'}")

    def mark(self, text: Text, problems: Sequence[Problem]) -> None:
        call_script("draft", "mark", text.revision, list(decorations(text.yaml, problems)))
        self.say(counted(len(problems), "problem") if problems else "No problems", not problems)
        with self._list.clear():
            for problem in problems:
                _list_problem(problem)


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


def decorations(text: str, problems: Sequence[Problem]) -> Iterator[dict[str, Any]]:
    """For each problem: its line tinted, its word underlined, and its message after the line."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for problem in problems:
        if problem.file != _OWN_FILE:
            continue
        number = min(max(problem.line, 1), len(lines))
        line, start = lines[number - 1], starts[number - 1]
        yield {"kind": "line", "line": number, "class": "faulty-line"}
        if word := _WORD.match(line, max(problem.column - 1, 0)):
            span = {"from": start + word.start(), "to": start + word.end()}
            yield {"kind": "mark", **span, "class": "faulty-word"}
        end = start + len(line)
        yield {"kind": "widget", "position": end, "text": problem.message, "class": "fault"}
