"""`ono99 play`."""

import json
from pathlib import Path

import click

from ...engine import Game
from .output import UNDECIDED, read_rules

_FILE = click.Path(path_type=Path)


@click.command("play")
@click.argument("rules", required=False)
@click.option("--players", type=int, help="Seats at the table.  [default: 4, if the game allows]")
@click.option("--humans", type=int, help="Seats for people; 0 watches bots.  [default: 1]")
@click.option("--bot", help="random, safe, greedy, search or module:callable.  [default: search]")
@click.option("--seed", help="A number or text; the same seed deals the same game.")
@click.option(
    "--say-total/--no-say-total",
    default=None,
    help="Practise: cards do not show the new total, and you give it.",
)
@click.option("--save", type=_FILE, metavar="FILE", help="Keep the game here as it is played.")
@click.option("--resume", type=_FILE, metavar="FILE", help="Go on from this save, and keep it up.")
@click.option(
    "--max-moves",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    help="Stop after this many moves in a row by bots.",
)
def command(
    rules: str | None,
    players: int | None,
    humans: int | None,
    bot: str | None,
    seed: str | None,
    say_total: bool | None,
    save: Path | None,
    resume: Path | None,
    max_moves: int,
) -> None:
    """Play a game in the terminal.

    RULES is classic unless you name another. Ctrl-C saves the game and leaves.
    """
    from ...simulate import BOTS, get_bot
    from ..terminal import Session, Sitting, has_own_notes, is_a_web_table, read_save

    if resume:
        game = read_save(resume)
        _check_agrees(game, rules, players, seed)
        if is_a_web_table(game) or (say_total and not has_own_notes(game)):
            click.echo("This save has another program's notes, so you play on in a copy of it.")
            game.notes, resume = {}, None
    else:
        ruleset = read_rules(rules or "classic")
        if players is None:
            least, sizes = max(humans or 0, ruleset.usual_players), ruleset.table_sizes
            players = next((size for size in sizes if size >= least), sizes[-1])
        game = Game(ruleset, players, seed)
    sitting = Sitting.of(game)
    if sitting.bot not in BOTS:  # A save may name one of our bots, but never a module to import.
        sitting.bot = Sitting().bot
    given = {"humans": humans, "bot": bot, "say_total": say_total}
    sitting = sitting.model_copy(update={k: v for k, v in given.items() if v is not None})
    if not 0 <= sitting.humans <= game.players:
        message = f"{sitting.humans} is not from 0 to the {game.players} players at the table"
        raise click.BadParameter(message, param_hint="--humans")
    if not Session(game, sitting, get_bot(sitting.bot), save or resume, max_moves).run():
        raise SystemExit(UNDECIDED)


def _check_agrees(game: Game, rules: str | None, players: int | None, seed: str | None) -> None:
    differs = {
        "RULES": rules is not None and read_rules(rules) != game.rules,
        "--players": players not in (None, game.players),
        "--seed": seed is not None and seed != str(json.loads(game.to_json())["setup"]["seed"]),
    }
    for option in filter(differs.get, differs):
        raise click.UsageError(f"{option} differs from the saved game's; leave it out to resume")
