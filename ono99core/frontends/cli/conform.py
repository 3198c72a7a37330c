"""`ono99 conform`: runs the conformance suite on this engine, or on another program."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common import printable
from ...common.files import file_error, for_a_shell, write_file
from .output import NO, console, json_option, print_json, read_rules
from .seconds import Seconds

if TYPE_CHECKING:
    from ...conformance import Case, Export, Report, Result

_SECONDS = Seconds(0, 10**6, min_open=True)


@click.command()
@click.argument("program", nargs=-1, metavar="[-- COMMAND...]")
@click.option(
    "--rules",
    metavar="RULES",
    help="Make the cases from this ruleset: a YAML file, or a shipped game's name.",
)
@click.option(
    "--cases",
    "paths",
    multiple=True,
    metavar="PATH",
    help="Run this JSON file of cases, or folder of them, in place of the shipped ones.",
)
@click.option(
    "--ruleset", "rulesets", multiple=True, metavar="NAME", help="Only this game's cases."
)
@click.option(
    "--clause", "clauses", multiple=True, metavar="NUMBER", help="Only cases of C9, L2, R, ..."
)
@click.option(
    "--case", "names", multiple=True, metavar="NAME", help="Only this case; * matches anything."
)
@click.option("--fuzz", "fuzzing", type=_SECONDS, help="Then play random games for this long.")
@click.option("--seed", type=int, default=0, show_default=True, help="For --fuzz.")
@click.option(
    "--export", type=Path, metavar="FILE", help="Write the cases of --rules and --fuzz here."
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="FIELD",
    help="Do not look at this field of the state; FIELD:after-deal, only after a deal.",
)
@click.option("--skip", multiple=True, metavar="CASE", help="Skip this case, or clause.")
@click.option(
    "--expect-failure", multiple=True, metavar="CASE", help="Let this case, or clause, fail."
)
@click.option(
    "--known",
    "known_files",
    multiple=True,
    metavar="FILE",
    help="Read lines of 'ignore', 'skip' and 'expect-failure' from this file.",
)
@click.option("--strict", is_flag=True, help="Fail on a case that differs, too.")
@click.option("--list", "only_list", is_flag=True, help="List the cases, and run none.")
@click.option("--junit", type=Path, metavar="FILE", help="Write JUnit XML here.")
@click.option("--timeout", type=_SECONDS, default=5, show_default=True, help="For each answer.")
@click.option("--time-limit", type=_SECONDS, default=300, show_default=True, help="For the cases.")
@json_option
def command(
    program: tuple[str, ...],
    rules: str | None,
    paths: tuple[str, ...],
    rulesets: tuple[str, ...],
    clauses: tuple[str, ...],
    names: tuple[str, ...],
    fuzzing: float | None,
    seed: int,
    export: Path | None,
    ignore: tuple[str, ...],
    skip: tuple[str, ...],
    expect_failure: tuple[str, ...],
    known_files: tuple[str, ...],
    strict: bool,
    only_list: bool,
    junit: Path | None,
    timeout: float,
    time_limit: float,
    as_json: bool,
) -> None:
    """Test this engine, or a program in any language, against the specification or a ruleset.

    COMMAND speaks the protocol of specs/protocol.md on standard input and output; three methods
    are enough. A case that rests on one of this project's rulings is reported as 'differs'.

    \b
        ono99 conform -- node my-engine.js
        ono99 conform --rules house.yaml --fuzz 10 -- node my-engine.js
        ono99 conform --cases house-cases.json
    """
    from ... import conformance

    if export and not (rules or fuzzing):
        raise click.UsageError("--export writes the cases that --rules or --fuzz makes; add one.")
    known = conformance.KnownDifferences(ignore, skip, expect_failure)
    known = sum(map(known.read, known_files), known)
    for path in filter(None, (junit, export)):
        _make_folder(path)
    exporting = conformance.Export(export) if export else None
    generated = None
    if rules is not None:
        read_rules(rules)
        with _spinner("Making cases"):
            generated = conformance.generate_cases(rules)
    cases = conformance.load_cases(*paths) if paths or not generated else []
    cases += generated.cases if generated else []
    known.check(cases)
    cases = conformance.select_cases(cases, rulesets=rulesets, clauses=clauses, names=names)
    _export(exporting, cases)
    if only_list:
        _list(cases, as_json)
        return
    fuzzed = None
    with (
        _exiting_on_signals(),
        conformance.Program(program, timeout) if program else nullcontext() as call,
    ):
        with _progress(len(cases)) as progress:
            report = conformance.conform(
                call, cases, time_limit=time_limit, progress=progress, known=known
            )
        if fuzzing and not report.problems:
            games = [rules] if rules else _games_of(cases) if paths or rulesets else []
            with _spinner("Fuzzing"):
                fuzzed = conformance.fuzz(call, fuzzing, rules=games, seed=seed, known=known)
            report = fuzzed.added_to(report)
    try:
        if as_json:
            extras = {"coverage": generated, "fuzz": fuzzed}
            print_json(report.to_dict(strict) | {k: v.to_dict() for k, v in extras.items() if v})
        else:
            _print(report, [generated, fuzzed], strict, export)
    finally:  # A closed pipe, as with `| head`, must not cost the files.
        if fuzzed and fuzzed.result:
            _export(exporting, [*cases, fuzzed.result.case])
        if junit:
            write_file(junit, report.to_junit(strict), replaces=lambda old: "ono99 conform" in old)
    if not report.passed(strict):
        sys.exit(NO)


def _make_folder(file: Path) -> None:
    """Before the run, so that a bad path does not waste it."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir():
            raise OSError(0, "it is a folder")
    except OSError as error:
        raise file_error("write", file, error) from None


def _export(exporting: "Export | None", cases: list["Case"]) -> None:
    if exporting and (text := exporting.text(cases)):
        write_file(exporting.path, text, replaces=lambda old: '"cases"' in old)
        click.echo(printable(f"Wrote {exporting.path}."), err=True)


def _games_of(cases: list["Case"]) -> list[str | Path]:
    return list(dict.fromkeys(case.rules_source for case in cases if case.rules_source))


def _print(report: "Report", made: list[object], strict: bool, export: Path | None) -> None:
    """What was made goes just above the last line, where it is seen after many failures."""
    *paragraphs, totals = str(report).split("\n\n")
    click.echo("\n\n".join([*paragraphs, *(str(each) for each in made if each), totals]))
    if report.counts["differs"] and not strict:
        click.echo("A case that differs rests on a ruling, and fails only under --strict.")
    if report.results and report.results[-1].case.is_fuzzed:
        advice = "To keep the fuzzer's case, run again with --export FILE."
        click.echo(f"To run it again, use --cases {for_a_shell(export)}" if export else advice)


def _list(cases: list["Case"], as_json: bool) -> None:
    if as_json:
        print_json({"cases": [case.to_dict() for case in cases]}, indent=None)
        return
    for case in cases:
        needs = f"  (needs {', '.join(sorted(case.needs))})" if case.needs else ""
        click.echo(printable(f"{case.id}  {' '.join(case.clauses)}{needs}"))


def _spinner(words: str) -> AbstractContextManager[object]:
    return console(stderr=True).status(words) if sys.stderr.isatty() else nullcontext()


@contextmanager
def _progress(total: int) -> Iterator[Callable[["Result"], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import Progress

    with Progress(console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("Running cases", total=total)
        yield lambda _result: bar.advance(task)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """The program is in a session of its own, so it is stopped only if this process unwinds."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in signal.Signals if n.name in ("SIGTERM", "SIGHUP") and is_main]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda caught, _frame: sys.exit(128 + caught))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
