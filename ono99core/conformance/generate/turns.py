"""Goals about the table: what a move does to the turn and the tokens, and where it is made."""

from collections.abc import Callable, Iterator, Mapping
from inspect import signature
from typing import Any

from ...engine import Move, View
from ...rules import STUCK, Action, Ruleset, all_effects, live_effects, walk_effects
from ..illegal import may_be_stuck
from .goals import Goal

Facts = Mapping[str, Any]
# Its parameters name the facts that it reads.
_Test = Callable[..., object]

_EFFECTS, _TURNS, _TOKENS = "effects", "seats, turns and rounds", "token steps"
_MOST_TOKEN_STEPS = 10
# The facts of a move that the witness search does not have.
ONLY_IN_PLAY = frozenset({"starter", "stock_size", "next_is_idle", "others_tokens"})

# For each effect and its `who`: what it is called, its clause, and whether a move had it.
_ASKED: dict[str, tuple[str, str, _Test]] = {
    "reverse": ("a reverse", "L2.3", lambda reversed: reversed),
    "skip": ("a skip", "L2.4", lambda skipped: skipped),
    "force": ("a force", "L2.5", lambda forced: forced),
    "pick_next": ("a pick", "L2.6", lambda picks_next: picks_next),
    "end_turn": ("an early end of the turn", "L2.7", lambda turn_ends, bust: turn_ends > bust),
    "discard_copies": (
        "discarding copies",
        "L2.8",
        lambda discards_copies, copies: discards_copies and copies > 1,
    ),
    "eliminate": ("an outright elimination", "L2.12", lambda eliminates: eliminates),
    "win": ("an outright win", "L2.13", lambda wins: wins),
    "end_game": ("an outright end of the game", "L2.15", lambda game_ends: game_ends),
    "refill": ("a refill", "L13.12", lambda refills: refills),
    "swap_hands": ("a swap of hands", "L13.13", lambda swaps_hands: swaps_hands),
    "sit_out": ("sitting out", "L13.14", lambda sits_out: sits_out),
    "go_again": ("going again", "L13.15", lambda goes_again: goes_again),
    "reset_cards_laid": (
        "a reset of the cards laid",
        "L13.16",
        lambda resets_cards_laid: resets_cards_laid,
    ),
}
# The effects that take a `who`: what each is called, its clause, and its field of the outcome.
_AMOUNTS = {
    "lose": ("a loss", "L2.9", "lost"),
    "gain": ("a gain", "L2.11", "gained"),
    "score": ("points", "L13.10", "scored"),
    "draw": ("a draw", "L13.11", "drawn"),
}
_WHO = {
    "mover": "the mover",
    "others": "the others",
    **{who: f"the {who} player" for who in ("previous", "next", "chosen")},
}


def facts_of_move(before: View, move: Move, after: View) -> Facts:
    """Named as in a claim, or as the witness search names them, where it has them."""
    seat, laid = before.turn, move.card != STUCK
    assert seat is not None
    is_dealt = after.round != before.round
    playing = [each for each, size in enumerate(before.hand_sizes) if size]
    return {
        **before.preview(move)._asdict(),
        "card": move.card,
        "copies": before.hand.count(move.card),
        "held": len(before.hand),
        "owed": before.owed,
        "played": before.played,
        "players_in": len(before.players_in),
        "players_in_after": len(after.players_in),
        "players_active": len(playing),
        "tokens_before": before.tokens[seat],
        "eliminated": seat not in after.players_in,
        "direction_before": before.direction,
        "new_round": is_dealt,
        "game_over": after.over,
        "seat": seat,
        "players": len(before.tokens),
        "reshuffled": not is_dealt and len(after.discards) < len(before.discards) + laid,
        "starter": before.starter,
        "stock_size": before.stock_size,
        "next_is_idle": (seat + before.direction) % len(before.tokens) not in playing,
        "others_tokens": [
            had
            for each, had in enumerate(before.tokens)
            if each != seat and after.tokens[each] < had
        ],
    }


class TableGoals:
    """`goals` are those that the ruleset gives rise to. `beside_cards` go with each card too."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._names = live_effects(rules)
        actions = (effect for effect in all_effects(rules) if isinstance(effect, Action))
        self._actions = [action for action in actions if action.name in self._names]
        self._tests: dict[str, tuple[tuple[str, ...], _Test]] = {}
        self.beside_cards: list[Goal] = []
        happenings = [*self._effects(), *self._happenings()]
        places = list(self._places())
        self.goals = [
            *happenings,
            *places,
            *self._token_steps(),
            *(happening.beside(place) for happening in happenings for place in places),
        ]

    def marks(self, facts: Facts) -> set[str]:
        return {
            words
            for words, (reads, test) in self._tests.items()
            if test(*map(facts.__getitem__, reads))
        }

    def has_marks(self, marks: set[str], facts: Facts) -> bool:
        """Reads no more facts than it must, since the witness search works some out on demand."""
        tests = [self._tests[mark] for mark in marks if mark in self._tests]
        return len(tests) == len(marks) and all(
            test(*map(facts.__getitem__, reads)) for reads, test in tests
        )

    def _goal(
        self,
        words: str,
        clause: str,
        test: _Test,
        group: str = _TURNS,
        required: bool = True,
        reads: tuple[str, ...] = (),
    ) -> Goal:
        reads = reads or tuple(signature(test).parameters)
        self._tests[words] = (reads, test)
        return Goal((words,), group, (clause,), frozenset(reads), required)

    def _effects(self) -> Iterator[Goal]:
        for name, who in dict.fromkeys((action.name, action.who) for action in self._actions):
            if name in _ASKED:
                yield self._goal(*_ASKED[name], _EFFECTS)
            elif name in _AMOUNTS:
                words, clause, field = _AMOUNTS[name]
                reads = (field if who == "mover" else f"{who}_{field}",)
                yield self._goal(f"{words} for {_WHO[who]}", clause, bool, _EFFECTS, reads=reads)

    def _happenings(self) -> Iterator[Goal]:
        rules, goal, names = self._rules, self._goal, self._names
        may_go_out = bool(names & {"lose", "eliminate"}) and rules.players.max > 2
        yield goal("a card", "L5.17", lambda bust, new_round: not (bust or new_round))
        if rules.bust.voluntary and rules.total.limit is not None:
            yield goal("a bust", "L5.7", lambda bust, card: bust and card != STUCK)
        if may_be_stuck(rules):
            required = not rules.bust.voluntary
            yield goal("being stuck", "L4.4", lambda card: card == STUCK, required=required)
        if rules.draw != "never" and rules.reshuffle:
            yield goal("a reshuffle", "L5.15", lambda reshuffled: reshuffled)
        yield goal(
            "a new round", "L5.13", lambda new_round: new_round, required=self._has_more_rounds()
        )
        yield goal("the end of the game", "L5.12", lambda game_over: game_over)
        if may_go_out:
            yield goal(
                "the mover's elimination in mid-round",
                "L5.17",
                lambda eliminated, new_round, game_over: eliminated > (new_round or game_over),
                required=self._may_go_out_in_mid_round(),
            )
            yield goal(
                "the mover's elimination before a deal",
                "L5.13",
                lambda eliminated, new_round: eliminated and new_round,
                required=False,
            )
            yield goal(
                "another player's elimination",
                "L5.9",
                lambda players_in, players_in_after, eliminated: (
                    players_in - players_in_after > eliminated
                ),
                required=any(a.name == "lose" and a.who != "mover" for a in self._actions),
            )

    def _has_more_rounds(self) -> bool:
        points = self._rules.points
        return "end_round" in self._names and not (points and points.rounds == 1)

    def _may_go_out_in_mid_round(self) -> bool:
        """Whether some list of effects takes the mover's tokens, and never ends the round."""
        rules = self._rules
        for effects in (
            *(card.effects for card in rules.cards),
            rules.after_card,
            rules.bust.effects,
        ):
            actions = [each for each in walk_effects(effects) if isinstance(each, Action)]
            names = {action.name for action in actions if action.who == "mover"}
            if names & {"lose", "eliminate"} and not names & {"end_round", "end_game"}:
                return True
        return False

    def _places(self) -> Iterator[Goal]:
        rules, goal, most = self._rules, self._goal, self._rules.players.max
        can_be_two = rules.players.min == 2 or bool(self._names & {"lose", "eliminate"})
        two = goal("with two players in", "L5.17", lambda players_in: players_in == 2)
        self.beside_cards.append(two)
        yield two._replace(required=can_be_two)
        yield goal("at the largest table", "L5.4", lambda players_in: players_in == most)
        yield goal(
            "from the first seat",
            "L5.17",
            lambda seat, players_in: seat == 0 and players_in > 2,
            required=most > 2,
        )
        yield goal(
            "from the last seat",
            "L5.17",
            lambda seat, players, players_in: seat == players - 1 and players_in > 2,
            required=most > 2,
        )
        for words, test in (
            ("by the round's starter", lambda seat, starter: seat == starter),
            ("after the starter's turn", lambda seat, starter: seat != starter),
        ):
            yield goal(words, "L5.13", test, required=False)
        yield goal(
            "beside an empty seat",
            "L5.17",
            lambda next_is_idle, players_active: next_is_idle and players_active > 2,
            required=False,
        )
        yield goal(
            "with two left of more",
            "L5.17",
            lambda players_in, players: players_in == 2 < players,
            required=False,
        )
        yield goal("on an empty stock", "L5.15", lambda stock_size: stock_size == 0, required=False)
        yield goal("on a stock of one", "L5.15", lambda stock_size: stock_size == 1, required=False)
        if "reverse" in self._names:
            for words, way in (("clockwise", 1), ("anticlockwise", -1)):
                yield goal(
                    words,
                    "L5.17",
                    lambda direction, players_in, way=way: direction == way and players_in > 2,
                    required=most > 2,
                    reads=("direction_before", "players_in"),
                )
        if "force" in self._names:
            self.beside_cards += [
                goal(
                    "as the first of several cards owed",
                    "L5.14",
                    lambda owed, played: owed > 1 > played,
                ),
                goal(
                    "as the last of several cards owed",
                    "L5.16",
                    lambda owed, played: owed == 1 <= played,
                ),
            ]
            yield from self.beside_cards[1:]
        if rules.draw == "never" or not rules.reshuffle:
            yield goal(
                "as the last card of a hand", "L5.16", lambda held: held == 1, required=False
            )
            yield goal(
                "with one player left holding cards",
                "L5.16",
                lambda players_active: players_active == 1,
                required=False,
            )

    def _token_steps(self) -> Iterator[Goal]:
        """A loss, and a gain, from each number of tokens; of many, the lowest and the highest."""
        rule, asked = self._rules.tokens, {(a.name, a.who == "mover") for a in self._actions}
        fewest = int(rule.eliminated == "at_zero")
        most = rule.start if rule.max is None or "gain" not in self._names else rule.max
        steps = range(fewest, most + 1)
        for count in sorted({*steps[:_MOST_TOKEN_STEPS], *steps[-_MOST_TOKEN_STEPS:]}):
            for name, clause, field in (("lose", "L5.10", "lost"), ("gain", "L2.11", "gained")):
                if (name, True) in asked:
                    yield self._goal(
                        f"{_AMOUNTS[name][0]} for a mover who has {count}",
                        clause,
                        lambda amount, had, count=count: amount and had == count,
                        _TOKENS,
                        reads=(field, "tokens_before"),
                    )
            if ("lose", False) in asked and count:
                yield self._goal(
                    f"a loss for another player who has {count}",
                    "L5.10",
                    lambda had, count=count: count in had,
                    _TOKENS,
                    reads=("others_tokens",),
                )
