"""The calls that play many games."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import Any, TypeVar

from .cluster import Cluster, client_of
from .plan import (
    GAMES,
    MAX_MOVES,
    SECONDS_A_MOVE,
    USUAL_BOTS,
    BotSpec,
    Plan,
    Planner,
    Rules,
    check_number,
    load_all,
)
from .report import Report, Run, summarise
from .workers import Here, Job, Processes, Workers, WorkersError

Progress = Callable[[int, int], object]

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
    work = [Job(plan) for plan in plans]
    done, games = 0, sum(plan.games for plan in plans)

    def report() -> AnyReport:
        return make_report([summarise(job.plan, job.tally) for job in work])

    with closing(_workers(plans[0], jobs, executor)) as workers:
        try:
            for job, (tally, seconds) in workers.play(work):
                job.add(tally, seconds)
                done += tally.total("games")
                if progress:
                    progress(done, games)
        except WorkersError as error:
            error.report = report()
            raise
        except KeyboardInterrupt as interruption:
            note, so_far = workers.note(), report()
            so_far.note, so_far.interruption = note, interruption.with_traceback(None)
            return so_far
    return report()


def _workers(plan: Plan, jobs: int | None, executor: Executor | None) -> Here:
    count = None if jobs is None else check_number("jobs", jobs, _MOST_JOBS)
    if executor is not None:
        kind = Cluster if client_of(executor) else Workers
        return kind(plan, executor, count or _UNKNOWN_WORKERS)
    return Processes(plan, count) if count and count > 1 else Here(plan)
