"""Cases made from a ruleset, for a program with the three basic methods and its own shuffle."""

from .suite import Generated, generate_cases

__all__ = ["Generated", "generate_cases"]
