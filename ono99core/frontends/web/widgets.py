"""The components that a browser draws. Each takes plain data, and shows all text as text."""

from typing import Any

from nicegui import ui


class _Drawn(ui.element, dependencies=["static/ono-card.js"]):
    def show(self, data: Any) -> None:
        self.props["shown"] = data


class Felt(_Drawn, component="static/felt.js", dependencies=["static/ono-*.js"]):
    """Shows a scene. Emits `play` with a move and its number, and `act` with a button's action."""


class Rulebook(_Drawn, component="static/rulebook.js"):
    """Shows what `book_of` returns."""


class Fan(_Drawn, component="static/fan.js"):
    """Shows a few faces, as decoration."""
