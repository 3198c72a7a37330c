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
    """A game of the new ruleset or the old, and what the other makes differently of its end."""

    game: Game
    aspect: str
    is_new: bool = True


def parting_in(game: Game, before: Ruleset, after: Ruleset, budget: Budget) -> Parting | None:
    """Where they part in this game of either, by the end of the turn of its last move."""
    moves, setup = list(game.moves), json.loads(game.to_json())["setup"]
    old, new = (Game(_in_order_of(rules, game.rules), **setup) for rules in (before, after))
    while not (parting := _parting(old, new, moves[new.move_number :][:1])):
        budget.spend(1)
        if new.over or (new.move_number >= len(moves) and not table_of(new).played):
            break
        move = moves[new.move_number] if new.move_number < len(moves) else new.legal_moves()[0]
        old.play(move, REFEREE)
        new.play(move, REFEREE)
    return parting


def partings_in_play(before: Ruleset, after: Ruleset, budget: Budget) -> Iterator[Parting]:
    """Plays until the budget is spent, or for a while after a parting. Each is a shorter one."""
    alike, most_moves, last_game = _in_order_of(before, after), LONGEST_GAME, None
    for seed, playout, bots in playouts(after, after.table_sizes):
        if not budget or seed == last_game or most_moves < 0:
            return
        game = playout.game()
        twin = Game(alike, game.players, seed, dealer=game.players - 1)
        playout.play(bots, most_moves)
        budget.spend(2 + len(playout.moves) / _MOVES_COMPARED_FOR_ONE)
        if not _seem_alike(game, twin, playout.moves):
            parting = parting_in(playout.game(), before, after, budget)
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
    return _parting(twin, game, ()) is None


def _in_order_of(rules: Ruleset, model: Ruleset) -> Ruleset:
    """The ruleset with its cards listed as the model's are, so that a seed deals them alike."""
    cards = {fold(card.name): card for card in rules.cards}
    in_order = tuple(cards[fold(card.name)] for card in model.cards)
    return rules if in_order == rules.cards else rules.model_copy(update={"cards": in_order})


def _parting(old: Game, new: Game, likeliest: Sequence[Move]) -> Parting | None:
    for (aspect, was), (_, now) in zip(_aspects(old), _aspects(new), strict=True):
        if was != now and _folded(was) != _folded(now):
            return Parting(new, aspect)
    # The move that only one of them allows is made, in that one.
    allowed = [{fold(move): move for move in each.legal_moves()} for each in (old, new)]
    if disputed := allowed[0].keys() ^ allowed[1].keys():
        name = min(disputed, key=lambda m: (m == STUCK, m not in map(fold, likeliest), m))
        is_new = name in allowed[1]
        game, move = new if is_new else old, allowed[is_new][name]
        game.play(move)
        return Parting(game, f"whether {quote(move)} may be played", is_new)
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
