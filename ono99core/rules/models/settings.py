"""The sections of a ruleset that hold settings: players, total, tokens, points and bust."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from ..errors import Fault
from . import limits, scopes
from .effects import Action, Effects
from .fields import Integer, Model, OptionalInteger, Truth, at_least, integer_or, one_of
from .parser import parse_expression
from .variables import Place


def check_order(section: str, settings: Model, low: str, high: str) -> None:
    lower, higher = getattr(settings, low), getattr(settings, high)
    if lower is not None and higher is not None and lower > higher:
        message = f"'{low}' ({lower}) is above '{high}' ({higher}); change one of them"
        blame = ((section, low), (section, high)) if section else ()
        raise Fault("out_of_order", message, blame=blame, low=lower, high=higher)


class Players(Model):
    """How many can play."""

    min: Annotated[Integer, at_least(2, limits.PLAYERS)] = Field(description="The fewest players.")
    max: Annotated[Integer, at_least(2, limits.PLAYERS)] = Field(description="The most players.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        check_order("players", self, "min", "max")
        return self


class Total(Model):
    """The running total."""

    start: Integer = Field(default=0, description="The total when a round starts.")
    limit: OptionalInteger = Field(
        description="The highest safe total; anything above it is a bust. With none, nothing is."
    )
    floor: OptionalInteger = Field(
        default=None, description="The lowest that the total goes, or none."
    )
    below_floor: Annotated[Literal["stop", "bust"], one_of("stop", "bust")] = Field(
        default="stop", description="Whether the total stops at the floor, or busts below it."
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        check_order("total", self, "floor", "start")
        check_order("total", self, "start", "limit")
        if self.below_floor == "bust" and self.floor is None:
            message = "'below_floor: bust' needs a floor; add one, as in 'floor: 0'"
            blame = (("total", "below_floor"), ("total", "floor"))
            raise Fault("needs_setting", message, blame=blame, needs="total.floor")
        return self

    @property
    def lowest(self) -> int:
        """The lowest total between moves: the floor, or the language's bound."""
        return -limits.TOTAL_BOUND if self.floor is None else self.floor

    @property
    def highest(self) -> int:
        """The highest total between moves: the limit, or the language's bound."""
        return limits.TOTAL_BOUND if self.limit is None else self.limit


class Tokens(Model):
    """The players' tokens, and when a player is out."""

    start: Annotated[Integer, at_least(0)] = Field(
        default=0, description="Each player's tokens at first."
    )
    max: OptionalInteger = Field(
        default=None, description="The most that a player can hold, or none."
    )
    eliminated: Annotated[Literal["at_zero", "at_next_loss"], one_of("at_zero", "at_next_loss")] = (
        Field(
            default="at_next_loss",
            description="Out on losing the last token, or at the loss after.",
        )
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        check_order("tokens", self, "start", "max")
        if self.eliminated == "at_zero" and self.start == 0:
            message = "'at_zero' needs at least one token; raise 'start', or use 'at_next_loss'"
            raise Fault("no_tokens", message, blame=(("tokens", "start"), ("tokens", "eliminated")))
        return self


_CountOrNone = Annotated[int | None, integer_or(None, least=1)]


class Points(Model):
    """The players' points, and how they decide the game."""

    goal: _CountOrNone = Field(
        default=None, description="The game ends once a player has this many, or none."
    )
    rounds: _CountOrNone = Field(
        default=None, description="The game ends with the round of this number, or none."
    )
    winner: Annotated[Literal["most", "fewest"], one_of("most", "fewest")] = Field(
        default="most", description="Whether the most points win, or the fewest."
    )


def _usual_bust() -> tuple[Action, ...]:
    cost = () if scopes.current_scope().has_points else (Action("lose", parse_expression("1")),)
    return (*cost, Action("end_round"))


class Bust(Model):
    """What happens when the total goes above the limit, or a player has no legal card."""

    voluntary: Truth = Field(
        default=True, description="Whether a player may choose a card that busts."
    )
    effects: Effects = Field(
        default_factory=_usual_bust,
        description="What a bust does. By default: [lose: 1, end_round]; with points, [end_round].",
    )

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        with scopes.placed(Place.BUST, "the effects of a bust"):
            return validate(data)
