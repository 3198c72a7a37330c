"""Clocks and gauges."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

HEATS = 9
_SECONDS_A_HEAT = 0.5


class Runner(NamedTuple):
    """`work` plays one or more whole games; `decisions` counts them from its result, untimed."""

    work: Callable[[], Any]
    decisions: Callable[[Any], int] = int
    clock: Callable[[], float] = time.process_time

    def rate(self) -> float:
        decisions, seconds = 0, 0.0
        while seconds < _SECONDS_A_HEAT:
            start = self.clock()
            result = self.work()
            seconds += self.clock() - start
            decisions += self.decisions(result)
        return decisions / seconds


class Race(NamedTuple):
    """Median decisions a second, and the ratio in each heat."""

    ours: float
    theirs: float
    ratios: Sequence[float]


def race(ours: Runner, theirs: Runner) -> Race:
    """They take turns, so that a slow spell of the machine falls on both. One heat warms up."""
    _, *rates = [(ours.rate(), theirs.rate()) for _ in range(HEATS + 1)]
    our_rates, their_rates = zip(*rates, strict=True)
    return Race(median(our_rates), median(their_rates), [one / other for one, other in rates])


class Usage(NamedTuple):
    seconds: float
    megabytes: float


# Linux starts a child's peak memory at its parent's, so a small process stands in between.
_GAUGE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def python(*arguments: str, times: int = 1) -> Usage:
    """The median wall time of a new Python process, and its peak resident memory."""
    command = [sys.executable, "-c", _GAUGE, *arguments]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(times)]
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(median(float(run[0]) for run in runs), max(int(r[1]) for r in runs) * unit / 1e6)


def printed(*arguments: str, **environment: str) -> str:
    """What a new Python process prints, in the benchmark's folder."""
    folder, env = Path(__file__).parent, os.environ | environment
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=env, text=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
