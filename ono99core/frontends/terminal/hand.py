"""A hand as the player is offered it: a key for each card, and what it would do."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from ...common import fold, listed
from ...engine import IllegalMove, Move, Outcome, View
from ...rules import Choice

# No digits, since cards are named by them; no "q", which quits.
_LETTERS = "abcdefghijklmnoprstuvwxyz"
_MOST_LISTED = 4


class Offer(NamedTuple):
    """`results` has a line for each choice, or one for them all if there are many."""

    key: str
    card: str
    moves: tuple[Move, ...]
    results: tuple[str, ...]
    safe: bool


def offers(view: View) -> list[Offer]:
    found = []
    for key, card in zip(_keys(view), view.hand, strict=False):
        moves = tuple(move for move in view.legal_moves if move.card == card)
        safe = any(move.card == card for move in view.safe_moves)
        found.append(Offer(key, card, moves, tuple(_results(view, card, moves)), safe))
    return found


def choices_of(view: View, card: str) -> Sequence[Choice | None]:
    return next(each.choices or [None] for each in view.rules.cards if each.name == card)


def spanned(values: Sequence[object]) -> str:
    """The values in words; a long run of integers as its ends."""
    first, shown = values[0], [str(value) for value in values]
    is_run = isinstance(first, int) and list(values) == list(range(first, first + len(values)))
    return (
        f"{first} to {shown[-1]}" if is_run and len(values) > _MOST_LISTED else listed(shown, "or")
    )


def _keys(view: View) -> Iterator[str]:
    """Letters that name no card of the game, so that a key is never taken for a name."""
    names = {fold(card.name) for card in view.rules.cards}
    for length in count(1):
        for letters in product(_LETTERS, repeat=length):
            if "".join(letters) not in names:
                yield "".join(letters)


def _results(view: View, card: str, moves: tuple[Move, ...]) -> Iterator[str]:
    choices = choices_of(view, card)
    outcomes = {
        move.choice: outcome
        for move, outcome in zip(view.legal_moves, view.outcomes, strict=True)
        if move.card == card
    }
    if len(choices) > _MOST_LISTED:
        totals = [outcome.total for outcome in outcomes.values() if not outcome.bust]
        busts = ", some BUST" * (len(totals) < len(outcomes))
        if totals:
            yield f"makes {min(totals)} to {max(totals)}{busts}"
        else:
            yield "BUST" if moves else "not allowed now"
        return
    for choice in choices:
        label = "" if choice is None else f"as {choice}: "
        outcome = outcomes.get(choice)
        yield label + (_result(outcome) if outcome else _refusal(view, Move(card, choice)))


def _result(outcome: Outcome) -> str:
    if outcome.bust:
        return f"{outcome.attempted_total} BUST"
    notes = {
        "reverses": outcome.reversed,
        f"skips {outcome.skipped}": outcome.skipped,
        f"next owes {outcome.forced}": outcome.forced > 1,
        "you pick": outcome.picks_next,
        f"you gain {outcome.gained}": outcome.gained,
        f"YOU LOSE {outcome.lost}": outcome.lost,
        f"others lose {outcome.others_lost}": outcome.others_lost,
        "YOU ARE OUT": outcome.eliminates,
        "you win": outcome.wins,
        "ends round": outcome.round_ends,
        "ends game": outcome.game_ends,
    }
    return ", ".join([f"makes {outcome.total}", *(note for note, on in notes.items() if on)])


def _refusal(view: View, move: Move) -> str:
    try:
        return _result(view.preview(move))
    except IllegalMove as error:
        if error.code == "would_bust":
            return f"{error.params['attempted_total']} BUST, not allowed"
        return "not allowed now"
