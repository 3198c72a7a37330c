"""Looks for a round or a game that goes on for ever: real moves that bring the position back."""

from collections import Counter
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from ...engine import REFEREE, Game
from ...rules import variables_read
from ..budget import Budget
from ..witnesses.sketch import Sketch, turn_of
from .policies import Circling, Hovering, Policy

_MOST_SHUFFLES = 30
# A blank is named up to a whole loop after it is drawn, so the real position lags by one loop.
_VISITS = 3


class Loop(NamedTuple):
    """The game's position is as it was after move `start`, and no nearer the end.

    It `is_exact` if the tokens and the points are the same too.
    """

    game: Game
    start: int
    is_exact: bool


def _room_left(game: Game) -> list[int]:
    """What no card can read, and what only ever brings the end of the game nearer as it falls.

    Moves that did not end a game would not end one in which each of these is no lower.
    """
    rule = game.rules.points
    points = game.points if rule and rule.goal else ()
    rounds = (game.round,) if rule and rule.rounds else ()
    return [*game.tokens, *(-each for each in (*points, *rounds))]


def _position_of(game: Game) -> str:
    """The position, less the scores, and less a count of cards laid that no rule reads."""
    unread = {"tokens", "points", "round"} | ({"cards_laid"} - variables_read(game.rules))
    return repr([value for name, value in game.position().items() if name not in unread])


def first_loop(game: Game, since: int, in_one_round: bool, budget: Budget) -> Loop | None:
    """Replays the game from move `since`, as far as the first position that comes again."""
    replay = game.rewind(since)
    visits: dict[tuple[str, int], list[tuple[int, list[int], object]]] = {}
    for move in game.moves[since:]:
        budget.spend(1)
        replay.play(move, REFEREE)
        earlier = visits.setdefault((_position_of(replay), replay.round * in_one_round), [])
        room, exactly = _room_left(replay), (replay.tokens, replay.points)
        for start, then, exactly_then in earlier:
            if all(now >= before for now, before in zip(room, then, strict=True)):
                return Loop(replay, start, exactly == exactly_then)
        earlier.append((replay.move_number, room, exactly))
    return None


def try_for_a_loop(start: Sketch, number: int, in_one_round: bool, budget: Budget) -> Loop | None:
    """Each number has a policy of its own. A loop `in_one_round` is one in which nobody leaves."""
    policy: Policy
    if in_one_round and number == 0:
        policy = Circling(start, budget)
    else:
        hovering = Hovering(start, number, budget)
        policy = hovering.in_one_round if in_one_round else hovering.through_rounds
    # It may take a round for each player before the same one starts again.
    sketch = _follow(start, policy, _MOST_SHUFFLES + start.dealt_to, budget)
    game = sketch.realise() if sketch else None
    return first_loop(game, start.table.move_number, in_one_round, budget) if game else None


def _follow(sketch: Sketch, policy: Policy, most: int, budget: Budget) -> Sketch | None:
    """Plays until the policy has gone round a loop twice, or has shuffled too often to find one."""
    visits = Counter[Hashable]()
    totals: list[int] = []
    while len(totals) < most and not _is_drifting_down(totals):
        if not budget or not (following := policy(sketch)):
            break
        is_shuffled = following.dealer.shuffles != sketch.dealer.shuffles
        has_waited = following.table.discards.size == sketch.table.discards.size
        sketch = following
        if is_shuffled or has_waited:
            visits[shape := _shape(sketch)] += 1
            if visits[shape] == _VISITS:
                return sketch
            if is_shuffled and visits[shape] == 1:
                totals.append(sketch.table.total)
    return None


def _shape(sketch: Sketch) -> Hashable:
    """What a policy's next moves depend on. Shuffles are numbered from the oldest with a blank."""
    table, dealer = sketch.table, sketch.dealer
    ages = {shuffle: -1 - age for age, shuffle in enumerate(dealer.hidden)}
    hands = tuple(
        tuple(ages.get(dealer.shuffle_of(card), card) for card in seat.hand.cards)
        for seat in table.seats
    )
    hidden = tuple(tuple(cards.items()) for cards in dealer.hidden.values())
    return table.total, turn_of(table), table.starter, table.last_card, hands, hidden


def _is_drifting_down(totals: list[int]) -> bool:
    """Whether the total has fallen over each two of the last several passes."""
    return len(totals) >= 11 and all(a > b for a, b in pairwise(totals[-9::2]))
