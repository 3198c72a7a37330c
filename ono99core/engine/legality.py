"""Which moves are legal. One function decides, for listing, playing and explaining."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from ..common import fold, listed, quote
from ..rules import FORFEIT, STUCK, Card, Choice, Ruleset, variables_read
from . import kernel
from .errors import IllegalMove
from .kernel import Situation
from .moves import LegalMove, Move, parse_move

Legal = tuple[LegalMove, ...]

_MOST_REMEMBERED = 100_000


class Position(Protocol):
    """What decides the legal moves."""

    hands: list[list[str]]
    players_in: tuple[int, ...]
    turn: int | None
    total: int
    owed: int
    played: int


class Judge:
    """A ruleset made ready for play: the kernel's answers, remembered. Safe between threads."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.deck = rules.deck
        self.hand_size, self.draws_after_turn = rules.hand_size, rules.draw == "after_turn"
        self.cards = {card.name: card for card in rules.cards}
        self.names = {fold(name): name for name in self.cards}
        self.rank = {name: rank for rank, name in enumerate(self.cards)}.__getitem__
        self._counts_copies = "copies" in variables_read(rules)
        self._pickers: set[str] = set()
        self._remembered: dict[tuple[int, ...], dict[object, Legal]] = {}
        self._size = 0

    def legal(self, now: Position) -> Legal:
        if now.turn is None:
            return ()
        hand, key = now.hands[now.turn], (now.total, len(now.players_in), now.owed, now.played)
        known = self._remembered.get(key)
        if known is None:
            known = self._remembered[key] = {}
        legal: Legal = ()
        previous, counts_copies = "", self._counts_copies
        for card in hand:
            if card == previous:  # Hands are in order, so copies are neighbours.
                continue
            previous = card
            held = (card, hand.count(card)) if counts_copies else card
            try:
                legal += known[held]
            except KeyError:
                known[held] = moves = self._ask_kernel(card, Situation(*key, hand.count(card)))
                legal += moves
        if not legal:
            outcome = kernel.resolve(self.rules, None, None, Situation(*key, copies=0))
            return (LegalMove.of(STUCK, None, None, outcome),)
        if self._pickers and not self._pickers.isdisjoint(hand):
            return _with_targets(legal, now.players_in, now.turn)
        return legal

    def _ask_kernel(self, name: str, situation: Situation) -> Legal:
        card, legal = self.cards[name], []
        choices: Sequence[Choice | None] = card.choices or [None]
        for choice in choices:
            if outcome := kernel.legal_outcome(self.rules, card, choice, situation):
                legal.append(_shared_move(name, choice, None, outcome))
                if outcome.picks_next:
                    self._pickers.add(name)
        self._size += 1 + len(legal)
        if self._size > _MOST_REMEMBERED:
            self._remembered, self._size = {}, 0
        return tuple(legal)

    def find(
        self, text: object, legal: Legal, hand: Sequence[str], situation: Situation
    ) -> LegalMove:
        """The legal move that the text spells in any way, or else the reason why it is not one."""
        move = self._respell(parse_move(text))
        if move in legal:
            return legal[legal.index(move)]
        if move.card == FORFEIT:
            raise IllegalMove("no_outcome", "A forfeit has no outcome to preview.")
        if move.card == STUCK:
            raise IllegalMove("not_stuck", "You are not stuck: you have a card to play.")
        if move.card not in hand:
            message = f"You do not hold {quote(move.card)}."
            raise IllegalMove("card_not_held", message, card=move.card)
        card = self.cards[move.card]
        _check_choice(card, move)
        alike = [other for other in legal if (other.card, other.choice) == (move.card, move.choice)]
        if alike:
            raise _wrong_target(move, [other.target for other in alike if other.target is not None])
        situation = situation._replace(copies=hand.count(card.name))
        if not kernel.playable(card, move.choice, situation):
            message = f"The rules do not let you play {quote(move)} now."
            raise IllegalMove("not_playable", message, card=card.name)
        total = kernel.resolve(self.rules, card, move.choice, situation).attempted_total
        limit = self.rules.total.limit
        message = f"{quote(move)} would make {total}, and you may not go above {limit}."
        raise IllegalMove("would_bust", message, card=card.name, attempted_total=total, limit=limit)

    def _respell(self, move: Move) -> Move:
        if move.card in (STUCK, FORFEIT):
            return move
        if move.card not in self.names:
            message = f"This game has no card {quote(move.card)}."
            raise IllegalMove("unknown_card", message, card=move.card)
        card = self.cards[self.names[move.card]]
        words = {fold(word): word for word in card.choices or () if isinstance(word, str)}
        choice = (
            words.get(move.choice, move.choice) if isinstance(move.choice, str) else move.choice
        )
        return Move(card.name, choice, move.target)


@lru_cache(maxsize=16)
def judge_for(rules: Ruleset) -> Judge:
    return Judge(rules)


def _with_targets(legal: Legal, players_in: tuple[int, ...], mover: int) -> Legal:
    targeted: list[LegalMove] = []
    for move in legal:
        if move._outcome.picks_next:
            others = (seat for seat in players_in if seat != mover)
            targeted += (
                _shared_move(move.card, move.choice, seat, move._outcome) for seat in others
            )
        else:
            targeted.append(move)
    return tuple(targeted)


# Many situations have the same move and outcome; one object for them keeps the cache small.
_shared_move = lru_cache(maxsize=8192)(LegalMove.of)


def _check_choice(card: Card, move: Move) -> None:
    if card.choices is None:
        if move.choice is not None:
            message = f"{quote(card.name)} has no choices."
            raise IllegalMove("bad_choice", message, card=card.name, choices=[])
    elif move.choice not in card.choices:
        shown = [str(choice) for choice in card.choices]
        shown = [*shown[:3], "...", shown[-1]] if len(shown) > 8 else shown
        raise IllegalMove(
            "choice_needed" if move.choice is None else "bad_choice",
            f"{quote(card.name)} needs a choice of {listed(shown, 'or')}, "
            f"as in {quote(Move(card.name, card.choices[0]))}.",
            card=card.name,
            choices=list(card.choices),
        )


def _wrong_target(move: Move, targets: list[int]) -> IllegalMove:
    if not targets:
        message = f"{quote(move.card)} does not pick a player now."
    else:
        seats = listed([str(seat) for seat in targets], "or")
        example = Move(move.card, move.choice, targets[0])
        message = f"{quote(move.card)} picks who is next: seat {seats}, as in {quote(example)}."
    code = "target_needed" if move.target is None else "bad_target"
    return IllegalMove(code, message, card=move.card, targets=targets)
