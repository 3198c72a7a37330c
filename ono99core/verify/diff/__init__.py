"""Compares two rulesets: proves that they play alike, or says where they do not."""

from .compare import Comparison, diff_rules
from .report import Diff, Difference

__all__ = ["Comparison", "Diff", "Difference", "diff_rules"]
