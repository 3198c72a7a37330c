"""What a card does, as pure functions of a few small integers.

The game, the prover and the simulator all call these, so what is proved is what is played. Keep
them to integer arithmetic and branches, with no hashing or indexing by a number: the prover runs
them on symbols. They are memoised from outside.
"""

from typing import Any, NamedTuple

from ..common import fold
from ..rules import (
    EFFECTS,
    MOST_PER_EFFECT,
    TOTAL_BOUND,
    Branch,
    Card,
    Choice,
    Effect,
    Ruleset,
    Tokens,
)


class Situation(NamedTuple):
    """All that a card can know of the game, as it is before the move."""

    total: int
    players_in: int
    owed: int = 1
    played: int = 0
    copies: int = 1


class Outcome(NamedTuple):
    """What a move does to the total, and what its effects ask for.

    `attempted_total` is where the card's own effects led: on a bust, the total that was too high.
    """

    total: int
    attempted_total: int
    bust: bool = False
    reversed: bool = False
    skipped: int = 0
    forced: int = 0
    picks_next: bool = False
    turn_ends: bool = False
    discards_copies: bool = False
    gained: int = 0
    lost: int = 0
    others_lost: int = 0
    eliminates: bool = False
    wins: bool = False
    round_ends: bool = False
    game_ends: bool = False


def resolve(
    rules: Ruleset, card: Card | None, choice: Choice | None, situation: Situation
) -> Outcome:
    """Steps 1 and 2 of a move. No card is the move `stuck`."""
    values = _variables(card, choice, situation)
    before = Outcome(situation.total, situation.total)
    outcome = _run(rules, card.effects, before, values) if card else before
    attempted = outcome.total
    if card is None or attempted > rules.total.limit:
        outcome = _run(
            rules, rules.bust.effects, before._replace(bust=True, turn_ends=True), values
        )
    else:
        outcome = _run(rules, rules.after_card, outcome, values)
    return outcome._replace(total=min(outcome.total, rules.total.limit), attempted_total=attempted)


def playable(card: Card, choice: Choice | None, situation: Situation) -> bool:
    condition = card.playable_if
    return condition is None or bool(condition.evaluate(_variables(card, choice, situation)))


def legal_outcome(
    rules: Ruleset, card: Card, choice: Choice | None, situation: Situation
) -> Outcome | None:
    """The outcome of a card in the mover's hand, or None if it is not legal with that choice."""
    if not playable(card, choice, situation):
        return None
    outcome = resolve(rules, card, choice, situation)
    return outcome if rules.bust.voluntary or not outcome.bust else None


def settle_tokens(
    rule: Tokens, tokens: int, gained: int, lost: int, eliminate: bool, last: bool
) -> tuple[int, bool]:
    """Step 3 for one player, who may be the `last` one in: their tokens, and if they are out."""
    tokens = tokens + gained if rule.max is None else min(tokens + gained, rule.max)
    if last:
        return tokens, False
    fewest_to_stay = 1 if rule.eliminated == "at_zero" else 0
    if eliminate or (lost > 0 and tokens - lost < fewest_to_stay):
        return 0, True
    return tokens - lost, False


def next_seat(
    players_in: tuple[int, ...], seat: int, direction: int, skip: int = 0, picked: int | None = None
) -> int:
    """Who moves after `seat`. Both it and the picked seat may be out."""
    start = seat if picked is None else picked
    if start in players_in:
        index = players_in.index(start)
        steps = skip + 1 if picked is None else skip
    else:
        clockwise_neighbour = sum(other < start for other in players_in)
        index = clockwise_neighbour if direction > 0 else clockwise_neighbour - 1
        steps = skip
    return players_in[(index + steps * direction) % len(players_in)]


def _variables(card: Card | None, choice: Choice | None, situation: Situation) -> dict[str, Any]:
    return {
        **situation._asdict(),
        "total_before": situation.total,
        "card": fold(card.name) if card else None,
        "choice": fold(choice) if isinstance(choice, str) else choice,
    }


def _run(
    rules: Ruleset, effects: tuple[Effect, ...], outcome: Outcome, values: dict[str, Any]
) -> Outcome:
    for effect in effects:
        values["total"] = outcome.total
        if isinstance(effect, Branch):
            branch = effect.then if effect.condition.evaluate(values) else effect.otherwise
            outcome = _run(rules, branch, outcome, values)
            continue
        amount = effect.amount.evaluate(values) if effect.amount else 0
        least = EFFECTS[effect.name].least
        if least is not None:
            amount = min(max(amount, least), MOST_PER_EFFECT)
        outcome = _apply(rules, effect.name, amount, outcome)
    return outcome


def _apply(rules: Ruleset, effect: str, amount: int, now: Outcome) -> Outcome:
    match effect:
        case "add":
            return now._replace(total=_bounded(rules, now.total + amount))
        case "set":
            return now._replace(total=_bounded(rules, amount))
        case "reverse":
            return now._replace(reversed=not now.reversed)
        case "skip":
            return now._replace(skipped=now.skipped + amount)
        case "force":
            return now._replace(forced=amount)
        case "pick_next":
            return now._replace(picks_next=True)
        case "end_turn":
            return now._replace(turn_ends=True)
        case "discard_copies":
            return now._replace(discards_copies=True)
        case "lose":
            return now._replace(lost=now.lost + amount)
        case "others_lose":
            return now._replace(others_lost=now.others_lost + amount)
        case "gain":
            return now._replace(gained=now.gained + amount)
        case "eliminate":
            return now._replace(eliminates=True)
        case "win":
            return now._replace(wins=True)
        case "end_round":
            return now._replace(round_ends=True)
        case "end_game":
            return now._replace(game_ends=True)
    raise NotImplementedError(effect)


def lowest_total(rules: Ruleset) -> int:
    return -TOTAL_BOUND if rules.total.floor is None else rules.total.floor


def _bounded(rules: Ruleset, total: int) -> int:
    return min(max(total, lowest_total(rules)), TOTAL_BOUND)
