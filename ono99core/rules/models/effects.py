"""The effects that a ruleset holds, and how they are read and written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainSerializer, TypeAdapter

from ...common import listed, quote
from ..errors import HERE, Fault
from . import limits
from .declarations import WHO, EffectSpec, Touch
from .expressions import Expression
from .fields import Condition, Model, Prose, Since, amount, expected, read_by
from .outcome import EFFECTS
from .scopes import current_scope

# The keys that hold a list of effects.
EFFECT_LISTS = ("effects", "after_card", "then", "else")


@dataclass(frozen=True, slots=True)
class Action:
    """Any effect but `if`. `others_lose` is held as `lose`, with `who` as "others"."""

    name: str
    amount: Expression | None = None
    who: str = "mover"

    @property
    def spec(self) -> EffectSpec:
        return EFFECTS[self.name]

    @property
    def field(self) -> str:
        """The field of the outcome that it sets."""
        return self.spec.field_for(self.who)

    @property
    def names_player(self) -> bool:
        """Whether a move that reaches this effect must name a player."""
        return self.spec.names_player or self.who == "chosen"


def _read_effect(value: object) -> "Action | Branch":
    if isinstance(value, dict) and value.keys() & {"if", "then", "else"}:
        if "if" not in value:
            message = "'then' and 'else' belong with an 'if': line them up under it, with no dash"
            raise Fault("bad_effect", message + ", and inside [ ] put { } round all three")
        return Branch.model_validate(value)
    if isinstance(value, dict) and value:
        return _read_action(value)
    if not isinstance(value, str) or not value:
        raise expected("an effect, such as 'add: 5' (or [] for no effects)", value)
    if _spec(value).takes_amount:
        raise Fault("bad_effect", f"'{value}' needs a number, as in '{value}: 1'")
    return Action(str(value))


def _read_action(item: dict[Any, Any]) -> Action:
    names = [key for key in item if key != "who"]
    if not names or names == ["say"]:
        key, owner, example = (
            ("say", "an 'if'", "if: C, then: E, say: TEXT")
            if names
            else ("who", "its effect", "draw: 2, who: next")
        )
        message = f"'{key}' belongs with {owner}: line it up under that, with no dash"
        raise Fault("bad_effect", f"{message}, and inside [ ] write {{{example}}}")
    if len(names) > 1:
        for key in names:
            if key not in EFFECTS and any(name in EFFECTS for name in names):
                message = f"unknown key {quote(key)} beside an effect"
                raise Fault("bad_effect", message, near=(str(key), ["who", *EFFECTS]), at=(key,))
        message = "give each effect a list item of its own, as in [add: 2, skip: 1]"
        raise Fault("bad_effect", f"{len(names)} effects in one item have no order; {message}")
    name = str(names[0])
    spec = _spec(name)
    if not spec.takes_amount:
        raise Fault("bad_effect", f"'{name}' takes no value; write just '{name}'")
    if "who" in item and not spec.takes_who:
        takers = listed([quote(each) for each in EFFECTS if EFFECTS[each].takes_who])
        raise Fault("bad_effect", f"'{name}' takes no 'who'; only {takers} do", at=("who",))
    number = _AMOUNT.validate_python({name: item[name]})[name]
    constant, least, most = number.constant, spec.least, spec.most
    if least is not None and constant is not None and not least <= constant <= most:
        message = f"'{name}' takes a number from {least} to {most}, not {constant}"
        raise Fault("out_of_range", message, least=least, most=most)
    if name == "others_lose":
        return Action("lose", number, "others")
    who = _WHO.validate_python({"who": item.get("who", "mover")})["who"]
    if who == "chosen" and "card" not in current_scope().variables:
        message = "a move that busts names nobody, so 'who: chosen' cannot be used; try 'next'"
        raise Fault("misplaced_effect", message, at=("who",), name="chosen")
    return Action(name, number, who)


def _spec(name: str) -> EffectSpec:
    name = str(name)
    if name not in EFFECTS:
        raise Fault("unknown_effect", f"unknown effect {quote(name)}", near=(name, EFFECTS))
    spec, scope = EFFECTS[name], current_scope()
    if spec.needs_card and "card" not in scope.variables:
        message = f"'{name}' cannot be an effect of a bust; remove it"
        raise Fault("misplaced_effect", message, name=name)
    if spec.needs_hand_size and scope.deals_all:
        message = f"'{name}' has no size to fill up to with 'hand_size: all'; use 'draw: N'"
        raise Fault("misplaced_effect", message, blame=(HERE, ("hand_size",)), name=name)
    if spec.needs_points and not scope.has_points:
        advice = "add a line such as 'points: {goal: 50}' at the left margin"
        message = f"'{name}' needs points; {advice}"
        raise Fault("needs_setting", message, blame=(HERE, ("points",)), needs="points")
    return spec


def write_effect(effect: Any) -> Any:
    """The effect as a resolved ruleset has it."""
    if isinstance(effect, Branch):
        return effect.model_dump(mode="json", warnings=False)
    if not isinstance(effect, Action):  # pydantic's unchecked copy of a card may hold plain data.
        return effect
    if effect.amount is None:
        return effect.name
    number = effect.amount.text if effect.amount.constant is None else effect.amount.constant
    if (effect.name, effect.who) == ("lose", "others"):
        return {"others_lose": number}
    return {effect.name: number} | ({} if effect.who == "mover" else {"who": effect.who})


# Each takes its value under its key, so that a fault in the value has that path.
_WHO = TypeAdapter(dict[str, Literal[*WHO]])  # type: ignore[valid-type]
_AMOUNT = TypeAdapter(dict[Any, Annotated[Expression, read_by(amount, "amount")]])
_READ, _WRITE = read_by(_read_effect, "effect"), PlainSerializer(write_effect)
_Effect = Annotated["Action | Branch", _READ, _WRITE]


class Branch(Model):
    """Run some effects only if a condition holds."""

    condition: Condition = Field(alias="if", description="A condition, such as total > 50.")
    then: tuple[_Effect, ...] = Field(description="The effects if it holds.")
    otherwise: tuple[_Effect, ...] = Field(
        default=(), alias="else", description="The effects if not."
    )
    say: Annotated[Prose, Since(2)] = Field(
        default="", description="What the rulebook says in place of this rule."
    )


Effect = Action | Branch


def walk_effects(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Each effect in order, with those inside every `if`."""
    for effect in effects:
        yield effect
        if isinstance(effect, Branch):
            yield from walk_effects(effect.then + effect.otherwise)


def touches(effects: Iterable[Effect]) -> Touch:
    """All that these effects touch, but for those inside an `if`."""
    return reduce(or_, (e.spec.touches for e in effects if isinstance(e, Action)), Touch(0))


def count_naming(effects: Iterable[Effect]) -> int:
    """How many of these effects, each taken alone, make a move name a player."""
    return sum(isinstance(effect, Action) and effect.names_player for effect in effects)


def _within_limit(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    limits.EFFECTS.check(sum(1 for _ in walk_effects(effects)))
    return effects


Effects = Annotated[tuple[Annotated[Effect, _READ, _WRITE], ...], AfterValidator(_within_limit)]
