"""A resolved ruleset: every setting, card and claim, checked and immutable."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ...common import fold, quote
from ..errors import Fault, Problem
from . import limits, scopes
from .effects import Action, Branch, Effect, Effects, walk_effects
from .expressions import Expression
from .fields import (
    STUCK,
    Condition,
    Integer,
    Model,
    Name,
    OptionalInteger,
    Prose,
    Truth,
    as_integer,
    at_least,
    expected,
    integer,
    name,
    one_of,
    read_by,
)
from .parser import parse_expression

Choice = int | str

USUAL_PLAYERS = 4

_T = TypeVar("_T")


def _in_order(section: str, settings: Model, low: str, high: str) -> None:
    lower, higher = getattr(settings, low), getattr(settings, high)
    if lower is not None and higher is not None and lower > higher:
        message = f"'{low}' ({lower}) is above '{high}' ({higher}); change one of them"
        blame = ((section, low), (section, high)) if section else ()
        raise Fault("out_of_order", message, blame=blame)


class Players(Model):
    """How many can play."""

    min: Annotated[Integer, at_least(2, limits.PLAYERS)] = Field(description="The fewest players.")
    max: Annotated[Integer, at_least(2, limits.PLAYERS)] = Field(description="The most players.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _in_order("players", self, "min", "max")
        return self


class Total(Model):
    """The running total."""

    start: Integer = Field(default=0, description="The total when a round starts.")
    limit: Integer = Field(description="The highest safe total; anything above it is a bust.")
    floor: OptionalInteger = Field(
        default=None, description="The lowest that the total goes, or none."
    )

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        _in_order("total", self, "floor", "start")
        _in_order("total", self, "start", "limit")
        return self

    @property
    def below_floor(self) -> str:
        return "stop"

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
        _in_order("tokens", self, "start", "max")
        if self.eliminated == "at_zero" and self.start == 0:
            message = "'at_zero' needs at least one token; raise 'start', or use 'at_next_loss'"
            raise Fault("no_tokens", message, blame=(("tokens", "start"), ("tokens", "eliminated")))
        return self


class Bust(Model):
    """What happens when the total goes above the limit, or a player has no legal card."""

    voluntary: Truth = Field(
        default=True, description="Whether a player may choose a card that busts."
    )
    effects: Effects = Field(
        default_factory=lambda: (Action("lose", parse_expression("1")), Action("end_round")),
        description="What a bust does. By default: [lose: 1, end_round].",
    )

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        with scopes.narrowed(place="the effects of a bust", variables=scopes.BUST):
            return validate(data)


class ChoiceRange(Model):
    """Every integer from min to max."""

    min: Integer = Field(description="The lowest choice.")
    max: Integer = Field(description="The highest choice.")


def _read_choices(value: object) -> tuple[Choice, ...] | None:
    if value is None:
        return None
    if isinstance(value, dict):
        span = ChoiceRange.model_validate(value)
        _in_order("", span, "min", "max")
        limits.CARD_CHOICES.check(span.max - span.min + 1)
        return tuple(range(span.min, span.max + 1))
    if not isinstance(value, list | tuple):
        raise expected("a list such as [1, 11], or a range such as {min: 0, max: 9}", value)
    limits.CARD_CHOICES.check(len(value))
    choices = tuple(name(item) if as_integer(item) is None else integer(item) for item in value)
    if len(set(map(type, choices))) != 1:
        raise Fault("bad_choices", "list one or more choices: all whole numbers, or all words")
    _distinct("choice", map(str, choices))
    return choices


def _distinct(what: str, names: Iterator[str]) -> None:
    seen = set()
    for each in names:
        if fold(each) in seen:
            raise Fault(f"repeated_{what}", f"the {what} {quote(each)} is there twice; keep one")
        seen.add(fold(each))


class Card(Model):
    """One kind of card."""

    name: Name = Field(description="The card's name.")
    count: Annotated[Integer, at_least(0, limits.DECK_SIZE)] = Field(
        description="How many the deck holds; 0 removes the card."
    )
    description: Prose = Field(default="", description="A note on the card, for the rulebook.")
    choices: Annotated[tuple[Choice, ...] | None, read_by(_read_choices, "choices")] = Field(
        default=None, description="What the player chooses among; effects read it as 'choice'."
    )
    playable_if: Condition | None = Field(default=None, description="When the card may be played.")
    effects: Effects = Field(description="What the card does, in order; [] does nothing.")

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        variables, words = dict(scopes.CARD), dict(scopes.current_scope().words)
        try:
            if choices := _read_choices(data.get("choices") if isinstance(data, dict) else None):
                variables["choice"] = type(choices[0])
                words["choice"] = {fold(word): word for word in choices if isinstance(word, str)}
        except ValueError:  # Reported when the field itself is read.
            variables["choice"] = object
        with scopes.narrowed(place="a card", variables=variables, words=words):
            return validate(data)


def _read_pair(value: object) -> tuple[str, str] | None:
    if value is None:
        return None
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise expected("exactly two cards, as in [reverse, hold]", value)
    first, second = map(name, value)
    scopes.check_word("card", first)
    scopes.check_word("card", second)
    return first, second


class Claim(Model):
    """A statement about every game of the ruleset, for 'ono99 verify' to prove or refute."""

    name: Prose = Field(description="The claim in words.")
    always: Condition | None = Field(default=None, description="True of every move.")
    never: Condition | None = Field(default=None, description="True of no move.")
    possible: Condition | None = Field(default=None, description="True of some move of some game.")
    same: Annotated[tuple[str, str] | None, read_by(_read_pair, "pair")] = Field(
        default=None, description="Two cards that can be played alike, with the same outcome."
    )
    when: Condition | None = Field(
        default=None, description="Narrows the moves that the claim is about."
    )

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        cards = scopes.current_scope().words.get("card")
        words = {"card": {**cards, STUCK: STUCK}} if cards else {}
        if isinstance(data, dict) and data.get("same") is not None:
            scope = scopes.narrowed(place="a 'when' beside 'same'", variables=scopes.TURN)
        else:
            scope = scopes.narrowed(variables=scopes.CLAIM, words=words)
        with scope:
            claim = validate(data)
        if [claim.always, claim.never, claim.possible, claim.same].count(None) != 3:
            message = "a claim needs exactly one of 'always', 'never', 'possible' and 'same'"
            raise Fault("bad_claim", message)
        return claim


def is_removed(card: object) -> bool:
    """Whether a card that has not been checked yet has a count of 0."""
    return isinstance(card, dict) and as_integer(card.get("count")) == 0


def _at_most(limit: limits.Limit) -> BeforeValidator:
    def check(items: Any) -> Any:
        if isinstance(items, list | tuple):
            limit.check(sum(not is_removed(item) for item in items))
        return items

    return BeforeValidator(check)


def check_format(value: object) -> int:
    number = integer(value)
    if number > limits.FORMAT:
        message = f"format {number} is newer than this release reads; upgrade ono99core"
        raise Fault("unknown_format", message)
    if number < 1:
        raise Fault("unknown_format", f"there is no format {number}; write 'format: 1'")
    return number


def _distinct_claims(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    _distinct("claim", (claim.name for claim in claims))
    return claims


class Ruleset(Model):
    """The rules of one adding game."""

    # pydantic does not copy, pickle or compare a slot.
    __slots__ = ("_derived",)

    format: Annotated[Literal[1], BeforeValidator(check_format)] = Field(
        default=1, description="The version of the ruleset language."
    )
    name: Prose = Field(default="untitled", description="The game's name; by default, the file's.")
    description: Prose = Field(default="", description="A line or two about the game.")
    players: Players = Field(description="The fewest and the most players.")
    hand_size: Annotated[Integer, at_least(1, limits.HAND_SIZE)] = Field(
        description="The cards dealt to each player."
    )
    draw: Annotated[Literal["after_card", "after_turn"], one_of("after_card", "after_turn")] = (
        Field(default="after_card", description="When the mover refills their hand.")
    )
    next_starter: Annotated[
        Literal["rotate", "loser", "after_loser"], one_of("rotate", "loser", "after_loser")
    ] = Field(default="rotate", description="Who opens the next round.")
    total: Total = Field(description="The running total and its limit.")
    tokens: Tokens = Field(
        default_factory=Tokens, description="How many tokens players have, and when they are out."
    )
    bust: Bust = Field(default_factory=Bust, description="What going above the limit does.")
    cards: Annotated[tuple[Card, ...], _at_most(limits.CARD_KINDS)] = Field(
        description="The deck. Hands and moves are listed in this order."
    )
    after_card: Effects = Field(
        default=(), description="Effects after every card that does not bust."
    )
    claims: Annotated[
        tuple[Claim, ...], _at_most(limits.CLAIMS), AfterValidator(_distinct_claims)
    ] = Field(default=(), description="Statements for 'ono99 verify' to prove or refute.")

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        cards = data.get("cards") if isinstance(data, dict) else None
        if not isinstance(cards, list | tuple):
            return validate(data)
        names = [c.get("name") for c in cards if isinstance(c, dict) and not is_removed(c)]
        known = {fold(each): str(each) for each in names if isinstance(each, str)}
        with scopes.narrowed(words={"card": known}):
            return validate(data)

    @field_validator("cards")
    @classmethod
    def _playable_deck(cls, cards: tuple[Card, ...], info: ValidationInfo) -> tuple[Card, ...]:
        cards = tuple(card for card in cards if card.count)
        _distinct("card", (card.name for card in cards))
        size = sum(card.count for card in cards)
        limits.DECK_SIZE.check(size)
        limits.RULESET_CHOICES.check(sum(len(card.choices or ()) for card in cards))
        players, hand_size = info.data.get("players"), info.data.get("hand_size")
        if players and hand_size and size <= players.max * hand_size:
            raise Fault(
                "deck_too_small",
                f"the deck has {size} cards, but {players.max} players with hands of {hand_size} "
                f"need more than {players.max * hand_size}; add cards, or lower 'hand_size' "
                "or the 'max' of 'players'",
                blame=(("hand_size",), ("players", "max"), ("cards",)),
            )
        return cards

    @property
    def deck(self) -> tuple[str, ...]:
        """Every card's name, once for each copy, in ruleset order."""
        return tuple(card.name for card in self.cards for _ in range(card.count))

    @property
    def deck_size(self) -> int:
        return sum(card.count for card in self.cards)

    @property
    def points(self) -> None:
        return None

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What in the ruleset is valid, but hardly as its author meant."""
        return ()

    def hand_size_for(self, players_in: int) -> int:
        """How many cards each of that many players is dealt."""
        return self.hand_size

    def derived(self, make: Callable[["Ruleset"], _T]) -> _T:
        """`make(self)`, worked out once and kept for as long as this object is.

        `make` is the key, so give a function or class that is defined once, and no lambda.
        """
        try:
            kept = object.__getattribute__(self, "_derived")
        except AttributeError:
            object.__setattr__(self, "_derived", kept := {})
        if make not in kept:
            kept.setdefault(make, make(self))
        return cast(_T, kept[make])

    def to_dict(self) -> dict[str, Any]:
        """The resolved ruleset, as JSON data."""
        return self.model_dump(mode="json")

    def __hash__(self) -> int:
        return self.derived(_hash_of_fields)


def _hash_of_fields(rules: Ruleset) -> int:
    return hash(tuple(value for _, value in rules))


def all_effects(rules: Ruleset) -> Iterator[Effect]:
    """Every effect that the ruleset holds, wherever it stands."""
    for effects in (*(card.effects for card in rules.cards), rules.after_card, rules.bust.effects):
        yield from walk_effects(effects)


def variables_read(rules: Ruleset) -> frozenset[str]:
    """The variables on which play depends; claims do not count."""
    expressions: list[Expression | None] = [card.playable_if for card in rules.cards]
    expressions += [e.condition if isinstance(e, Branch) else e.amount for e in all_effects(rules)]
    return frozenset().union(*(expression.variables for expression in expressions if expression))


def usual_players(least: int, most: int) -> int:
    """The size of table in that range for whoever names none."""
    return min(max(USUAL_PLAYERS, least), most)
