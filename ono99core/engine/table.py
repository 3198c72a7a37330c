"""The cards, the tokens and the turn, with the steps of a move that change them."""

from bisect import insort
from functools import lru_cache
from typing import Any

from ..rules import STUCK
from . import events, kernel
from .kernel import Outcome
from .legality import Judge
from .moves import LegalMove
from .setup import Setup
from .shuffle import shuffled, stacked

_next_seat = lru_cache(maxsize=4096)(kernel.next_seat)


class Table:
    """Checks nothing: `Game` has made sure of the move before any step runs.

    Its attributes are those of a position, but for `pile`, the stock with its top card last.
    `log` holds each event's class and facts, and is None until someone wants events. The busiest
    steps test for that themselves, to save a call.
    """

    __slots__ = (
        "dealer", "direction", "discards", "force", "hands", "judge", "log", "move_number", "owed",
        "picked", "pile", "played", "players_in", "round", "rules", "setup", "shuffles", "skip",
        "starter", "tokens", "total", "turn",
    )  # fmt: skip

    hands: list[list[str]]
    pile: list[str]
    discards: list[str]
    tokens: tuple[int, ...]
    players_in: tuple[int, ...]
    turn: int | None
    picked: int | None
    total: int
    direction: int
    owed: int
    played: int
    skip: int
    force: int
    round: int
    starter: int
    dealer: int

    def __init__(self, judge: Judge, setup: Setup, logged: bool = False) -> None:
        self.judge, self.rules, self.setup = judge, judge.rules, setup
        self.log: list[tuple[Any, ...]] | None = [] if logged else None
        self.move_number = self.shuffles = 0
        if setup.position is not None:
            self._lay_out(setup.position)
        elif setup.dealer is not None:
            self.tokens = (self.rules.tokens.start,) * setup.players
            self.players_in = tuple(range(setup.players))
            self.hands, self.round = [[] for _ in self.tokens], 0
            self._deal(_next_seat(self.players_in, setup.dealer, 1))

    def _lay_out(self, position: dict[str, Any]) -> None:
        for name in position.keys() - {"stock"}:
            setattr(self, name, position[name])
        self.hands = [list(hand) for hand in self.hands]
        self.pile, self.discards = position["stock"][::-1], list(self.discards)
        self.tokens, self.players_in = tuple(self.tokens), tuple(self.players_in)
        self.dealer = _next_seat(self.players_in, self.starter, -1)

    def copy(self) -> "Table":
        twin = object.__new__(Table)
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.hands = [hand[:] for hand in self.hands]
        twin.pile, twin.discards, twin.log = self.pile[:], self.discards[:], None
        return twin

    def lay_card(self, mover: int, move: LegalMove, outcome: Outcome) -> None:
        """Steps 1 and 2, as the kernel worked them out."""
        if self.log is not None:
            self._record(events.Played, mover, move, self.total, move._outcome)
        card = move.card
        if card != STUCK:
            self.hands[mover].remove(card)
            self.discards.append(card)
        if outcome.discards_copies:
            self._discard_copies(mover, card)
        if outcome.bust:
            self.skip, self.force, self.picked = 0, 0, None
        self.total = outcome.total
        self.skip += outcome.skipped
        if outcome.reversed:
            self.direction = -self.direction
        if outcome.forced:
            self.force = outcome.forced
        if move.target is not None:
            self.picked = move.target

    def settle_tokens(self, mover: int, outcome: Outcome) -> None:
        """Step 3."""
        if outcome.wins or outcome.others_lost:
            for seat in self._clockwise_from(mover)[1:]:
                self._settle(seat, 0, outcome.others_lost, outcome.wins)
        if outcome.lost or outcome.gained or outcome.eliminates:
            self._settle(mover, outcome.gained, outcome.lost, outcome.eliminates)

    def end_game(self) -> None:
        """Step 4."""
        self.turn, self.owed = None, 0
        self.played, self.skip, self.force, self.picked = 0, 0, 0, None
        self._record(events.GameOver, self.players_in)

    def start_round(self, mover: int) -> None:
        """Step 5."""
        rule = self.rules.next_starter
        if rule == "loser" and mover in self.players_in:
            self._deal(mover)
        else:
            self._deal(_next_seat(self.players_in, self.starter if rule == "rotate" else mover, 1))

    def pay_and_draw(self, mover: int, outcome: Outcome) -> bool:
        """Step 6. Returns whether the turn is at its end."""
        self.played += 1
        self.owed = 0 if outcome.turn_ends else self.owed - 1
        if mover not in self.players_in:
            return True
        hand, judge = self.hands[mover], self.judge
        if self.owed and hand and judge.draws_after_turn:
            return False
        while len(hand) < judge.hand_size:
            if not self.pile:
                self._reshuffle()
            card = self.pile.pop()
            insort(hand, card, key=judge.rank)
            if self.log is not None:
                self._record(events.Drew, mover, card)
        return self.owed == 0 or judge.draws_after_turn

    def pass_turn(self, mover: int) -> None:
        """Step 7."""
        seat = _next_seat(self.players_in, mover, self.direction, self.skip, self.picked)
        self._start_turn(seat, self.force or 1)

    def forfeit(self, seat: int) -> None:
        self._record(events.Forfeited, seat)
        self._settle(seat, 0, 0, eliminate=True)
        if len(self.players_in) == 1:
            self.end_game()
        elif seat == self.turn:
            self._start_turn(_next_seat(self.players_in, seat, self.direction), 1)

    def _start_turn(self, seat: int, owed: int) -> None:
        self.turn, self.owed = seat, owed
        self.played = self.skip = self.force = 0
        self.picked = None
        if self.log is not None:
            self._record(events.TurnStarted, seat, owed)

    def _discard_copies(self, mover: int, card: str) -> None:
        if copies := self.hands[mover].count(card):
            self.hands[mover] = [other for other in self.hands[mover] if other != card]
            self.discards += [card] * copies
            self._record(events.CopiesDiscarded, mover, card, copies)

    def _settle(self, seat: int, gained: int, lost: int, eliminate: bool) -> None:
        before, last = self.tokens[seat], len(self.players_in) == 1
        tokens, out = kernel.settle_tokens(self.rules.tokens, before, gained, lost, eliminate, last)
        if tokens != before:
            self.tokens = (*self.tokens[:seat], tokens, *self.tokens[seat + 1 :])
            self._record(events.TokensChanged, seat, tokens - before, tokens)
        if out:
            hand, self.hands[seat] = self.hands[seat], []
            self.discards = hand + self.discards
            self.players_in = tuple(other for other in self.players_in if other != seat)
            self._record(events.Eliminated, seat, tuple(hand))

    def _deal(self, starter: int) -> None:
        judge, seats = self.judge, self._clockwise_from(starter)
        deck, count = self._shuffle(judge.deck), len(seats)
        dealt = count * judge.hand_size
        for place, seat in enumerate(seats):
            hand = self.hands[seat] = deck[place:dealt:count]
            hand.sort(key=judge.rank)
        self.pile, self.discards = deck[: dealt - 1 : -1], []
        self.round += 1
        self.starter, self.dealer = starter, seats[-1]
        self.total, self.direction = self.rules.total.start, 1
        if self.log is not None:
            self._record(events.RoundStarted, self.round, self.dealer, starter, self.total)
            for seat in seats:
                self._record(events.Dealt, seat, tuple(self.hands[seat]))
        self._start_turn(starter, 1)

    def _reshuffle(self) -> None:
        # The deck outnumbers all the hands, so there is always a card under the top one.
        *cards, top = self.discards
        self.pile = self._shuffle(tuple(sorted(cards, key=self.judge.rank)))[::-1]
        self.discards = [top]
        self._record(events.Reshuffled, len(cards))

    def _shuffle(self, cards: tuple[str, ...]) -> list[str]:
        number, given = self.shuffles, self.setup.shuffles
        self.shuffles += 1
        order = given[number] if number < len(given) else None
        return shuffled(cards, self.setup.seed, number) if order is None else stacked(cards, order)

    def _clockwise_from(self, seat: int) -> tuple[int, ...]:
        index = self.players_in.index(seat)
        return self.players_in[index:] + self.players_in[:index]

    def _record(self, event: type[events.Event], *facts: object) -> None:
        if self.log is not None:
            self.log.append((event, self.move_number, *facts))
