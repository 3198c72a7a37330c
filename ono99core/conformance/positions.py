"""From the few fields that matter to a case, to a position with every card placed."""

from collections import Counter
from typing import Any

from pydantic import ConfigDict, Field

from ..common import fold
from ..engine import Game
from ..rules import Ruleset
from .casefile import Json, Written, checked

_THE_REST = "..."


class _Cards(Written):
    model_config = ConfigDict(extra="ignore")

    hands: list[list[str] | None]
    stock: list[str] = Field(default=[])
    discards: list[str] = Field(default=[])
    players_in: list[int] | None = None
    sitting_out: list[int] = Field(default=[])


def complete_position(rules: Ruleset, position: Any) -> Json:
    cards = checked(_Cards, position)
    rest_is_discarded = cards.discards[:1] == [_THE_REST]
    discards = cards.discards[1:] if rest_is_discarded else cards.discards
    hands = [list(hand or ()) for hand in cards.hands]
    spare = _spare_cards(rules, [*hands, cards.stock, discards])
    players_in = range(len(hands)) if cards.players_in is None else cards.players_in
    open_seats = [
        seat
        for seat, hand in enumerate(cards.hands)
        if hand is None and seat in players_in and seat not in cards.sitting_out
    ]
    for seat in (open_seats * rules.hand_size_for(len(players_in) or 1))[: len(spare)]:
        hands[seat].append(spare.pop())
    discards = spare + discards if rest_is_discarded else discards
    return Game.at(rules, {**position, "hands": hands, "discards": discards}, seed=0).position()


def _spare_cards(rules: Ruleset, piles: list[list[str]]) -> list[str]:
    placed = Counter(fold(card) for pile in piles for card in pile)
    return [card.name for card in rules.cards for _ in range(card.count - placed[fold(card.name)])]
