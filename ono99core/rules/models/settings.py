"""Each setting of a ruleset, declared once: its type, default, words and first format."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ..errors import Fault
from . import limits, scopes
from .effects import Action, Effects
from .fields import (
    Integer,
    Model,
    OptionalInteger,
    Prose,
    Since,
    Truth,
    TruthOrAll,
    at_least,
    check_format,
    integer_or,
    read_by,
)
from .parser import parse_expression
from .variables import Place

USUAL_PLAYERS = 4


def check_order(section: str, settings: Model, low: str, high: str) -> None:
    lower, higher = getattr(settings, low), getattr(settings, high)
    if lower is not None and higher is not None and lower > higher:
        message = f"'{low}' ({lower}) is above '{high}' ({higher}); change one of them"
        blame = ((section, low), (section, high)) if section else ()
        raise Fault("out_of_order", message, blame=blame, low=lower, high=higher)


class Players(Model):
    """How many can play."""

    min: Annotated[int, at_least(2, limits.PLAYERS)] = Field(description="The fewest players.")
    max: Annotated[int, at_least(2, limits.PLAYERS)] = Field(description="The most players.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        check_order("players", self, "min", "max")
        return self


class Total(Model):
    """The running total."""

    start: Integer = Field(default=0, description="The total when a round starts.")
    limit: Annotated[OptionalInteger, Since(2, (None,), "wrong_type")] = Field(
        description="The highest safe total; anything above it is a bust. With none, nothing is."
    )
    floor: OptionalInteger = Field(
        default=None, description="The lowest that the total goes, or none."
    )
    below_floor: Annotated[Literal["stop", "bust"], Since(2)] = Field(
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

    start: Annotated[int, at_least(0)] = Field(
        default=0, description="Each player's tokens at first."
    )
    max: OptionalInteger = Field(
        default=None, description="The most that a player can hold, or none."
    )
    eliminated: Literal["at_zero", "at_next_loss"] = Field(
        default="at_next_loss", description="Out on losing the last token, or at the loss after."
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
    winner: Literal["most", "fewest"] = Field(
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


class RuleSettings(Model):
    """A ruleset, less its cards, `after_card` and claims."""

    # Only the loader's subclass is ever made, so start-up need not build this one's validator.
    model_config = ConfigDict(defer_build=True)

    format: Annotated[int, read_by(check_format, "format")] = Field(
        default=1, description="The version of the language. Without it, a file may use the newest."
    )
    name: Prose = Field(default="untitled", description="The game's name; by default, the file's.")
    description: Prose = Field(default="", description="A line or two about the game.")
    players: Players = Field(description="The fewest and the most players.")
    teams: Annotated[int | None, integer_or(None, least=2), Since(3)] = Field(
        default=None, description="How many teams there are, seated in turn, or none."
    )
    hand_size: Annotated[
        int | Literal["all"],
        integer_or("all", 1, limits.HAND_SIZE),
        Since(2, ("all",), "wrong_type"),
    ] = Field(description="The cards dealt to each player, or all to share out the deck.")
    refill_to: Annotated[_CountOrNone, Since(3)] = Field(
        default=None, description="The cards that a hand is refilled to, or none for hand_size."
    )
    draw: Annotated[
        Literal["after_card", "after_turn", "never"], Since(2, ("never",), "unknown_word")
    ] = Field(
        default="after_card",
        validate_default=True,
        description="When the mover refills their hand.",
    )
    reshuffle: Annotated[TruthOrAll, Since(2), Since(3, ("all",), "wrong_type")] = Field(
        default=True,
        description="Whether the discards make a new stock; with all, the top one goes in too.",
    )
    turn_up: Annotated[int | Literal["rest"], integer_or("rest", 0, limits.DECK_SIZE), Since(2)] = (
        Field(default=0, description="How many cards open the total, or rest for the whole stock.")
    )
    next_starter: Annotated[
        Literal["rotate", "loser", "after_loser", "random"], Since(3, ("random",), "unknown_word")
    ] = Field(default="rotate", description="Who opens the next round.")
    next_direction: Annotated[Literal["clockwise", "kept"], Since(3)] = Field(
        default="clockwise",
        description="Whether a new round goes clockwise, or as the last one left it.",
    )
    total: Total = Field(description="The running total and its limit.")
    tokens: Tokens = Field(
        default_factory=Tokens, description="How many tokens players have, and when they are out."
    )
    points: Annotated[Points | None, Since(2)] = Field(
        default=None, description="How points end and decide the game, or none for no points."
    )
    bust: Bust = Field(default_factory=Bust, description="What going above the limit does.")

    @field_validator("teams")
    @classmethod
    def _some_table_fits(cls, teams: int | None, info: ValidationInfo) -> int | None:
        players = info.data.get("players")
        if teams and players and not _table_sizes(players, teams):
            message = (
                f"no table of {players.min} to {players.max} players makes {teams} equal teams; "
                "change 'teams' or 'players'"
            )
            blame = (("teams",), ("players", "min"), ("players", "max"))
            raise Fault("out_of_range", message, blame=blame, least=2, most=players.max)
        return teams

    @field_validator("refill_to")
    @classmethod
    def _within_a_hand(cls, size: int | None, info: ValidationInfo) -> int | None:
        dealt, blame = info.data.get("hand_size"), (("refill_to",), ("hand_size",))
        if size and dealt == "all":
            message = "'hand_size: all' leaves nothing to draw; remove 'refill_to'"
            raise Fault("needs_setting", message, blame=blame, needs="hand_size")
        if size and dealt and size > dealt:
            message = f"'refill_to' ({size}) is above 'hand_size' ({dealt}); change one of them"
            raise Fault("out_of_order", message, blame=blame, low=size, high=dealt)
        return size

    @field_validator("draw")
    @classmethod
    def _no_draws_from_a_deck_all_dealt(cls, draw: str, info: ValidationInfo) -> str:
        if info.data.get("hand_size") == "all" and draw != "never":
            message = "'hand_size: all' leaves nothing to draw; it needs 'draw: never'"
            raise Fault("needs_setting", message, blame=(("draw",), ("hand_size",)), needs="draw")
        return draw

    @property
    def table_sizes(self) -> tuple[int, ...]:
        """Each number of players that can start a game, lowest first."""
        return _table_sizes(self.players, self.teams)

    @property
    def usual_players(self) -> int:
        """The size of table for whoever names none."""
        return min(self.table_sizes, key=lambda size: abs(size - USUAL_PLAYERS))

    def team_of(self, seat: int) -> int:
        """In a game without teams, each seat is a team of its own."""
        return seat % self.teams if self.teams else seat


def _table_sizes(players: Players, teams: int | None) -> tuple[int, ...]:
    step = teams or 1
    return tuple(range(players.min + -players.min % step, players.max + 1, step))
