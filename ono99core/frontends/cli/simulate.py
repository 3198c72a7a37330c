"""`ono99 simulate`."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ...common import OnoError, printable, quote, require_extra
from ...simulate import GAMES, MAX_MOVES, PATHS, USUAL_BOTS, compare
from ..balance.page import html_page, require_charts
from ..files import file_error, write_atomically
from .output import INTERRUPTED, console, json_option, print_json

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_WORKERS = 20


@click.command("simulate", context_settings={"show_default": True})
@click.argument("rules", nargs=-1)
@click.option("--players", type=int, help="By default 4, or the nearest that the rules allow.")
@click.option("--games", type=int, default=GAMES, help="Games of each ruleset.")
@click.option(
    "--bots",
    metavar="A,B",
    default=",".join(USUAL_BOTS),
    help="Of random, safe, greedy, search, and your own as module:callable. "
    "They rotate through the seats.",
)
@click.option("--seed", help="Gives the same figures again. By default a new one, which is shown.")
@click.option("--max-moves", type=int, default=MAX_MOVES, help="Where a game is stopped.")
@click.option(
    "--path",
    type=click.Choice(PATHS),
    default="auto",
    help="Through Game, or compiled by numba; auto compiles when the run is long enough.",
)
@click.option("--jobs", type=int, help="Processes to play in. By default, one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead.")
@click.option(
    "--report", "page", metavar="FILE", type=Path, help="Also write an HTML page with charts."
)
@json_option
@click.pass_context
def command(
    context: click.Context,
    /,
    rules: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    page: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play many games, and report on their balance.

    Says how long games last, whether a seat is favoured and whether skill counts. Several rulesets
    are shown side by side. Ctrl-C reports what was finished.
    """
    from ..balance.terminal import print_report

    if page is not None:
        require_charts()
        _check_page(page)
    # What a user's bot prints must not get into the report.
    with _workers(jobs, scheduler) as workers, _progress() as show, redirect_stdout(sys.stderr):
        report = compare(rules or ("classic",), progress=show, **workers, **options)
    if as_json:
        print_json(report.to_dict())
    else:
        print_report(report, console())
    if page is not None:
        _write_page(page, html_page(report))
        click.echo(f"Wrote {printable(str(page))}.", err=True)
    if any(run.interrupted for run in report.runs):
        context.exit(INTERRUPTED)


def _check_page(path: Path) -> None:
    """Finds out now, not after the run, if the page cannot be written or would destroy a file."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError(0, "it is not a regular file")
        tempfile.TemporaryFile(dir=target.parent).close()
        is_other_file = target.exists() and target.stat().st_size and not _is_page(target)
    except OSError as error:
        raise file_error("write", path, error) from None
    if is_other_file:
        message = f"{path} exists and is not an HTML page; give --report another name"
        raise OnoError("bad_path", printable(message))


def _write_page(path: Path, text: str) -> None:
    with suppress(OSError):
        path.touch()  # Gives it the usual permissions: unlike a save, it is meant to be shared.
    write_atomically(path, text)


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in (".html", ".htm") or file.read(14) == b"<!doctype html"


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
    return min(os.cpu_count() or 1, 61)  # Windows allows a pool no more.


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import MofNCompleteColumn, Progress

    # It has no thread of its own and leaves the streams alone, since workers may be forked.
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console(stderr=True),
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
