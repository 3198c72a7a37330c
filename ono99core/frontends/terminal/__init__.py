"""The table in a terminal."""

from .savefile import is_a_web_table, read_save
from .session import Session, Sitting, has_own_notes

__all__ = ["Session", "Sitting", "has_own_notes", "is_a_web_table", "read_save"]
