"""The `ono99` command. Each subcommand is the `command` of the module with its name."""

import importlib
import io
import sys
from itertools import takewhile
from typing import Any

import click

from ...common import OnoError, quote, suggest
from ...common.compiled import why_not_compiled
from . import output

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
        with output.naming_a_full_disk():
            return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        # A faulty call is never parsed, so look for the option. What follows -- is a program's.
        ctx.meta[output.JSON_IS_OWED] = "--json" in takewhile(lambda word: word != "--", ctx.args)
        try:
            return super().invoke(ctx)
        except OnoError as error:
            output.tell_fault(error, as_json=ctx.meta[output.JSON_IS_OWED])
            ctx.exit(output.BAD_CALL)
        except click.UsageError as error:
            if ctx.meta[output.JSON_IS_OWED]:
                output.print_fault(OnoError("bad_call", error.format_message()))
            raise
        except output.Terminated as stop:
            ctx.exit(128 + stop.args[0])
        except KeyboardInterrupt:
            ctx.exit(output.INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ono99core", message=f"%(prog)s, version %(version)s\n{_FORM}")
def main() -> None:
    """Play, write, prove and balance O'NO 99 and other adding games.

    RULES is the name of a shipped game (see 'ono99 rules') or the path of a YAML file.

    Every command exits with 0 for yes, 1 for no, 2 if the input or the call is faulty, and 3 if
    it could not decide.
    """
