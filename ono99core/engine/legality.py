"""Which moves are legal. One function decides, for listing, playing and explaining."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..rules import FORFEIT, STUCK, Card, Choice, Ruleset, fold, listed, quote, variables_read
from . import kernel
from .errors import IllegalMove
from .kernel import Outcome, Situation
from .moves import Move, parse_move

# Moves in the order in which they are listed. The keys are moves too, so plain text finds them.
Legal = dict[Any, tuple[Move, Outcome]]

_MOST_REMEMBERED = 100_000
_STUCK = Move(STUCK)


class Turn(NamedTuple):
    """What decides the mover's legal moves, besides their hand."""

    total: int
    players_in: tuple[int, ...]
    seat: int
    owed: int
    played: int


class Judge:
    """A ruleset made ready for play: the kernel's answers, remembered. Safe between threads."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.deck = rules.deck
        self.cards = {card.name: card for card in rules.cards}
        self.names = {fold(name): name for name in self.cards}
        self.rank = {name: rank for rank, name in enumerate(self.cards)}.__getitem__
        self._counts_copies = "copies" in variables_read(rules)
        self._pickers: set[str] = set()
        self._remembered: dict[tuple[int, ...], dict[object, Legal]] = {}
        self._size = 0

    def legal(
        self,
        hand: Sequence[str],
        total: int,
        players_in: tuple[int, ...],
        seat: int,
        owed: int,
        played: int,
    ) -> Legal:
        key = (total, len(players_in), owed, played)
        known = self._remembered.get(key)
        if known is None:
            known = self._remembered[key] = {}
        legal: Legal = {}
        for card in hand:
            held = (card, hand.count(card)) if self._counts_copies else card
            moves = known.get(held)
            if moves is None:
                moves = known[held] = self._ask_kernel(card, Situation(*key, hand.count(card)))
            legal |= moves
        if not legal:
            outcome = kernel.resolve(self.rules, None, None, Situation(*key, copies=0))
            return {_STUCK: (_STUCK, outcome)}
        if self._pickers and not self._pickers.isdisjoint(hand):
            return _with_targets(legal, [other for other in players_in if other != seat])
        return legal

    def _ask_kernel(self, name: str, situation: Situation) -> Legal:
        card, legal = self.cards[name], {}
        choices: Sequence[Choice | None] = card.choices or [None]
        for choice in choices:
            if outcome := kernel.legal_outcome(self.rules, card, choice, situation):
                move = _move(name, choice, None)
                legal[move] = (move, outcome)
                if outcome.picks_next:
                    self._pickers.add(name)
        self._size += 1 + len(legal)
        if self._size > _MOST_REMEMBERED:
            self._remembered, self._size = {}, 0
        return legal

    def find(
        self, text: object, legal: Legal, hand: Sequence[str], turn: Turn
    ) -> tuple[Move, Outcome]:
        """The legal move that the text spells in any way, or else the reason why it is not one."""
        move = self._respell(parse_move(text))
        if move in legal:
            return legal[move]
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
        copies = hand.count(card.name)
        situation = Situation(turn.total, len(turn.players_in), turn.owed, turn.played, copies)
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


_move = lru_cache(maxsize=4096)(Move)


def _with_targets(legal: Legal, others: list[int]) -> Legal:
    targeted: Legal = {}
    for move, outcome in legal.values():
        targets: Sequence[int | None] = others if outcome.picks_next else [None]
        for target in targets:
            aimed = _move(move.card, move.choice, target)
            targeted[aimed] = (aimed, outcome)
    return targeted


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
