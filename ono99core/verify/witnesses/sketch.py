"""A game whose cards are not decided until they are played, and the deals that make it real.

A sketch follows steps 3 to 7 on its own, to be quick. Nothing rests on that: only the `Game` that
`realise` makes from it is ever evidence.
"""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from ...engine import Game, IllegalMove, Move, Outcome, next_seat, settle_tokens
from ...rules import FORFEIT, Ruleset


class Flow(NamedTuple):
    """All of a position but the cards. When the game is over, `owed` is 0."""

    total: int
    tokens: tuple[int, ...]
    players_in: tuple[int, ...]
    turn: int
    starter: int
    round: int = 1
    direction: int = 1
    owed: int = 1
    played: int = 0
    skip: int = 0
    force: int = 0
    picked: int | None = None


def settle(rules: Ruleset, flow: Flow, outcome: Outcome) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The tokens, and the players who are in, after a move."""
    if not (
        outcome.lost or outcome.gained or outcome.eliminates or outcome.others_lost or outcome.wins
    ):
        return flow.tokens, flow.players_in
    tokens, left = list(flow.tokens), set(flow.players_in)
    for seat in (*(left - {flow.turn}), flow.turn):
        asked = (0, outcome.others_lost, outcome.wins)
        if seat == flow.turn:
            asked = (outcome.gained, outcome.lost, outcome.eliminates)
        tokens[seat], out = settle_tokens(rules.tokens, tokens[seat], *asked, len(left) == 1)
        if out:
            left.remove(seat)
    return tuple(tokens), tuple(sorted(left))


def advance(rules: Ruleset, flow: Flow, move: Move, outcome: Outcome, cards_left: int) -> Flow:
    """The flow after a move that leaves the mover that many cards, before any draw."""
    tokens, players_in = settle(rules, flow, outcome)
    mover = flow.turn
    if outcome.game_ends or len(players_in) == 1:
        return Flow(outcome.total, tokens, players_in, mover, flow.starter, flow.round, owed=0)
    if outcome.round_ends:
        starter = next_seat(
            players_in, flow.starter if rules.next_starter == "rotate" else mover, 1
        )
        if rules.next_starter == "loser" and mover in players_in:
            starter = mover
        return Flow(rules.total.start, tokens, players_in, starter, starter, flow.round + 1)
    skip, force, picked = (0, 0, None) if outcome.bust else (flow.skip, flow.force, flow.picked)
    skip, force = skip + outcome.skipped, outcome.forced or force
    picked = move.target if outcome.picks_next else picked
    direction = -flow.direction if outcome.reversed else flow.direction
    can_go_on = mover in players_in and (cards_left or rules.draw == "after_card")
    if flow.owed > 1 and can_go_on and not outcome.turn_ends:
        seat, turn = mover, (flow.owed - 1, flow.played + 1, skip, force, picked)
    else:
        seat, turn = (
            next_seat(players_in, mover, direction, skip, picked),
            (force or 1, 0, 0, 0, None),
        )
    return Flow(outcome.total, tokens, players_in, seat, flow.starter, flow.round, direction, *turn)


class Slot(NamedTuple):
    """The card at one place of one shuffle, which may be undecided."""

    shuffle: int
    place: int
    card: str | None = None


class _Past(NamedTuple):
    """One thing that happened: a move, a slot decided, or a shuffle of these cards."""

    earlier: "_Past | None"
    event: Move | Slot | dict[str, int]


class Sketch:
    """Never changed once it is handed out: `after` makes a new one, which shares most of it."""

    def __init__(self, rules: Ruleset, players: int) -> None:
        self.rules, self.moves, self.shuffle = rules, 0, -1
        seats = tuple(range(players))
        self.flow = Flow(rules.total.start, (rules.tokens.start,) * players, seats, 0, 0)
        self._past: _Past | None = None
        self._deal()

    @property
    def hand(self) -> tuple[Slot, ...]:
        """The mover's, with the newest card last."""
        return self.hands[self.flow.turn]

    def could_be(self, slot: Slot) -> dict[str, int]:
        return self.undecided[slot.shuffle] if slot.card is None else {slot.card: 1}

    def could_hold(self) -> set[str]:
        return {card for slot in self.hand for card in self.could_be(slot)}

    def holding(self, card: str, copies: int | None = None) -> "Sketch | None":
        """This sketch with the card in the mover's hand: exactly so many `copies`, if given."""
        twin = self._twin()
        for index in reversed(range(len(self.hand))):
            slot = twin.hand[index]
            if twin._held(card) < (copies or 1) and not slot.card and card in twin.could_be(slot):
                twin._decide(index, card)
        if copies is None:
            return twin if twin._held(card) else None
        return twin.filled(set(twin.could_hold()) - {card}) if twin._held(card) == copies else None

    def filled(self, cards: set[str]) -> "Sketch | None":
        """This sketch with the mover's whole hand decided, from the most plentiful of `cards`."""
        twin = self._twin()
        for index, slot in enumerate(self.hand):
            if slot.card is None:
                spare = twin.could_be(slot)
                card = max(
                    (each for each in spare if each in cards), key=spare.__getitem__, default=""
                )
                if not card:
                    return None
                twin._decide(index, card)
        return twin

    def after(self, move: Move, outcome: Outcome) -> "Sketch":
        """Plays a move, whose card has been decided."""
        twin, before = self._twin(), self.flow
        twin._note(move)
        twin.moves += 1
        laid = [slot for slot in self.hand if slot.card == move.card]
        laid = laid if outcome.discards_copies else laid[-1:]
        twin._discards += tuple(laid)
        kept = twin.hands[before.turn] = tuple(slot for slot in self.hand if slot not in laid)
        flow = twin.flow = advance(self.rules, before, move, outcome, len(kept))
        if flow.round != before.round:
            twin._deal()
        elif flow.owed:
            twin._bury_hands()
            if before.turn in flow.players_in and (
                self.rules.draw == "after_card" or not flow.played
            ):
                twin._refill(before.turn)
        return twin

    def down_to(self, players_in: int) -> "Sketch":
        """The last seats forfeit. For a sketch in which it is not their turn."""
        twin, flow = self._twin(), self.flow
        for seat in flow.players_in[players_in:]:
            twin._note(Move(FORFEIT, target=seat))
            twin.moves += 1
        tokens = tuple(held * (seat < players_in) for seat, held in enumerate(flow.tokens))
        twin.flow = flow._replace(tokens=tokens, players_in=flow.players_in[:players_in])
        twin._bury_hands()
        return twin

    def realise(self) -> Game | None:
        """The real game, with its shuffles stacked to suit; None if the engine refuses a move."""
        moves: list[Move] = []
        shuffles: list[tuple[dict[str, int], dict[int, str]]] = []
        for event in self._history():
            if isinstance(event, Move):
                moves.append(event)
            elif isinstance(event, Slot):
                shuffles[event.shuffle][1][event.place] = event.card or ""
            else:
                shuffles.append((event, {}))
        players = len(self.flow.tokens)
        orders = [_order(cards, decided) for cards, decided in shuffles]
        game = Game(self.rules, players, seed=0, dealer=players - 1, shuffles=orders)
        try:
            for move in moves:
                game.play(move)
        except IllegalMove:
            return None
        return game

    def _twin(self) -> "Sketch":
        twin = copy(self)
        twin.hands, twin.undecided = dict(self.hands), dict(self.undecided)
        return twin

    def _note(self, event: Move | Slot | dict[str, int]) -> None:
        self._past = _Past(self._past, event)

    def _history(self) -> Iterator[Move | Slot | dict[str, int]]:
        events, past = [], self._past
        while past:
            events.append(past.event)
            past = past.earlier
        return reversed(events)

    def _held(self, card: str) -> int:
        return sum(slot.card == card for slot in self.hand)

    def _decide(self, index: int, card: str) -> None:
        hand = self.hand
        self.hands[self.flow.turn] = (
            *hand[:index],
            self._take(hand[index], card),
            *hand[index + 1 :],
        )

    def _take(self, slot: Slot, card: str) -> Slot:
        spare = self.undecided[slot.shuffle] = dict(self.undecided[slot.shuffle])
        spare[card] -= 1
        if not spare[card]:
            del spare[card]
        decided = slot._replace(card=card)
        self._note(decided)
        return decided

    def _shuffle(self, cards: dict[str, int]) -> None:
        self.shuffle += 1
        self.undecided[self.shuffle] = cards
        self._size = self.stock = sum(cards.values())
        self._note(cards)

    def _deal(self) -> None:
        self.undecided: dict[int, dict[str, int]] = {}
        self._discards: tuple[Slot, ...] = ()
        self._shuffle({card.name: card.count for card in self.rules.cards})
        players_in, first = self.flow.players_in, self.flow.players_in.index(self.flow.starter)
        dealt = len(players_in) * self.rules.hand_size
        self.hands = {
            seat: tuple(Slot(self.shuffle, at) for at in range(place, dealt, len(players_in)))
            for place, seat in enumerate(players_in[first:] + players_in[:first])
        }
        self.stock -= dealt

    def _bury_hands(self) -> None:
        for seat in self.hands.keys() - self.flow.players_in:
            self._discards = self.hands.pop(seat) + self._discards

    def _refill(self, seat: int) -> None:
        while len(self.hands[seat]) < self.rules.hand_size:
            if not self.stock:
                self._reshuffle()
            self.hands[seat] += (Slot(self.shuffle, self._size - self.stock),)
            self.stock -= 1

    def _reshuffle(self) -> None:
        *under, top = self._discards
        self._discards = (top,)
        cards = [slot.card or self._take(slot, [*self.could_be(slot)][-1]).card for slot in under]
        counts = Counter(cards)
        held = {slot.shuffle for hand in self.hands.values() for slot in hand} | {top.shuffle}
        self.undecided = {k: spare for k, spare in self.undecided.items() if k in held}
        self._shuffle({c.name: counts[c.name] for c in self.rules.cards if c.name in counts})


def _order(cards: dict[str, int], decided: dict[int, str]) -> list[str]:
    """A shuffle, as far down as its last decided place."""
    spare = (Counter(cards) - Counter(decided.values())).elements()
    return [decided.get(place) or next(spare) for place in range(max(decided, default=-1) + 1)]
