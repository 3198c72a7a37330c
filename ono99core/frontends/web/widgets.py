"""The components that a browser draws. Each takes plain data, and shows all text as text."""

from typing import Any

from nicegui import ui


class _Drawn(ui.element, dependencies=["static/ono-card.js"]):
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


class Rulebook(_Drawn, component="static/rulebook.js"):
    """Shows what `book_of` returns."""


class Fan(_Drawn, component="static/fan.js"):
    """Shows a few faces, as decoration."""
