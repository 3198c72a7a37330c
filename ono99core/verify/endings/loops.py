"""Tells when a real game has come round to where it was, and so could go on for ever."""

from typing import NamedTuple, Self

from ...engine import REFEREE, Game
from ...rules import variables_read
from ..clock import Clock


class Loop(NamedTuple):
    """The game's position is as it was after move `start`, and no nearer the end.

    It `is_exact` if the tokens and the points are the same too.
    """

    game: Game
    start: int
    is_exact: bool


class Scores(NamedTuple):
    """What no card can read, and what only ever brings the end of the game nearer.

    Points are left out unless there is a goal, and the round unless there is a last one.
    """

    tokens: tuple[int, ...]
    points: tuple[int, ...]
    round: int

    @classmethod
    def of(cls, game: Game) -> Self:
        rule = game.rules.points
        points = game.points if rule and rule.goal else ()
        return cls(game.tokens, points, game.round if rule and rule.rounds else 0)

    def are_no_worse(self, earlier: "Scores") -> bool:
        """Whether any moves that did not end the game from `earlier` would not end it from here."""
        return (
            all(now >= then for now, then in zip(self.tokens, earlier.tokens, strict=True))
            and all(now <= then for now, then in zip(self.points, earlier.points, strict=True))
            and self.round == earlier.round
        )


def position_of(game: Game) -> str:
    """The position, less the scores, and less a count of cards laid that no rule reads."""
    unread = {"tokens", "points", "round"} | ({"cards_laid"} - variables_read(game.rules))
    return repr([value for name, value in game.position().items() if name not in unread])


def first_loop(game: Game, since: int, in_one_round: bool, clock: Clock) -> Loop | None:
    """Replays the game from move `since`, as far as the first position that comes again."""
    replay = game.rewind(since)
    visits: dict[tuple[str, int], list[tuple[int, Scores, object]]] = {}
    for move in game.moves[since:]:
        clock.check()
        replay.play(move, REFEREE)
        earlier = visits.setdefault((position_of(replay), replay.round * in_one_round), [])
        scores, exactly = Scores.of(replay), (replay.tokens, replay.points)
        for start, then, exactly_then in earlier:
            if scores.are_no_worse(then):
                return Loop(replay, start, exactly == exactly_then)
        earlier.append((replay.move_number, scores, exactly))
    return None
