"""Prove a ruleset, or show the game that breaks it. `strategies` has more for your own tests."""

from typing import TYPE_CHECKING

from .budget import DEFAULT_BUDGET
from .diff import Diff, Difference, diff_rules
from .report import Report, Result
from .suite import Verifier, verify

if TYPE_CHECKING:
    from .playtests.machine import GameMachine
else:

    def __getattr__(name: str) -> object:
        if name != "GameMachine":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .playtests.machine import GameMachine  # Hypothesis is slow to import.

        return GameMachine


__all__ = [
    "DEFAULT_BUDGET",
    "Diff",
    "Difference",
    "GameMachine",
    "Report",
    "Result",
    "Verifier",
    "diff_rules",
    "verify",
]
