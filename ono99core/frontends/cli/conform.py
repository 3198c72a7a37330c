"""`ono99 conform`: runs the conformance suite on this engine, or on another program."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common import printable
from ..files import write_atomically
from .output import AT_FAULT, console, json_option, print_json
from .seconds import Seconds

if TYPE_CHECKING:
    from ...conformance import Case, Result

_SECONDS = Seconds(0, 10**6, min_open=True)


@click.command()
@click.argument("program", nargs=-1, metavar="[-- COMMAND...]")
@click.option(
    "--ruleset", "rulesets", multiple=True, metavar="NAME", help="Only this game's cases."
)
@click.option(
    "--clause", "clauses", multiple=True, metavar="NUMBER", help="Only cases of C9, L2, R, ..."
)
@click.option(
    "--case", "names", multiple=True, metavar="NAME", help="Only this case; * matches anything."
)
@click.option(
    "--cases",
    "paths",
    multiple=True,
    metavar="PATH",
    help="Run this JSON file of cases, or folder of them, in place of the shipped ones.",
)
@click.option("--strict", is_flag=True, help="Fail on a case that differs, too.")
@click.option("--list", "only_list", is_flag=True, help="List the cases, and run none.")
@click.option("--junit", type=Path, metavar="FILE", help="Write JUnit XML here.")
@click.option("--timeout", type=_SECONDS, default=5, show_default=True, help="For each answer.")
@click.option("--time-limit", type=_SECONDS, default=300, show_default=True, help="For the run.")
@json_option
def command(
    program: tuple[str, ...],
    rulesets: tuple[str, ...],
    clauses: tuple[str, ...],
    names: tuple[str, ...],
    paths: tuple[str, ...],
    strict: bool,
    only_list: bool,
    junit: Path | None,
    timeout: float,
    time_limit: float,
    as_json: bool,
) -> None:
    """Test this engine, or a program in any language, against the specification.

    COMMAND speaks the protocol of specs/protocol.md on standard input and output; three methods
    are enough. A case that rests on one of this project's rulings is reported as 'differs'.

    \b
        ono99 conform -- node my-engine.js
        ono99 conform --cases house-cases.json
    """
    from ...conformance import Program, conform, load_cases, select_cases

    cases = select_cases(load_cases(*paths), rulesets=rulesets, clauses=clauses, names=names)
    if only_list:
        _list(cases, as_json)
        return
    with (
        _exiting_on_signals(),
        Program(program, timeout) if program else nullcontext() as call,
        _progress(len(cases)) as progress,
    ):
        report = conform(call, cases, time_limit=time_limit, progress=progress)
    if as_json:
        print_json(report.to_dict(strict))
    else:
        click.echo(report)
        if report.counts["differs"] and not strict:
            click.echo("A case that differs rests on a ruling, and fails only under --strict.")
    if junit:
        write_atomically(junit, report.to_junit(strict))
    if not report.passed(strict):
        sys.exit(AT_FAULT)


def _list(cases: list["Case"], as_json: bool) -> None:
    if as_json:
        print_json({"cases": [case.to_dict() for case in cases]}, indent=None)
        return
    for case in cases:
        needs = f"  (needs {', '.join(sorted(case.needs))})" if case.needs else ""
        click.echo(printable(f"{case.id}  {' '.join(case.clauses)}{needs}"))


@contextmanager
def _progress(total: int) -> Iterator[Callable[["Result"], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("Running cases", total=total)
        yield lambda _result: bar.advance(task)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """The program is in a session of its own, so it is stopped only if this process unwinds."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP") and is_main]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
