"""Whether a game can come to a move that differs: by a witness, or else by the prover."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ...common import fold
from ...engine import Game, Situation
from ...rules import Ruleset
from ..budget import Budget, OutOfTime
from ..facts import Facts
from ..proofs import make_prover
from ..witnesses import Goal, find_witnesses
from .behaviour import Pair, Traits
from .region import NO, Pins, Span, has_values
from .report import Difference

if TYPE_CHECKING:
    from ..proofs.prover import Prover


class Change:
    """The moves of these pairs whose traits have the values in `pins`, and how to `tell` of them.

    Which moves those are depends on the `variables`, and `near` has values that they may take.
    """

    def __init__(
        self,
        tell: Callable[[Game | None], Difference],
        pairs: Sequence[Pair],
        pins: Pins,
        variables: Iterable[str],
        near: Pins | None = None,
    ) -> None:
        self.tell, self.pairs, self.pins = tell, pairs, pins
        by_card = {(fold(pair.name), choice): pair for pair in pairs for choice in pair.choices}

        @cache
        def holds(card: str, choice: Any, situation: Situation) -> bool:
            return has_values(by_card[card, choice].traits(choice, situation), pins)

        def question(facts: Facts) -> bool:
            play = facts["card"], facts["choice"]
            return play in by_card and holds(*play, Situation.of(facts))

        read = {*variables}.intersection(Situation._fields) - {"total"}
        reads, lead = frozenset({"card", "choice", "total_before", *read}), _lead(near or {})
        sides = {"after": pairs[0].after, "before": pairs[0].before}
        # It is looked for in a game of each ruleset that allows the move, the new one first.
        self.goals = [
            (rules, Goal(question, reads, candidate=lead))
            for side, rules in sides.items()
            if pins.get(f"{side}.legal") != NO
        ]

    @property
    def witness(self) -> Game | None:
        return next((goal.witness for _, goal in self.goals if goal.witness), None)


def _lead(near: Pins) -> Traits:
    """For each variable that is a number, the end of its first range that is nearer to 0."""
    return {
        "total_before" if name in ("total", "made") else name: min(ends, key=abs)
        for name, (first, *_) in near.items()
        if isinstance(first, Span) and (ends := [end for end in first if end is not None])
    }


def search_for(changes: Sequence[Change], budget: Budget) -> None:
    for way, fraction in enumerate((2 / 3, 1)):
        wanted = [each.goals[way] for each in changes if not each.witness and each.goals[way:]]
        share = budget.share(fraction)
        for rules in {id(rules): rules for rules, _ in wanted}.values():
            own = [goal for of, goal in wanted if of is rules]
            find_witnesses(rules, own, share.share(len(own) / len(wanted)))


def not_ruled_out(changes: Sequence[Change], budget: Budget, notes: list[str]) -> list[Change]:
    """Until two games part they are one, so what either cannot come to does not part them.

    `notes` gets the reason if the prover cannot be used.
    """
    provers: dict[int, Prover | None] = {}

    def is_ruled_out(change: Change, rules: Ruleset) -> bool:
        if id(rules) not in provers:
            provers[id(rules)] = make_prover(rules, (), budget, notes)
        if prover := provers[id(rules)]:
            with suppress(OutOfTime), prover.within(budget.share(3 / 4)):
                prover.learn_the_table(at_any_size=True)
                return all(prover.rules_out(partial(_is_one, p, change.pins)) for p in change.pairs)
        return False

    return [each for each in changes if each.witness or not is_ruled_out(each, each.goals[0][0])]


def _is_one(pair: Pair, pins: Pins, facts: Facts) -> bool:
    """A change's question, of the prover's symbols."""
    if facts["card"] != fold(pair.name):
        return False
    choice = None if pair.choices == {None} else facts["choice"]
    return has_values(pair.traits(choice, Situation.of(facts)), pins)
