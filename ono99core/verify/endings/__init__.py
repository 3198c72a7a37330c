"""Whether a round can end, whether it must, and whether the game must. Forfeits are left aside."""

from .check import check_termination

__all__ = ["check_termination"]
