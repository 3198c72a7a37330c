"""Clocks and gauges."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

HEATS = 7
_SECONDS_A_HEAT = 0.25


class Runner(NamedTuple):
    """`work` plays one or more whole games; `decisions` counts them from its result, untimed."""

    work: Callable[[], Any]
    decisions: Callable[[Any], int] = int
    clock: Callable[[], float] = time.process_time

    def rate(self, least_seconds: float = _SECONDS_A_HEAT) -> float:
        decisions, seconds = 0, 0.0
        while seconds < least_seconds:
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

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


# Linux starts a child's peak memory at its parent's, so a small process stands in between.
_GAUGE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL).returncode
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_maxrss, status)
"""


def command(*arguments: object, given: str = "", statuses: Sequence[int] = (0,)) -> Usage:
    """The wall time of `ono99` from Python's start, and its peak resident memory."""
    call = [sys.executable, "-c", _GAUGE, "-m", "ono99core", *map(str, arguments)]
    seconds, peak, status = subprocess.check_output(call, input=given, text=True).split()
    if int(status) not in statuses:
        raise RuntimeError(f"{arguments} exited with {status}")
    return Usage(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6)


def printed(*arguments: str, **environment: str) -> str:
    """What a new Python process prints, in the benchmark's folder."""
    folder, env = Path(__file__).parent, os.environ | environment
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=env, text=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
