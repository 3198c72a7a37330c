"""Saying the total: a player's answers, each beside the right sum. It is no rule of any game."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict

from ..engine import View, legal_move, resolve, situation_in


class Sum(BaseModel):
    """One answer, as saves and tables store it. `working` is such as "95 + 9 = 104"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    working: str
    said: int
    is_right: bool

    @classmethod
    def of(cls, view: View, move: str, said: int) -> Self:
        """Where a rule then changes the total that the card made, either total is right."""
        outcome = view.preview(move)
        is_right = said == outcome.attempted_total or (said == outcome.total and not outcome.bust)
        return cls(working=_working(view, move), said=said, is_right=is_right)

    @property
    def verdict(self) -> str:
        if self.is_right:
            return f"Right: {self.working}."
        return f"Not quite: {self.working}. You said {self.said}."


def summary(sums: Sequence[Sum]) -> list[str]:
    """How many were right, and then a line for each that was missed."""
    missed = [f"{each.working} (you said {each.said})" for each in sums if not each.is_right]
    score = f"{len(sums) - len(missed)} of {len(sums)} right."
    return [f"{score} To practise:" if missed else f"{score} Well done!", *missed]


def _working(view: View, text: str) -> str:
    """A sum only if the card adds or takes away, which it would do from the next total too."""
    move, before, made = legal_move(view, text), view.total, view.preview(text).attempted_total
    card = next(card for card in view.rules.cards if card.name == move.card)
    one_higher = situation_in(view, view.hand.count(card.name))._replace(total=before + 1)
    if resolve(view.rules, card, move.choice, one_higher).attempted_total != made + 1:
        return f"{card.name} turns {before} into {made}"
    if made == before:
        return f"{card.name} leaves the total at {made}"
    return f"{before} {'+' if made > before else '-'} {abs(made - before)} = {made}"
