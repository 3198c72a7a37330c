"""`ono99 engine`: serves the protocol on standard input and output."""

import sys

import click


@click.command()
def command() -> None:
    """Serve the engine as JSON-RPC, for a frontend in any language.

    Reads one JSON-RPC 2.0 message a line, and answers until its input ends. specs/protocol.md
    has the methods. To try it:

    \b
        echo '{"jsonrpc": "2.0", "id": 1, "method": "hello"}' | ono99 engine
    """
    from ...protocol import Server, serve

    if sys.stdin.isatty():
        click.echo("Waiting for JSON-RPC requests, one a line. Ctrl-C stops.", err=True)
    serve(Server().call, sys.stdin.buffer, sys.stdout.buffer)
