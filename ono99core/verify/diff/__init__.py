"""Compares two rulesets: proves that they play alike, or says where they do not."""

from .compare import diff_rules, parent_to_compare
from .report import Diff, Difference

__all__ = ["Diff", "Difference", "diff_rules", "parent_to_compare"]
