"""Moves that a program must refuse, of each kind that needs no rule of a card to find."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..engine import Game, Move
from ..rules import STUCK, Card, Ruleset, Touch, all_effects, count_naming, touched_by
from .recorder import Request, play_request

# A seat and its move.
_Tries = Iterator[tuple[int | None, Move]]


class IllegalKind(NamedTuple):
    """A three-method program need not read `choice` or `target` in a game that has none."""

    words: str
    clause: str
    tries: Callable[[Game], _Tries]
    applies: Callable[[Ruleset], bool] = lambda _rules: True

    def example(self, game: Game) -> tuple[int | None, Move] | None:
        """A seat and one such move, in a game that is not over, if there is one."""
        return next(self.tries(game), None)


def may_be_stuck(rules: Ruleset) -> bool:
    return not rules.bust.voluntary or any(card.playable_if for card in rules.cards)


def after_the_end(game: Game) -> Request:
    """A move in a game that is over."""
    winner = game.players_in[0]
    return play_request(winner, _first_move([*_held(game, winner), *game.rules.cards][0]))


def refused_card(game: Game, rng: random.Random) -> Move | None:
    """A card of the mover's, with a choice, that `playable_if` or the limit forbids."""
    legal = {(move.card, move.choice) for move in game.legal_moves()}
    held = [(card.name, each) for card in _held(game, game.turn) for each in card.choices or [None]]
    refused = [pair for pair in held if pair not in legal]
    return Move(*rng.choice(refused)) if refused else None


def _has_choices(rules: Ruleset) -> bool:
    return any(card.choices for card in rules.cards)


def _has_targets(rules: Ruleset) -> bool:
    return count_naming(all_effects(rules)) > 0


def _first_move(card: Card) -> Move:
    return Move(card.name, card.choices[0] if card.choices else None)


def _held(game: Game, seat: int | None) -> list[Card]:
    hand = game.view(seat).hand
    return [card for card in game.rules.cards if card.name in hand]


def _of_the_mover_by_another(game: Game) -> _Tries:
    return ((seat, game.legal_moves()[0]) for seat in game.players_in if seat != game.turn)


def _of_their_own_by_another(game: Game) -> _Tries:
    others = (seat for seat in reversed(game.players_in) if seat != game.turn)
    return ((seat, _first_move(card)) for seat in others for card in _held(game, seat))


def _by_no_seat(game: Game) -> _Tries:
    yield game.players, game.legal_moves()[0]


def _not_held(game: Game) -> _Tries:
    held = _held(game, game.turn)
    return ((game.turn, _first_move(card)) for card in game.rules.cards if card not in held)


def _unknown_card(game: Game) -> _Tries:
    yield game.turn, Move("no card of this game, for its name is too long to be one")


def _stuck_too_soon(game: Game) -> _Tries:
    if STUCK not in game.legal_moves():
        yield game.turn, Move(STUCK)


def _no_choice(game: Game) -> _Tries:
    chosen = (move for move in game.legal_moves() if move.choice is not None)
    return ((game.turn, Move(move.card, None, move.target)) for move in chosen)


def _wrong_choice(game: Game) -> _Tries:
    for card in _held(game, game.turn):
        if card.choices:
            most = max(card.choices)
            yield game.turn, Move(card.name, most + 1 if isinstance(most, int) else f"not {most}")


def _targeting(seats: Callable[[Game], list[int | None]]) -> Callable[[Game], _Tries]:
    def tries(game: Game) -> _Tries:
        aimed = (move for move in game.legal_moves() if move.target is not None)
        return ((game.turn, Move(m.card, m.choice, seat)) for m in aimed for seat in seats(game))

    return tries


def _seats_out(game: Game) -> list[int | None]:
    present = set(game.players_in) - set(game.sitting_out)
    return [seat for seat in range(game.players) if seat not in present]


def _may_leave_a_seat_empty(rules: Ruleset) -> bool:
    takes_out = touched_by(rules) & (Touch.TOKEN_LOSS | Touch.ELIMINATION | Touch.PRESENCE)
    return _has_targets(rules) and rules.players.max > 2 and bool(takes_out)


ILLEGAL_KINDS = (
    IllegalKind("the mover's card, from another seat", "L4.6", _of_the_mover_by_another),
    IllegalKind("a card of their own, out of turn", "L4.6", _of_their_own_by_another),
    IllegalKind("a move from a seat that the table lacks", "P4", _by_no_seat),
    IllegalKind("a card that is not held", "L4.2", _not_held, lambda rules: len(rules.cards) > 1),
    IllegalKind("a card that the game lacks", "P4", _unknown_card),
    IllegalKind("stuck while a card is legal", "L4.4", _stuck_too_soon, may_be_stuck),
    IllegalKind("a card without its choice", "L4.1", _no_choice, _has_choices),
    IllegalKind("a choice that the card lacks", "L4.1", _wrong_choice, _has_choices),
    IllegalKind("naming no player", "L4.1", _targeting(lambda _game: [None]), _has_targets),
    IllegalKind("naming oneself", "L2.6", _targeting(lambda game: [game.turn]), _has_targets),
    IllegalKind(
        "naming a seat that is out", "L2.6", _targeting(_seats_out), _may_leave_a_seat_empty
    ),
)
