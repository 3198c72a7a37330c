"""A guess at the hidden cards that fits what one seat knows."""

from typing import Any

from .errors import SetupError
from .events import as_json
from .legality import Judge
from .position import FIELDS
from .setup import unplaced
from .shuffle import shuffled
from .view import View


def sample_position(judge: Judge, view: View, seed: str) -> dict[str, Any]:
    if view.over:
        raise SetupError("bad_position", "the game is over, so there is nothing to sample")
    unseen = unplaced(judge, "the view", view.hand + view.discards, "bad_position")
    hidden = shuffled(unseen, f"{seed}:sample", 0)
    hands = [
        list(view.hand)
        if seat == view.seat
        else sorted((hidden.pop() for _ in range(size)), key=judge.rank)
        for seat, size in enumerate(view.hand_sizes)
    ]
    known = as_json({field: getattr(view, field) for field in FIELDS if field in View._fields})
    return {"hands": hands, "stock": hidden, **known}
