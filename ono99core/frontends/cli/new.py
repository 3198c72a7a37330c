"""`ono99 new`."""

import os
from pathlib import Path

import click

from ...common import OnoError
from ...common.files import for_a_shell, write_file
from ...rules import shipped_path, starter_text
from .output import read_rules


@click.command("new")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "parent",
    default="classic",
    show_default=True,
    metavar="RULES",
    help="What it extends.",
)
def command(file: Path, parent: str) -> None:
    """Start a variant in a new FILE. Nothing is ever overwritten."""
    if shipped_path(str(file)):
        raise OnoError("bad_path", f"'{file}' is a shipped game's name; try '{file}.yaml'")
    rules = read_rules(parent)
    if not shipped_path(parent):
        relative = os.path.relpath(Path(parent).resolve(), file.parent.resolve())
        parent = f"./{Path(relative).as_posix()}"
    write_file(file, starter_text(parent, file.stem, rules), replaces=None)
    name = for_a_shell(file)
    click.echo(f"Wrote {name}. Edit it, then try:")
    for step in ("check", "explain", "play", "verify"):
        click.echo(f"  ono99 {step} {name}")
