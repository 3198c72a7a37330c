"""Prove a ruleset, or show the game that breaks it. `strategies` has more for your own tests."""

from .diff import Diff, Difference, diff_rules
from .playtests.machine import GameMachine
from .report import Report, Result
from .suite import DEFAULT_BUDGET, verify

__all__ = [
    "DEFAULT_BUDGET",
    "Diff",
    "Difference",
    "GameMachine",
    "Report",
    "Result",
    "diff_rules",
    "verify",
]
