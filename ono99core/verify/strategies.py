"""Hypothesis strategies for rulesets and games, for this suite and for your own tests."""

from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ..engine import REFEREE, Game, Move
from ..rules import (
    EFFECTS,
    FORFEIT,
    NEWEST_FORMAT,
    STUCK,
    VARIABLES,
    WHO,
    Place,
    Ruleset,
    Touch,
    rules_from_dict,
    settings_to_choose,
)

__all__ = ["games", "rulesets"]

_Data = dict[str, Any]
# Gives an integer from the first to the second, as `random.randint` does.
_Integers = Callable[[int, int], int]

_PICKS_A_RULESET, _PICKS_A_CLAIM = 400, 30
_NAMES = ("a", "7", "-3", "Wild", "two words", "\xe9")
_CHOICES: list[Any] = [*[None] * 5, [1, -2], {"min": 0, "max": 2}, ["up", "Down"]]
_FORMULAS = ("{}", "-{}", "{} + 1", "2 - {}", "{} * 2", "{} // 2", "{} % 3", "({} - 4) % 5")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MARKS = ("[3]", "[-1, 2, 5]", "multiples of 2", "multiples of 3")
# The effects that cut a game short are the rarest, so that games get somewhere.
_CUTS_SHORT = Touch.ELIMINATION | Touch.PRESENCE | Touch.ROUND_END | Touch.GAME_END
_USUAL_BUSTS: tuple[list[Any], ...] = (*[[{"lose": 1}, "end_round"]] * 2, ["eliminate"], [])


class _Picker:
    def __init__(self, integer: _Integers) -> None:
        self.integer = integer

    def pick(self, options: Sequence[Any]) -> Any:
        return options[self.integer(0, len(options) - 1)]


class _Writer(_Picker):
    """Draws the expressions and effects that are in scope at one place in a ruleset.

    They keep to a `format`; `barred` names effects to avoid.
    """

    def __init__(
        self,
        integer: _Integers,
        place: Place,
        cards: Sequence[str],
        format: int,
        barred: Sequence[str] = (),
    ) -> None:
        super().__init__(integer)
        kinds = {
            name: spec.kind
            for name, spec in VARIABLES.items()
            if place in spec.places and spec.since <= format
        }
        is_new = self.is_new = format > 1
        self.has_card = "card" in kinds
        self.numbers = [name for name, kind in kinds.items() if kind is int]
        self.truths = [name for name, kind in kinds.items() if kind is bool]
        self.has_marks = is_new and "total" in kinds
        if self.has_card:
            self.truths += [f"card == '{card}'" for card in cards[:3]]
            self.truths.append(f"card not in ['{cards[0]}', '{cards[-1]}']")
        if "last_card" in kinds:
            self.truths += ["last_card == ''", f"last_card != '{cards[-1]}'"]
            self.truths += ["card == last_card"] if self.has_card else []
        names = [
            name
            for name, spec in EFFECTS.items()
            if name not in barred
            and spec.since <= format
            and (self.has_card or not spec.needs_card)
        ]
        mild = [name for name in names if not EFFECTS[name].touches & _CUTS_SHORT]
        self.names = [*["add", "if"] * 6, *mild, *names]
        if is_new:  # Each of these is five effects, by its `who`.
            self.names += [name for name in names if EFFECTS[name].takes_who] * 3

    def allow_choice(self, choices: Any) -> None:
        if _are_words(choices):
            self.truths += ["choice == 'up'", "choice in ['down']"]
        elif choices:
            self.numbers[:0] = ["choice"] * (len(self.numbers) // 3)

    def formula(self) -> str:
        return str(self.pick(_FORMULAS).format(self.pick(self.numbers)))

    def condition(self, depth: int = 1) -> str:
        variable = self.pick(self.numbers)
        match self.integer(0, 9 if depth else 7):
            case 1 | 2 if self.truths:
                return str(self.pick(self.truths))
            case 3:
                return f"{self.formula()} {self.pick(_COMPARISONS)} {variable}"
            case 4:
                return f"{variable} {self.pick(('in', 'not in'))} [{self.integer(-1, 2)}, 3]"
            case 5:
                return f"{self.integer(-1, 2)} < {variable} <= {self.integer(2, 6)}"
            case 6 | 7 if self.has_marks:
                return f"total {self.pick(('lands on', 'jumps over'))} {self.pick(_MARKS)}"
            case 8:
                return f"not ({self.condition(0)})"
            case 9:
                return f"{self.condition(0)} {self.pick(('and', 'or'))} {self.condition(0)}"
        return f"{variable} {self.pick(_COMPARISONS)} {self.integer(0, 4)}"

    def effects(self, depth: int = 2) -> list[Any]:
        return [self.effect(depth) for _ in range(self.integer(0, 2))]

    def effect(self, depth: int) -> Any:
        name = self.pick(self.names)
        if name == "if" and depth:
            then = [self.effect(depth - 1)]
            return {"if": self.condition(), "then": then, "else": self.effects(0)[:1]}
        name = "add" if name == "if" else name
        spec = EFFECTS[name]
        if not spec.takes_amount:
            return name
        amount: int | str
        if self.integer(0, 2) == 2:
            amount = self.formula()
        elif spec.least is None:
            amount = self.integer(-4, 6)
        else:
            amount = self.integer(max(spec.least, -2), 3)
        if not (self.is_new and spec.takes_who):
            return {name: amount}
        return {name: amount, "who": self.pick([w for w in WHO if self.has_card or w != "chosen"])}


def _are_words(choices: Any) -> bool:
    return isinstance(choices, list) and isinstance(choices[0], str)


def _card(write: _Writer, name: str) -> _Data:
    choices = write.pick(_CHOICES)
    write.allow_choice(choices)
    effects = write.effects()
    if _are_words(choices):
        effects.append({"if": "choice == 'up'", "then": [{"add": 2}], "else": [write.effect(0)]})
    elif write.integer(0, 2) < 2:
        effects.insert(0, {"add": "choice" if choices else write.integer(1, 5)})
    write.has_marks = False  # `playable_if` refuses them.
    return {
        "name": name,
        "count": write.integer(1, 4),
        "choices": choices,
        "playable_if": write.condition() if write.integer(0, 4) == 4 else None,
        "effects": effects,
    }


def _claim(integer: _Integers, cards: Sequence[_Data]) -> _Data:
    names = [card["name"] for card in cards]
    write = _Writer(integer, Place.CLAIM, (STUCK, *names), NEWEST_FORMAT)
    form = write.pick(("always", "never", "possible") * 2 + ("same",))
    card = write.pick(cards)
    if form == "same":
        write = _Writer(integer, Place.WHEN_OF_SAME, names, NEWEST_FORMAT)
    elif card["choices"] and write.integer(0, 2) == 2:
        write.allow_choice(card["choices"])
        return {form: write.condition(), "when": f"card == '{card['name']}'"}
    said = [card["name"], write.pick(names)] if form == "same" else write.condition()
    return {form: said, "when": write.condition() if write.integer(0, 1) else None}


def _settings(choose: _Picker, format: int) -> _Data:
    """Settings that are words follow from their declarations. Numbers are kept small."""
    pick = choose.pick

    def since(first: int, usual: Sequence[Any], *newer: Any) -> Any:
        return pick((*usual, *newer) if format >= first else usual)

    words = {name: pick([each[0], *each]) for name, each in settings_to_choose(format).items()}
    teams = since(3, [None, None], 2, 2, 3)
    most_players = 6 if teams == 3 else choose.integer(4, 6) if teams else choose.integer(2, 5)
    start, tokens, dealt = choose.integer(-2, 3), choose.integer(0, 2), choose.integer(1, 3)
    hand_size = pick((dealt, "all")) if words["draw"] == "never" else dealt
    floor = pick((None, start, start - 3))
    points = {
        "goal": pick((None, 2, 6)),
        "rounds": pick((None, 1, 3)),
        "winner": pick(("most", "fewest")),
    }
    return {
        **words,
        "name": "generated",
        "players": {"min": pick((2, 2, 2, 4 if teams else most_players)), "max": most_players},
        "teams": teams,
        "hand_size": hand_size,
        "refill_to": None if hand_size == "all" else since(3, [None], choose.integer(1, dealt)),
        "turn_up": since(2, [0, 0, 0], 1, 2, "rest"),
        "points": since(2, [None], points, points),
        "total": {
            "start": start,
            "limit": since(2, [start + room for room in (6, 0, 3, 9, 12, 20)], None),
            "floor": floor,
            "below_floor": "stop" if floor is None else since(2, ["stop"], "bust"),
        },
        "tokens": {
            "start": tokens,
            "max": pick((None, tokens, tokens + 2)),
            "eliminated": pick(("at_next_loss", "at_zero")[: tokens + 1]),
        },
    }


def _bust(write: _Writer) -> _Data:
    ends = _USUAL_BUSTS
    if write.is_new:
        bare = write.pick(
            [name for name in write.names if name in EFFECTS and not EFFECTS[name].amount]
        )
        ends += ([bare], [{"set": 0}, bare], [{"lose": "attempted_total % 3"}, "end_round"])
    return {"voluntary": write.pick((True, False)), "effects": write.effects(1) + write.pick(ends)}


def _smallest_deck(settings: _Data) -> int:
    hand_size: int = 1 if settings["hand_size"] == "all" else settings["hand_size"]
    needs_a_stock = settings["draw"] != "never" and bool(settings["reshuffle"])
    return int(settings["players"]["max"] * hand_size + needs_a_stock)


@st.composite
def rulesets(draw: st.DrawFn, claims: int = 0, *, format: int = NEWEST_FORMAT) -> Ruleset:
    """Small valid rulesets that mix every effect, setting, variable and kind of choice.

    `format` is the newest that they may use; some are of each older one. Each has that many
    `claims`, which are as likely to be false as true. Its games need not end.
    """
    if format not in range(1, NEWEST_FORMAT + 1):
        raise InvalidArgument(f"format must be from 1 to {NEWEST_FORMAT}, not {format!r}")

    # Hypothesis makes and shrinks one row of bytes much faster than hundreds of integers.
    size = _PICKS_A_RULESET + _PICKS_A_CLAIM * claims
    picks = iter(draw(st.binary(min_size=size, max_size=size)))

    def integer(least: int, most: int) -> int:
        return least + next(picks, 0) % (most - least + 1)

    return pick_ruleset(integer, claims, format=format)


def pick_ruleset(integer: _Integers, claims: int = 0, *, format: int) -> Ruleset:
    """One of `rulesets`, chosen by any source of integers, with no run of Hypothesis."""
    choose = _Picker(integer)
    format = choose.pick((format, format, *range(format, 1, -1), format, 1)) if format > 1 else 1
    settings = _settings(choose, format)
    barred = [
        name
        for name, spec in EFFECTS.items()
        if (spec.needs_points and not settings["points"])
        or (spec.needs_hand_size and settings["hand_size"] == "all")
    ]
    names = _NAMES[: choose.integer(1, len(_NAMES))]

    def writer(place: Place) -> _Writer:
        return _Writer(integer, place, names, format, barred)

    cards = [_card(writer(Place.CARD), name) for name in names]
    for extra in range(_smallest_deck(settings) - sum(card["count"] for card in cards)):
        cards[extra % len(cards)]["count"] += 1
    return rules_from_dict(
        {
            **settings,
            "bust": _bust(writer(Place.BUST)),
            "cards": cards,
            "after_card": writer(Place.CARD).effects() if choose.integer(0, 2) == 2 else [],
            "claims": [
                {"name": f"claim {number}", **_claim(integer, cards)} for number in range(claims)
            ],
        }
    )


@st.composite
def games(
    draw: st.DrawFn,
    rules: Ruleset | st.SearchStrategy[Ruleset] | None = None,
    *,
    max_moves: int = 40,
    forfeits: bool = True,
) -> Game:
    """Games at any table size, from the deal to as far as `max_moves`; some are over.

    `rules` is a ruleset or a strategy for one; by default, `rulesets()`.
    """
    if not isinstance(rules, Ruleset):
        rules = draw(rulesets() if rules is None else rules)
    players = draw(st.sampled_from(rules.table_sizes))
    game = Game(rules, players, seed=draw(st.integers(0, 2**32)))
    for _ in range(max(draw(st.integers(0, max_moves)) for _ in range(2))):
        if game.over:
            break
        if forfeits and draw(st.integers(0, 39)) == 17:
            game.play(Move(FORFEIT, target=draw(st.sampled_from(game.players_in))), REFEREE)
        else:
            game.play(draw(st.sampled_from(game.legal_moves())))
    return game
