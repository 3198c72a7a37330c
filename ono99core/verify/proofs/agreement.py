"""Holds the table against the referee, for every state at once."""

from collections import Counter
from typing import Any

from ...engine import NO_CARD, NOBODY, Move, position_fields
from ...rules import FORFEIT, STUCK
from ..facts import choices_of
from ..playtests.expected import Check, after_forfeit, after_move
from ..playtests.playtest import Scene
from ..standing import BY_SEAT, Standing
from .steps import Step, Steps
from .symbols import Model


class Agreement:
    """Its solver must take the state before a step to be well formed."""

    def __init__(self, steps: Steps) -> None:
        self._steps, self._solver = steps, steps.solver
        # Each step, with what the referee expects, that it never fails, and what is proved so far.
        self._expected: list[tuple[Step, Standing, Any, list[Any]]] = []
        for step, statement, move in (
            (steps.move, after_move, steps.laid),
            (steps.forfeit, after_forfeit, steps.forfeiter),
        ):
            interpreter = steps.interpreter()
            arguments = (steps.rules, steps.before.standing, move, steps.luck)
            standing = interpreter.run(statement, *arguments)
            never_fails = self._solver.truth(-self._solver.either(*interpreter.failures))
            self._expected.append((step, standing, never_fails, []))

    def doubt(self, check: Check) -> Scene | None:
        """Where the check might fail, or None if it is proved that it holds after every step."""
        steps, solver = self._steps, self._solver
        for step, expected, never_fails, proved in self._expected:
            after = step.after.standing
            pairs = zip(after.numbers(check.fields), expected.numbers(check.fields), strict=True)
            claims = [one == other for one, other in pairs]
            if check.sound:
                claims.append(steps.run(check.sound, steps.rules, steps.before.standing, after))
            if check.fields:
                claims.append(never_fails)
            with solver.assuming(*proved):
                if model := solver.counterexample(claims):
                    return scene(steps, step, model)
            proved += claims if check.fields else []
        return None


def scene(steps: Steps, step: Step, model: Model) -> Scene:
    """The state and the move that a model stands for. Cards that it leaves open are filled in."""
    rules, moves = steps.rules, steps.moves
    now: dict[str, Any] = {
        name: list(map(model, value)) if name in BY_SEAT else model(value)
        for name, value in steps.before.standing._asdict().items()
    }
    number, names = model(steps.laid.card), [card.name for card in rules.cards]
    if number == NO_CARD:
        hand = Counter(dict(zip(names, map(model, moves.stuck_hand), strict=True)))
        move = Move(STUCK)
    else:
        hand = Counter({names[number]: model(moves.situation.copies)})
        choices = choices_of(rules.cards[number])
        choice = next(each for each in choices if moves.number(each) == model(moves.choice))
        move = Move(names[number], choice, _seat(model(steps.laid.target)))
    spare = sorted((Counter(rules.deck) - hand).elements(), key=lambda name: name not in hand)
    hands = [list(hand.elements()), *([] for _ in now["held"][1:])]
    discards: list[str] = []
    for pile, size in (*zip(hands, now["held"], strict=True), (discards, now["discards"])):
        while len(pile) < size and spare:
            pile.append(spare.pop())
    same = ("turn", "starter", "total", "direction", "owed", "played", "skip", "force", "round")
    position = {
        **{name: now[name] for name in (*same, "tokens", "points", "cards_laid")},
        **{name: _seat(now[name]) for name in ("picked", "previous")},
        "hands": hands,
        "discards": discards,
        "players_in": [seat for seat, is_in in enumerate(now["is_in"]) if is_in],
        "sitting_out": [seat for seat, sits in enumerate(now["sitting_out"]) if sits],
        "last_card": None if now["last_card"] == NO_CARD else names[now["last_card"]],
    }
    position = {name: position[name] for name in position_fields(rules) if name in position}
    forfeit = Move(FORFEIT, target=model(steps.forfeiter))
    return Scene(position, forfeit if step is steps.forfeit else move, model(steps.luck.starter))


def _seat(number: int) -> int | None:
    return None if number == NOBODY else number
