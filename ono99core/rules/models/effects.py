"""Effects as data. What each one does is in the kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, PlainSerializer, TypeAdapter

from ...common import quote
from ..errors import Fault
from . import limits
from .expressions import Expression
from .fields import Condition, Model, amount, expected, read_by
from .scopes import BUST, current_scope


class EffectSpec(NamedTuple):
    meaning: str
    takes_amount: bool = False
    # An amount with a least value is held between that and MOST_PER_EFFECT.
    least: int | None = None
    needs_card: bool = False


EFFECTS = {
    "add": EffectSpec("Add N to the total.", True),
    "set": EffectSpec("Make the total N.", True),
    "reverse": EffectSpec("Flip the direction of play."),
    "skip": EffectSpec("When this turn ends, N more players are passed over.", True, 0),
    "force": EffectSpec("The next player to move owes N cards.", True, 1),
    "pick_next": EffectSpec("The mover names who moves next.", needs_card=True),
    "end_turn": EffectSpec("The mover owes no more cards."),
    "discard_copies": EffectSpec("The mover's other copies go with this card.", needs_card=True),
    "lose": EffectSpec("The mover loses N tokens.", True, 0),
    "others_lose": EffectSpec("Every other player still in loses N tokens.", True, 0),
    "gain": EffectSpec("The mover gains N tokens, up to tokens.max.", True, 0),
    "eliminate": EffectSpec("The mover is out."),
    "win": EffectSpec("Every other player is out."),
    "end_round": EffectSpec("The cards are gathered and a new round is dealt."),
    "end_game": EffectSpec("The game ends, and all who are still in win."),
}


@dataclass(frozen=True, slots=True)
class Action:
    """Any effect but `if`."""

    name: str
    amount: Expression | None = None


def _read_effect(value: object) -> "Action | Branch":
    if isinstance(value, dict) and value.keys() & {"if", "then", "else"}:
        if "if" not in value:
            message = "'then' and 'else' belong with an 'if': line them up under it, with no dash"
            raise Fault("bad_effect", message + ", and inside [ ] put { } round all three")
        return Branch.model_validate(value)
    if isinstance(value, dict) and len(value) == 1:
        (name,) = value
        if not _spec(name).takes_amount:
            raise Fault("bad_effect", f"'{name}' takes no value; write just '{name}'")
        action = Action(str(name), _AMOUNT.validate_python(value)[name])
        _check_constant(action)
        return action
    if isinstance(value, dict) and value:
        message = "give each effect a list item of its own, as in [add: 2, skip: 1]"
        raise Fault("bad_effect", f"{len(value)} effects in one item have no order; {message}")
    if not isinstance(value, str) or not value:
        raise expected("an effect, such as 'add: 5' (or [] for no effects)", value)
    if _spec(value).takes_amount:
        raise Fault("bad_effect", f"'{value}' needs a number, as in '{value}: 1'")
    return Action(str(value))


def _spec(name: str) -> EffectSpec:
    name = str(name)
    if name not in EFFECTS:
        head, _, rest = name.replace(":", " ").partition(" ")
        if rest and head in EFFECTS and EFFECTS[head].takes_amount:
            advice = f"write {quote(f'{head}: {rest.strip()}')}, with a colon and a space"
        elif name in ("none", "null", "nothing"):
            advice = "write [] for no effects"
        else:
            raise Fault("unknown_effect", f"unknown effect {quote(name)}", near=(name, EFFECTS))
        raise Fault("unknown_effect", f"unknown effect {quote(name)}; {advice}")
    if EFFECTS[name].needs_card and current_scope().variables is BUST:
        raise Fault("misplaced_effect", f"'{name}' cannot be an effect of a bust; remove it")
    return EFFECTS[name]


def _check_constant(action: Action) -> None:
    least, most = EFFECTS[action.name].least, limits.MOST_PER_EFFECT
    constant = action.amount.constant if action.amount else None
    if least is not None and constant is not None and not least <= constant <= most:
        message = f"'{action.name}' takes a number from {least} to {most}, not {constant}"
        raise Fault("out_of_range", message)


def _write_effect(effect: "Action | Branch") -> Any:
    if isinstance(effect, Branch):
        return effect.model_dump(mode="json")
    if effect.amount is None:
        return effect.name
    constant = effect.amount.constant
    return {effect.name: effect.amount.text if constant is None else constant}


_AMOUNT = TypeAdapter(dict[Any, Annotated[Expression, read_by(amount, "amount")]])
_Effect = Annotated[
    "Action | Branch", read_by(_read_effect, "effect"), PlainSerializer(_write_effect)
]


class Branch(Model):
    """Run some effects only if a condition holds."""

    condition: Condition = Field(alias="if", description="A condition, such as total > 50.")
    then: tuple[_Effect, ...] = Field(description="The effects if it holds.")
    otherwise: tuple[_Effect, ...] = Field(
        default=(), alias="else", description="The effects if not."
    )


Effect = Action | Branch


def walk_effects(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Each effect in order, with those inside every `if`."""
    for effect in effects:
        yield effect
        if isinstance(effect, Branch):
            yield from walk_effects(effect.then + effect.otherwise)


def _within_limit(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    limits.EFFECTS.check(sum(1 for _ in walk_effects(effects)))
    return effects


Effects = Annotated[tuple[_Effect, ...], AfterValidator(_within_limit)]
