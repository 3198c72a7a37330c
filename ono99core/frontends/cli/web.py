"""`ono99 web`: the table and the rule editor, in a browser."""

from pathlib import Path

import click

from ...common import printable, require_extra
from ...rules import shipped_groups
from .output import read_rules
from .seconds import Seconds


@click.command(context_settings={"show_default": True})
@click.argument("rules", nargs=-1)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8099,
    help="The port to listen on; 0 takes any that is free.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    help="The address to listen on; 0.0.0.0 lets in friends on your network.",
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Where tables are kept.  [default: a folder of your user's]",
)
@click.option("--pace", type=Seconds(0, 60), default=1.2, help="The pause before a bot moves.")
@click.option(
    "--max-tables",
    type=click.IntRange(1),
    default=100_000,
    metavar="N",
    help="The most tables that the server keeps on disk.",
)
@click.option(
    "--time-limit",
    type=Seconds(3, 86_400),
    default=60,
    help="When a job from the editor is stopped.",
)
def command(
    rules: tuple[str, ...],
    port: int,
    host: str,
    data: Path | None,
    pace: float,
    max_tables: int,
    time_limit: float,
) -> None:
    """Serve the table and the rule editor to a browser.

    Any RULES are offered first, before the shipped games.
    """
    for module in ("nicegui", "segno"):
        require_extra("web", module, "'ono99 web'")
    groups = {"Your rulesets": tuple(dict.fromkeys(rules))} | {
        heading: tuple(name for name in names if name not in rules)
        for heading, names in shipped_groups().items()
    }
    games = {
        heading: [(Path(source).name, read_rules(source)) for source in sources]
        for heading, sources in groups.items()
        if sources
    }

    from ..web.guard import is_loopback
    from ..web.room import Room
    from ..web.server import addresses, listen, serve

    folder = data or Path(click.get_app_dir("ono99core"), "tables")
    with listen(host, port) as listener, Room(folder, max_tables, pace) as room:

        def announce() -> None:
            bound, bound_port = listener.getsockname()[:2]
            click.echo(f"Open {' or '.join(addresses(bound, bound_port))}")
            if not is_loopback(bound):
                click.echo("Anyone who can reach it can start tables, and nothing is encrypted.")
            click.echo(f"Tables are kept in {printable(str(folder))}. Ctrl-C stops the server.")

        serve(listener, host, room, games, time_limit, announce)
