"""Example games, and the moves that the prover could not rule out, told in plain words."""

from collections.abc import Iterable

from ..common import listed, quote
from ..engine import (
    Eliminated,
    Game,
    GameOver,
    Played,
    PointsChanged,
    SatOut,
    TokensChanged,
    describe,
    outcome_phrase,
)
from ..rules import STUCK, VARIABLES
from .facts import Facts

_MOST_MOVES_TOLD = 8


def state(facts: Facts, names: Iterable[str]) -> str:
    """A clause with what the move asks for in words, and other facts as a claim names them."""
    phrases = []
    for name in sorted(set(names) - {"card"}):
        value = facts[name]
        if phrase := outcome_phrase(name, value):
            phrases.append(f"the move {phrase}")
        elif VARIABLES[name].kind is bool:
            phrases.append(f"'{name}' is {'true' if value else 'false'}")
        else:
            phrases.append(f"'{name}' is {quote(value) if isinstance(value, str) else value}")
    return listed(phrases)


def tell(game: Game) -> str:
    """How a game came to its last move, and what that move did."""
    table = f"With {game.players} players"
    if not game.move_number:
        return f"{table}, at the deal."
    *earlier, _ = game.moves
    if not earlier:
        lead = "at the first move"
    elif len(earlier) <= _MOST_MOVES_TOLD:
        lead = f"after {listed([quote(move) for move in earlier])}"
    else:
        rounds = game.rewind(len(earlier)).round
        lead = f"after {len(earlier)} moves" + (f", in round {rounds}" if rounds > 1 else "")
    told = [
        describe(event)
        for event in game.events()
        if event.move_number == game.move_number
        and isinstance(
            event, Played | PointsChanged | TokensChanged | SatOut | Eliminated | GameOver
        )
    ]
    return " ".join([f"{table}, {lead}:", *told])


def suspect(candidate: Facts, names: Iterable[str]) -> str:
    """A move that the prover could not rule out."""
    move = "a player stuck" if candidate["card"] == STUCK else f"{quote(candidate['card'])} played"
    return f"{move} where {state(candidate, {'total_before', *names} & candidate.keys())}"
