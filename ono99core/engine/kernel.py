"""What a card asks for, as pure functions of a few small integers.

The game, the prover and the simulator all call these, so what is proved is what is played. Keep
them to integer arithmetic and branches, with no hashing or indexing by a number: the prover runs
them on symbols. Their answers are cached from outside.
"""

# mypy: implicit-reexport
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..common import fold
from ..rules import TOTAL_BOUND, Action, Branch, Card, Choice, Effect, Outcome, Ruleset, Situation

# The fields of an outcome that effects have set so far.
_Asked = dict[str, Any]


class Ran(NamedTuple):
    """An effect that ran, with the variables that it saw. `holds` is the answer of an `if`."""

    effect: Effect
    values: dict[str, Any]
    holds: bool | None = None


def resolve(
    rules: Ruleset,
    card: Card | None,
    choice: Choice | None,
    situation: Situation,
    ran: list[Ran] | None = None,
) -> Outcome:
    """Steps 1 and 2 of a move: runs the card, then a bust's effects or `after_card`.

    No card is the move `stuck`. Each effect that runs is added to `ran`.
    """
    values, asked = card_variables(card, choice, situation), {"total": situation.total}
    _run(rules, card.effects if card else (), asked, values, ran)
    attempted = values["attempted_total"] = asked["total"]
    if card is None or attempted > rules.total.highest or attempted < rules.total.lowest:
        asked = {"total": situation.total, "bust": True, "turn_ends": True}
        _run(rules, rules.bust.effects, asked, values, ran)
    else:
        _run(rules, rules.after_card, asked, values, ran)
    asked["total"] = _safe_total(rules, asked["total"])
    return Outcome(attempted_total=attempted, format=rules.format, **asked)


def trace(
    rules: Ruleset, card: Card | None, choice: Choice | None, situation: Situation
) -> list[Ran]:
    """The effects that the move runs, in order. Equal ones in two places differ by their `id`."""
    ran: list[Ran] = []
    resolve(rules, card, choice, situation, ran)
    return ran


def branches_taken(
    rules: Ruleset, card: Card | None, choice: Choice | None, situation: Situation
) -> list[tuple[Branch, bool]]:
    """Each `if` that the move reaches, and whether its condition holds."""
    ran = trace(rules, card, choice, situation)
    return [(effect, bool(holds)) for effect, _, holds in ran if isinstance(effect, Branch)]


def playable(card: Card, choice: Choice | None, situation: Situation) -> bool:
    condition = card.playable_if
    return condition is None or bool(condition.evaluate(card_variables(card, choice, situation)))


def legal_outcome(
    rules: Ruleset, card: Card, choice: Choice | None, situation: Situation
) -> Outcome | None:
    """The outcome of a card in the mover's hand, or None if it is not legal with that choice."""
    if not playable(card, choice, situation):
        return None
    outcome = resolve(rules, card, choice, situation)
    return outcome if rules.bust.voluntary or not outcome.bust else None


def legal_plays(
    rules: Ruleset, card: Card, situation: Situation
) -> Iterator[tuple[Choice | None, Outcome]]:
    """Each choice with which the card is legal, in order, with its outcome."""
    for choice in card.choices or (None,):
        if outcome := legal_outcome(rules, card, choice, situation):
            yield choice, outcome


def turned_up_total(rules: Ruleset, card: Card, situation: Situation) -> int:
    """The total once this card has been turned up after a deal."""
    choice, asked = card.choices[0] if card.choices else None, {"total": situation.total}
    _run(rules, card.effects, asked, card_variables(card, choice, situation), None)
    return _safe_total(rules, asked["total"])


def card_variables(
    card: Card | None, choice: Choice | None, situation: Situation
) -> dict[str, Any]:
    """The variables that `playable_if`, and a card's first effect, see."""
    return {
        **situation._asdict(),
        "total_before": situation.total,
        "card": fold(card.name) if card else None,
        "choice": fold(choice) if isinstance(choice, str) else choice,
    }


def _run(
    rules: Ruleset,
    effects: tuple[Effect, ...],
    asked: _Asked,
    values: dict[str, Any],
    ran: list[Ran] | None,
) -> None:
    for effect in effects:
        values["total"] = asked["total"]
        holds = bool(effect.condition.evaluate(values)) if isinstance(effect, Branch) else None
        if ran is not None:
            ran.append(Ran(effect, dict(values), holds))
        if isinstance(effect, Branch):
            _run(rules, effect.then if holds else effect.otherwise, asked, values, ran)
        else:
            _apply(rules, effect, asked, values)


def _apply(rules: Ruleset, action: Action, asked: _Asked, values: dict[str, Any]) -> None:
    spec, field = action.spec, action.field
    if spec.amount is None or action.amount is None:
        asked[field] = not (spec.toggles and asked.get(field))
    else:
        amount = action.amount.evaluate(values)
        if spec.amount.least is not None:
            amount = min(max(amount, spec.amount.least), spec.amount.most)
        value = spec.amount.combine(asked.get(field, 0), amount)
        asked[field] = _bounded(rules, value) if field == "total" else value
    if action.names_player:
        asked["names_player"] = True


def _bounded(rules: Ruleset, total: int) -> int:
    lowest = rules.total.lowest if rules.total.below_floor == "stop" else -TOTAL_BOUND
    return min(max(total, lowest), TOTAL_BOUND)


def _safe_total(rules: Ruleset, total: int) -> int:
    return min(max(total, rules.total.lowest), rules.total.highest)
