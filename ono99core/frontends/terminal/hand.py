"""A hand as the player is offered it: a key for each card, and what it would do."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import Literal, NamedTuple

from ...common import listed, loosely
from ...engine import IllegalMove, Label, Move, View, label_moves

# No digits, since cards are named by them; no "q", which quits.
_LETTERS = "abcdefghijklmnoprstuvwxyz"
_MOST_LISTED = 4
_MOST_SHOWN_SINGLY = 8


class Offer(NamedTuple):
    """`results` has a line for each choice, or one for them all if there are many.

    `kind` is that of the card's best choice; a card that may not be played is as bad as a bust.
    """

    key: str
    card: str
    copies: int
    results: tuple[str, ...]
    kind: Literal["safe", "costly", "bust"]

    @property
    def title(self) -> str:
        return self.card if self.copies == 1 else f"{self.card} (x{self.copies})"


def offers(view: View) -> list[Offer]:
    """In a large hand, the copies of a card share one key."""
    is_large = len(view.hand) > _MOST_SHOWN_SINGLY
    cards = Counter(view.hand).items() if is_large else [(card, 1) for card in view.hand]
    labels, found = label_moves(view), []
    for key, (card, copies) in zip(_keys(view), cards, strict=False):
        choices = next(each.choices for each in view.rules.cards if each.name == card)
        moves = [Move(card, choice) for choice in choices or [None]]
        legal = [labels[move] for move in moves if move in labels]
        results = [_summary(legal)] if len(moves) > _MOST_LISTED else _results(view, moves, labels)
        found.append(Offer(key, card, copies, tuple(results), _kind(legal)))
    return found


def spanned(values: Sequence[object]) -> str:
    """The values in words; a long run of integers as its ends."""
    first, shown = values[0], [str(value) for value in values]
    is_run = isinstance(first, int) and list(values) == list(range(first, first + len(values)))
    return (
        f"{first} to {shown[-1]}" if is_run and len(values) > _MOST_LISTED else listed(shown, "or")
    )


def _keys(view: View) -> Iterator[str]:
    """Letters that name no card of the game, so that a key is never taken for a name."""
    names = {loosely(card.name) for card in view.rules.cards}
    for length in count(1):
        for letters in product(_LETTERS, repeat=length):
            if "".join(letters) not in names:
                yield "".join(letters)


def _kind(labels: Sequence[Label]) -> Literal["safe", "costly", "bust"]:
    if any(label.safe for label in labels):
        return "safe"
    return "bust" if all(label.outcome.bust for label in labels) else "costly"


def _summary(labels: Sequence[Label]) -> str:
    """One line for many choices. A note that is true of only some of them says so."""
    within = [label for label in labels if not label.outcome.bust]
    if not within:
        return "BUST" if labels else "not allowed now"
    totals = [label.total for label in within]
    notes = [f"makes {min(totals)} to {max(totals)}"]
    shared = [note for note in within[0].notes if all(note in label.notes for label in within)]
    is_safe = any(label.safe for label in within)
    notes += shared if is_safe else map(str.upper, shared)
    if not all(label.safe for label in within) and (is_safe or not shared):
        notes.append("some COST YOU" if is_safe else "ALL COST YOU")
    if len(within) < len(labels):
        notes.append("some BUST")
    return ", ".join(notes)


def _results(view: View, moves: Sequence[Move], labels: Mapping[Move, Label]) -> Iterator[str]:
    for move in moves:
        result = _result(labels[move]) if move in labels else _refusal(view, move)
        yield result if move.choice is None else f"as {move.choice}: {result}"


def _result(label: Label) -> str:
    """What is not safe is in capitals, so that it stands out without colour."""
    if label.outcome.bust:
        return ", ".join([f"{label.total} BUST", *label.notes])
    notes = label.notes if label.safe else map(str.upper, label.notes)
    return ", ".join([f"makes {label.total}", *notes])


def _refusal(view: View, move: Move) -> str:
    try:
        view.preview(move)
    except IllegalMove as error:
        if error.code == "would_bust":
            return f"{error.params['attempted_total']} BUST, not allowed"
    return "not allowed now"
