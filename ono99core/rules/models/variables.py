"""Each variable of the language, declared once: its type, range, places and words."""

from collections.abc import Callable
from enum import Enum, Flag, auto
from typing import TYPE_CHECKING, NamedTuple

from . import limits

if TYPE_CHECKING:
    from .ruleset import Ruleset

# The least and the most, where None is no bound.
Bounds = tuple[int | None, int | None]


class Place(Flag):
    """Where an expression stands. `CARD` is a card's effects and `playable_if`, or `after_card`."""

    CARD = auto()
    BUST = auto()
    CLAIM = auto()
    WHEN_OF_SAME = auto()


class Origin(Enum):
    """What gives a variable its value."""

    SITUATION = "the game as it is before the move"
    MOVE = "the card and the choice"
    OUTCOME = "what the move does to the total, and what its effects ask for"
    MOVER = "the mover's own tokens, or the deck"
    TABLE = "the whole table, once the move is done"


class VariableSpec(NamedTuple):
    """`words` is a noun phrase addressed to the mover, or for a truth value a clause.

    `bounds` gives, for an integer, a range that holds every value in any game of a ruleset.
    `counts` is, for a number of things, a sentence round the quantity, and the thing counted.
    A rule of play that reads a variable needs its `format`. A claim never does, but an engine
    that knows only format 1 refuses a claim with a variable that is `new_in_claims`.
    """

    kind: type
    origin: Origin
    places: Place
    words: str
    bounds: Callable[["Ruleset"], Bounds] = lambda _rules: (None, None)
    counts: tuple[str, str] | None = None
    format: int = 1
    new_in_claims: bool = False
    magnitude: int = limits.NUMBER.most


def _between(least: int | None, most: int | None) -> Callable[["Ruleset"], Bounds]:
    return lambda _rules: (least, most)


def _players_from(least: int) -> Callable[["Ruleset"], Bounds]:
    return lambda rules: (least, rules.players.max)


def _total_between_moves(rules: "Ruleset") -> Bounds:
    return rules.total.lowest, rules.total.highest


def _total_within_a_move(rules: "Ruleset") -> Bounds:
    stops = rules.total.below_floor == "stop"
    return rules.total.lowest if stops else -limits.TOTAL_BOUND, limits.TOTAL_BOUND


def _most_held(rules: "Ruleset") -> int:
    if rules.format == 1:
        return rules.hand_size_for(rules.players.min)
    return min(limits.HAND_SIZE.most, rules.deck_size)


def _copies(rules: "Ruleset") -> Bounds:
    """It is 0 only for the move `stuck`."""
    return 0, min(_most_held(rules), max(card.count for card in rules.cards))


def _tokens(rules: "Ruleset") -> Bounds:
    return 0, rules.tokens.max


def _all_tokens(rules: "Ruleset") -> Bounds:
    return 0, None if rules.tokens.max is None else rules.tokens.max * rules.players.max


def _points(rules: "Ruleset") -> Bounds:
    return (None, None) if rules.points else (0, 0)


_MOST = limits.MOST_PER_EFFECT
# A card's effects and `after_card` may each be full of the same effect.
_SUM = _between(0, 2 * limits.EFFECTS.most * _MOST)
_IN_A_MOVE = Place.CARD | Place.BUST | Place.CLAIM
_WITH_A_CARD = Place.CARD | Place.CLAIM
_ANYWHERE = _IN_A_MOVE | Place.WHEN_OF_SAME


def _before(
    words: str, bounds: Callable[["Ruleset"], Bounds], counts: tuple[str, str] | None = None
) -> VariableSpec:
    return VariableSpec(int, Origin.SITUATION, _ANYWHERE, words, bounds, counts)


def _claimed(
    origin: Origin, words: str, bounds: Callable[["Ruleset"], Bounds] | None = None
) -> VariableSpec:
    """A variable that only claims see: an integer if it has bounds, and else a truth value."""
    if bounds is None:
        return VariableSpec(bool, origin, Place.CLAIM, words)
    return VariableSpec(int, origin, Place.CLAIM, words, bounds)


_OF_FORMAT_1 = {
    "total": VariableSpec(
        int, Origin.OUTCOME, _IN_A_MOVE, "the total", _total_within_a_move
    )._replace(magnitude=limits.TOTAL_BOUND),
    "total_before": _before("the total before this card", _total_between_moves)._replace(
        magnitude=limits.TOTAL_BOUND
    ),
    "players_in": _before(
        "the number of players in", _players_from(2), ("there are {} in", "player")
    ),
    "owed": _before(
        "the number of cards you owe (this one included)",
        _between(1, _MOST),
        ("you owe {} (this one included)", "card"),
    ),
    "played": _before(
        "the number of cards you played earlier in this turn",
        _between(0, _MOST - 1),
        ("you played {} earlier in this turn", "card"),
    ),
    "card": VariableSpec(str, Origin.MOVE, _WITH_A_CARD, "the card"),
    "copies": _before(
        "the number of these you hold (this one included)",
        _copies,
        ("you hold {} of this kind (this one included)", "card"),
    )._replace(places=_WITH_A_CARD),
    # Its type is that of the card's choices, and only a card that has some puts it in scope.
    "choice": VariableSpec(object, Origin.MOVE, Place(0), "your choice", new_in_claims=True),
    "deck_size": _claimed(
        Origin.MOVER, "the number of cards in the deck", lambda r: (r.deck_size, r.deck_size)
    ),
    "skipped": _claimed(Origin.OUTCOME, "the number of players that the move skips", _SUM),
    "forced": _claimed(
        Origin.OUTCOME, "the number of cards that the move forces", _between(0, _MOST)
    ),
    "gained": _claimed(Origin.OUTCOME, "the number of tokens that the move wins you", _SUM),
    "lost": _claimed(Origin.OUTCOME, "the number of tokens that the move costs you", _SUM),
    "others_lost": _claimed(
        Origin.OUTCOME, "the number of tokens that the move costs every other player", _SUM
    ),
    "tokens_before": _claimed(Origin.MOVER, "your tokens before the move", _tokens),
    "tokens": _claimed(Origin.MOVER, "your tokens after the move", _tokens),
    "bust": _claimed(Origin.OUTCOME, "the move busts"),
    "reversed": _claimed(Origin.OUTCOME, "the move reverses the direction of play"),
    "round_ends": _claimed(Origin.OUTCOME, "the move asks for the round to end"),
    "eliminated": _claimed(Origin.MOVER, "you are out after the move"),
}

_OF_FORMAT_2 = {
    "held": _before(
        "the number of cards in your hand (this one included)",
        lambda rules: (1, _most_held(rules)),
        ("you hold {} (this one included)", "card"),
    ),
    "players_present": _before(
        "the number of players in this round",
        _players_from(2),
        ("there are {} in this round", "player"),
    ),
    "players_active": _before(
        "the number of players who still hold cards",
        _players_from(1),
        ("there are {} still holding cards", "player"),
    ),
    "cards_laid": _before(
        "the number of cards in the pile before this one",
        _between(0, limits.MOST_CARDS_LAID),
        ("the pile has {} before this one", "card"),
    ),
    "last_card": VariableSpec(str, Origin.SITUATION, _ANYWHERE, "the card laid before this one"),
    "attempted_total": VariableSpec(
        int,
        Origin.OUTCOME,
        Place.BUST | Place.CLAIM,
        "the total that the card would have made",
        _total_within_a_move,
        magnitude=limits.TOTAL_BOUND,
    ),
}

_NEW_FOR_CLAIMS = {
    "picks_next": _claimed(Origin.OUTCOME, "the move picks who goes next"),
    "turn_ends": _claimed(Origin.OUTCOME, "the move asks for your turn to end"),
    "discards_copies": _claimed(Origin.OUTCOME, "the move discards your other copies"),
    "eliminates": _claimed(Origin.OUTCOME, "the move asks for you to be out"),
    "wins": _claimed(Origin.OUTCOME, "the move puts every other player out"),
    "game_ends": _claimed(Origin.OUTCOME, "the move asks for the game to end"),
    "game_over": _claimed(Origin.TABLE, "the game is now over"),
    "new_round": _claimed(Origin.TABLE, "a new round was dealt"),
    "winners": _claimed(Origin.TABLE, "the number of winners", _players_from(0)),
    "players_in_after": _claimed(Origin.TABLE, "the number of players now in", _players_from(1)),
    "direction_before": _claimed(Origin.TABLE, "the direction before the move", _between(-1, 1)),
    "direction": _claimed(Origin.TABLE, "the direction now", _between(-1, 1)),
    "next_player": _claimed(
        Origin.TABLE, "the next player's place, clockwise", lambda r: (-1, r.players.max - 1)
    ),
    "next_owes": _claimed(
        Origin.TABLE, "the number of cards that the next player owes", _between(0, _MOST)
    ),
    "tokens_in_play": _claimed(Origin.TABLE, "all the players' tokens together", _all_tokens),
    "round": _claimed(Origin.TABLE, "the number of the round", _between(1, None)),
    "busts": _claimed(Origin.TABLE, "the number of times you have bust", _between(0, None)),
    "points_before": _claimed(Origin.TABLE, "your points before the move", _points),
    "points": _claimed(Origin.TABLE, "your points after the move", _points),
}

VARIABLES: dict[str, VariableSpec] = {
    **_OF_FORMAT_1,
    **{name: spec._replace(format=2, new_in_claims=True) for name, spec in _OF_FORMAT_2.items()},
    **{name: spec._replace(new_in_claims=True) for name, spec in _NEW_FOR_CLAIMS.items()},
}


def variables_in(place: Place) -> dict[str, type]:
    """The type of each variable that an expression may use there, `choice` aside."""
    return {name: spec.kind for name, spec in VARIABLES.items() if place in spec.places}
