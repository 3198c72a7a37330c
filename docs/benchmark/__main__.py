"""Prints the tables of speeds, or those that are named. Exits 1 on a missed target."""

import json
import platform
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from timeit import repeat

import classroom
import ours
import rulesets
from measure import Race, Runner, command, cores, printed, race

import ono99core as ono
from ono99core.common.compiled import why_not_compiled
from ono99core.simulate import simulate

try:
    import peers
except ModuleNotFoundError as error:
    sys.exit(f"{error}; run: uv pip install --group peers")

MILLION = 1_000_000
LARGE = ("wide", "many", "high", "long", "crowd")

# The cells of a row, and whether its target is met.
Row = tuple[tuple[str, ...], bool]


def raced(work: str, beside: str, target: float, result: Race) -> Row:
    ratio, rates = median(result.ratios), (f"{rate / 1000:,.0f}" for rate in result[:2])
    spread = f"**{ratio:.2f}** ({min(result.ratios):.2f} to {max(result.ratios):.2f})"
    return (work, beside, *rates, spread, f"{target:g}" if target else ""), ratio >= target


def races() -> Iterator[Row]:
    def on(jobs: int) -> Runner:
        return Runner(partial(ours.bulk, MILLION // 2, jobs), clock=time.perf_counter)

    play, eights = Runner(ours.play), "OpenSpiel `crazy_eights`"
    for work, beside, target, one, other in (
        ("list moves and play", eights, 2, play, Runner(peers.open_spiel)),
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


def moves() -> Iterator[Row]:
    """Each time is that of a new ruleset, so it includes working out what the cards do."""

    def in_bulk(rules: ono.Ruleset) -> int:
        games = {"high": 1000, "many": 3000, "largest": 20}.get(rules.name, 10_000)
        return simulate(rules, games=games, seed=1).moves

    works: dict[str, tuple[Callable[[ono.Ruleset], int], int]] = {
        "bulk play": (in_bulk, 20),
        "a view and a bot of your own": (partial(ours.with_a_bot, ours.any_safe_move), 20),
        "a view and `greedy`": (partial(ours.with_a_bot, "greedy"), 20),
        "a PettingZoo step": (ours.environment, 20),
        "`search`": (partial(ours.with_a_bot, "search", most_moves=100), 5),
    }
    for title, (work, most) in works.items():
        texts = map(rulesets.text_of, ("classic", *LARGE, "largest"))
        times = [1e6 / Runner(partial(work, ono.parse_rules(text))).rate(1) for text in texts]
        cells = [f"{each:.2f}" if each < 10 else f"{each:,.0f}" for each in times]
        yield (title, *cells, f"{most} times"), max(times[:-1]) <= most * times[0]


def commands() -> Iterator[Row]:
    calls = (
        *("check {}", "explain {}", "print {} -o -", "verify {}", "diff {}"),
        *("conform --rules {}", "simulate {} --games 1000"),
    )
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        files = [Path(f"{name}.yaml") for name in ("classic", *LARGE)]
        for file in files:
            file.write_text(rulesets.text_of(file.stem), encoding="utf-8")
        checks: list[float] = []
        for call in calls:
            # The variants differ from classic, and `high` has rounds too long to be judged.
            statuses = {"diff": (0, 1), "verify": (0, 3)}.get(call.split()[0], (0,))
            times = [command(*call.format(f).split(), statuses=statuses).seconds for f in files]
            checks = checks or times
            is_met = all(each <= 25 * check for each, check in zip(times, checks, strict=True))
            title = f"`ono99 {call.format('FILE')}`"
            yield (title, *(f"{each:.2f}" for each in times), "25 times `check`"), is_met


def lengths() -> Iterator[Row]:
    games = [ours.game_after(count) for count in (100, 100_000)]

    def timed(work: Callable[[ono.Game], object], number: int) -> list[float]:
        calls = (partial(work, game) for game in games)
        return [min(repeat(call, number=number, repeat=3)) / number for call in calls]

    short, long = timed(ono.Game.copy, 3000)
    cells = (f"{short * 1e6:.1f} µs", f"{long * 1e6:.1f} µs")
    yield ("`copy()` after 100 moves, or 100,000", *cells, "the same"), long < 2 * short
    short, long = timed(lambda game: ono.Game.from_json(game.to_json()), 1)
    yield ("saving and loading those games", f"{short:.3f} s", f"{long:.3f} s", ""), True
    with tempfile.TemporaryDirectory() as folder:
        saves = [Path(folder, f"{game.move_number}.json") for game in games]
        for save, game in zip(saves, games, strict=True):
            save.write_text(game.to_json(), encoding="utf-8")
        few, many = (command("replay", save, "--json") for save in saves)
    yield ("`ono99 replay --json` of them", str(few), str(many), "200 MB"), many.megabytes < 200
    sent = ("classic", {"yaml": rulesets.text_of("many")})
    few, many = (command("engine", given=_new_games(ruleset, 2000)) for ruleset in sent)
    title = "`ono99 engine`: 2,000 new games of classic by name, or of `many` as YAML"
    yield (title, str(few), str(many), "100 MB"), many.megabytes < 100
    play = ("simulate", "--bots", "safe", "--jobs", 1, "--games")
    few, many = command(*play, 10_000), command(*play, MILLION)
    title = "`ono99 simulate` on one core: 10,000 games, or a million"
    yield (title, str(few), str(many), "the same memory"), many.megabytes < 1.2 * few.megabytes


def _new_games(ruleset: object, count: int) -> str:
    params = {"ruleset": ruleset, "players": ours.PLAYERS}
    request = {"jsonrpc": "2.0", "id": 1, "method": "new_game", "params": params}
    return f"{json.dumps(request)}\n" * count


def web() -> Iterator[Row]:
    for tables in (1, 30):
        wait, megabytes, _ = classroom.lesson(tables, clicks=8)
        cells = (str(tables), f"{wait:.0f} ms", f"{megabytes:.0f} MB", "200 ms and 300 MB")
        yield cells, wait < 200 and megabytes < 300


TABLES: dict[str, tuple[Callable[[], Iterator[Row]], tuple[str, ...]]] = {
    "peers": (races, ("Work", "Beside", "Ours, 1000/s", "Theirs, 1000/s", "Ratio", "At least")),
    "moves": (moves, ("µs a move", "classic", *LARGE, "largest", "At most, over classic")),
    "commands": (commands, ("Seconds", "classic", *LARGE, "At most")),
    "lengths": (lengths, ("Work", "Small", "Large", "At most")),
    "web": (web, ("Tables", "A click, 95th percentile", "The server's memory", "At most")),
}


def print_table(rows: Callable[[], Iterator[Row]], headings: tuple[str, ...]) -> bool:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    all_met = True
    for cells, is_met in rows():
        print(f"| {' | '.join(cells)}{'' if is_met else ', MISSED'} |", flush=True)
        all_met &= is_met
    return all_met


def main(names: list[str]) -> int:
    if why := why_not_compiled():
        sys.exit(f"The core is not compiled: {why}.")
    if not set(names) <= TABLES.keys():
        sys.exit(f"Name any of these tables, or none for all: {', '.join(TABLES)}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("open-spiel", "rlcard"))
    print(f"{platform.machine()}, {cores()} cores, Python {platform.python_version()}, {libraries}")
    met = [print_table(*TABLES[name]) for name in names or TABLES]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
