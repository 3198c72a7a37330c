"""Effects as data. What each one does is in the kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, PlainSerializer, TypeAdapter

from ...common import listed, quote
from ..errors import HERE, Fault
from . import limits
from .expressions import Expression
from .fields import Condition, Model, Prose, amount, expected, read_by, word_among
from .scopes import current_scope


class EffectSpec(NamedTuple):
    meaning: str
    takes_amount: bool = False
    # An amount with a least value is held between that and `most`.
    least: int | None = None
    needs_card: bool = False
    most: int = limits.MOST_PER_EFFECT
    takes_who: bool = False
    format: int = 1


_POINTS = limits.MOST_POINTS_PER_EFFECT


EFFECTS = {
    "add": EffectSpec("Add N to the total.", True),
    "set": EffectSpec("Make the total N.", True),
    "reverse": EffectSpec("Flip the direction of play."),
    "skip": EffectSpec("When this turn ends, N more players are passed over.", True, 0),
    "force": EffectSpec("The next player to move owes N cards.", True, 1),
    "pick_next": EffectSpec("The mover names who moves next.", needs_card=True),
    "end_turn": EffectSpec("The mover owes no more cards."),
    "discard_copies": EffectSpec("The mover's other copies go with this card.", needs_card=True),
    "lose": EffectSpec("The mover loses N tokens.", True, 0, takes_who=True),
    "others_lose": EffectSpec("Short for {lose: N, who: others}.", True, 0),
    "gain": EffectSpec("The mover gains N tokens, up to tokens.max.", True, 0, takes_who=True),
    "eliminate": EffectSpec("The mover is out."),
    "win": EffectSpec("Every other player is out."),
    "end_round": EffectSpec("The cards are gathered and a new round is dealt."),
    "end_game": EffectSpec("The game ends, and all who are still in win."),
    "score": EffectSpec(
        "The mover scores N points.", True, -_POINTS, most=_POINTS, takes_who=True, format=2
    ),
    "draw": EffectSpec("The mover draws N more cards.", True, 0, takes_who=True, format=2),
    "refill": EffectSpec("Every player in the round draws up to hand_size.", format=2),
    "swap_hands": EffectSpec(
        "The mover trades hands with a player whom they name.", needs_card=True, format=2
    ),
    "sit_out": EffectSpec("The mover takes no more part in this round.", format=2),
    "go_again": EffectSpec("The mover also has the next turn.", format=2),
    "reset_cards_laid": EffectSpec("The count in cards_laid starts again from 0.", format=2),
}

# The keys that hold a list of effects.
EFFECT_LISTS = ("effects", "after_card", "then", "else")

# Whom an effect that `takes_who` can reach.
WHO = {
    "mover": "The player who makes the move.",
    "others": "Every other player in the round.",
    "previous": "Whoever laid the card before this one.",
    "next": "The nearest player with cards, in the direction of play.",
    "chosen": "A player whom the mover names.",
}


@dataclass(frozen=True, slots=True)
class Action:
    """Any effect but `if`. `others_lose` is held as `lose`, with `who` as "others"."""

    name: str
    amount: Expression | None = None
    who: str = "mover"

    @property
    def names_player(self) -> bool:
        """Whether a move that reaches this effect must name a player."""
        return self.name in ("pick_next", "swap_hands") or self.who == "chosen"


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
    _check_constant(name, number.constant)
    if name == "others_lose":
        return Action("lose", number, "others")
    return Action(name, number, _WHO.validate_python({"who": item.get("who", "mover")})["who"])


def _read_who(value: object) -> str:
    who = word_among(value, WHO)
    if who == "chosen" and "card" not in current_scope().variables:
        message = "a move that busts names nobody, so 'who: chosen' cannot be used; try 'next'"
        raise Fault("misplaced_effect", message, name="chosen")
    return who


def _spec(name: str) -> EffectSpec:
    name = str(name)
    if name not in EFFECTS:
        raise Fault("unknown_effect", f"unknown effect {quote(name)}", near=(name, EFFECTS))
    _check_place(name)
    return EFFECTS[name]


def _check_place(name: str) -> None:
    scope = current_scope()
    if EFFECTS[name].needs_card and "card" not in scope.variables:
        message = f"'{name}' cannot be an effect of a bust; remove it"
        raise Fault("misplaced_effect", message, name=name)
    if name == "refill" and scope.deals_all:
        message = "'refill' has no size to fill up to with 'hand_size: all'; use 'draw: N'"
        raise Fault("misplaced_effect", message, blame=(HERE, ("hand_size",)), name=name)
    if name == "score" and not scope.has_points:
        message = "'score' needs points; add a line such as 'points: {goal: 50}' at the left margin"
        raise Fault("needs_setting", message, blame=(HERE, ("points",)), needs="points")


def _check_constant(name: str, constant: int | None) -> None:
    least, most = EFFECTS[name].least, EFFECTS[name].most
    if least is not None and constant is not None and not least <= constant <= most:
        message = f"'{name}' takes a number from {least} to {most}, not {constant}"
        raise Fault("out_of_range", message, least=least, most=most)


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


_WHO = TypeAdapter(dict[str, Annotated[str, read_by(_read_who, "who")]])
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
    say: Prose = Field(default="", description="What the rulebook says in place of this rule.")


Effect = Action | Branch


def walk_effects(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Each effect in order, with those inside every `if`."""
    for effect in effects:
        yield effect
        if isinstance(effect, Branch):
            yield from walk_effects(effect.then + effect.otherwise)


def count_naming(effects: Iterable[Effect]) -> int:
    """How many of these effects, each taken alone, make a move name a player."""
    return sum(isinstance(effect, Action) and effect.names_player for effect in effects)


def _within_limit(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    limits.EFFECTS.check(sum(1 for _ in walk_effects(effects)))
    return effects


Effects = Annotated[tuple[Annotated[Effect, _READ, _WRITE], ...], AfterValidator(_within_limit)]
