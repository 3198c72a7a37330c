"""The conformance suite: runs the cases in specs/, or an author's own, on any implementation."""

from .cases import Case, load_cases, select_cases
from .program import Program, ProgramError
from .report import Report, Result
from .runner import conform

__all__ = [
    "Case",
    "Program",
    "ProgramError",
    "Report",
    "Result",
    "conform",
    "load_cases",
    "select_cases",
]
