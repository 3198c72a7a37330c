"""The form of the table that games are played on: compiled where it can be, or else plain."""

from typing import TYPE_CHECKING

from ..common.compiled import fastest

if TYPE_CHECKING:
    from .named_table import set_up
else:
    set_up = fastest("engine.named_table").set_up

__all__ = ["set_up"]
