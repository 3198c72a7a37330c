"""What is legal, but hardly meant. Each piece of advice is proved before it is given."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel

from ...common import fold, quote
from ...engine import Situation, playable, resolve
from ...rules import Branch, Card, Choice, Effect, Expression, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import Facts, situation_of
from ..report import Result

if TYPE_CHECKING:
    from .prover import Prover


def give_advice(prover: "Prover", seen: Sequence[Facts], clock: Clock) -> list[Result]:
    rows = []
    for advise in (_on_cards, _on_eliminations, _on_branches):
        with suppress(OutOfTime), prover.within(clock.share(2 / 3)):
            for name, detail in advise(prover, seen):
                rows.append(Result("advice", name, "proved", "z3", detail))
    return rows


def _on_cards(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    played_safely = {move["card"] for move in seen if not move["bust"]}
    for card in prover.rules.cards:
        if fold(card.name) in played_safely:
            continue
        if prover.rules_out(lambda move: True, card):
            yield "card-is-never-playable", f"The card {quote(card.name)} can never be played."
        elif prover.rules_out(lambda move: not move["bust"], card):
            detail = f"The card {quote(card.name)} can never be played without busting."
            yield "card-always-busts", detail


def _on_eliminations(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    if prover.rules.points is None and prover.rules_out(
        lambda move: move["players_in_after"] < move["players_in"]
    ):
        never_ends = prover.rules_out(lambda move: move["game_over"])
        so = "the game ends only if players forfeit" if never_ends else "if a game ends, all win"
        yield "nobody-is-eliminated", f"Nobody can be eliminated, so {so}."


class _Arm(NamedTuple):
    """The `then` (True) or the `else` (False) of the branch with that number."""

    branch: int
    answer: bool


class _Watched(NamedTuple):
    """Stands in for a branch's condition, and notes each answer that it gives the kernel."""

    condition: Expression
    number: int
    taken: set[_Arm]

    def evaluate(self, values: Facts) -> bool:
        answer = bool(self.condition.evaluate(values))
        self.taken.add(_Arm(self.number, answer))
        return answer


class _WatchedRules:
    """A copy of a ruleset that tells which branches a move takes."""

    def __init__(self, rules: Ruleset) -> None:
        self.branches: list[tuple[str, Branch]] = []
        self._taken: set[_Arm] = set()
        self._arms: dict[str | None, list[_Arm]] = {}
        self._cards = {
            card.name: card.model_copy(
                update={"effects": self._watch(card.effects, f"card {quote(card.name)}", card.name)}
            )
            for card in rules.cards
        }
        bust = {"effects": self._watch(rules.bust.effects, "the effects of a bust", None)}
        after_card = self._watch(rules.after_card, "'after_card'", None)
        changes = {"bust": rules.bust.model_copy(update=bust), "after_card": after_card}
        self._rules = BaseModel.model_copy(rules, update=changes)

    def arms_for(self, card: Card | None) -> list[_Arm]:
        return self._arms.get(None, []) + (self.arms_of(card) if card else [])

    def arms_of(self, card: Card) -> list[_Arm]:
        return self._arms.get(card.name, [])

    def taken(self, card: Card | None, choice: Choice | None, situation: Situation) -> set[_Arm]:
        self._taken.clear()
        resolve(self._rules, card and self._cards[card.name], choice, situation)
        return self._taken

    def _watch(self, effects: Sequence[Effect], place: str, card: str | None) -> tuple[Effect, ...]:
        watched = []
        for effect in effects:
            if isinstance(effect, Branch):
                number = len(self.branches)
                self.branches.append((place, effect))
                self._arms.setdefault(card, []).extend(_Arm(number, way) for way in (True, False))
                changes: dict[str, Any] = {
                    "condition": _Watched(effect.condition, number, self._taken),
                    "then": self._watch(effect.then, place, card),
                    "otherwise": self._watch(effect.otherwise, place, card),
                }
                effect = effect.model_copy(update=changes)
            watched.append(effect)
        return tuple(watched)


def _on_branches(prover: "Prover", seen: Sequence[Facts]) -> Iterator[tuple[str, str]]:
    watched = _WatchedRules(prover.rules)
    cards = {fold(card.name): card for card in prover.rules.cards}
    live: set[_Arm] = set()
    for move in seen if watched.branches else ():
        live |= watched.taken(cards.get(move["card"]), move["choice"], situation_of(move))
    for card in (*cards.values(), None):
        if card and prover.rules.turn_up:  # Turned up, it runs in a situation that no move has.
            live.update(watched.arms_of(card))
        if arms := [arm for arm in watched.arms_for(card) if arm not in live]:
            live.update(_might_be_taken(prover, watched, card, arms))
    for number, (place, branch) in enumerate(watched.branches):
        # A branch that is never reached has neither arm taken, and its cause is reported instead.
        for answer, key, effects in (
            (True, "then", branch.then),
            (False, "else", branch.otherwise),
        ):
            if effects and _Arm(number, answer) not in live and _Arm(number, not answer) in live:
                how = f"{quote(branch.condition.text)} is {'never' if answer else 'always'} true"
                yield "branch-is-never-taken", f"In {place}, {how}, so its '{key}' is never taken."


def _might_be_taken(
    prover: "Prover", watched: _WatchedRules, card: Card | None, arms: list[_Arm]
) -> list[_Arm]:
    def run(choice: Choice | None, situation: Situation) -> list[bool]:
        # A branch that makes a card bust has done its work, even if that makes the card illegal.
        is_tried = card is None or playable(card, choice, situation)
        taken = watched.taken(card, choice, situation) if is_tried else set()
        return [arm in taken for arm in arms]

    return [arm for arm, never in zip(arms, prover.never_true(card, run), strict=True) if not never]
