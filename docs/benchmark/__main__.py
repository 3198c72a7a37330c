"""Prints the tables of docs/performance.md. Exits 1 if a target is missed."""

import json
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from timeit import repeat

import classroom
import ours
from measure import Race, Runner, cores, printed, python, race

import ono99core as ono
from ono99core.common.compiled import why_not_compiled

try:
    import peers
except ModuleNotFoundError as error:
    sys.exit(f"{error}; run: uv pip install --group peers")

MILLION = 1_000_000
LAST_RELEASE = "91dd3ca"

# The cells of a row, and whether its target is met.
Row = tuple[tuple[str, ...], bool]


def raced(work: str, beside: str, target: float, result: Race) -> Row:
    ratio, rates = median(result.ratios), (f"{rate / 1000:,.0f}" for rate in result[:2])
    spread = f"**{ratio:.2f}** ({min(result.ratios):.2f} to {max(result.ratios):.2f})"
    return (work, beside, *rates, spread, f"{target:g}" if target else ""), ratio >= target


def races() -> Iterator[Row]:
    def on(jobs: int) -> Runner:
        return Runner(partial(ours.bulk, MILLION // 4, jobs), clock=time.perf_counter)

    play, eights = Runner(ours.play), "OpenSpiel `crazy_eights`"
    for work, beside, target, one, other in (
        ("list moves and play", eights, 1.3, play, Runner(peers.open_spiel)),
        (
            *("list moves and play", "OpenSpiel, with `chance_outcomes`", 0),
            *(play, Runner(peers.open_spiel_by_chance_outcomes)),
        ),
        ("list moves and play", "RLCard UNO", 5, play, Runner(peers.rlcard_game)),
        (
            *("the same, with a view a move", "OpenSpiel, with `observation_tensor`", 2),
            *(Runner(ours.play_with_views), Runner(partial(peers.open_spiel, observe=True))),
        ),
        (
            *("PettingZoo `last` and `step`", "RLCard `env.step`", 2),
            *(Runner(ours.environment), Runner(peers.rlcard_environment)),
        ),
        (
            *("bulk play, one core", "OpenSpiel `evaluate_bots`", 10),
            *(Runner(ours.bulk), Runner(peers.open_spiel_bulk, peers.decisions_in)),
        ),
        ("bulk play, two cores", "one core", 1.7, on(2), on(1)),
        (
            *("a bot in thirty rulesets at once", "in one", 0.5),
            *(Runner(ours.variants(30)), Runner(ours.variants(1))),
        ),
    ):
        yield raced(work, beside, target, race(one, other))
    yield slowest_game()
    code = (
        "import json, ours, peers; from measure import *;"
        "print(json.dumps(race(Runner(ours.play), Runner(peers.rlcard_game))))"
    )
    plain = Race(*json.loads(printed("-c", code, ONO99_COMPILE="never")))
    yield raced("not compiled: list moves and play", "RLCard UNO", 1.5, plain)


def slowest_game() -> Row:
    """One heat of each shipped game finds the slowest, which then has a whole race."""
    runners = {
        name: Runner(partial(ours.bulk, rules=ono.load_rules(name)))
        for name in ono.shipped_rulesets()
    }
    for runner in runners.values():
        runner.work()
    name = min(runners, key=lambda name: runners[name].rate())
    work = f"bulk play of the slowest game, `{name}`"
    return raced(work, "classic", 0.5, race(runners[name], runners["classic"]))


def search_bot() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(__file__).resolve().parents[2]
        archive = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=root)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        before = float(printed("search_time.py", PYTHONPATH=folder))
    now = float(printed("search_time.py"))
    figure = f"{now * 1000:.2f} ms; {before * 1000:.1f} ms in release 1.0"
    return ("a move of the search bot", figure, "a fifth of that"), now <= before / 5


def costs() -> Iterator[Row]:
    for moves in (10, 100_000):
        seconds = min(repeat(ours.game_after(moves).copy, number=10_000)) / 10_000
        yield (f"`copy()` after {moves:,} moves", f"{seconds * 1e6:.1f} µs", ""), True
    yield search_bot()
    seconds = python("-c", "import ono99core", times=5).seconds
    yield ("Python's start and `import ono99core`", f"{seconds:.2f} s", ""), True
    for command, most in (
        ("check classic", None),
        ("verify classic", 15),
        ("conform", None),
        ("conform --rules ono99-1980", 10),
        (f"simulate --games {MILLION} --bots safe", None),
        ("simulate --vary tokens.start=0..4 --vary cards.hold.count=2,4,6,8", 15),
    ):
        seconds = python("-m", "ono99core", *command.split(), times=3).seconds
        cells = (f"`ono99 {command}`", f"{seconds:.2f} s", f"{most} s" if most else "")
        yield cells, most is None or seconds < most
    simulate = ("-m", "ono99core", "simulate", "--bots", "safe", "--jobs", "1", "--games")
    usual, tenfold = (python(*simulate, str(n)).megabytes for n in (MILLION // 4, 5 * MILLION // 2))
    yield ("peak memory of 250,000 games", f"{usual:.0f} MB", "150 MB"), usual < 150
    cells = ("peak memory of ten times as many", f"{tenfold:.0f} MB", "within 5% of that")
    yield cells, tenfold < min(1.05 * usual, 150)
    wait, megabytes, _ = classroom.lesson()
    yield ("a click in a class of thirty, 95th percentile", f"{wait:.0f} ms", "200 ms"), wait < 200
    yield ("peak memory of that class's server", f"{megabytes:.0f} MB", "300 MB"), megabytes < 300


def print_table(headings: tuple[str, ...], rows: Iterator[Row]) -> bool:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    all_met = True
    for cells, is_met in rows:
        print(f"| {' | '.join(cells)}{'' if is_met else ', MISSED'} |", flush=True)
        all_met &= is_met
    return all_met


def main() -> int:
    if why := why_not_compiled():
        sys.exit(f"The core is not compiled: {why}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("open-spiel", "rlcard"))
    print(f"{platform.machine()}, {cores()} cores, Python {platform.python_version()}, {libraries}")
    headings = ("Work", "Beside", "Ours, 1000/s", "Theirs, 1000/s", "Ratio", "At least")
    met = [print_table(headings, races()), print_table(("Work", "Takes", "At most"), costs())]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
