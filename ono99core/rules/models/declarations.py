"""What the declaration of an effect holds. The declarations themselves are in `outcome.py`."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Any, NamedTuple

from .limits import MOST_PER_EFFECT


class Touch(Flag):
    """What an effect may change by itself. Proofs rest on these words, so each is a contract.

    An effect that does anything that none of them describes needs a new one, which no lemma allows
    until someone has shown that it may.
    """

    TOTAL = auto()
    DIRECTION = auto()
    NEXT_MOVER = auto()  # Which of the active players has the next turn
    CARDS_OWED = auto()  # How many cards this turn or the next one takes
    PILE_COUNT = auto()  # The count of the cards laid, and no card
    DRAWING = auto()  # Cards go from the stock to hands
    DISCARDING = auto()  # More cards go from the mover's hand to the discards
    SWAPPING = auto()  # Two players who hold cards trade their hands
    PRESENCE = auto()  # The mover leaves the round, and their hand goes to the discards
    POINTS = auto()
    TOKEN_GAIN = auto()
    TOKEN_LOSS = auto()  # And so, by the ruleset's `tokens`, who is in
    ELIMINATION = auto()
    ROUND_END = auto()
    GAME_END = auto()

    TURN_ORDER = DIRECTION | NEXT_MOVER
    # What a deal does not undo. With `next_direction: kept`, that goes for the direction too.
    LASTING = POINTS | TOKEN_GAIN | TOKEN_LOSS | ELIMINATION | ROUND_END | GAME_END


# Whom an effect that `takes_who` can reach.
WHO = {
    "mover": "The player who makes the move.",
    "others": "Every other player in the round.",
    "previous": "Whoever laid the card before this one.",
    "next": "The nearest player with cards, in the direction of play.",
    "chosen": "A player whom the mover names.",
}


class Told(NamedTuple):
    """What a table says of a move: an English `label` for a card in the hand, and a `phrase`.

    The phrase has the move as its subject, and is translated. An effect that a hand's labels tell
    from the events, such as the end of a round, needs no label.
    """

    label: str
    phrase: str
    plural: str | None = None


# The translators' catalogue is drawn from the calls of these two.
def fact(phrase: str, *, label: str = "") -> Told:
    return Told(label, phrase)


def quantity(phrase: str, plural: str, *, label: str) -> Told:
    return Told(label, phrase, plural)


class Amount(NamedTuple):
    """The N of an effect: what it counts, and the range to which it is held, if any.

    `combine` takes what the move has asked for so far and one more N, and gives what it asks now.
    """

    noun: str = ""
    least: int | None = 0
    most: int = MOST_PER_EFFECT
    combine: Callable[[Any, Any], Any] = operator.add


def latest(_so_far: Any, amount: Any) -> Any:
    return amount


class Words(NamedTuple):
    """`says` is the rulebook's, with a card as its subject. It may hold {player} and {amount}."""

    says: str
    told: Told | None = None
    told_of_another: Told | None = None


@dataclass(frozen=True)
class EffectSpec:
    """An effect sets its `field` of the outcome: to true, or by its `amount`."""

    name: str
    touches: Touch
    clause: str  # In specs/language.md
    called: str  # In the name of a generated case
    words: Words
    words_below_zero: Words | None = None
    face: tuple[str, str] | None = None  # A card's colour and its Material icon
    amount: Amount | None = None
    since: int = 1  # The first format that has it
    claimed: str = ""  # If claims may read its field, the words for that variable
    toggles: bool = False
    takes_who: bool = False
    names_player: bool = False
    needs_card: bool = False  # So a bust cannot have it
    needs_points: bool = False
    needs_hand_size: bool = False
    overruled_by: str = ""  # A field of the outcome
    field: str = ""  # Filled in from where it is declared

    @property
    def meaning(self) -> str:
        """For the schema and the editor, in the rulebook's words."""
        amount = f"N {self.amount.noun}s" if self.amount and self.amount.noun else "N"
        says = self.words.says.format(player="you", amount=amount, hand="a full hand")
        return f"{says[0].upper()}{says[1:]}."

    @property
    def takes_amount(self) -> bool:
        return self.amount is not None

    @property
    def least(self) -> int | None:
        return self.amount.least if self.amount else None

    @property
    def most(self) -> int:
        return self.amount.most if self.amount else 1

    @property
    def outlasts_round(self) -> bool:
        """Whether it still does something when its move ends the round."""
        return bool(self.touches & Touch.LASTING)

    def field_for(self, who: str) -> str:
        return self.field if who == "mover" else f"{who}_{self.field}"
