"""What every subcommand shares: exit statuses, JSON, and a console on which text stays text."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from ...common import OnoError
from ...engine import SetupError
from ...rules import RulesError, Ruleset, load_rules
from ..files import file_error, is_disk_full

if TYPE_CHECKING:
    from rich.console import Console

AT_FAULT = 1
BAD_CALL = 2
INTERRUPTED = 130

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def print_json(data: object, indent: int | None = 2) -> None:
    click.echo(json.dumps(data, indent=indent))


def read_rules(source: str) -> Ruleset:
    """The ruleset that the command line names. Its warnings go to standard error."""
    rules = load_rules(source)
    for warning in rules.warnings:
        click.echo(warning, err=True)
    return rules


def console(stderr: bool = False) -> "Console":
    """It reads no markup or emoji codes. Pass users' text through `printable` as well."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    """Ends the program with a line, and no traceback, if there is no room for what it writes."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # With PYTHONUNBUFFERED, the part of a write that does not fit is dropped without a word.
        sys.stdout = open(  # noqa: SIM115
            sys.stdout.fileno(), "w", buffering=1, encoding=sys.stdout.encoding, closefd=False
        )
    try:
        try:
            yield
        finally:
            with suppress(BrokenPipeError, ValueError, AttributeError):  # It is closed, or absent.
                sys.stdout.flush()
    except OSError as error:
        if not is_disk_full(error):
            raise
        with suppress(OSError):
            click.echo(
                f"ono99: {file_error('write', error.filename or 'the output', error)}", err=True
            )
        # As it exits, Python would try again to write what is left, and complain.
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(BAD_CALL)


def exit_status(error: OnoError) -> int:
    if isinstance(error, RulesError):
        # No line means that the file on the command line could not be opened at all.
        return AT_FAULT if error.problems[0].line else BAD_CALL
    return BAD_CALL if isinstance(error, SetupError) or type(error) is OnoError else AT_FAULT
