"""The built-in bots, and the one loop in which they play on a bare table."""

from typing import TYPE_CHECKING

from . import forms
from .bots import Bot
from .playout import BOTS, Playout, built_in

if TYPE_CHECKING:
    from .choosers import SimpleBot
    from .loop import Watcher
else:
    SimpleBot, Watcher = forms.choosers.SimpleBot, forms.loop.Watcher

__all__ = ["BOTS", "Bot", "Playout", "SimpleBot", "Watcher", "built_in"]
