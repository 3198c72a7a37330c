"""Proofs by Z3, from the kernel and the table run on symbols. Only this module loads without Z3."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...common import install_advice
from ...rules import Ruleset
from ..budget import Budget, OutOfTime
from ..facts import Facts

if TYPE_CHECKING:
    from .prover import Prover


def z3_is_missing() -> str | None:
    """Why there can be no proofs, if Z3 cannot be imported."""
    try:
        importlib.import_module("z3")
    except Exception:  # It raises an error of its own when its library will not load.
        return f"Nothing can be proved without the Z3 solver; {install_advice('prove')}"
    return None


def make_prover(
    rules: Ruleset, seen: Sequence[Facts], budget: Budget, notes: list[str]
) -> "Prover | None":
    """A prover that knows the cards, if it can be had and trusted. If not, `notes` says why."""
    if reason := z3_is_missing():
        notes.append(reason)
        return None
    from .prover import Prover

    try:
        prover = Prover(rules, seen, budget)
        if prover.admits(seen):
            return prover
    except OutOfTime:
        return None
    notes.append(
        "The prover ruled out a real move, so it was not used. It is a fault in ono99core."
    )
    return None
