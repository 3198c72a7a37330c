"""`ono99 replay`."""

from pathlib import Path

import click

from ...common import counted, printable
from ...engine import REFEREE, Forfeited, Played, TurnStarted, describe
from .output import json_option, print_json


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seat", type=int, help="Tell only what this seat saw, not every hand.")
@json_option
def command(file: Path, seat: int | None, as_json: bool) -> None:
    """Tell a saved game or a witness, move by move."""
    from ..terminal import read_save

    game, _ = read_save(file)
    events = game.events(seat=REFEREE if seat is None else seat)
    if as_json:
        summary = {"ruleset": game.rules.name, "players": game.players, "moves": game.moves}
        ending = {"over": game.over, "winners": game.winners}
        print_json({**summary, **ending, "events": [event.to_dict() for event in events]})
        return
    moves = counted(game.move_number, "move")
    click.echo(f"{printable(game.rules.name)}: {game.players} players, {moves}.")
    for event in events:
        if not isinstance(event, TurnStarted):
            number = f"{event.move_number}." if isinstance(event, Played | Forfeited) else ""
            click.echo(f"{number:>5} {describe(event)}")
    if not game.over:
        click.echo(f"The game is not over: seat {game.turn} is to play, at {game.total}.")
