"""The calls that play many games."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from ..common import listed, quote
from ..play import BOTS
from .batches import Job, Progress, play_all
from .cluster import Cluster, client_of
from .plan import SECONDS_A_MOVE, BotSpec, Plan
from .planning import GAMES, MAX_MOVES, USUAL_BOTS, Planner, Rules, check_number, load_all
from .report import Report
from .run import Run, summarise
from .workers import Workers, WorkersError, processes

_MOST_JOBS = 1024
_UNKNOWN_WORKERS = 32

AnyReport = TypeVar("AnyReport", bound=Report)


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
    seconds_a_move: float = SECONDS_A_MOVE,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Report:
    """Plays `games` games of each ruleset, and sets the runs side by side.

    The games are played here, or in `jobs` processes, or by `executor`, in which case `jobs` says
    how many workers it has. None of that changes a figure. `progress(done, total)` counts games.
    Ctrl-C returns what was finished, with `interrupted` set.
    """
    loaded = load_all(rulesets)
    planner = Planner(players, games, bots, seed, max_moves, path, seconds_a_move)
    plans = [planner.plan(rules, loaded) for rules in loaded]
    return play_plans(plans, Report, jobs, executor, progress)


def play_plans(
    plans: Sequence[Plan],
    make_report: Callable[[Sequence[Run]], AnyReport],
    jobs: int | None,
    executor: Executor | None,
    progress: Progress | None,
) -> AnyReport:
    work, workers = [Job(plan) for plan in plans], None

    def report() -> AnyReport:
        return make_report([summarise(job.plan, job.tally) for job in work])

    try:
        with _workers(plans[0].contenders, jobs, executor) as workers:
            play_all(work, workers, progress)
    except WorkersError as error:
        error.report = report()
        raise
    except KeyboardInterrupt:
        note = workers and _bots_at_work(plans[0], workers)
        so_far = report()
        so_far.note = note or None
        return so_far
    return report()


def _workers(
    bots: Sequence[BotSpec], jobs: int | None, executor: Executor | None
) -> AbstractContextManager[Workers]:
    count = None if jobs is None else check_number("jobs", jobs, _MOST_JOBS)
    if executor is not None:
        kind = Cluster if client_of(executor) else Workers
        return nullcontext(kind(len(bots), executor, count or _UNKNOWN_WORKERS))
    return processes(count, bots) if count and count > 1 else nullcontext(Workers(len(bots)))


def _bots_at_work(plan: Plan, workers: Workers) -> str | None:
    """Names the user's bot that had been choosing its move the longest, since it may be hung."""
    names = plan.names
    own = [place for place, bot in enumerate(plan.contenders) if bot not in list(BOTS)]
    times = enumerate(workers.thinking_since)
    if thinking := [
        (at, place % len(names)) for place, at in times if at and place % len(names) in own
    ]:
        since, bot = min(thinking)
        seconds = time.time() - since
        return f"The bot {quote(names[bot])} had been choosing one move for {seconds:.1f} s."
    if own and isinstance(workers, Cluster):
        bots = listed([quote(names[bot]) for bot in own], "or")
        return f"If the bot {bots} hangs, it still holds its Dask workers; restart them."
    return None
