"""`ono99 play`."""

from pathlib import Path

import click

from ...engine import Game
from ...rules import usual_players
from .output import UNDECIDED, read_rules

_USUAL_BOT = "search"
_FILE = click.Path(path_type=Path)


@click.command("play")
@click.argument("rules", required=False)
@click.option("--players", type=int, help="Seats at the table.  [default: 4, if the game allows]")
@click.option("--humans", type=int, help="Seats for people; 0 watches bots.  [default: 1]")
@click.option("--bot", help="random, safe, greedy, search or module:callable.  [default: search]")
@click.option("--seed", help="A number or text; the same seed deals the same game.")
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
    save: Path | None,
    resume: Path | None,
    max_moves: int,
) -> None:
    """Play a game in the terminal.

    RULES is classic unless you name another. Ctrl-C saves the game and leaves.
    """
    from ...simulate import BOTS, get_bot
    from ..terminal import Session, is_a_web_table, read_save

    if resume:
        game, saved = read_save(resume)
        _check_agrees(game, saved["setup"]["seed"], rules, players, seed)
        if is_a_web_table(game):
            click.echo("This is a table of 'ono99 web', so you play on in a copy of its game.")
            game.notes, resume = {}, None
    else:
        ruleset = read_rules(rules or "classic")
        usual = usual_players(max(humans or 0, ruleset.players.min), ruleset.players.max)
        game = Game(ruleset, usual if players is None else players, seed)
    notes = game.notes if isinstance(game.notes, dict) else {}
    if humans is None:
        humans = notes["humans"] if type(notes.get("humans")) is int else 1
    if not 0 <= humans <= game.players:
        message = f"{humans} is not from 0 to the {game.players} players at the table"
        raise click.BadParameter(message, param_hint="--humans")
    # A save may name one of our bots, but never a module to import.
    bot = bot or (notes["bot"] if notes.get("bot") in list(BOTS) else _USUAL_BOT)
    if not notes or "humans" in notes:  # Another program's notes stay as they are.
        notes.update(humans=humans, bot=bot)
    if not Session(game, humans, get_bot(bot), save or resume, max_moves).run():
        raise SystemExit(UNDECIDED)


def _check_agrees(
    game: Game, its_seed: object, rules: str | None, players: int | None, seed: str | None
) -> None:
    differs = {
        "RULES": rules is not None and read_rules(rules) != game.rules,
        "--players": players not in (None, game.players),
        "--seed": seed not in (None, str(its_seed)),
    }
    for option in filter(differs.get, differs):
        raise click.UsageError(f"{option} differs from the saved game's; leave it out to resume")
