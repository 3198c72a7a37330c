"""`ono99 simulate`."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ...common import OnoError, printable, quote, require_extra
from ...common.compiled import why_not_compiled
from ...common.files import check_replaceable, write_file
from ...simulate import (
    GAMES,
    MAX_MOVES,
    PATHS,
    SECONDS_A_MOVE,
    USUAL_BOTS,
    Report,
    WorkersError,
    compare,
    read_settings,
    tune,
)
from ..balance import balance_document, balance_page, is_balance_page
from .output import (
    UNDECIDED,
    json_option,
    print_json,
    read_rules,
    show,
    stopping_on_sigterm,
    tell_fault,
)

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_WORKERS = 20
_GAMES_THAT_ARE_SLOW = 1000


@click.command("simulate", context_settings={"show_default": True})
@click.argument("rules", nargs=-1)
@click.option("--players", type=int, help="By default 4, or the nearest that the rules allow.")
@click.option("--games", type=int, default=GAMES, help="Games of each ruleset.")
@click.option(
    "--bots",
    metavar="A,B",
    default=",".join(USUAL_BOTS),
    help="The computer players, who take turns in each seat. From the weakest: random (any card), "
    "safe (any harmless card), greedy (saves its best cards), search (thinks ahead, slowly). "
    "Name one of your own as module:callable.",
)
@click.option("--seed", help="Gives the same figures again. By default a new one, which is shown.")
@click.option(
    "--max-moves",
    type=int,
    default=MAX_MOVES,
    help="Stop a game that has no winner after this many moves.",
)
@click.option(
    "--path",
    type=click.Choice(PATHS),
    default="auto",
    help="For checking the program: plain plays in Python alone, slowly, with the same figures.",
)
@click.option(
    "--set",
    "fixed",
    metavar="KEY=VALUE",
    multiple=True,
    help="Change a rule for this run, as in hand_size=5.",
)
@click.option(
    "--vary",
    "varied",
    metavar="KEY=VALUES",
    multiple=True,
    help="Try several values, as in tokens.start=1..3 or cards.hold.count=2,4,6. "
    "Every combination is played.",
)
@click.option(
    "--minutes", type=float, help="Find the combination whose games are nearest to this length."
)
@click.option(
    "--seconds-a-move",
    type=float,
    default=SECONDS_A_MOVE,
    help="How long your players take over a move. It turns moves into minutes.",
)
@click.option("--jobs", type=int, help="Processes to play in. By default, one for each core.")
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Play on other computers: the Dask cluster at this address.",
)
@click.option(
    "--report", "page", metavar="FILE", type=Path, help="Also write an HTML page with charts."
)
@json_option
@click.pass_context
def command(
    context: click.Context,
    /,
    rules: tuple[str, ...],
    fixed: tuple[str, ...],
    varied: tuple[str, ...],
    minutes: float | None,
    jobs: int | None,
    scheduler: str | None,
    page: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play many games, and report on their balance.

    Says how long games last, whether a seat is favoured, whether skill counts, and which cards are
    strong. Several rulesets are shown side by side. Ctrl-C reports what was finished.
    """
    if page is not None:
        check_replaceable(page, is_balance_page)
    sources = rules or ("classic",)
    loaded = [read_rules(source) for source in sources]
    play: Callable[..., Report] = partial(compare, loaded)
    if fixed or varied or minutes is not None:
        settings = read_settings(fixed, several=False), read_settings(varied, several=True)
        play = partial(tune, sources, set=settings[0], vary=settings[1], minutes=minutes)
    is_slow = varied or "search" in options["bots"] or options["games"] >= _GAMES_THAT_ARE_SLOW
    if is_slow and (why := why_not_compiled()):
        click.echo(f"This will be slow, since the core is not compiled: {why}.", err=True)
    try:
        # What a user's bot prints must not get into the report.
        with (
            _workers(jobs, scheduler) as workers,
            _progress() as progress,
            redirect_stdout(sys.stderr),
            stopping_on_sigterm(),
        ):
            report = play(progress=progress, **workers, **options)
    except WorkersError as error:
        if not (error.report and any(run.games for run in error.report.runs)):
            raise
        _show(error.report, as_json, page)
        tell_fault(error, as_json=False)
        context.exit(UNDECIDED)
    _show(report, as_json, page)
    if report.note:
        click.echo(printable(report.note), err=True)
    if report.interruption:
        raise report.interruption


def _show(report: Report, as_json: bool, page: Path | None) -> None:
    try:
        if as_json:
            print_json(report.to_dict())
        else:
            show(*balance_document(report), folds_in_a_pipe=True)
    finally:  # A closed pipe, as with `| head`, must not cost the page.
        if page is not None:
            write_file(page, balance_page(report), replaces=is_balance_page)
            click.echo(f"Wrote {printable(str(page))}.", err=True)


@contextmanager
def _workers(jobs: int | None, address: str | None) -> Iterator[dict[str, Any]]:
    """The arguments that tell `compare` where to play."""
    if address is None:
        yield {"jobs": _usable_cores() if jobs is None else jobs}
        return
    if jobs is not None:
        raise click.UsageError("--jobs is for this machine; leave it out with --scheduler")
    require_extra("dask", "distributed", "--scheduler")
    distributed = import_module("distributed")
    # Dask logs pages of its own about what we say in a line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        message = f"cannot reach a Dask scheduler at {quote(address)}; check that one runs there"
        raise OnoError("no_scheduler", f"{message}, as in tcp://HOST:8786") from error
    with client:
        try:
            client.wait_for_workers(1, _SECONDS_FOR_WORKERS)
        except TimeoutError:
            message = f"the Dask scheduler has no workers; start some with: dask worker {address}"
            raise OnoError("no_workers", message) from None
        threads = sum(client.nthreads().values())
        yield {"executor": client.get_executor(pure=False), "jobs": max(threads, 1)}


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    with bar:
        task = bar.add_task("Getting ready", total=None)
        yield lambda done, total: bar.update(
            task, description="Playing", completed=done, total=total, refresh=True
        )
