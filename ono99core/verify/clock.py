"""The budget, by its earlier name, until the searches have moved to it."""

from .budget import Budget as Clock
from .budget import OutOfTime

__all__ = ["Clock", "OutOfTime"]
