"""What both tables tell of a game. A move is told from its events, not from what it asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ..common import counted, printable
from ..engine import (
    Dealt,
    Drew,
    Event,
    GameOver,
    Played,
    RoundStarted,
    TurnStarted,
    View,
    describe,
    is_free_pass,
)
from ..rules import Outcome, Touch, fields_touching, hands_stay_full, variables_read

_DRAWS = fields_touching(Touch.DRAWING)


class Line(NamedTuple):
    """`kind` is the type of the event that it tells, or `bust`."""

    seq: int
    kind: str
    text: str


def by_move(events: Iterable[Event]) -> Iterator[tuple[Event, ...]]:
    return (tuple(move) for _, move in groupby(events, lambda event: event.move_number))


def tell(move: Sequence[Event], names: Sequence[str]) -> Iterator[Line]:
    """The events of one move, or of the first deal. Unseen draws are told if they are unusual."""
    draws = unusual_draws(move)
    for event in move:
        if isinstance(event, Played):
            kind = "bust" if event.bust and not is_free_pass(event) else event.type
            played = replace(event, outcome=as_it_went(event.outcome, move))
            yield Line(event.seq, kind, describe(played, names))
        elif isinstance(event, Drew) and event.card is None:
            if count := draws.pop(event.seat, 0):
                text = f"{printable(names[event.seat])} drew {counted(count, 'card')}."
                yield Line(event.seq, event.type, text)
        elif not isinstance(event, Dealt | TurnStarted):
            yield Line(event.seq, event.type, describe(event, names))


def as_it_went(outcome: Outcome, move: Sequence[Event]) -> Outcome:
    """A round may end unasked, and then what the card asked for the rest of it comes to nothing."""
    has_ended = any(isinstance(event, RoundStarted | GameOver) for event in move)
    return outcome._replace(round_ends=True) if has_ended else outcome


def unusual_draws(move: Sequence[Event]) -> Counter[int]:
    """How many cards each seat drew, if the move's effects had anyone draw."""
    asked = move[0].outcome if isinstance(move[0], Played) else None
    if not any(getattr(asked, field, 0) for field in _DRAWS):
        return Counter()
    return Counter(event.seat for event in move if isinstance(event, Drew))


class Team(NamedTuple):
    """In a game without teams, each seat is one, and has no `number`."""

    number: int | None
    seats: tuple[int, ...]
    points: int


def team_of(view: View, seat: int) -> Team:
    team_at = view.rules.team_of
    seats = tuple(each for each in range(len(view.tokens)) if team_at(each) == team_at(seat))
    number = team_at(seat) + 1 if view.rules.teams else None
    return Team(number, seats, sum(view.points[each] for each in seats))


def teams_in(view: View) -> list[Team]:
    return sorted({team_of(view, seat) for seat in view.players_in})


def facts_of(view: View) -> Iterator[str]:
    """The teams' points, how points win, and whatever else these rules take notice of."""
    rules, points, read = view.rules, view.rules.points, view.rules.derived(variables_read)
    if points and rules.teams:
        yield ", ".join(f"team {team.number}: {team.points}" for team in teams_in(view))
    if points and points.goal is None:
        yield f"{points.winner} points win"
    elif points and points.winner == "most":
        yield f"first {'team ' if rules.teams else ''}to {points.goal}"
    elif points:
        yield f"ends at {points.goal}, fewest win"
    if "cards_laid" in read:
        yield f"{counted(view.cards_laid, 'card')} laid"
    if "last_card" in read and view.last_card:
        yield f"last card: {view.last_card}"


def hands_vary(view: View) -> bool:
    """Whether the number of cards that each player holds is worth showing."""
    sizes = {view.hand_sizes[seat] for seat in view.players_in if seat not in view.sitting_out}
    are_full = view.rules.derived(hands_stay_full) or sizes == {view.rules.hand_size}
    return view.rules.draw == "never" or not are_full
