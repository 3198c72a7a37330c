"""The form of the busy modules that is run: compiled where it can be, or else plain."""

from typing import TYPE_CHECKING

from ..common.compiled import fastest

if TYPE_CHECKING:
    from . import choosers, loop
else:
    choosers, loop = fastest("play.choosers"), fastest("play.loop")

__all__ = ["choosers", "loop"]
