"""Each variable of the language, declared once: its type, range, places and words.

Those that a card reads from the table stand on the fields of `Situation`. Those that tell what an
effect asked for come from that effect's declaration.
"""

from collections.abc import Callable, Mapping
from enum import Enum, Flag, auto
from typing import Annotated, Any, NamedTuple, get_type_hints

from . import limits
from .declarations import EffectSpec, latest
from .outcome import EFFECTS

# The least and the most, where None is no bound.
Bounds = tuple[int | None, int | None]
# Gives them for a `Ruleset`, whose own model rests on this module.
_BoundsOf = Callable[[Any], Bounds]


class Place(Flag):
    """Where an expression stands. `CARD` is a card's effects and `playable_if`, or `after_card`."""

    CARD = auto()
    BUST = auto()
    CLAIM = auto()
    WHEN_OF_SAME = auto()


class Origin(Enum):
    """What gives a variable its value: the game as it is before the move, or the move."""

    SITUATION = auto()
    MOVE = auto()


class VariableSpec(NamedTuple):
    """`words` is a noun phrase addressed to the mover, or for a truth value a clause.

    `bounds` gives, for an integer, a range that holds every value in any game of a ruleset.
    `counts` is, for a number of things, a sentence round the quantity, and the thing counted.
    `since` is the first format in which a rule of play may read it. A claim may in any format.
    """

    kind: type
    origin: Origin
    places: Place
    words: str
    bounds: _BoundsOf = lambda _rules: (None, None)
    counts: tuple[str, str] | None = None
    since: int = 1
    magnitude: int = limits.NUMBER.most


def _between(least: int | None, most: int | None) -> _BoundsOf:
    return lambda _rules: (least, most)


def _players_from(least: int) -> _BoundsOf:
    return lambda rules: (least, rules.players.max)


def _tokens(rules: Any) -> Bounds:
    return 0, rules.tokens.max


def _all_tokens(rules: Any) -> Bounds:
    return 0, None if rules.tokens.max is None else rules.tokens.max * rules.players.max


def _points(rules: Any) -> Bounds:
    return (None, None) if rules.points else (0, 0)


_MOST = limits.MOST_PER_EFFECT
_IN_A_MOVE = Place.CARD | Place.BUST | Place.CLAIM
_WITH_A_CARD = Place.CARD | Place.CLAIM
_ANYWHERE = _IN_A_MOVE | Place.WHEN_OF_SAME


def _before(words: str, bounds: _BoundsOf, places: Place = _ANYWHERE, **more: Any) -> VariableSpec:
    return VariableSpec(int, Origin.SITUATION, places, words, bounds, **more)


class Situation(NamedTuple):
    """All that a card can know of the game, as it is before the move. Build one by name.

    A ruleset reads this `total` as `total_before`. `last_card` is a folded name, or empty if no
    card has been laid in this round. `copies` is 0 only for the move `stuck`.
    """

    total: Annotated[
        int,
        _before(
            "the total before this card",
            lambda rules: (rules.total.lowest, rules.total.highest),
            magnitude=limits.TOTAL_BOUND,
        ),
    ]
    players_in: Annotated[
        int,
        _before("the number of players in", _players_from(2), counts=("there are {} in", "player")),
    ]
    owed: Annotated[
        int,
        _before(
            "the number of cards you owe (this one included)",
            _between(1, _MOST),
            counts=("you owe {} (this one included)", "card"),
        ),
    ]
    played: Annotated[
        int,
        _before(
            "the number of cards you played earlier in this turn",
            _between(0, _MOST - 1),
            counts=("you played {} earlier in this turn", "card"),
        ),
    ]
    copies: Annotated[
        int,
        _before(
            "the number of these you hold (this one included)",
            lambda rules: (0, min(rules.most_held, max(card.count for card in rules.cards))),
            counts=("you hold {} of this kind (this one included)", "card"),
            places=_WITH_A_CARD,
        ),
    ]
    held: Annotated[
        int,
        _before(
            "the number of cards in your hand (this one included)",
            lambda rules: (1, rules.most_held),
            counts=("you hold {} (this one included)", "card"),
            since=2,
        ),
    ]
    players_present: Annotated[
        int,
        _before(
            "the number of players in this round",
            _players_from(2),
            counts=("there are {} in this round", "player"),
            since=2,
        ),
    ]
    players_active: Annotated[
        int,
        _before(
            "the number of players who still hold cards",
            _players_from(1),
            counts=("there are {} still holding cards", "player"),
            since=2,
        ),
    ]
    cards_laid: Annotated[
        int,
        _before(
            "the number of cards in the pile before this one",
            _between(0, limits.MOST_CARDS_LAID),
            counts=("the pile has {} before this one", "card"),
            since=2,
        ),
    ]
    last_card: Annotated[
        str,
        VariableSpec(str, Origin.SITUATION, _ANYWHERE, "the card laid before this one", since=2),
    ]
    stock_size: Annotated[
        int,
        _before(
            "the number of cards in the stock",
            lambda rules: (0, rules.deck_size),
            counts=("the stock has {}", "card"),
            since=3,
        ),
    ] = 0

    @classmethod
    def at_the_deal(cls, *, total: int, players: int, stock_size: int) -> "Situation":
        """What a card that is turned up knows. It has left the stock."""
        return cls(
            total=total,
            players_in=players,
            owed=1,
            played=0,
            copies=1,
            held=1,
            players_present=players,
            players_active=players,
            cards_laid=0,
            last_card="",
            stock_size=stock_size,
        )

    @classmethod
    def of(cls, variables: Mapping[str, Any]) -> "Situation":
        """From the variables of a move, named as a claim names them."""
        return cls._make(variables[name] for name in _OF_THE_SITUATION)


# The table has an attribute for each of these.
ON_THE_TABLE = tuple(name for name in Situation._fields if name != "copies")

_OF_THE_SITUATION: dict[str, VariableSpec] = {
    "total_before" if name == "total" else name: hint.__metadata__[0]
    for name, hint in get_type_hints(Situation, include_extras=True).items()
}


def _claimed(words: str, bounds: _BoundsOf | None = None) -> VariableSpec:
    """A variable that only claims see: an integer if it has bounds, and else a truth value."""
    if bounds is None:
        return VariableSpec(bool, Origin.MOVE, Place.CLAIM, words)
    return VariableSpec(int, Origin.MOVE, Place.CLAIM, words, bounds)


def _moving_total(places: Place, words: str, since: int = 1) -> VariableSpec:
    """Within a move, a total may be past the limit, and past a floor at which it does not stop."""
    most = limits.TOTAL_BOUND

    def bounds(rules: Any) -> Bounds:
        return rules.total.lowest if rules.total.below_floor == "stop" else -most, most

    return VariableSpec(int, Origin.MOVE, places, words, bounds, since=since, magnitude=most)


def _asked_by(effect: EffectSpec) -> VariableSpec:
    if effect.amount is None:
        return _claimed(effect.claimed)
    # A card's effects and `after_card` may each be full of the same effect.
    times = 1 if effect.amount.combine is latest else 2 * limits.EFFECTS.most
    bounds = _between(min(effect.least or 0, 0) * times, effect.most * times)
    return _claimed(effect.claimed, bounds)


VARIABLES: dict[str, VariableSpec] = {
    "total": _moving_total(_IN_A_MOVE, "the total"),
    **_OF_THE_SITUATION,
    "card": VariableSpec(str, Origin.MOVE, _WITH_A_CARD, "the card"),
    # Its type is that of the card's choices, and only a card that has some puts it in scope.
    "choice": VariableSpec(object, Origin.MOVE, Place(0), "your choice"),
    "attempted_total": _moving_total(
        Place.BUST | Place.CLAIM, "the total that the card would have made", since=2
    ),
    "bust": _claimed("the move busts"),
    **{effect.field: _asked_by(effect) for effect in EFFECTS.values() if effect.claimed},
    "deck_size": _claimed("the number of cards in the deck", lambda r: (r.deck_size, r.deck_size)),
    "tokens_before": _claimed("your tokens before the move", _tokens),
    "tokens": _claimed("your tokens after the move", _tokens),
    "eliminated": _claimed("you are out after the move"),
    "game_over": _claimed("the game is now over"),
    "new_round": _claimed("a new round was dealt"),
    "winners": _claimed("the number of winners", _players_from(0)),
    "players_in_after": _claimed("the number of players now in", _players_from(1)),
    "direction_before": _claimed("the direction before the move", _between(-1, 1)),
    "direction": _claimed("the direction now", _between(-1, 1)),
    "next_player": _claimed(
        "the next player's place, clockwise", lambda r: (-1, r.players.max - 1)
    ),
    "next_owes": _claimed("the number of cards that the next player owes", _between(0, _MOST)),
    "tokens_in_play": _claimed("all the players' tokens together", _all_tokens),
    "round": _claimed("the number of the round", _between(1, None)),
    "busts": _claimed("the number of times you have bust", _between(0, None)),
    "points_before": _claimed("your points before the move", _points),
    "points": _claimed("your points after the move", _points),
}


def variables_in(place: Place) -> dict[str, type]:
    """The type of each variable that an expression may use there, `choice` aside."""
    return {name: spec.kind for name, spec in VARIABLES.items() if place in spec.places}
