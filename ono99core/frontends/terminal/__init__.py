"""The table in a terminal."""

from .savefile import is_a_web_table, read_save
from .session import Session

__all__ = ["Session", "is_a_web_table", "read_save"]
