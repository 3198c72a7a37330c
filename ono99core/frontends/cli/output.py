"""What every subcommand shares: exit statuses, JSON, and the printing of reports and faults."""

import io
import json
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import click

from ...common import OnoError, printable
from ...common.document import Block, Tone, as_text
from ...common.files import file_error, is_disk_full
from ...rules import RulesError, Ruleset, load_rules
from ..signals import on_stop_signals

if TYPE_CHECKING:
    from rich.status import Status

# Every command exits with one of these. BAD_CALL is for faulty input too.
YES, NO, BAD_CALL, UNDECIDED = range(4)
INTERRUPTED = 128 + signal.SIGINT

JSON_IS_OWED = "ono99.json_is_owed"  # In click's `meta`: --json was given, and none is printed yet.

_STYLES: dict[Tone, dict[str, Any]] = {
    "strong": {"bold": True},
    "quiet": {"dim": True},
    "good": {"fg": "green", "bold": True},
    "doubt": {"fg": "yellow"},
    "bad": {"fg": "red", "bold": True},
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def print_json(data: object, indent: int | None = 2) -> None:
    click.get_current_context().meta[JSON_IS_OWED] = False
    click.echo(json.dumps(data, indent=indent))


def show(*blocks: Block, folds_in_a_pipe: bool = False) -> None:
    """Prints a report, or a part of one. A pipe usually gets whole lines, to be searched."""

    def paint(text: str, tone: Tone) -> str:
        return click.style(text, **_STYLES[tone]) if text and tone else text

    width = shutil.get_terminal_size().columns if folds_in_a_pipe or sys.stdout.isatty() else None
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(as_text(blocks, width, paint), nl=False, color=False if is_plain else None)


def tell_fault(error: OnoError, as_json: bool, indent: int | None = 2) -> None:
    """Says what is wrong on standard error, and with --json on standard output too."""
    is_located = isinstance(error, RulesError)
    click.echo(error if is_located else f"ono99: {printable(str(error))}", err=True)
    if as_json:
        print_fault(error, indent)


def print_fault(error: OnoError, indent: int | None = 2) -> None:
    problems = error.problems if isinstance(error, RulesError) else ()
    fault = {"code": error.code, "message": str(error)}
    print_json({"error": fault, "problems": [each.to_dict() for each in problems]}, indent)


def read_rules(source: str) -> Ruleset:
    """The ruleset that the command line names. Its warnings go to standard error."""
    rules = load_rules(source)
    for warning in rules.warnings:
        click.echo(warning, err=True)
    return rules


def spinner(words: str) -> "AbstractContextManager[Status | None]":
    """It turns while its block runs, on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(words)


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


class Terminated(KeyboardInterrupt):
    """The signal in `args` came, inside `stopping_on_sigterm`."""


def stopping_on_sigterm() -> AbstractContextManager[None]:
    """Makes SIGTERM and a closed terminal act as Ctrl-C does, so that a long command can end its
    processes and report what it finished.
    """

    def stop(number: int, _: object) -> None:
        raise Terminated(number)

    return on_stop_signals(stop)
