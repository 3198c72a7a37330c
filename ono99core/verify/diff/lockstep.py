"""Plays the same deal and the same moves under two rulesets, to find where they part."""

import json
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from ...common import fold, quote
from ...engine import REFEREE, Game, Move, table_of
from ...rules import STUCK, Ruleset
from ..budget import Budget
from ..witnesses.chance import LONGEST_GAME, playouts

_GAMES_FOR_A_SHORTER_ONE = 300
_MOVES_COMPARED_FOR_ONE = 20
_glance = attrgetter("total", "owed", "round", "players_in", "mover.number", "stock.size")


class Parting(NamedTuple):
    """A game of one ruleset, and what the other makes differently of its last move."""

    game: Game
    aspect: str
    is_of_the_other: bool = False


def parting_after(game: Game, other: Ruleset, budget: Budget) -> Parting | None:
    """Where the game parts from the other ruleset's, by the end of the turn of its last move."""
    moves, setup = list(game.moves), json.loads(game.to_json())["setup"]
    game, twin = game.rewind(0), Game(_in_order_of(other, game.rules), **setup)
    while not (parting := _parting(game, twin, moves[game.move_number :][:1])):
        budget.spend(1)
        if game.over or (game.move_number >= len(moves) and not table_of(game).played):
            break
        move = moves[game.move_number] if game.move_number < len(moves) else game.legal_moves()[0]
        game.play(move, REFEREE)
        twin.play(move, REFEREE)
    return parting


def partings_in_play(rules: Ruleset, other: Ruleset, budget: Budget) -> Iterator[Parting]:
    """Plays until the budget is spent, or for a while after a parting. Each is a shorter one."""
    alike, most_moves, last_game = _in_order_of(other, rules), LONGEST_GAME, None
    for seed, playout, bots in playouts(rules, rules.table_sizes):
        if not budget or seed == last_game or most_moves < 0:
            return
        game = playout.game()
        twin = Game(alike, game.players, seed, dealer=game.players - 1)
        playout.play(bots, most_moves)
        budget.spend(2 + len(playout.moves) / _MOVES_COMPARED_FOR_ONE)
        if not _seem_alike(game, twin, playout.moves):
            parting = parting_after(playout.game(), other, budget)
            if parting and parting.game.move_number <= most_moves:
                most_moves = parting.game.move_number - 1
                last_game = last_game or seed + _GAMES_FOR_A_SHORTER_ONE
                yield parting


def _seem_alike(game: Game, twin: Game, moves: Sequence[Move]) -> bool:
    """A glance at each position, and a full look at the last."""
    ours, theirs = table_of(game), table_of(twin)
    for move in moves:
        if _glance(ours) != _glance(theirs) or game.legal_moves() != twin.legal_moves():
            return False
        game.play(move)
        twin.play(move)
    return _parting(game, twin, ()) is None


def _in_order_of(rules: Ruleset, model: Ruleset) -> Ruleset:
    """The ruleset with its cards listed as the model's are, so that a seed deals them alike."""
    cards = {fold(card.name): card for card in rules.cards}
    in_order = tuple(cards[fold(card.name)] for card in model.cards)
    return rules if in_order == rules.cards else rules.model_copy(update={"cards": in_order})


def _parting(game: Game, twin: Game, likeliest: Sequence[Move]) -> Parting | None:
    for (aspect, ours), (_, theirs) in zip(_aspects(game), _aspects(twin), strict=True):
        if ours != theirs and _folded(ours) != _folded(theirs):
            return Parting(game, aspect)
    # The move that only one of them allows is made, in that one.
    allowed = [{fold(move): move for move in each.legal_moves()} for each in (game, twin)]
    if disputed := allowed[0].keys() ^ allowed[1].keys():
        name = min(disputed, key=lambda m: (m == STUCK, m not in map(fold, likeliest), m))
        is_of_the_other = name in allowed[1]
        game, move = twin if is_of_the_other else game, allowed[is_of_the_other][name]
        game.play(move)
        return Parting(game, f"whether {quote(move)} may be played", is_of_the_other)
    return None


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


def _folded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_folded, value))
    return fold(value) if isinstance(value, str) else value
