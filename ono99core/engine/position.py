"""A described position: its defaults, and the checks that it could be played from."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..common import counted, quote, suggest
from ..rules import MOST_CARDS_LAID, MOST_PER_EFFECT, TOTAL_BOUND, Ruleset
from .deck import Deck
from .errors import SetupError
from .setup import (
    Setup,
    check_cards,
    check_list,
    check_players,
    check_seed,
    check_shuffles,
    check_starters,
    in_range,
    unplaced,
)

_FIELDS = (
    *("hands", "stock", "discards", "total", "tokens", "players_in", "turn", "direction", "owed"),
    *("round", "starter", "played", "skip", "force", "picked"),
)
FIELDS_OF_FORMAT_2 = ("points", "sitting_out", "previous", "last_card", "cards_laid")
_CODE = "bad_position"


def position_fields(rules: Ruleset) -> tuple[str, ...]:
    return _FIELDS if rules.format == 1 else _FIELDS + FIELDS_OF_FORMAT_2


def placed_setup(
    deck: Deck, position: object, seed: object, shuffles: object, starters: object
) -> Setup:
    whole = _completed(deck, position)
    players, orders = len(whole["hands"]), check_shuffles(deck, shuffles)
    seats = check_starters(deck.rules, starters, players)
    return Setup(players, check_seed(seed), orders, position=whole, starters=seats)


def _completed(deck: Deck, position: object) -> dict[str, Any]:
    """The position with every field given and every card placed."""
    if not isinstance(position, Mapping) or "hands" not in position:
        raise _impossible("a position is a mapping with 'hands': a list of cards for each seat")
    rules = deck.rules
    fields = position_fields(rules)
    for key in position:
        if key in FIELDS_OF_FORMAT_2 and key not in fields:
            raise _impossible(f"this game is of format 1, whose positions have no {quote(key)}")
        if key not in fields:
            raise _impossible(f"a position has no field {quote(key)}{suggest(str(key), fields)}")
    given = {key: value for key, value in position.items() if value is not None}
    players = check_players(rules, len(check_list("'hands'", position["hands"], _CODE)))

    def number(key: str, default: int, least: int, most: int) -> int:
        return in_range(f"'{key}'", given.get(key, default), least, most, _CODE)

    def seat(key: str) -> int | None:
        return number(key, 0, 0, players - 1) if key in given else None

    players_in = _seats("players_in", given.get("players_in", list(range(players))), players, 2)
    if len({rules.team_of(each) for each in players_in}) < 2:
        raise _impossible("'players_in' must list players of two or more teams")
    sitting_out = _seats("sitting_out", given.get("sitting_out", []), players, 0)
    present = [each for each in players_in if each not in sitting_out]
    if len(present) < 2 or len(present) + len(sitting_out) > len(players_in):
        raise _impossible("'sitting_out' must list only players who are in, and leave two or more")
    active = [each for each in present if given["hands"][each]]
    turn = number("turn", (active or present)[0], 0, players - 1)
    if turn not in players_in or position.get("turn", turn) is None:
        raise _impossible("'turn' must be a seat that is in 'players_in'")
    cards = _cards(deck, given, present)
    if turn not in active:
        raise _impossible("'turn' must be a seat that holds a card")
    direction = number("direction", 1, -1, 1)
    if direction == 0:
        raise _impossible("'direction' must be 1 (clockwise) or -1")
    if seat("picked") == turn and rules.format == 1:
        raise _impossible("'picked' must be a seat other than the mover's")
    owed = number("owed", 1, 1, MOST_PER_EFFECT)
    last_card = [given["last_card"]] if "last_card" in given else []
    whole = {
        **cards,
        "total": number("total", rules.total.start, rules.total.lowest, rules.total.highest),
        "tokens": _tokens(deck, given.get("tokens"), players, players_in),
        "players_in": players_in,
        "turn": turn,
        "direction": direction,
        "owed": owed,
        "round": number("round", 1, 1, TOTAL_BOUND),
        "starter": number("starter", turn, 0, players - 1),
        "played": number("played", 0, 0, MOST_PER_EFFECT - owed),
        "skip": number("skip", 0, 0, TOTAL_BOUND),
        "force": number("force", 0, 0, MOST_PER_EFFECT),
        "picked": seat("picked"),
        "points": _points(rules, given.get("points", [0] * players), players),
        "sitting_out": sitting_out,
        "previous": seat("previous"),
        "last_card": next(iter(check_cards(deck, "'last_card'", last_card, _CODE)), None),
        "cards_laid": number("cards_laid", 0, 0, MOST_CARDS_LAID),
    }
    return {field: whole[field] for field in fields}


def _impossible(message: str) -> SetupError:
    return SetupError(_CODE, message)


def _seats(key: str, value: object, players: int, fewest: int) -> list[int]:
    listed = check_list(f"'{key}'", value, _CODE)
    seats = sorted(in_range(f"a seat in '{key}'", s, 0, players - 1, _CODE) for s in listed)
    if len(seats) < fewest or len(set(seats)) < len(seats):
        wanted = "two or more seats" if fewest else "seats"
        raise _impossible(f"'{key}' must list {wanted}, each once")
    return seats


def _cards(deck: Deck, given: Mapping[str, Any], present: Sequence[int]) -> dict[str, Any]:
    hands, is_format_1 = [], deck.rules.format == 1
    most = deck.rules.most_held
    for seat, cards in enumerate(given["hands"]):
        hand = check_cards(deck, f"the hand of seat {seat}", cards, _CODE)
        holds = f"seat {seat} holds {counted(len(hand), 'card')}"
        if len(hand) > most:
            raise _impossible(f"{holds}, but a hand has at most {most}")
        if is_format_1 and bool(hand) != (seat in present):
            raise _impossible(f"{holds}; those in 'players_in' hold some, and the others none")
        if hand and seat not in present:
            raise _impossible(f"{holds}, but those who are out or sit out hold none")
        hands.append(deck.in_order(hand))
    stock = check_cards(deck, "'stock'", given.get("stock", ()), _CODE)
    discards = check_cards(deck, "'discards'", given.get("discards", ()), _CODE)
    placed = [card for cards in (*hands, stock, discards) for card in cards]
    rest = unplaced(deck, "the position", placed, _CODE)
    return {"hands": hands, "stock": stock + rest, "discards": discards}


def _by_seat(key: str, value: object, players: int) -> Sequence[Any]:
    counts = check_list(f"'{key}'", value, _CODE)
    if len(counts) != players:
        raise _impossible(f"'{key}' must have one number for each of the {players} seats")
    return counts


def _points(rules: Ruleset, value: object, players: int) -> list[int]:
    most = TOTAL_BOUND if rules.points else 0
    return [
        in_range(f"the points of seat {seat}", count, -most, most, _CODE)
        for seat, count in enumerate(_by_seat("points", value, players))
    ]


def _tokens(deck: Deck, value: object, players: int, players_in: Sequence[int]) -> list[int]:
    rule = deck.rules.tokens
    if value is None:
        return [rule.start if seat in players_in else 0 for seat in range(players)]
    counts = _by_seat("tokens", value, players)
    most = TOTAL_BOUND if rule.max is None else rule.max
    fewest = [int(rule.eliminated == "at_zero" and seat in players_in) for seat in range(players)]
    return [
        in_range(f"the tokens of seat {seat}", count, fewest[seat], most, _CODE)
        for seat, count in enumerate(counts)
    ]
