"""A guess at the hidden cards that fits what one seat knows."""

from typing import Any

from .containers import Pile
from .deck import Deck
from .errors import SetupError
from .events import as_json
from .position import position_fields
from .setup import unplaced
from .shuffle import SeededDealer
from .view import View


def sample_position(deck: Deck, view: View, seed: str) -> dict[str, Any]:
    if view.over:
        raise SetupError("bad_position", "the game is over, so there is nothing to sample")
    unseen = Pile(deck.rules.deck_size)
    seen = view.hand + view.discards
    unseen.set_cards(deck.numbered(unplaced(deck, "the view", seen, "bad_position")))
    SeededDealer(f"{seed}:sample").shuffle(unseen)
    hidden = [deck.names[card] for card in reversed(unseen.cards)]
    hands = [
        list(view.hand) if seat == view.seat else deck.in_order(hidden.pop() for _ in range(size))
        for seat, size in enumerate(view.hand_sizes)
    ]
    fields = [field for field in position_fields(deck.rules) if field in vars(view)]
    return {"hands": hands, "stock": hidden, **as_json({f: getattr(view, f) for f in fields})}
