"""Finds the legal move that some text spells, however it was typed, or else why it is not one."""

from collections.abc import Iterable, Mapping, Sequence

from ..common import fold, loosely, quote, read_integer
from ..rules import FORFEIT, STUCK, Choice, Ruleset
from . import kernel
from .deck import Deck
from .kernel import Situation
from .moves import LegalMove, Move, split_move
from .refusals import refusal

_LONGEST_READ_LOOSELY = 1000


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


def read_move(deck: Deck, text: object) -> Move:
    """The move in the ruleset's spelling. A card or a choice that it does not have is folded.

    Look-alike characters count only if the text names no card as it stands.
    """
    as_typed = split_move(text)
    if as_typed and (move := _respelled(deck, as_typed, deck.by_folded_name)):
        return move
    if isinstance(text, str) and len(text) <= _LONGEST_READ_LOOSELY:
        as_meant = split_move(loosely(text))
        if as_meant and (move := _respelled(deck, as_meant, {})):
            return move
    if as_typed is None:
        raise refusal("garbled_move", given=quote(text))
    return Move(fold(as_typed.card), as_typed.choice, as_typed.target)


def _respelled(deck: Deck, move: Move, exact: Mapping[str, str]) -> Move | None:
    word = fold(move.card)
    if word in (STUCK, FORFEIT):
        return Move(word, None, move.target)
    name = exact.get(word) or _alike(word, deck.cards)
    if name is None:
        return None
    choice = move.choice
    if isinstance(choice, str):
        choice = _choice(fold(choice), deck.cards[name].choices or ())
    return Move(name, choice, move.target)


def _choice(word: str, choices: Iterable[Choice]) -> Choice:
    words = {fold(each): each for each in choices if isinstance(each, str)}
    if spelled := words.get(word) or _alike(word, words.values()):
        return spelled
    number = read_integer(loosely(word[:_LONGEST_READ_LOOSELY]))
    return word if number is None else number


def _alike(word: str, names: Iterable[str]) -> str | None:
    """The one name that looks like the word."""
    key = loosely(word[:_LONGEST_READ_LOOSELY])
    fitting = [name for name in names if loosely(name) == key]
    return fitting[0] if len(fitting) == 1 else None
