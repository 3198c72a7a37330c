"""Each effect of the language, declared once: on the field of `Outcome` that it sets."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

from ...common.json_schemas import object_shape, schema_of
from .declarations import WHO, Amount, EffectSpec, Touch, Words, fact, latest, quantity
from .limits import MOST_POINTS_PER_EFFECT

_ADD = EffectSpec(
    "add",
    Touch.TOTAL,
    clause="L2.2",
    called="an addition",
    words=Words("adds {amount} to the total"),
    words_below_zero=Words("takes {amount} off the total"),
    amount=Amount(least=None),
)
_SET = EffectSpec(
    "set",
    Touch.TOTAL,
    clause="L2.2",
    called="setting the total",
    words=Words("sets the total to {amount}"),
    amount=Amount(least=None, combine=latest),
)


def _effect(*declaration: Any, **more: Any) -> Any:
    """A field with its `EffectSpec`. One that `takes_who` needs a plain field for each other."""
    spec = EffectSpec(*declaration, **more)
    return field(default=0 if spec.amount else False, metadata={"effects": [spec]})


@dataclass(frozen=True, init=False)
class Outcome:
    """What a move does to the total, and what its effects ask for. Read it by field name.

    `attempted_total` is where the card's own effects led: on a bust, the total that was not safe.
    `format` is the ruleset's, and decides only what `to_dict` holds.
    """

    _fields: ClassVar[tuple[str, ...]]

    total: int = field(metadata={"effects": [_ADD, _SET]})
    attempted_total: int
    bust: bool = False

    # The gravest come first, since a move is told, and a card gets its face, in this order.
    wins: bool = _effect(
        "win",
        Touch.ELIMINATION | Touch.GAME_END,
        clause="L2.13",
        called="an outright win",
        words=Words("wins you the game", fact("wins the game outright")),
        face=("gold", "emoji_events"),
        claimed="the move puts every other player out",
    )
    eliminates: bool = _effect(
        "eliminate",
        Touch.ELIMINATION,
        clause="L2.12",
        called="an outright elimination",
        words=Words("puts you out of the game", fact("puts its player out of the game")),
        face=("black", "dangerous"),
        claimed="the move asks for you to be out",
    )
    lost: int = _effect(
        "lose",
        Touch.TOKEN_LOSS,
        clause="L2.9",
        called="a loss",
        words=Words(
            "costs {player} {amount}",
            quantity("costs {count} token", "costs {count} tokens", label="lose {count} token{s}"),
            quantity(
                "costs {player} {count} token",
                "costs {player} {count} tokens",
                label="{player} lose{verb_s} {count} token{s}",
            ),
        ),
        face=("black", "remove_circle"),
        amount=Amount("token"),
        claimed="the number of tokens that the move costs you",
        takes_who=True,
    )
    gained: int = _effect(
        "gain",
        Touch.TOKEN_GAIN,
        clause="L2.11",
        called="a gain",
        words=Words(
            "gives {player} {amount}",
            quantity("earns {count} token", "earns {count} tokens", label="gain {count} token{s}"),
            quantity(
                "gives {player} {count} token",
                "gives {player} {count} tokens",
                label="{player} gain{verb_s} {count} token{s}",
            ),
        ),
        face=("gold", "add_circle"),
        amount=Amount("token"),
        claimed="the number of tokens that the move wins you",
        takes_who=True,
    )
    scored: int = _effect(
        "score",
        Touch.POINTS,
        clause="L13.10",
        called="points",
        words=Words(
            "gives {player} {amount}",
            quantity("scores {count} point", "scores {count} points", label="score {count}"),
            quantity(
                "gives {player} {count} point",
                "gives {player} {count} points",
                label="{player} score{verb_s} {count}",
            ),
        ),
        words_below_zero=Words(
            "costs {player} {amount}",
            quantity("costs {count} point", "costs {count} points", label="score -{count}"),
            quantity(
                "costs {player} {count} point",
                "costs {player} {count} points",
                label="{player} score{verb_s} -{count}",
            ),
        ),
        face=("gold", "star"),
        amount=Amount("point", -MOST_POINTS_PER_EFFECT, MOST_POINTS_PER_EFFECT),
        since=2,
        takes_who=True,
        needs_points=True,
    )
    drawn: int = _effect(
        "draw",
        Touch.DRAWING,
        clause="L13.11",
        called="a draw",
        words=Words(
            "makes {player} draw {amount}",
            quantity("draws {count} more card", "draws {count} more cards", label="draw {count}"),
            quantity(
                "deals {player} {count} card",
                "deals {player} {count} cards",
                label="{player} draw{verb_s} {count}",
            ),
        ),
        face=("orange", "post_add"),
        amount=Amount("card"),
        since=2,
        takes_who=True,
    )
    sits_out: bool = _effect(
        "sit_out",
        Touch.PRESENCE,
        clause="L13.14",
        called="sitting out",
        words=Words(
            "puts you out of this round",
            fact("puts its player out of the round", label="you sit out"),
        ),
        face=("black", "logout"),
        since=2,
    )

    others_lost: int = _effect(
        "others_lose",
        Touch.TOKEN_LOSS,
        clause="L2.10",
        called="a loss for the others",
        words=Words("costs every other player {amount}"),
        face=("pink", "bolt"),
        amount=Amount("token"),
        claimed="the number of tokens that the move costs every other player",
    )
    others_gained: int = 0
    others_scored: int = 0
    others_drawn: int = 0
    previous_lost: int = 0
    previous_gained: int = 0
    previous_scored: int = 0
    previous_drawn: int = 0
    next_lost: int = 0
    next_gained: int = 0
    next_scored: int = 0
    next_drawn: int = 0
    chosen_lost: int = 0
    chosen_gained: int = 0
    chosen_scored: int = 0
    chosen_drawn: int = 0

    game_ends: bool = _effect(
        "end_game",
        Touch.GAME_END,
        clause="L2.15",
        called="an outright end of the game",
        words=Words("ends the game", fact("ends the game")),
        face=("black", "sports_score"),
        claimed="the move asks for the game to end",
        overruled_by="wins",
    )
    round_ends: bool = _effect(
        "end_round",
        Touch.ROUND_END,
        clause="L2.14",
        called="an end of the round",
        words=Words("ends the round", fact("ends the round")),
        face=("black", "flag"),
        claimed="the move asks for the round to end",
    )
    reversed: bool = _effect(
        "reverse",
        Touch.DIRECTION,
        clause="L2.3",
        called="a reverse",
        words=Words("reverses the direction of play", fact("reverses play", label="reverses")),
        face=("violet", "sync"),
        claimed="the move reverses the direction of play",
        toggles=True,
    )
    swaps_hands: bool = _effect(
        "swap_hands",
        Touch.SWAPPING,
        clause="L13.13",
        called="a swap of hands",
        words=Words(
            "swaps your hand with that of a player you choose (if you both hold cards)",
            fact("swaps hands with {player}", label="swaps hands"),
        ),
        face=("pink", "swap_horiz"),
        since=2,
        names_player=True,
        needs_card=True,
    )
    picks_next: bool = _effect(
        "pick_next",
        Touch.NEXT_MOVER,
        clause="L2.6",
        called="a pick",
        words=Words(
            "lets you pick another player to go next",
            fact("gives {player} the next turn", label="picks next"),
        ),
        face=("pink", "ads_click"),
        claimed="the move picks who goes next",
        names_player=True,
        needs_card=True,
        overruled_by="goes_again",
    )
    goes_again: bool = _effect(
        "go_again",
        Touch.NEXT_MOVER,
        clause="L13.15",
        called="going again",
        words=Words("gives you another turn", fact("earns another turn", label="go again")),
        face=("orange", "replay"),
        since=2,
    )
    skipped: int = _effect(
        "skip",
        Touch.NEXT_MOVER,
        clause="L2.4",
        called="a skip",
        words=Words(
            "skips {amount}",
            quantity("skips {count} player", "skips {count} players", label="skips {count}"),
        ),
        face=("orange", "skip_next"),
        amount=Amount("player"),
        claimed="the number of players that the move skips",
    )
    forced: int = _effect(
        "force",
        Touch.CARDS_OWED,
        clause="L2.5",
        called="a force",
        words=Words(
            "makes the next player owe {amount}",
            quantity(
                "makes the next player owe {count} card",
                "makes the next player owe {count} cards",
                label="next owes {count}",
            ),
        ),
        face=("orange", "library_add"),
        amount=Amount("card", least=1, combine=latest),
        claimed="the number of cards that the move forces",
    )
    turn_ends: bool = _effect(
        "end_turn",
        Touch.CARDS_OWED,
        clause="L2.7",
        called="an early end of the turn",
        words=Words("ends your turn at once", fact("ends the turn", label="ends your turn")),
        claimed="the move asks for your turn to end",
        overruled_by="bust",
    )
    discards_copies: bool = _effect(
        "discard_copies",
        Touch.DISCARDING,
        clause="L2.8",
        called="discarding copies",
        words=Words(
            "discards your other cards of this kind with it",
            fact("discards the card's copies too", label="with its copies"),
        ),
        face=("black", "filter_none"),
        claimed="the move discards your other copies",
        needs_card=True,
    )
    refills: bool = _effect(
        "refill",
        Touch.DRAWING,
        clause="L13.12",
        called="a refill",
        words=Words("makes everyone draw until they hold {hand}", fact("refills every hand")),
        face=("orange", "post_add"),
        since=2,
        needs_hand_size=True,
    )
    resets_cards_laid: bool = _effect(
        "reset_cards_laid",
        Touch.PILE_COUNT,
        clause="L13.16",
        called="a reset of the cards laid",
        words=Words(
            "starts a new pile", fact("restarts the count of cards laid", label="restarts the pile")
        ),
        since=2,
    )

    names_player: bool = False
    format: int = 1

    def __init__(self, *values: Any, **named: Any) -> None:
        # Most moves ask for little, so a field that is not given stays at the class's default.
        vars(self).update(zip(self._fields, values, strict=False), **named)

    def __iter__(self) -> Iterator[Any]:
        return iter(_values(self))

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, _values(self), strict=True))

    def _replace(self, **changes: Any) -> "Outcome":
        return Outcome(**vars(self) | changes)

    def in_effect(self) -> "Outcome":
        """This outcome, less what is overruled, or comes to nothing because the round ends."""
        ends_game = self.game_ends or self.wins
        void = {
            name: getattr(Outcome, name)
            for name, (effect, _) in ASKED.items()
            if (effect.overruled_by and getattr(self, effect.overruled_by))
            or ((ends_game or self.round_ends) and not effect.outlasts_round)
            or (ends_game and effect.touches is Touch.ROUND_END)
        }
        return self._replace(**void)

    @property
    def asks_who_is_next(self) -> bool:
        """Whether the player that the move names is the next to move."""
        return self.in_effect().picks_next

    def to_dict(self) -> dict[str, Any]:
        """The outcome as JSON data, with the fields that its ruleset's format has."""
        return {name: getattr(self, name) for name in _json_fields(self.format)}

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, handler: Any) -> Any:
        kinds = {each.name: each.type for each in fields(cls) if each.name != "format"}
        later = kinds.keys() - _json_fields(1)

        def read(data: dict[str, Any]) -> Outcome:
            return cls(**data, format=2 if data.keys() & later else 1)

        return schema_of(cls, handler, object_shape(cls, kinds, optional=later), read)


class Asked(NamedTuple):
    """The effect that sets a field of the outcome, and for whom."""

    effect: EffectSpec
    who: str


Outcome._fields = tuple(each.name for each in fields(Outcome))
_values = attrgetter(*Outcome._fields)

EFFECTS: dict[str, EffectSpec] = {
    spec.name: replace(spec, field=each.name)
    for each in fields(Outcome)
    for spec in each.metadata.get("effects", ())
}
_BY_FIELD = {spec.field: Asked(spec, "mover") for spec in EFFECTS.values()} | {
    spec.field_for(who): Asked(spec, who)
    for spec in EFFECTS.values()
    if spec.takes_who
    for who in WHO
}
ASKED = {name: _BY_FIELD[name] for name in Outcome._fields if name in _BY_FIELD and name != "total"}


def fields_touching(touches: Touch) -> tuple[str, ...]:
    """The fields of an outcome whose effects touch any of these. The total is never among them."""
    return tuple(name for name, (effect, _) in ASKED.items() if effect.touches & touches)


def fields_beyond(allowed: Touch) -> tuple[str, ...]:
    """The fields whose effects touch anything else."""
    return fields_touching(~allowed)


@cache
def _json_fields(format: int) -> tuple[str, ...]:
    """Format 2 added `who`, and with it `names_player`."""
    if format > 1:
        later = {name for name, (effect, _) in ASKED.items() if effect.since > format}
        return tuple(name for name in Outcome._fields if name not in {*later, "format"})
    first = {"attempted_total", "bust", *(e.field for e in EFFECTS.values() if e.since == 1)}
    return tuple(name for name in Outcome._fields if name in first)
