"""A kind of card, and its choices."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, ModelWrapValidatorHandler, WithJsonSchema, model_validator

from ...common import fold, quote
from ..errors import Fault
from . import limits, scopes
from .effects import Effects
from .fields import (
    Integer,
    Model,
    Name,
    PlayableIf,
    Prose,
    Since,
    as_integer,
    at_least,
    expected,
    integer,
    name,
    read_by,
)
from .settings import check_order

Choice = int | str
Color = Literal["red", "orange", "yellow", "green", "blue", "purple", "black"]
COLORS: tuple[str, ...] = get_args(Color)


class ChoiceRange(Model):
    """Every integer from min to max."""

    min: Integer = Field(description="The lowest choice.")
    max: Integer = Field(description="The highest choice.")


def _read_choices(value: object) -> tuple[Choice, ...] | None:
    if value is None:
        return None
    if isinstance(value, dict):
        span = ChoiceRange.model_validate(value)
        check_order("", span, "min", "max")
        limits.CARD_CHOICES.check(span.max - span.min + 1)
        return tuple(range(span.min, span.max + 1))
    if not isinstance(value, list | tuple):
        raise expected("a list such as [1, 11], or a range such as {min: 0, max: 9}", value)
    limits.CARD_CHOICES.check(len(value))
    choices = tuple(name(item) if as_integer(item) is None else integer(item) for item in value)
    if len(set(map(type, choices))) != 1:
        raise Fault("bad_choices", "list one or more choices: all whole numbers, or all words")
    check_distinct("choice", map(str, choices))
    return choices


def check_distinct(what: str, names: Iterator[str]) -> None:
    seen = set()
    for each in names:
        if fold(each) in seen:
            message = f"the {what} {quote(each)} is there twice; keep one"
            raise Fault(f"repeated_{what}", message, name=each)
        seen.add(fold(each))


class Card(Model):
    """One kind of card."""

    name: Name = Field(description="The card's name.")
    count: Annotated[int, at_least(0, limits.DECK_SIZE)] = Field(
        description="How many the deck holds; 0 removes the card."
    )
    description: Prose = Field(default="", description="A note on the card, for the rulebook.")
    color: Annotated[Color | None, WithJsonSchema({"use": "color"})] = Field(
        default=None,
        description="The card's colour at a table and in print. It is no part of play.",
    )
    choices: Annotated[tuple[Choice, ...] | None, read_by(_read_choices, "choices")] = Field(
        default=None, description="What the player chooses among; effects read it as 'choice'."
    )
    say: Annotated[Prose, Since(2)] = Field(
        default="", description="What the rulebook says that the card does."
    )
    playable_if: PlayableIf | None = Field(default=None, description="When the card may be played.")
    effects: Effects = Field(description="What the card does, in order; [] does nothing.")

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        with scopes.narrowed(place="a card", **choice_scope([choices_written(data)])):
            return validate(data)


def choices_written(card: object) -> scopes.Choices:
    """The choices of a card that has not been checked yet."""
    try:
        return _read_choices(card.get("choices") if isinstance(card, dict) else None) or ()
    except ValueError:  # Reported when the field itself is read.
        return None


def choice_scope(cards: list[scopes.Choices]) -> dict[str, Any]:
    """The changes that put `choice` in scope, if all these cards have choices of one type."""
    scope = scopes.current_scope()
    if None in cards:
        return {"variables": {**scope.variables, "choice": object}}
    choices = [choice for each in cards for choice in each or ()]
    if not all(cards) or len(set(map(type, choices))) != 1:
        return {}
    words = {fold(word): word for word in choices if isinstance(word, str)}
    return {
        "variables": {**scope.variables, "choice": type(choices[0])},
        "words": {**scope.words, "choice": words},
    }


def is_removed(card: object) -> bool:
    """Whether a card that has not been checked yet has a count of 0."""
    return isinstance(card, dict) and as_integer(card.get("count")) == 0
