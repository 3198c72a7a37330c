"""`ono99 engine`: serves the protocol on standard input and output."""

import sys
from pathlib import Path

import click

from ...common.languages import read_catalogue


@click.command()
@click.option(
    "--catalogue",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Add the translation in this compiled gettext catalogue (.mo). It may be repeated.",
)
def command(files: tuple[Path, ...]) -> None:
    """Serve the engine as JSON-RPC, for a frontend in any language.

    Reads one JSON-RPC 2.0 message a line, and answers until its input ends. specs/protocol.md
    has the methods. To try it:

    \b
        echo '{"jsonrpc": "2.0", "id": 1, "method": "hello"}' | ono99 engine
    """
    from ...protocol import Server, serve

    server = Server(dict(map(read_catalogue, files)))
    if sys.stdin.isatty():
        click.echo("Waiting for JSON-RPC requests, one a line. Ctrl-C stops.", err=True)
    serve(server.call, sys.stdin.buffer, sys.stdout.buffer)
