"""What a caller gives a game, checked: who acts or looks, and what the game starts from."""

import enum
import operator
import secrets
from collections import Counter
from collections.abc import Sequence
from hashlib import shake_128
from typing import Any, Final, NamedTuple

from ..common import fold, listed, printable, quote, suggest
from ..rules import Ruleset
from .deck import Deck
from .errors import SetupError

Seed = int | str | None
Shuffles = Sequence[Sequence[str] | None] | None
Starters = Sequence[int | None] | None

_LONGEST_SEED = 1000


class Referee(enum.Enum):
    """Sees every card, and may move for whoever's turn it is."""

    REFEREE = "referee"

    def __repr__(self) -> str:
        return "REFEREE"


REFEREE: Final = Referee.REFEREE


class Mover(enum.Enum):
    """Whoever's turn it is: who makes a move that is given with no seat."""

    MOVER = "mover"

    def __repr__(self) -> str:
        return "MOVER"


MOVER: Final = Mover.MOVER

# None is an onlooker.
Actor = int | Referee | None


class Setup(NamedTuple):
    """A game starts from a deal by `dealer`, or else from `position`.

    It has `starters` only if the ruleset draws them by lot.
    """

    players: int
    seed: str
    shuffles: tuple[tuple[str, ...] | None, ...]
    dealer: int | None = None
    position: dict[str, Any] | None = None
    starters: tuple[int | None, ...] | None = None


def whole(value: Any) -> int | None:
    """The value as an integer (numpy's will do, a truth value will not), or None."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def in_range(what: str, value: object, least: int, most: int, code: str) -> int:
    number = whole(value)
    if number is None or not least <= number <= most:
        message = f"{what} must be a whole number from {least} to {most}, not {quote(value)}"
        raise SetupError(code, message, least=least, most=most)
    return number


def check_seat(seat: object, players: int, what: str = "the seat") -> int:
    if type(seat) is int and 0 <= seat < players:
        return seat
    return in_range(what, seat, 0, players - 1, "bad_seat")


def check_rules(rules: object) -> Deck:
    if not isinstance(rules, Ruleset):
        message = f"expected a ruleset from load_rules() or parse_rules(), not {quote(rules)}"
        raise SetupError("bad_ruleset", message)
    return rules.derived(Deck)


def dealt_setup(
    deck: Deck, players: object, seed: object, dealer: object, shuffles: object, starters: object
) -> Setup:
    count, text = check_players(deck.rules, players), check_seed(seed)
    if dealer is None:
        dealer = int.from_bytes(shake_128(f"{text}:dealer".encode()).digest(8), "big") % count
    orders, seat = check_shuffles(deck, shuffles), check_seat(dealer, count, "the dealer")
    return Setup(count, text, orders, seat, starters=check_starters(deck.rules, starters, count))


def check_players(rules: Ruleset, players: object) -> int:
    count, sizes = whole(players), rules.table_sizes
    if count is not None and count in sizes:
        return count
    what = f"the number of players for {printable(rules.name[:60])}"
    if rules.teams:
        allowed = listed([str(size) for size in sizes], "or")
        message = f"{what} must be {allowed}, to make {rules.teams} teams, not {quote(players)}"
        raise SetupError("bad_players", message, least=sizes[0], most=sizes[-1])
    return in_range(what, players, sizes[0], sizes[-1], "bad_players")


def check_starters(rules: Ruleset, starters: object, players: int) -> tuple[int | None, ...] | None:
    given = check_list("starters", () if starters is None else starters, "bad_seat")
    seats = [None if seat is None else check_seat(seat, players, "a starter") for seat in given]
    return tuple(seats) if rules.next_starter == "random" else None


def check_seed(seed: object) -> str:
    if seed is None:
        return str(secrets.randbits(128))
    number = whole(seed)
    text = str(number) if number is not None and number.bit_length() < 4 * _LONGEST_SEED else seed
    if not isinstance(text, str) or len(text) > _LONGEST_SEED or not _is_unicode(text):
        message = f"a seed is an integer or text of up to {_LONGEST_SEED} characters"
        raise SetupError("bad_seed", f"{message}, not {quote(seed)}")
    return text


def _is_unicode(text: str) -> bool:
    return text.encode(errors="ignore").decode() == text


def check_shuffles(deck: Deck, shuffles: object) -> tuple[tuple[str, ...] | None, ...]:
    orders = []
    for number, order in enumerate(
        check_list("shuffles", () if shuffles is None else shuffles, "bad_shuffle")
    ):
        cards = None
        if order is not None:
            cards = tuple(check_cards(deck, f"shuffle {number}", order, "bad_shuffle"))
            unplaced(deck, f"shuffle {number}", cards, "bad_shuffle")
        orders.append(cards)
    return tuple(orders)


def check_list(what: str, value: object, code: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise SetupError(code, f"{what} must be a list, not {quote(value)}")
    return value


def check_cards(deck: Deck, what: str, cards: object, code: str) -> list[str]:
    """The cards in the ruleset's own spelling. An integer stands for the card so named."""
    names = []
    for card in check_list(what, cards, code):
        text = card if isinstance(card, str) else quote(card)
        name = text if text in deck.cards else deck.by_folded_name.get(fold(text))
        if name is None or not isinstance(card, str | int):
            message = f"{what} names {quote(card)}, which is not a card of this game"
            raise SetupError(code, message + suggest(text, deck.cards))
        names.append(str(name))
    return names


def unplaced(deck: Deck, what: str, cards: Sequence[str], code: str) -> list[str]:
    """The rest of the deck, in ruleset order."""
    used = Counter(cards)
    for name, count in used.items():
        if count > (most := deck.cards[name].count):
            message = f"{what} has {count} of {quote(name)}, but the deck holds only {most}"
            raise SetupError(code, message, card=name)
    return [name for name, card in deck.cards.items() for _ in range(card.count - used[name])]
