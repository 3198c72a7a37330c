"""Reads the text of a move, however it was typed."""

from collections.abc import Iterable, Mapping

from ..common import fold, loosely, quote, read_integer
from ..rules import FORFEIT, STUCK, Choice
from .deck import Deck
from .moves import Move, split_move
from .refusals import refusal

_LONGEST_READ_LOOSELY = 1000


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
