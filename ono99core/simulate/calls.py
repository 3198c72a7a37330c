"""The two calls that play many games."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

from .batches import Job, Progress, play_all
from .plan import BotSpec
from .planning import Rules, check_number, make_plans
from .report import Report
from .run import Run, summarise
from .workers import processes

GAMES = 10_000
USUAL_BOTS = ("greedy", "safe")
MAX_MOVES = 10_000

_MOST_JOBS = 1024
_UNKNOWN_WORKERS = 32


def simulate(rules: Rules, **options: Any) -> Run:
    """Plays many games of one ruleset. It takes the options of `compare`."""
    return compare([rules], **options).runs[0]


def compare(
    rulesets: Sequence[Rules],
    *,
    players: int | None = None,
    games: int = GAMES,
    bots: BotSpec | Sequence[BotSpec] = USUAL_BOTS,
    seed: int | str | None = None,
    max_moves: int = MAX_MOVES,
    path: str = "auto",
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Report:
    """Plays `games` games of each ruleset, and sets the runs side by side.

    The games are played here, or in `jobs` processes, or by `executor`, in which case `jobs` says
    how many workers it has. None of that changes a figure. `progress(done, total)` counts games.
    Ctrl-C returns what was finished, with `interrupted` set.
    """
    workers = None if jobs is None else check_number("jobs", jobs, _MOST_JOBS)
    plans = make_plans(rulesets, players, games, bots, seed, max_moves, path)
    work = [Job(plan) for plan in plans]
    with suppress(KeyboardInterrupt):
        if executor is not None or workers in (None, 1):
            play_all(work, executor, workers or _UNKNOWN_WORKERS, progress)
        elif workers:
            with processes(workers, plans[0].bots) as pool:
                play_all(work, pool, workers, progress)
    return Report(summarise(job.plan, job.tally) for job in work)
