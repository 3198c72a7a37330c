"""Shuffles, exact to the letter, so that a seed deals the same game in any language and release."""

import struct
from collections.abc import Sequence
from functools import partial
from hashlib import shake_128


def shuffled(cards: Sequence[str], seed: str, number: int) -> list[str]:
    """Shuffle `number` of a game, top first. The cards must come in ruleset order."""
    size = len(cards)
    keys = struct.unpack(f">{size}Q", shake_128(f"{seed}:{number}".encode()).digest(8 * size))
    # sorted() asks for each card's key once, in order, so `next` hands them out.
    return sorted(cards, key=partial(next, iter(keys)))


def stacked(cards: Sequence[str], order: Sequence[str]) -> list[str]:
    """The cards with those in `order` on top; any that are not there are passed over."""
    top, rest = [], list(cards)
    for card in order:
        if card in rest:
            rest.remove(card)
            top.append(card)
    return top + rest


def seeded_number(seed: str, purpose: str, below: int) -> int:
    return int.from_bytes(shake_128(f"{seed}:{purpose}".encode()).digest(8), "big") % below
