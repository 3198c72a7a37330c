"""Hypothesis strategies for rulesets and games, for this suite and for your own tests."""

from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from ..engine import Game, Move
from ..rules import EFFECTS, FORFEIT, STUCK, Ruleset, rules_from_dict

__all__ = ["games", "rulesets"]

_BUST_NUMBERS = ("total", "total_before", "players_in", "owed", "played")
_CARD_NUMBERS = (*_BUST_NUMBERS, "copies")
_CLAIM_NUMBERS = (
    *_CARD_NUMBERS,
    *("tokens", "tokens_before", "skipped", "forced", "gained", "lost", "others_lost", "deck_size"),
)
_CLAIM_TRUTHS = ("bust", "reversed", "round_ends", "eliminated")
_NAMES = ("a", "7", "-3", "Wild", "two words", "\xe9")
_CHOICES: list[Any] = [*[None] * 5, [1, -2], {"min": 0, "max": 2}, ["up", "Down"]]
_FORMULAS = ("{}", "-{}", "{} + 1", "2 - {}", "{} * 2", "{} // 2", "{} % 3", "({} - 4) % 5")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# The effects that cut a game short are the rarest, so that games get somewhere.
_ENDINGS = ("eliminate", "win", "end_round", "end_game")
_EFFECTS = (*["add"] * 6, *["if"] * 6, *[name for name in EFFECTS if name not in _ENDINGS] * 2)
_USUAL_BUSTS: tuple[list[Any], ...] = ([{"lose": 1}, "end_round"], ["eliminate"], [])


class _Writer:
    """Draws the expressions and effects that are in scope at one place in a ruleset."""

    def __init__(
        self,
        draw: st.DrawFn,
        numbers: Sequence[str],
        cards: Sequence[str] = (),
        truths: Sequence[str] = (),
    ) -> None:
        self.draw, self.numbers, self.has_card = draw, numbers, bool(cards)
        self.truths = (*truths, *(f"card == '{card}'" for card in cards[:3]))
        if cards:
            self.truths += (f"card not in ['{cards[0]}', '{cards[-1]}']",)

    def integer(self, least: int, most: int) -> int:
        return self.draw(st.integers(least, most))

    def pick(self, options: Sequence[Any]) -> Any:
        return options[self.integer(0, len(options) - 1)]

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
            case 8:
                return f"not ({self.condition(0)})"
            case 9:
                return f"{self.condition(0)} {self.pick(('and', 'or'))} {self.condition(0)}"
        return f"{variable} {self.pick(_COMPARISONS)} {self.integer(0, 4)}"

    def effects(self, depth: int = 2) -> list[Any]:
        return [self.effect(depth) for _ in range(self.integer(0, 2))]

    def effect(self, depth: int) -> Any:
        name = self.pick((*_EFFECTS, *_ENDINGS))
        if name == "if" and depth:
            then = [self.effect(depth - 1)]
            return {"if": self.condition(), "then": then, "else": self.effects(0)[:1]}
        if name == "if" or (EFFECTS[name].needs_card and not self.has_card):
            name = "add"
        spec = EFFECTS[name]
        if not spec.takes_amount:
            return name
        if self.integer(0, 2) == 2:
            return {name: self.formula()}
        return {name: self.integer(-4, 6) if spec.least is None else self.integer(spec.least, 3)}


def _card(draw: st.DrawFn, name: str, names: Sequence[str]) -> dict[str, Any]:
    choices = draw(st.sampled_from(_CHOICES))
    has_words = isinstance(choices, list) and isinstance(choices[0], str)
    numbers = ("choice", "choice") if choices and not has_words else ()
    truths = ("choice == 'up'", "choice in ['down']") if has_words else ()
    write = _Writer(draw, (*numbers, *_CARD_NUMBERS), names, truths)
    effects = write.effects()
    if has_words:
        effects.append({"if": "choice == 'up'", "then": [{"add": 2}], "else": [write.effect(0)]})
    elif write.integer(0, 2) < 2:
        effects.insert(0, {"add": "choice" if choices else write.integer(1, 5)})
    return {
        "name": name,
        "count": write.integer(1, 4),
        "choices": choices,
        "playable_if": write.condition() if write.integer(0, 4) == 4 else None,
        "effects": effects,
    }


def _claim(draw: st.DrawFn, name: str, names: Sequence[str]) -> dict[str, Any]:
    write = _Writer(draw, _CLAIM_NUMBERS, (STUCK, *names), _CLAIM_TRUTHS)
    form = write.pick(("always", "never", "possible") * 2 + ("same",))
    if form == "same":
        write = _Writer(draw, _BUST_NUMBERS[1:])
    said = [write.pick(names), write.pick(names)] if form == "same" else write.condition()
    return {"name": name, form: said, "when": write.condition() if write.integer(0, 1) else None}


@st.composite
def rulesets(draw: st.DrawFn, claims: int = 0) -> Ruleset:
    """Small valid rulesets that mix every effect, setting, variable and kind of choice.

    Each has that many `claims`, which are as likely to be false as true. Its games need not end.
    """
    write = _Writer(draw, _BUST_NUMBERS)
    names = _NAMES[: write.integer(1, len(_NAMES))]
    cards = [_card(draw, name, names) for name in names]
    most_players, hand_size = write.integer(2, 5), write.integer(1, 3)
    for extra in range(most_players * hand_size + 1 - sum(card["count"] for card in cards)):
        cards[extra % len(cards)]["count"] += 1
    start, tokens = write.integer(-2, 3), write.integer(0, 2)
    return rules_from_dict(
        {
            "name": "generated",
            "players": {"min": write.pick((2, 2, 2, most_players)), "max": most_players},
            "hand_size": hand_size,
            "draw": write.pick(("after_card", "after_turn")),
            "next_starter": write.pick(("rotate", "loser", "after_loser")),
            "total": {
                "start": start,
                "limit": start + write.pick((6, 0, 3, 9, 12, 20)),
                "floor": write.pick((None, start, start - 3)),
            },
            "tokens": {
                "start": tokens,
                "max": write.pick((None, tokens, tokens + 2)),
                "eliminated": write.pick(("at_next_loss", "at_zero")[: tokens + 1]),
            },
            "bust": {
                "voluntary": write.pick((True, False)),
                "effects": write.effects(1) + write.pick((_USUAL_BUSTS[0], *_USUAL_BUSTS)),
            },
            "cards": cards,
            "after_card": _Writer(draw, _CARD_NUMBERS, names).effects() * write.pick((0, 0, 1)),
            "claims": [_claim(draw, f"claim {number}", names) for number in range(claims)],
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
            game.play(Move(FORFEIT, target=draw(st.sampled_from(game.players_in))))
        else:
            game.play(draw(st.sampled_from(game.legal_moves())))
    return game
