"""Prints the tables of docs/performance.md. Exits 1 if a target is missed."""

import platform
import sys
import time
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from statistics import median
from timeit import repeat

import ours
from measure import Runner, cores, python, race

try:
    import peers
except ModuleNotFoundError as error:
    sys.exit(f"{error}; with pip 25.1 or later, run: pip install --group peers")

MILLION = 1_000_000

# The cells of a row, and whether its target is met.
Row = tuple[tuple[str, ...], bool]


def races() -> Iterator[Row]:
    def on(jobs: int) -> Runner:
        return Runner(partial(ours.bulk, MILLION // 2, jobs), clock=time.perf_counter)

    play, eights = Runner(ours.play), "OpenSpiel `crazy_eights`"
    for work, beside, target, one, other in (
        ("list moves and play", eights, 0.5, play, Runner(peers.open_spiel)),
        (
            *("list moves and play", "OpenSpiel, with `chance_outcomes`", 0),
            *(play, Runner(peers.open_spiel_by_chance_outcomes)),
        ),
        ("list moves and play", "RLCard UNO", 2.5, play, Runner(peers.rlcard_game)),
        (
            *("the same, with a view a move", "OpenSpiel, with `observation_tensor`", 1),
            *(Runner(ours.play_with_views), Runner(partial(peers.open_spiel, observe=True))),
        ),
        (
            *("PettingZoo `last` and `step`", "RLCard `env.step`", 1),
            *(Runner(ours.environment), Runner(peers.rlcard_environment)),
        ),
        (
            *("bulk play, one core", "OpenSpiel `evaluate_bots`", 10),
            *(Runner(ours.bulk), Runner(peers.open_spiel_bulk, peers.decisions_in)),
        ),
        ("bulk play, two cores", "one core", 1.7, on(2), on(1)),
    ):
        result = race(one, other)
        ratio, rates = median(result.ratios), (f"{rate / 1000:,.0f}" for rate in result[:2])
        spread = f"**{ratio:.2f}** ({min(result.ratios):.2f} to {max(result.ratios):.2f})"
        yield (work, beside, *rates, spread, f"{target:g}" if target else ""), ratio >= target


def costs() -> Iterator[Row]:
    move = 1 / Runner(ours.play).rate()
    for moves in (10, 100_000):
        seconds = min(repeat(ours.game_after(moves).copy, number=10_000)) / 10_000
        figure = f"{seconds * 1e6:.1f} µs, or {seconds / move:.1f} moves"
        yield (f"`copy()` after {moves:,} moves", figure, "5 moves"), seconds <= 5 * move
    seconds = python("-c", "import ono99core", times=5).seconds
    yield ("Python's start and `import ono99core`", f"{seconds:.2f} s", ""), True
    for command, most in (
        ("check classic", None),
        ("verify classic", 10),
        ("conform", 2),
        (f"simulate --games {MILLION} --bots safe", None),
    ):
        seconds = python("-m", "ono99core", *command.split(), times=3).seconds
        cells = (f"`ono99 {command}`", f"{seconds:.2f} s", f"{most} s" if most else "")
        yield cells, most is None or seconds < most
    simulate = ("-m", "ono99core", "simulate", "--bots", "safe", "--jobs", "1", "--games")
    usual, tenfold = (python(*simulate, str(n)).megabytes for n in (MILLION, 10 * MILLION))
    yield ("peak memory of a million games", f"{usual:.0f} MB", "400 MB"), usual < 400
    cells = ("peak memory of ten million", f"{tenfold:.0f} MB", "within 5% of that")
    yield cells, tenfold < min(1.05 * usual, 400)


def print_table(headings: tuple[str, ...], rows: Iterator[Row]) -> bool:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    all_met = True
    for cells, is_met in rows:
        print(f"| {' | '.join(cells)}{'' if is_met else ', MISSED'} |", flush=True)
        all_met &= is_met
    return all_met


def main() -> int:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "open-spiel", "rlcard"))
    print(f"{platform.machine()}, {cores()} cores, Python {platform.python_version()}, {libraries}")
    headings = ("Work", "Beside", "Ours, 1000/s", "Theirs, 1000/s", "Ratio", "At least")
    met = [print_table(headings, races()), print_table(("Work", "Takes", "At most"), costs())]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
