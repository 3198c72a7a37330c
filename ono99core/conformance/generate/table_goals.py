"""Goals about the table: seats, turns, rounds and tokens."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...engine import Move, Outcome, View
from ...rules import STUCK, Ruleset, Touch, may_be_stuck
from .goals import AFTER_ANOTHER, Goal, actions_in, goal_of, live_actions, mark_of_effect

_TURNS, _TOKENS = "seats, turns and rounds", "token steps"
_MOST_TOKEN_STEPS = 10
_TOKEN = Touch.TOKEN_LOSS | Touch.TOKEN_GAIN
_TAKES_OUT = Touch.TOKEN_LOSS | Touch.ELIMINATION
_ENDS = Touch.ROUND_END | Touch.GAME_END


class Made(NamedTuple):
    """A legal move, with what the mover saw before it and what anyone sees after."""

    before: View
    seat: int
    move: Move
    outcome: Outcome
    after: View

    @property
    def deals(self) -> bool:
        return self.after.round != self.before.round

    @property
    def reshuffles(self) -> bool:
        laid = len(self.before.discards) + (self.move != STUCK)
        return not self.deals and len(self.after.discards) < laid

    @property
    def goes_out(self) -> bool:
        return self.seat not in self.after.players_in

    @property
    def others_out(self) -> set[int]:
        return {*self.before.players_in} - {*self.after.players_in, self.seat}

    def takes_from_another(self, had: int) -> bool:
        pairs = enumerate(zip(self.before.tokens, self.after.tokens, strict=True))
        return any(seat != self.seat and before == had > after for seat, (before, after) in pairs)


class TableGoals:
    """Goals about where a move is made (`places`), and what comes of it (`happenings`).

    `beside_cards` are the places in which to try each card.
    """

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._actions = rules, live_actions(rules)
        self._touched = Touch(0)
        for action in self._actions:
            self._touched |= action.spec.touches
        self._of_a_place: dict[str, Callable[[View], object]] = {}
        self._of_a_move: dict[str, Callable[[Made], object]] = {}
        self.beside_cards: list[Goal] = []
        self.happenings, self.places = list(self._happenings()), list(self._places())
        self.token_steps = list(self._token_steps())

    def place_marks(self, view: View) -> frozenset[str]:
        return frozenset([words for words, test in self._of_a_place.items() if test(view)])

    def move_marks(self, made: Made) -> list[str]:
        return [words for words, test in self._of_a_move.items() if test(made)]

    def needs_play(self, goal: Goal) -> bool:
        return any(mark in self._of_a_move for mark in goal.marks)

    def _place(
        self, words: str, clause: str, test: Callable[[View], object], required: object = False
    ) -> Goal:
        self._of_a_place[words] = test
        return goal_of(words, _TURNS, clause, required)

    def _move(
        self, words: str, clause: str, test: Callable[[Made], object], required: object = True
    ) -> Goal:
        self._of_a_move[words] = test
        return goal_of(words, _TURNS, clause, required)

    def _happenings(self) -> Iterator[Goal]:
        rules, goal = self._rules, self._move
        yield goal("a card", "L5.17", lambda m: not (m.outcome.bust or m.deals))
        if rules.bust.voluntary and rules.total.limit is not None:
            yield goal("a bust", "L5.7", lambda m: m.outcome.bust and m.move != STUCK)
        if may_be_stuck(rules):
            yield goal("being stuck", "L4.4", lambda m: m.move == STUCK, not rules.bust.voluntary)
        if rules.draw != "never" and rules.reshuffle:
            yield goal("a reshuffle", "L5.15", lambda m: m.reshuffles)
        is_one_round = rules.points and rules.points.rounds == 1
        has_more_rounds = self._touched & Touch.ROUND_END and not is_one_round
        yield goal("a new round", "L5.13", lambda m: m.deals, has_more_rounds)
        if rules.next_direction == "kept" and self._touched & Touch.DIRECTION:
            words = "a new round that keeps a reversed direction"
            yield goal(words, "L5.13", lambda m: m.deals and m.after.direction < 0, has_more_rounds)
        if rules.teams and rules.teams < rules.table_sizes[-1]:
            yield goal("a win for two of a team", "L5.12", _is_won_by_partners)
            words = "a win for a partner who is out"
            yield goal(words, "L5.12", _is_won_by_one_who_is_out, self._touched & _TAKES_OUT)
        yield goal("the end of the game", "L5.12", lambda m: m.after.over)
        if self._touched & _TAKES_OUT and rules.table_sizes[-1] > 2:
            yield goal(
                "the mover's elimination in mid-round",
                "L5.17",
                lambda m: m.goes_out and not (m.deals or m.after.over),
                self._may_go_out_in_mid_round(),
            )
            words = "the mover's elimination before a deal"
            yield goal(words, "L5.13", lambda m: m.goes_out and m.deals, required=False)
            asked = self._asks(Touch.TOKEN_LOSS, of_the_mover=False)
            yield goal("another player's elimination", "L5.9", lambda m: m.others_out, asked)

    def _asks(self, touch: Touch, of_the_mover: bool) -> bool:
        actions = (action for action in self._actions if action.spec.touches & touch)
        return any((action.who == "mover") == of_the_mover for action in actions)

    def _may_go_out_in_mid_round(self) -> bool:
        """Whether some list of effects takes the mover's tokens, and never ends the round."""
        rules = self._rules
        for effects in (*(c.effects for c in rules.cards), rules.after_card, rules.bust.effects):
            own = [action.spec.touches for action in actions_in(effects) if action.who == "mover"]
            if any(each & _TAKES_OUT for each in own) and not any(each & _ENDS for each in own):
                return True
        return False

    def _places(self) -> Iterator[Goal]:
        rules, place, most = self._rules, self._place, self._rules.table_sizes[-1]

        def among_many(words: str, test: Callable[[View], object]) -> Goal:
            return place(words, "L5.17", lambda v: len(v.players_in) > 2 and test(v), most > 2)

        can_be_two = 2 in rules.table_sizes or self._touched & _TAKES_OUT
        two = place("with two players in", "L5.17", lambda v: len(v.players_in) == 2, can_be_two)
        self.beside_cards.append(two)
        yield two
        yield place("at the largest table", "L5.4", lambda v: len(v.players_in) == most, True)
        yield among_many("from the first seat", lambda v: v.turn == 0)
        yield among_many("from the last seat", lambda v: v.turn == len(v.tokens) - 1)
        # The seat that the case starts from counts as the round's starter.
        yield goal_of(AFTER_ANOTHER, _TURNS, "L5.13", required=False)
        yield place("beside an empty seat", "L5.17", _is_beside_an_empty_seat)
        yield place(
            "with two left of more", "L5.17", lambda v: len(v.players_in) == 2 < len(v.tokens)
        )
        yield place("on an empty stock", "L5.15", lambda v: v.stock_size == 0)
        yield place("on a stock of one", "L5.15", lambda v: v.stock_size == 1)
        if self._touched & Touch.DIRECTION:
            yield among_many("clockwise", lambda v: v.direction > 0)
            yield among_many("anticlockwise", lambda v: v.direction < 0)
        if any(a.spec.touches & Touch.CARDS_OWED and a.amount for a in self._actions):
            owed = "of several cards owed"
            self.beside_cards += [
                place(f"as the first {owed}", "L5.14", lambda v: v.owed > 1 > v.played, True),
                place(f"as the last {owed}", "L5.16", lambda v: v.owed == 1 <= v.played, True),
            ]
            yield from self.beside_cards[1:]
        if (refill := rules.refill_to) and refill != rules.hand_size and rules.draw != "never":
            words = "with a hand that"
            yield place(f"{words} needs no refill", "L5.14", lambda v: len(v.hand) > refill, True)
            yield place(f"{words} needs a refill", "L5.14", lambda v: len(v.hand) == refill, True)
        if rules.draw == "never" or not rules.reshuffle:
            yield place("as the last card of a hand", "L5.16", lambda v: len(v.hand) == 1)
            words = "with one player left holding cards"
            yield place(words, "L5.16", lambda v: sum(v.hand_sizes) == len(v.hand))

    def _token_steps(self) -> Iterator[Goal]:
        """A loss, and a gain, from each number of tokens; of many, the lowest and the highest."""
        rule = self._rules.tokens
        most = rule.max if rule.max and self._touched & Touch.TOKEN_GAIN else rule.start
        steps = range(int(rule.eliminated == "at_zero"), most + 1)
        own = {a.field: a for a in self._actions if a.who == "mover" and a.spec.touches & _TOKEN}
        for count in sorted({*steps[:_MOST_TOKEN_STEPS], *steps[-_MOST_TOKEN_STEPS:]}):
            has = self._place(f"who has {count}", "L5.10", partial(_mover_has, count))
            for field, action in own.items():
                yield goal_of(mark_of_effect(field), _TOKENS, action.spec.clause).beside(
                    has, required=True
                )
            if count and self._asks(Touch.TOKEN_LOSS, of_the_mover=False):
                words = f"a loss for another player who has {count}"
                goal = self._move(words, "L5.10", partial(Made.takes_from_another, had=count))
                yield goal._replace(group=_TOKENS)


def _is_won_by_partners(made: Made) -> bool:
    winners_in = {*made.after.winners} & {*made.after.players_in}
    return len(winners_in) > len({made.after.rules.team_of(seat) for seat in winners_in})


def _is_won_by_one_who_is_out(made: Made) -> bool:
    return not {*made.after.winners} <= {*made.after.players_in}


def _mover_has(tokens: int, view: View) -> bool:
    return view.turn is not None and view.tokens[view.turn] == tokens


def _is_beside_an_empty_seat(view: View) -> bool:
    assert view.turn is not None
    sizes = view.hand_sizes
    return not sizes[(view.turn + view.direction) % len(sizes)] and sum(map(bool, sizes)) > 2
