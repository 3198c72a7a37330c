"""`ono99 replay`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ...common import counted, printable
from ...engine import REFEREE, Actor, AnyEvent, Forfeited, Game, Played, TurnStarted, describe
from .output import json_option

_MOVES_AT_A_TIME = 500


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seat", type=int, help="Tell what this seat saw.")
@click.option("--all-hands", is_flag=True, help="Show every hand, even if the game is not over.")
@json_option
def command(file: Path, seat: int | None, all_hands: bool, as_json: bool) -> None:
    """Tell a saved game, move by move.

    A game that is still being played is told as a spectator sees it. A finished one shows every
    hand, and so does an example game from 'ono99 verify' or 'ono99 diff'.
    """
    from ..terminal import read_save

    if all_hands and seat is not None:
        raise click.UsageError("give --seat or --all-hands, not both")
    game = read_save(file)
    game.view(seat)  # Refuses a wrong seat before anything is printed.
    is_witness = isinstance(game.notes, dict) and "witness" in game.notes
    viewer = REFEREE if seat is None and (all_hands or game.over or is_witness) else seat
    sys.stdout.writelines((_as_json if as_json else _as_text)(game, viewer))


def _events(game: Game, viewer: Actor) -> Iterator[AnyEvent]:
    """A few at a time, since a long game's would take many times the memory of its save."""
    replay, moves, seen = game.rewind(0), game.moves, 0
    for first in range(0, len(moves) + 1, _MOVES_AT_A_TIME):
        for move in moves[first : first + _MOVES_AT_A_TIME]:
            replay.play(move, REFEREE)
        events = replay.events(seen, viewer)
        seen += len(events)
        yield from events


def _as_json(game: Game, viewer: Actor) -> Iterator[str]:
    summary = {"ruleset": game.rules.name, "players": game.players, "moves": game.moves}
    ending = {"over": game.over, "winners": game.winners}
    yield json.dumps({**summary, **ending, "events": []}).removesuffix("]}")
    for event in _events(game, viewer):
        yield (",\n" if event.seq else "\n") + json.dumps(event.to_dict())
    yield "\n]}\n"


def _as_text(game: Game, viewer: Actor) -> Iterator[str]:
    moves = counted(game.move_number, "move")
    yield f"{printable(game.rules.name)}: {game.players} players, {moves}.\n"
    for event in _events(game, viewer):
        if not isinstance(event, TurnStarted):
            number = f"{event.move_number}." if isinstance(event, Played | Forfeited) else ""
            yield f"{number:>5} {describe(event)}\n"
    if not game.over:
        yield f"The game is not over: seat {game.turn} is to play, at {game.total}.\n"
    if viewer is None:
        yield "The hands are hidden. To see them, add --seat N or --all-hands.\n"
