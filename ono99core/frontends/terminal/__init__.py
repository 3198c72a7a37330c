"""The table in a terminal."""

from .savefile import SaveFile, read_save
from .session import Session

__all__ = ["SaveFile", "Session", "read_save"]
