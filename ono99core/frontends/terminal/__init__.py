"""The table in a terminal."""

from .savefile import read_save
from .session import Session

__all__ = ["Session", "read_save"]
