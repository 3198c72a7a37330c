"""The form of bulk play that is run: compiled where it can be, or else plain."""

from typing import TYPE_CHECKING

from ..common.compiled import fastest

if TYPE_CHECKING:
    from . import bulk, counts
else:
    bulk, counts = fastest("simulate.bulk"), fastest("simulate.counts")

__all__ = ["bulk", "counts"]
