"""What every subcommand shares: exit statuses, JSON, and a console on which text stays text."""

import json
from typing import TYPE_CHECKING

import click

from ...common import OnoError
from ...engine import SetupError
from ...rules import RulesError, Ruleset, load_rules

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


def exit_status(error: OnoError) -> int:
    if isinstance(error, RulesError):
        # No line means that the file on the command line could not be opened at all.
        return AT_FAULT if error.problems[0].line else BAD_CALL
    return BAD_CALL if isinstance(error, SetupError) or type(error) is OnoError else AT_FAULT
