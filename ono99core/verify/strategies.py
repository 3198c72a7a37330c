"""Hypothesis strategies for rulesets and games, for this suite and for your own tests."""

from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from ..engine import REFEREE, Game, Move
from ..rules import EFFECTS, FORFEIT, STUCK, VARIABLES, WHO, Place, Ruleset, rules_from_dict

__all__ = ["games", "rulesets"]

_Data = dict[str, Any]
# Gives an integer from the first to the second, as `random.randint` does.
_Integers = Callable[[int, int], int]

_NAMES = ("a", "7", "-3", "Wild", "two words", "\xe9")
_CHOICES: list[Any] = [*[None] * 5, [1, -2], {"min": 0, "max": 2}, ["up", "Down"]]
_FORMULAS = ("{}", "-{}", "{} + 1", "2 - {}", "{} * 2", "{} // 2", "{} % 3", "({} - 4) % 5")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_MARKS = ("[3]", "[-1, 2, 5]", "multiples of 2", "multiples of 3")
# The effects that cut a game short are the rarest, so that games get somewhere.
_ENDINGS = ("eliminate", "win", "end_round", "end_game", "sit_out")
_USUAL_BUSTS: tuple[list[Any], ...] = (*[[{"lose": 1}, "end_round"]] * 2, ["eliminate"], [])
_NEWER_BUSTS: tuple[list[Any], ...] = (
    ["sit_out"],
    [{"lose": "attempted_total % 3"}, "end_round"],
    [{"set": 0}, "go_again"],
)


class _Picker:
    """Every draw is a small integer, which Hypothesis makes and shrinks quickly."""

    def __init__(self, integer: _Integers) -> None:
        self.integer = integer

    def pick(self, options: Sequence[Any]) -> Any:
        return options[self.integer(0, len(options) - 1)]


class _Writer(_Picker):
    """Draws the expressions and effects that are in scope at one place in a ruleset.

    `is_new` allows what a reader of format 1 would refuse there; `barred` names effects to avoid.
    """

    def __init__(
        self,
        integer: _Integers,
        place: Place,
        cards: Sequence[str],
        is_new: bool,
        barred: Sequence[str] = (),
    ) -> None:
        super().__init__(integer)
        kinds = {
            name: spec.kind
            for name, spec in VARIABLES.items()
            if place in spec.places and (is_new or not spec.new_in_claims)
        }
        self.is_new, self.has_card = is_new, "card" in kinds
        self.numbers = [name for name, kind in kinds.items() if kind is int]
        self.truths = [name for name, kind in kinds.items() if kind is bool]
        self.has_marks = is_new and "total" in kinds
        if self.has_card:
            self.truths += [f"card == '{card}'" for card in cards[:3]]
            self.truths.append(f"card not in ['{cards[0]}', '{cards[-1]}']")
        if "last_card" in kinds:
            self.truths += ["last_card == ''", f"last_card != '{cards[-1]}'"]
            self.truths += ["card == last_card"] * self.has_card
        names = [
            name
            for name, spec in EFFECTS.items()
            if name not in barred
            and (is_new or spec.since == 1)
            and (self.has_card or not spec.needs_card)
        ]
        self.names = [*["add", "if"] * 6, *[n for n in names if n not in _ENDINGS], *names]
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


def _claim(integer: _Integers, cards: Sequence[_Data], is_new: bool) -> _Data:
    names = [card["name"] for card in cards]
    write = _Writer(integer, Place.CLAIM, (STUCK, *names), is_new)
    form = write.pick(("always", "never", "possible") * 2 + ("same",))
    card = write.pick(cards)
    if form == "same":
        write = _Writer(integer, Place.WHEN_OF_SAME, names, is_new)
    elif is_new and card["choices"] and write.integer(0, 2) == 2:
        write.allow_choice(card["choices"])
        return {form: write.condition(), "when": f"card == '{card['name']}'"}
    said = [card["name"], write.pick(names)] if form == "same" else write.condition()
    return {form: said, "when": write.condition() if write.integer(0, 1) else None}


def _settings(choose: _Picker) -> _Data:
    pick = choose.pick
    most_players, start, tokens = choose.integer(2, 5), choose.integer(-2, 3), choose.integer(0, 2)
    return {
        "name": "generated",
        "players": {"min": pick((2, 2, 2, most_players)), "max": most_players},
        "hand_size": choose.integer(1, 3),
        "draw": pick(("after_card", "after_turn")),
        "next_starter": pick(("rotate", "loser", "after_loser")),
        "total": {
            "start": start,
            "limit": start + pick((6, 0, 3, 9, 12, 20)),
            "floor": pick((None, start, start - 3)),
        },
        "tokens": {
            "start": tokens,
            "max": pick((None, tokens, tokens + 2)),
            "eliminated": pick(("at_next_loss", "at_zero")[: tokens + 1]),
        },
    }


def _newer_settings(choose: _Picker, settings: _Data) -> _Data:
    pick, total = choose.pick, settings["total"]
    points = {
        "goal": pick((None, 2, 6)),
        "rounds": pick((None, 1, 3)),
        "winner": pick(("most", "fewest")),
    }
    never = {"draw": "never"}
    return {
        **settings,
        **pick(({}, {}, never, {**never, "hand_size": "all"})),
        "reshuffle": pick((True, True, False)),
        "turn_up": pick((0, 0, 0, 1, 2, "rest")),
        "points": pick((None, points, points)),
        "total": {
            **total,
            "limit": pick((*[total["limit"]] * 5, None)),
            "below_floor": "stop" if total["floor"] is None else pick(("stop", "bust")),
        },
    }


def _smallest_deck(settings: _Data) -> int:
    hand_size: int = 1 if settings["hand_size"] == "all" else settings["hand_size"]
    needs_a_stock = settings["draw"] != "never" and settings.get("reshuffle", True)
    return int(settings["players"]["max"] * hand_size + needs_a_stock)


@st.composite
def rulesets(
    draw: st.DrawFn, claims: int = 0, *, format: int = 2, table_claims: bool | None = None
) -> Ruleset:
    """Small valid rulesets that mix every effect, setting, variable and kind of choice.

    `format` is the newest that they may use: with 2, most are of format 2, and the rest of 1.
    Each has that many `claims`, which are as likely to be false as true. With `table_claims`, which
    by default goes with format 2, these use every variable that a claim may, and without it only
    those that an engine for format 1 knows. Its games need not end.
    """
    if format not in (1, 2):
        raise InvalidArgument(f"format must be 1 or 2, not {format!r}")

    def integer(least: int, most: int) -> int:
        return draw(st.integers(least, most))

    return pick_ruleset(integer, claims, format=format, table_claims=table_claims)


def pick_ruleset(
    integer: _Integers, claims: int = 0, *, format: int, table_claims: bool | None = None
) -> Ruleset:
    """One of `rulesets`, chosen by any source of integers, with no run of Hypothesis."""
    choose = _Picker(integer)
    is_new = format == 2 and choose.integer(0, 4) < 4
    settings = _newer_settings(choose, _settings(choose)) if is_new else _settings(choose)
    barred = ["score"] * (not settings.get("points"))
    barred += ["refill"] * (settings["hand_size"] == "all")
    names = _NAMES[: choose.integer(1, len(_NAMES))]

    def writer(place: Place) -> _Writer:
        return _Writer(integer, place, names, is_new, barred)

    cards = [_card(writer(Place.CARD), name) for name in names]
    for extra in range(_smallest_deck(settings) - sum(card["count"] for card in cards)):
        cards[extra % len(cards)]["count"] += 1
    bust = writer(Place.BUST).effects(1) + choose.pick(_USUAL_BUSTS + _NEWER_BUSTS * is_new)
    has_new_claims = format == 2 if table_claims is None else table_claims
    return rules_from_dict(
        {
            **settings,
            "bust": {"voluntary": choose.pick((True, False)), "effects": bust},
            "cards": cards,
            "after_card": writer(Place.CARD).effects() if choose.integer(0, 2) == 2 else [],
            "claims": [
                {"name": f"claim {number}", **_claim(integer, cards, has_new_claims)}
                for number in range(claims)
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
    players = draw(st.integers(rules.players.min, rules.players.max))
    game = Game(rules, players, seed=draw(st.integers(0, 2**32)))
    for _ in range(max(draw(st.integers(0, max_moves)) for _ in range(2))):
        if game.over:
            break
        if forfeits and draw(st.integers(0, 39)) == 17:
            game.play(Move(FORFEIT, target=draw(st.sampled_from(game.players_in))), REFEREE)
        else:
            game.play(draw(st.sampled_from(game.legal_moves())))
    return game
