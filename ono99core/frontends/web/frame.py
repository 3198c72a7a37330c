"""What every page shares: the site's parts, the bar at the top, dialogs and components."""

import contextlib
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nicegui import html, ui

from ... import OnoError, Ruleset
from ...rules import shipped_rulesets
from .jobs import Jobs
from .room import Room

Games = Mapping[str, Sequence[tuple[str, Ruleset]]]


@dataclass(frozen=True)
class Site:
    """`games` has each game with its file's name, under the heading of its group.

    Each of the `provers` is one process, which keeps its work on the games that are sent to it.
    `shared_address` is where other computers find the server; None if they cannot.
    """

    room: Room
    games: Games
    checks: Jobs
    long_jobs: Jobs
    provers: Sequence[Jobs]
    shared_address: str | None

    @property
    def shipped(self) -> dict[str, Ruleset]:
        games = {name: rules for group in self.games.values() for name, rules in group}
        return {name: games[name] for name in shipped_rulesets()}


class _Drawn(ui.element, dependencies=["static/ono-card.js"]):
    """A component that the browser draws. It takes plain data, and shows all text as text."""

    def show(self, data: Any) -> None:
        self.props["shown"] = data


class Felt(_Drawn, component="static/felt.js", dependencies=["static/ono-*.js"]):
    """Shows a scene, and emits what its viewer does.

    `play` has a move, the game's number, the move's, and any total that was said. `act` has an
    action and the game's number.
    """


class LinkList(_Drawn, component="static/links.js", dependencies=["static/ono-link.js"]):
    """Shows what `Links.all_for` returns."""


class TableList(_Drawn, component="static/tables.js"):
    """Shows what `rows_of` returns. Emits `remove` or `forget` with a seat's key."""


class Fan(_Drawn, component="static/fan.js"):
    """Shows a few faces, as decoration."""


def rulebook() -> ui.html:
    """Shows what `book_of` returns, in which every word of the ruleset is escaped."""
    return ui.html(sanitize=False, tag="article").classes("rulebook document")


def start_page(title: str, *styles: str) -> ui.element:
    """Returns the right-hand end of the bar, for the page's own buttons."""
    ui.page_title(f"{title} · ono99")
    ui.colors(primary="#f5c451", dark="#16231f", dark_page="#0c1613", negative="#b3261e")
    for name in ("site", "cards", "document", *styles):
        ui.add_head_html(f'<link rel="stylesheet" href="/static/{name}.css">')
    with html.header().classes("bar"):
        with html.a(href="/").classes("home").props('aria-label="Home"'):
            html.img(src="/static/icon.svg", alt="")
        html.h1(title)
        return ui.element("nav")


def button(
    label: str, icon: str = "", kind: str = "", on_click: Callable[[], object] | None = None
) -> ui.element:
    """A `kind` is `primary`; `icon`, which hides the label; or `tool`, which does so on a phone."""
    with ui.element("button").props("type=button").classes(f"button {kind}") as element:
        _labelled(label, icon)
    if kind == "icon":
        element.props["title"] = label
    return element.on("click", on_click, []) if on_click else element


def link(label: str, address: str, icon: str = "", kind: str = "") -> ui.element:
    element: ui.element = html.a(href=address).classes(f"button {kind}")
    with element:
        _labelled(label, icon)
    return element


def _labelled(label: str, icon: str) -> None:
    if icon:
        ui.icon(icon)
    html.span(label)


@contextlib.contextmanager
def sheet(title: str, kind: str = "") -> Iterator[ui.dialog]:
    """A dialog with a heading and a button that closes it. Unless small, it scrolls by key."""
    with ui.dialog() as dialog, html.section().classes(f"sheet {kind}"):
        dialog.props["aria-label"] = title
        with html.header():
            html.h2(title)
            button("Close", "close", "icon", on_click=dialog.close)
        with html.div(tabindex="0").classes("sheet-body") as body:
            body.props["data-autofocus"] = None if kind == "small" else ""
            yield dialog


@contextlib.contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except OnoError as error:
        ui.notify(error.message, type="negative", position="top", multi_line=True)


def call_script(module: str, function: str, *arguments: object) -> Awaitable[object]:
    """Calls a function of one of the scripts in `static`, once the browser has connected."""
    return ui.run_javascript(script_call(module, function, *arguments), timeout=60)


async def ask_script(module: str, function: str, *arguments: object) -> object:
    """What the function returns, or None if the browser does not answer."""
    try:
        return await call_script(module, function, *arguments)
    except TimeoutError:
        return None


async def ask_for_list(function: str) -> list[str]:
    """One of the lists that `seats.js` keeps in the browser."""
    answer = await ask_script("seats", function)
    return list(map(str, answer)) if isinstance(answer, list) else []


def script_call(module: str, function: str, *arguments: object) -> str:
    return f"import('/static/{module}.js').then(m => m.{function}(...{json.dumps(arguments)}))"
