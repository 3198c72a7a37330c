"""The table in a terminal."""

from .savefile import is_save, read_save
from .session import Session

__all__ = ["Session", "is_save", "read_save"]
