"""Plays the same deal and the same moves under two rulesets, to find where they part."""

import json
from collections.abc import Callable, Iterator
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from ...common import fold
from ...engine import REFEREE, Game
from ...rules import Ruleset
from ..clock import Clock

_RANDOM_MOVES = 12_000
_MOVES_A_GAME = 600


class Parting(NamedTuple):
    """A game of one ruleset, and what is different at its end under the other."""

    game: Game
    aspect: str


def parting_after(game: Game, other: Ruleset, clock: Clock) -> Parting | None:
    """Where the game parts from the other ruleset's, by the end of the turn of its last move."""

    def choose(now: Game) -> str | None:
        if now.move_number < len(moves):
            return moves[now.move_number]
        return now.legal_moves()[0] if now.position()["played"] else None

    moves, setup = game.moves, json.loads(game.to_json())["setup"]
    twin = Game(_in_order_of(other, game.rules), **setup)
    return _play_both(game.rewind(0), twin, choose, clock)[0]


def random_parting(rules: Ruleset, other: Ruleset, clock: Clock) -> Parting | None:
    """Tries random games at every size of table. Every second one avoids a bust while it can."""

    def choose(now: Game) -> str | None:
        moves = now.legal_moves()
        safe = [move for move in moves if number % 2 and not now.preview(move).bust]
        return rng.choice(safe or moves) if now.move_number < _MOVES_A_GAME else None

    rng, played, other = Random(0), 0, _in_order_of(other, rules)
    sizes = [size for size in range(rules.players.min, rules.players.max + 1) for _ in range(2)]
    for number, players in enumerate(cycle(sizes)):
        game, twin = Game(rules, players, number), Game(other, players, number)
        parting, moves = _play_both(game, twin, choose, clock)
        played += moves + players
        if parting or played > _RANDOM_MOVES:
            break
    return parting


def _in_order_of(rules: Ruleset, model: Ruleset) -> Ruleset:
    """The ruleset with its cards listed as the model's are, so that a seed deals them alike."""
    cards = {fold(card.name): card for card in rules.cards}
    return rules.model_copy(update={"cards": [cards[fold(card.name)] for card in model.cards]})


def _play_both(
    game: Game, twin: Game, choose: Callable[[Game], str | None], clock: Clock
) -> tuple[Parting | None, int]:
    """Also returns the number of moves that were made."""
    while True:
        clock.check()
        for (aspect, ours), (_, theirs) in zip(_aspects(game), _aspects(twin), strict=True):
            if ours != theirs and _folded(ours) != _folded(theirs):
                return Parting(game, aspect), game.move_number
        if game.over or (move := choose(game)) is None:
            return None, game.move_number
        game.play(move, REFEREE)
        twin.play(move, REFEREE)


def _aspects(game: Game) -> Iterator[tuple[str, Any]]:
    """All that the players can tell of a game, the weightiest first."""
    yield "whether the game is over", game.over
    yield "who is in", game.players_in
    yield "who has won", game.winners
    yield "the tokens", game.tokens
    yield "the points", game.points
    if game.over:
        return
    yield "whether the round is over", game.round
    yield "who sits out", game.sitting_out
    yield "the total", game.total
    yield "whose turn it is", game.turn
    yield "the cards owed", game.owed
    if len(game.players_in) - len(game.sitting_out) > 2:
        yield "the direction of play", game.direction
    yield "the hands", game.hands
    yield "the discards", game.discards
    yield "the moves that are allowed", frozenset(map(str, game.legal_moves()))


def _folded(value: Any) -> Any:
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_folded, value))
    return fold(value) if isinstance(value, str) else value
