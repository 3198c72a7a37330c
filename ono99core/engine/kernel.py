"""What a card asks for, as pure functions of a few small integers.

The game, the prover and the simulator all call these, so what is proved is what is played. Keep
them to integer arithmetic and branches, with no hashing or indexing by a number: the prover runs
them on symbols. Their answers are cached from outside.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_type_hints

from ..common import fold
from ..rules import EFFECTS, TOTAL_BOUND, Action, Branch, Card, Choice, Effect, Ruleset
from .json_schemas import object_shape, schema_of


class Situation(NamedTuple):
    """All that a card can know of the game, as it is before the move.

    `last_card` is a folded name, or empty if no card has been laid in this round.
    """

    total: int
    players_in: int
    owed: int
    played: int
    copies: int
    held: int
    players_present: int
    players_active: int
    cards_laid: int
    last_card: str


class Outcome(NamedTuple):
    """What a move does to the total, and what its effects ask for.

    `attempted_total` is where the card's own effects led: on a bust, the total that was not safe.
    `format` is the ruleset's, and the fields after it belong to format 2.
    """

    total: int
    attempted_total: int
    bust: bool = False
    reversed: bool = False
    skipped: int = 0
    forced: int = 0
    picks_next: bool = False
    turn_ends: bool = False
    discards_copies: bool = False
    gained: int = 0
    lost: int = 0
    others_lost: int = 0
    eliminates: bool = False
    wins: bool = False
    round_ends: bool = False
    game_ends: bool = False
    format: int = 1
    scored: int = 0
    drawn: int = 0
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
    names_player: bool = False
    refills: bool = False
    swaps_hands: bool = False
    sits_out: bool = False
    goes_again: bool = False
    resets_cards_laid: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The outcome as JSON data, with the fields that its ruleset's format has."""
        count = self._fields.index("format") if self.format == 1 else len(self)
        return {name: getattr(self, name) for name in self._fields[:count] if name != "format"}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        later = cls._fields[cls._fields.index("format") + 1 :]
        fields = {name: hint for name, hint in get_type_hints(cls).items() if name != "format"}

        def read(data: dict[str, Any]) -> Outcome:
            return cls(**data, format=2 if data.keys() & later else 1)

        return schema_of(cls, handler, object_shape(cls, fields, optional=later), read)


# The field of the outcome that an effect sets, or that adds up its amounts.
_FLAGS = {
    "pick_next": "picks_next",
    "end_turn": "turn_ends",
    "discard_copies": "discards_copies",
    "eliminate": "eliminates",
    "win": "wins",
    "end_round": "round_ends",
    "end_game": "game_ends",
    "refill": "refills",
    "swap_hands": "swaps_hands",
    "sit_out": "sits_out",
    "go_again": "goes_again",
    "reset_cards_laid": "resets_cards_laid",
}
_SUMS = {"skip": "skipped", "lose": "lost", "gain": "gained", "score": "scored", "draw": "drawn"}

# The fields of an outcome that effects have set so far.
_Asked = dict[str, Any]


def resolve(
    rules: Ruleset, card: Card | None, choice: Choice | None, situation: Situation
) -> Outcome:
    """Steps 1 and 2 of a move: runs the card, then a bust's effects or `after_card`.

    No card is the move `stuck`.
    """
    values, asked = _variables(card, choice, situation), {"total": situation.total}
    _run(rules, card.effects if card else (), asked, values)
    attempted = values["attempted_total"] = asked["total"]
    if card is None or attempted > rules.total.highest or attempted < rules.total.lowest:
        asked = {"total": situation.total, "bust": True, "turn_ends": True}
        _run(rules, rules.bust.effects, asked, values)
    else:
        _run(rules, rules.after_card, asked, values)
    total = _safe_total(rules, asked.pop("total"))
    return Outcome(total, attempted, format=rules.format, **asked)  # type: ignore[arg-type]


def playable(card: Card, choice: Choice | None, situation: Situation) -> bool:
    condition = card.playable_if
    return condition is None or bool(condition.evaluate(_variables(card, choice, situation)))


def legal_outcome(
    rules: Ruleset, card: Card, choice: Choice | None, situation: Situation
) -> Outcome | None:
    """The outcome of a card in the mover's hand, or None if it is not legal with that choice."""
    if not playable(card, choice, situation):
        return None
    outcome = resolve(rules, card, choice, situation)
    return outcome if rules.bust.voluntary or not outcome.bust else None


def legal_plays(
    rules: Ruleset, card: Card, situation: Situation
) -> Iterator[tuple[Choice | None, Outcome]]:
    """Each choice with which the card is legal, in order, with its outcome."""
    for choice in card.choices or (None,):
        if outcome := legal_outcome(rules, card, choice, situation):
            yield choice, outcome


def turned_up_total(rules: Ruleset, card: Card, situation: Situation) -> int:
    """The total once this card has been turned up after a deal."""
    choice, asked = card.choices[0] if card.choices else None, {"total": situation.total}
    _run(rules, card.effects, asked, _variables(card, choice, situation))
    return _safe_total(rules, asked["total"])


def _variables(card: Card | None, choice: Choice | None, situation: Situation) -> dict[str, Any]:
    return {
        **situation._asdict(),
        "total_before": situation.total,
        "card": fold(card.name) if card else None,
        "choice": fold(choice) if isinstance(choice, str) else choice,
    }


def _run(
    rules: Ruleset, effects: tuple[Effect, ...], asked: _Asked, values: dict[str, Any]
) -> None:
    for effect in effects:
        values["total"] = asked["total"]
        if isinstance(effect, Branch):
            branch = effect.then if effect.condition.evaluate(values) else effect.otherwise
            _run(rules, branch, asked, values)
            continue
        amount = effect.amount.evaluate(values) if effect.amount else 0
        spec = EFFECTS[effect.name]
        if spec.least is not None:
            amount = min(max(amount, spec.least), spec.most)
        _apply(rules, effect, amount, asked)


def _apply(rules: Ruleset, effect: Action, amount: int, asked: _Asked) -> None:
    match effect.name:
        case "add":
            asked["total"] = _bounded(rules, asked["total"] + amount)
        case "set":
            asked["total"] = _bounded(rules, amount)
        case "reverse":
            asked["reversed"] = not asked.get("reversed")
        case "force":
            asked["forced"] = amount
        case name if name in _SUMS:
            field = _SUMS[name] if effect.who == "mover" else f"{effect.who}_{_SUMS[name]}"
            asked[field] = asked.get(field, 0) + amount
        case name:
            asked[_FLAGS[name]] = True
    if effect.names_player:
        asked["names_player"] = True


def _bounded(rules: Ruleset, total: int) -> int:
    lowest = rules.total.lowest if rules.total.below_floor == "stop" else -TOTAL_BOUND
    return min(max(total, lowest), TOTAL_BOUND)


def _safe_total(rules: Ruleset, total: int) -> int:
    return min(max(total, rules.total.lowest), rules.total.highest)
