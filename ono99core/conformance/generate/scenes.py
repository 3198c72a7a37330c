"""From one move of a real game to a case: whole turns, from a position that the game was in."""

import random
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...engine import Game, IllegalMove, Move, Played
from ..casefile import Json
from ..illegal import after_the_end
from ..recorder import Recorder, is_between_turns, play_request, written_position

_LONGEST_LEAD_IN = _LONGEST_SEQUEL = 24


class Made(NamedTuple):
    """A game as it was, and the move then made in it."""

    game: Game
    move: Move


class Scene(NamedTuple):
    """A seat's move, legal or not, in `game`. `before` has the moves since the last shuffle."""

    before: Sequence[Made]
    game: Game
    seat: int | None
    move: Move

    def as_case(self) -> Json | None:
        """Its `position` and `steps`; None if a shuffle comes between the position and the move."""
        lead_in = self._lead_in()
        if lead_in is None:
            return None
        start = lead_in[0].game if lead_in else self.game
        position = written_position(start)
        recorder = Recorder(start.rules)
        recorder.start(Game.at(start.rules, position, seed=0))
        steps = []
        for seat, move in [*((game.turn, move) for game, move in lead_in), (self.seat, self.move)]:
            if recorder.shuffled:
                return None
            steps.append(recorder.step(play_request(seat, move)))
        steps += _sequel(recorder, _may_deal(start), must_move="error" in steps[-1])
        if not (recorder.shuffled or recorder.game.over):
            # The cards that are not drawn may lie in any order, and so need not be written.
            position["stock"] = position["stock"][: len(start.stock) - len(recorder.game.stock) + 1]
        return {"position": position, "steps": steps}

    def _lead_in(self) -> Sequence[Made] | None:
        deals = _deals(self.game, self.move)
        games = [self.game, *(made.game for made in reversed(self.before))]
        for back, game in enumerate(games):
            if is_between_turns(game) and (_may_deal(game) or not deals):
                return self.before[len(self.before) - back :]
            if back >= _LONGEST_LEAD_IN and is_between_turns(game):
                break
        return None


def _deals(game: Game, move: Move) -> bool:
    after = game.copy()
    with suppress(IllegalMove):
        after.play(move)
    return after.round != game.round


def _may_deal(start: Game) -> bool:
    """A three-method program takes the position's `turn` as the seat that started the round."""
    return start.view(None).starter == start.turn


def _sequel(recorder: Recorder, may_deal: bool, must_move: bool) -> list[Json]:
    """The rest of the turn; and then one more, if what a move set up could linger unseen."""
    game, rng, steps = recorder.game, random.Random(0), list[Json]()
    turns_left = int(must_move or _is_eventful(game))
    while not (game.over or recorder.shuffled or len(steps) == _LONGEST_SEQUEL):
        if is_between_turns(game):
            if not turns_left:
                break
            turns_left -= 1
        view = game.view(game.turn)
        move = rng.choice(view.safe_moves or view.legal_moves)
        if not may_deal and _deals(game, move):
            break
        steps.append(recorder.step(play_request(game.turn, move)))
    if game.over:
        steps.append(recorder.step(after_the_end(game)))
    return steps


def _is_eventful(game: Game) -> bool:
    """Whether any move so far did more than change the total."""
    outcomes = [event.outcome.to_dict() for event in game.events() if isinstance(event, Played)]
    return any(value for each in outcomes for key, value in each.items() if "total" not in key)
