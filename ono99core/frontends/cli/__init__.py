"""The `ono99` command. Each subcommand is the `command` of the module with its name."""

import importlib
import io
import sys
from typing import Any

import click

from ...common import OnoError, printable, quote, suggest
from ...common.compiled import why_not_compiled
from ...rules import RulesError
from .output import INTERRUPTED, exit_status, naming_a_full_disk

_COMMANDS = (
    *("play", "replay", "rules", "explain", "print", "new", "check", "schema"),
    *("verify", "diff", "conform", "engine", "simulate", "web"),
)
_FORM = (
    f"The core is not compiled: {why}." if (why := why_not_compiled()) else "The core is compiled."
)


class _Commands(click.Group):
    """Imports only the subcommand that is run, and turns every `OnoError` into a message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:  # The shell is asking for completions.
                return None
            ctx.fail(f"there is no command {quote(cmd_name)}{suggest(cmd_name, _COMMANDS)}")
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows click expands wildcards, but those of `conform` are not about files."""
        options.setdefault("windows_expand_args", sys.argv[1:2] != ["conform"])
        with naming_a_full_disk():
            return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except OnoError as error:
            is_located = isinstance(error, RulesError)
            click.echo(error if is_located else f"ono99: {printable(str(error))}", err=True)
            ctx.exit(exit_status(error))
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ono99core", message=f"%(prog)s, version %(version)s\n{_FORM}")
def main() -> None:
    """Play, write, prove and balance O'NO 99 and other adding games.

    RULES is the name of a shipped game (see 'ono99 rules') or the path of a YAML file.
    """
