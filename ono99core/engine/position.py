"""A described position: its defaults, and the checks that it could be played from."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..common import counted, quote, suggest
from ..rules import MOST_PER_EFFECT, TOTAL_BOUND
from .errors import SetupError
from .kernel import lowest_total
from .legality import Judge
from .seats import in_range
from .setup import (
    Setup,
    check_cards,
    check_list,
    check_players,
    check_seed,
    check_shuffles,
    unplaced,
)

FIELDS = (
    *("hands", "stock", "discards", "total", "tokens", "players_in", "turn", "direction", "owed"),
    *("round", "starter", "played", "skip", "force", "picked"),
)
_CODE = "bad_position"


def placed_setup(judge: Judge, position: object, seed: object, shuffles: object) -> Setup:
    whole = _completed(judge, position)
    orders = check_shuffles(judge, shuffles)
    return Setup(len(whole["hands"]), check_seed(seed), orders, position=whole)


def _completed(judge: Judge, position: object) -> dict[str, Any]:
    """The position with every field given and every card placed."""
    if not isinstance(position, Mapping) or "hands" not in position:
        raise _impossible("a position is a mapping with 'hands': a list of cards for each seat")
    for key in position:
        if key not in FIELDS:
            raise _impossible(f"a position has no field {quote(key)}{suggest(str(key), FIELDS)}")
    given = {key: value for key, value in position.items() if value is not None}
    rules = judge.rules
    players = check_players(rules, len(check_list("'hands'", position["hands"], _CODE)))

    def number(key: str, default: int, least: int, most: int) -> int:
        return in_range(f"'{key}'", given.get(key, default), least, most, _CODE)

    players_in = _players_in(given.get("players_in", list(range(players))), players)
    turn = number("turn", players_in[0], 0, players - 1)
    if turn not in players_in or position.get("turn", turn) is None:
        raise _impossible("'turn' must be a seat that is in 'players_in'")
    direction = number("direction", 1, -1, 1)
    if direction == 0:
        raise _impossible("'direction' must be 1 (clockwise) or -1")
    picked = number("picked", 0, 0, players - 1) if "picked" in given else None
    if picked == turn:
        raise _impossible("'picked' must be a seat other than the mover's")
    owed = number("owed", 1, 1, MOST_PER_EFFECT)
    return {
        **_cards(judge, given, players_in),
        "total": number("total", rules.total.start, lowest_total(rules), rules.total.limit),
        "tokens": _tokens(judge, given.get("tokens"), players, players_in),
        "players_in": players_in,
        "turn": turn,
        "direction": direction,
        "owed": owed,
        "round": number("round", 1, 1, TOTAL_BOUND),
        "starter": number("starter", turn, 0, players - 1),
        "played": number("played", 0, 0, MOST_PER_EFFECT - owed),
        "skip": number("skip", 0, 0, TOTAL_BOUND),
        "force": number("force", 0, 0, MOST_PER_EFFECT),
        "picked": picked,
    }


def _impossible(message: str) -> SetupError:
    return SetupError(_CODE, message)


def _players_in(value: object, players: int) -> list[int]:
    listed = check_list("'players_in'", value, _CODE)
    seats = sorted(in_range("a seat in 'players_in'", s, 0, players - 1, _CODE) for s in listed)
    if len(seats) < 2 or len(set(seats)) < len(seats):
        raise _impossible("'players_in' must list two or more seats, each once")
    return seats


def _cards(judge: Judge, given: Mapping[str, Any], players_in: Sequence[int]) -> dict[str, Any]:
    hands = []
    for seat, cards in enumerate(given["hands"]):
        hand = check_cards(judge, f"the hand of seat {seat}", cards, _CODE)
        holds = f"seat {seat} holds {counted(len(hand), 'card')}"
        if len(hand) > judge.rules.hand_size:
            raise _impossible(f"{holds}, but a hand has at most {judge.rules.hand_size}")
        if bool(hand) != (seat in players_in):
            raise _impossible(f"{holds}; those in 'players_in' hold some, and the others none")
        hands.append(sorted(hand, key=judge.rank))
    stock = check_cards(judge, "'stock'", given.get("stock", ()), _CODE)
    discards = check_cards(judge, "'discards'", given.get("discards", ()), _CODE)
    placed = [card for cards in (*hands, stock, discards) for card in cards]
    rest = unplaced(judge, "the position", placed, _CODE)
    return {"hands": hands, "stock": stock + rest, "discards": discards}


def _tokens(judge: Judge, value: object, players: int, players_in: Sequence[int]) -> list[int]:
    rule = judge.rules.tokens
    if value is None:
        return [rule.start if seat in players_in else 0 for seat in range(players)]
    counts = check_list("'tokens'", value, _CODE)
    if len(counts) != players:
        raise _impossible(f"'tokens' must have one number for each of the {players} seats")
    most = TOTAL_BOUND if rule.max is None else rule.max
    fewest = [int(rule.eliminated == "at_zero" and seat in players_in) for seat in range(players)]
    return [
        in_range(f"the tokens of seat {seat}", count, fewest[seat], most, _CODE)
        for seat, count in enumerate(counts)
    ]
