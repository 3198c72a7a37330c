"""Finds the legal move that some text spells, or else the reason why it is not one."""

from collections.abc import Sequence

from ..rules import FORFEIT, STUCK, Ruleset
from . import kernel
from .deck import Deck
from .kernel import Situation
from .moves import LegalMove
from .refusals import refusal
from .spelling import read_move


def find_move(
    rules: Ruleset,
    text: object,
    legal: Sequence[LegalMove],
    hand: Sequence[str],
    situation: Situation,
) -> LegalMove:
    """The move among `legal`, however it is spelled. The situation's `copies` does not matter."""
    deck = rules.derived(Deck)
    move = read_move(deck, text)
    if move in legal:
        return legal[legal.index(move)]
    if move.card == FORFEIT:
        raise refusal("no_outcome")
    if move.card == STUCK:
        raise refusal("not_stuck")
    if move.card not in hand:
        raise refusal(
            "card_not_held" if move.card in deck.cards else "unknown_card", card=move.card
        )
    card = deck.cards[move.card]
    if move.choice not in (card.choices or [None]):
        code = "choice_needed" if move.choice is None else "bad_choice"
        raise refusal(code, card=card.name, choices=list(card.choices or ()))
    facts = {"card": card.name} | ({} if move.choice is None else {"choice": move.choice})
    if alike := [each for each in legal if (each.card, each.choice) == (move.card, move.choice)]:
        code = "target_needed" if move.target is None else "bad_target"
        targets = [each.target for each in alike if each.target is not None]
        raise refusal(code, **facts, targets=targets)
    situation = situation._replace(copies=hand.count(card.name))
    if not kernel.playable(card, move.choice, situation):
        raise refusal("not_playable", **facts)
    total = kernel.resolve(rules, card, move.choice, situation).attempted_total
    limit = min(max(total, rules.total.lowest), rules.total.highest)
    raise refusal("would_bust", **facts, attempted_total=total, limit=limit)
