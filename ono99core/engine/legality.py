"""Finds the legal move that some text spells, or else the reason why it is not one."""

from collections.abc import Sequence

from ..common import fold, listed, quote
from ..rules import FORFEIT, STUCK, Card, Ruleset
from . import kernel
from .deck import Deck
from .errors import IllegalMove
from .kernel import Situation
from .moves import LegalMove, Move, parse_move


def find_move(
    rules: Ruleset,
    text: object,
    legal: Sequence[LegalMove],
    hand: Sequence[str],
    situation: Situation,
) -> LegalMove:
    """The move among `legal`, however it is spelled. The situation's `copies` does not matter."""
    deck = rules.derived(Deck)
    move = _respell(deck, parse_move(text))
    if move in legal:
        return legal[legal.index(move)]
    if move.card == FORFEIT:
        raise IllegalMove("no_outcome", "A forfeit has no outcome to preview.")
    if move.card == STUCK:
        raise IllegalMove("not_stuck", "You are not stuck: you have a card to play.")
    if move.card not in hand:
        message = f"You do not hold {quote(move.card)}."
        raise IllegalMove("card_not_held", message, card=move.card)
    card = deck.cards[move.card]
    _check_choice(card, move)
    alike = [other for other in legal if (other.card, other.choice) == (move.card, move.choice)]
    if alike:
        raise _wrong_target(move, alike)
    situation = situation._replace(copies=hand.count(card.name))
    if not kernel.playable(card, move.choice, situation):
        message = f"The rules do not let you play {quote(move)} now."
        raise IllegalMove("not_playable", message, card=card.name)
    total = kernel.resolve(rules, card, move.choice, situation).attempted_total
    limit = min(max(total, rules.total.lowest), rules.total.highest)
    side = "above" if total > limit else "below"
    message = f"{quote(move)} would make {total}, and you may not go {side} {limit}."
    raise IllegalMove("would_bust", message, card=card.name, attempted_total=total, limit=limit)


def _respell(deck: Deck, move: Move) -> Move:
    if move.card in (STUCK, FORFEIT):
        return move
    if move.card not in deck.by_folded_name:
        message = f"This game has no card {quote(move.card)}."
        raise IllegalMove("unknown_card", message, card=move.card)
    card = deck.cards[deck.by_folded_name[move.card]]
    words = {fold(word): word for word in card.choices or () if isinstance(word, str)}
    choice = words.get(move.choice, move.choice) if isinstance(move.choice, str) else move.choice
    return Move(card.name, choice, move.target)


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


def _wrong_target(move: Move, alike: list[LegalMove]) -> IllegalMove:
    targets = [other.target for other in alike if other.target is not None]
    if not targets:
        message = f"{quote(move.card)} does not pick a player now."
    else:
        seats = listed([str(seat) for seat in targets], "or")
        example = Move(move.card, move.choice, targets[0])
        whom = "who is next" if alike[0]._outcome.picks_next else "a player"
        message = f"{quote(move.card)} picks {whom}: seat {seats}, as in {quote(example)}."
    code = "target_needed" if move.target is None else "bad_target"
    return IllegalMove(code, message, card=move.card, targets=targets)
