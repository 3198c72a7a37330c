"""A resolved ruleset: every setting, card and claim, checked and immutable."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Self, TypeVar, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from ...common import fold
from ..errors import Fault
from . import limits, scopes
from .cards import Card, check_distinct, choices_written, is_removed
from .claims import Claim
from .declarations import Touch
from .effects import Action, Branch, Effect, Effects, touches, walk_effects, write_effect
from .expressions import uses_of_variables
from .formats import format_needed, without_new_defaults
from .settings import RuleSettings

_T = TypeVar("_T")


def _at_most(limit: limits.Limit) -> BeforeValidator:
    def check(items: Any) -> Any:
        if isinstance(items, list | tuple):
            limit.check(sum(not is_removed(item) for item in items))
        return items

    return BeforeValidator(check)


def _distinct_claims(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    check_distinct("claim", (claim.name for claim in claims))
    return claims


class Ruleset(RuleSettings):
    """The rules of one adding game."""

    # pydantic does not copy, pickle or compare a slot.
    __slots__ = ("_derived",)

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
        if not isinstance(data, dict):
            return validate(data)
        data = {key: _as_data(value) for key, value in data.items()}
        with scopes.narrowed(**_scope_of(data)):
            rules = validate(data)
        # The format is worked out, whatever was declared; the model is not yet anyone else's.
        rules.__dict__["format"] = limits.NEWEST_FORMAT
        rules.__dict__["format"] = format_needed(without_new_defaults(rules.to_dict()))
        return rules

    @model_serializer(mode="wrap")
    def _in_its_format(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # With a return type, pydantic would give that as the schema in place of the fields.
        return without_new_defaults(serialize(self), self.format)

    @field_validator("cards")
    @classmethod
    def _playable_deck(cls, cards: tuple[Card, ...], info: ValidationInfo) -> tuple[Card, ...]:
        cards = tuple(card for card in cards if card.count)
        check_distinct("card", (card.name for card in cards))
        size = sum(card.count for card in cards)
        limits.DECK_SIZE.check(size)
        limits.RULESET_CHOICES.check(sum(len(card.choices or ()) for card in cards))
        if {"players", "hand_size"} <= info.data.keys():
            _check_deal(size, info.data)
        return cards

    @property
    def deck(self) -> tuple[str, ...]:
        """Every card's name, once for each copy, in ruleset order."""
        return tuple(card.name for card in self.cards for _ in range(card.count))

    @property
    def deck_size(self) -> int:
        return sum(card.count for card in self.cards)

    @property
    def most_held(self) -> int:
        """The most cards in a hand. A position may give any size, but for one of format 1."""
        if self.format == 1:
            return self.hand_size_for(self.players.min)
        return min(limits.MOST_HELD, self.deck_size)

    @property
    def refill_size(self) -> int:
        """How many cards a refill brings a hand up to."""
        return self.refill_to or self.hand_size_for(self.players.max)

    def hand_size_for(self, players_in: int) -> int:
        """How many cards each of that many players is dealt."""
        return self.deck_size // players_in if self.hand_size == "all" else self.hand_size

    def left_after_a_deal(self, players_in: int) -> int:
        """How many cards are not dealt to that many players."""
        return self.deck_size - players_in * self.hand_size_for(players_in)

    def turned_up_for(self, players_in: int) -> int:
        """How many of those are turned up."""
        left = self.left_after_a_deal(players_in)
        return left if self.turn_up == "rest" else min(self.turn_up, left)

    def derived(self, make: Callable[[Self], _T]) -> _T:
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


def _as_data(value: Any, in_list: bool = False) -> Any:
    """A part that comes as a model is checked afresh: it may be a copy, or another ruleset's."""
    if isinstance(value, BaseModel):
        return value.model_dump(warnings=False)
    if isinstance(value, list | tuple) and not in_list:
        return [_as_data(item, in_list=True) for item in value]
    return write_effect(value) if isinstance(value, Action) else value


def _scope_of(data: dict[str, Any]) -> dict[str, Any]:
    """What the expressions and effects need to know of a ruleset that has not been checked yet."""
    scope = {
        "has_points": data.get("points") is not None,
        "deals_all": data.get("hand_size") == "all",
    }
    if not isinstance(data.get("cards"), list | tuple):
        return scope
    cards = [c for c in data["cards"] if isinstance(c, dict) and isinstance(c.get("name"), str)]
    named = {fold(card["name"]): card for card in cards if not is_removed(card)}
    names = {folded: str(card["name"]) for folded, card in named.items()}
    return {
        **scope,
        "words": {"card": names, "last_card": {**names, "": "''"}},
        "choices": {
            folded: choices_written(named[folded])
            for folded in list(named)[: limits.CARD_KINDS.most]
        },
    }


def _check_deal(size: int, settings: dict[str, Any]) -> None:
    players, hand_size = settings["players"].max, settings["hand_size"]
    blame = (("hand_size",), ("players", "max"), ("cards",))
    if hand_size == "all":
        # Whatever the table's size at first, a round may be dealt to the last two players.
        if size // 2 > limits.HAND_SIZE.most:
            message = (
                f"'hand_size: all' would deal {size // 2} cards each to two players, and a hand "
                f"holds {limits.HAND_SIZE.most}; use fewer cards, or give 'hand_size' a number"
            )
            raise Fault(
                limits.HAND_SIZE.code, message, blame=blame[::2], most=limits.HAND_SIZE.most
            )
        least, need, advice = players, f"{players} players need one each", ""
    else:
        dealt = players * hand_size
        keeps_one = settings.get("draw") != "never" and bool(settings.get("reshuffle", True))
        least, advice = dealt + keeps_one, "'hand_size' or "
        need = f"{players} players with hands of {hand_size} need "
        need += f"more than {dealt}" if keeps_one else str(dealt)
    if size < least:
        message = f"the deck has {size} cards, but {need}; add cards, or lower {advice}"
        message += "the 'max' of 'players'"
        raise Fault("deck_too_small", message, blame=blame, cards=size, least=least)


def _hash_of_fields(rules: Ruleset) -> int:
    return hash(tuple(value for _, value in rules))


def rules_of_play(rules: Ruleset, is_named: bool = False) -> dict[str, Any]:
    """The resolved ruleset less its claims and colours, and its title unless it `is_named`."""
    data = rules.to_dict()
    cards = [{key: card[key] for key in card if key != "color"} for card in data["cards"]]
    title = {} if is_named else {"name": "", "description": ""}
    return {**data, **title, "cards": cards, "claims": []}


def all_effects(rules: Ruleset) -> Iterator[Effect]:
    """Every effect that the ruleset holds, wherever it stands."""
    for effects in (*(card.effects for card in rules.cards), rules.after_card, rules.bust.effects):
        yield from walk_effects(effects)


def touched_by(rules: Ruleset) -> Touch:
    """All that the ruleset's effects touch, whether or not a game can come to them."""
    return touches(all_effects(rules))


def hands_stay_full(rules: Ruleset) -> bool:
    """Whether, from a deal, all who are in hold `hand_size` cards at the start of every turn."""
    harmless = Touch.TOTAL | Touch.TURN_ORDER | Touch.CARDS_OWED | Touch.PILE_COUNT | Touch.LASTING
    is_refilled = rules.draw != "never" and bool(rules.reshuffle) and not rules.refill_to
    return is_refilled and touched_by(rules) in harmless | Touch.DISCARDING


def may_be_stuck(rules: Ruleset) -> bool:
    """Whether any card can be illegal, so that a hand of them might have no move."""
    return not rules.bust.voluntary or any(card.playable_if for card in rules.cards)


def variables_read(rules: Ruleset) -> frozenset[str]:
    """The variables on which play depends; claims do not count."""
    return frozenset(constants_compared(rules))


def constants_compared(rules: Ruleset) -> dict[str, frozenset[int | str] | None]:
    """For each variable on which play depends, the constants that it is compared with.

    It has None in place of them if it is also used in any other way.
    """
    expressions = [card.playable_if for card in rules.cards]
    expressions += [e.condition if isinstance(e, Branch) else e.amount for e in all_effects(rules)]
    found: dict[str, frozenset[int | str] | None] = {}
    for expression in filter(None, expressions):
        for name, constants in uses_of_variables(expression.tree):
            known = found.get(name, frozenset())
            found[name] = None if known is None or constants is None else known | constants
    return found
