"""The conformance suite: tests any implementation with written, generated or random cases."""

from .cases import Case, load_cases, select_cases
from .export import Export
from .failure import Result
from .fuzzer import Fuzzed, fuzz
from .generate import Generated, generate_cases
from .known import KnownDifferences
from .program import Program, ProgramError
from .report import Report, is_junit_report
from .runner import Run, conform

__all__ = [
    "Case",
    "Export",
    "Fuzzed",
    "Generated",
    "KnownDifferences",
    "Program",
    "ProgramError",
    "Report",
    "Result",
    "Run",
    "conform",
    "fuzz",
    "generate_cases",
    "is_junit_report",
    "load_cases",
    "select_cases",
]
