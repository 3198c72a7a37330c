"""`ono99 conform`: runs the conformance suite on this engine, or on another program."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common import OnoError, printable
from ...common.files import file_error, for_a_shell, write_file
from .output import (
    NO,
    UNDECIDED,
    YES,
    json_option,
    print_json,
    read_rules,
    spinner,
    stopping_on_sigterm,
)
from .seconds import Seconds

if TYPE_CHECKING:
    from ...conformance import Case, Export, Fuzzed, Generated, Run

_SECONDS = Seconds(0, 10**6, min_open=True)
_STATUS = {"passed": YES, "failed": NO, "undecided": UNDECIDED}


class _Conform(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """An empty variable after `--` must not end in a pass for this engine."""
        if "--" in args and args.index("--") == len(args) - 1:
            ctx.fail("no command follows '--'; give your program's, or leave out the '--'.")
        return super().parse_args(ctx, args)


@click.command(cls=_Conform)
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
    help="Do not look at this field of the state. Also FIELD:after-deal, and move:stuck.",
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
@click.option("--strict", is_flag=True, help="Fail if an expected failure does not come.")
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
    are enough. Any difference fails, until you name it as known.

    \b
        ono99 conform -- node my-engine.js
        ono99 conform --rules house.yaml --fuzz 10 -- node my-engine.js
        ono99 conform --cases house-cases.json
    """
    from ... import conformance

    is_shipped, is_filtered = rules is None and not paths, bool(rulesets or clauses or names)
    made: list[Generated] = []

    def make_cases(game: str) -> list["Case"]:
        with spinner("Making cases"):
            made.append(conformance.generate_cases(game))
        return made[-1].cases

    def chosen(cases: list["Case"], games: list[str]) -> list["Case"]:
        known.check(cases, games)
        cases = conformance.select_cases(cases, rulesets=rulesets, clauses=clauses, names=names)
        _export(exporting, cases, complete=not (is_filtered or only_list))
        return cases

    with stopping_on_sigterm(), _no_stale_report(None if only_list else junit):
        if export and not (rules or fuzzing):
            raise click.UsageError("--export writes the cases of --rules or --fuzz; add one.")
        known = conformance.KnownDifferences(ignore, skip, expect_failure)
        known = sum(map(known.read, known_files), known)
        exporting = conformance.Export(_with_its_folder(export)) if export else None
        cases = conformance.load_cases(*paths) if paths or is_shipped else []
        if rules is not None:
            read_rules(rules)
            cases += make_cases(rules)
        if only_list:
            _list(chosen(cases, []), as_json)
            return
        started = conformance.Program(program, timeout) if program else None
        run = conformance.Run(started, known, is_whole=is_shipped and not is_filtered)
        interrupt = None
        try:
            with started or nullcontext():
                games = run.greet()
                for game in run.games_without(cases) if is_shipped else ():
                    cases += make_cases(game)
                _judge(run, cases if run.has_stopped else chosen(cases, games), time_limit)
                if fuzzing and not run.has_stopped:
                    with spinner("Fuzzing"):
                        run.fuzz(fuzzing, run.sources if rulesets or not is_shipped else [], seed)
        except KeyboardInterrupt as error:
            interrupt = error
            run.stop("The run was interrupted.")
    report, fuzzed = run.report(), run.fuzzed
    try:
        if as_json:
            print_json(report.to_dict(strict) | _extras(made, fuzzed))
        else:
            click.echo(report.text(*map(str, made), *_of_fuzzing(fuzzed, export), strict=strict))
    finally:  # A closed pipe, as with `| head`, must not cost the files.
        if junit:
            write_file(junit, report.to_junit(strict), replaces=conformance.is_junit_report)
        _export(exporting, [fuzzed.result.case] if fuzzed and fuzzed.result else [])
    if interrupt:
        raise interrupt
    sys.exit(_STATUS[report.verdict(strict)])


@contextmanager
def _no_stale_report(junit: Path | None) -> Iterator[None]:
    """Replaces an earlier run's report at once, so that it cannot be taken for this one's."""
    from ...conformance import Report, is_junit_report

    def write(why: str) -> None:
        if junit:
            text = Report((), untested=(why,)).to_junit()
            write_file(_with_its_folder(junit), text, replaces=is_junit_report)

    write("The run did not finish.")
    try:
        yield
    except OnoError as error:
        write(str(error))
        raise


def _with_its_folder(file: Path) -> Path:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error("write", file, error) from None
    return file


def _export(exporting: "Export | None", cases: list["Case"], complete: bool = False) -> None:
    if exporting and exporting.write(cases, complete=complete):
        click.echo(printable(f"Wrote {exporting.path}."), err=True)


def _judge(run: "Run", cases: list["Case"], time_limit: float) -> None:
    results: Iterable[object] = run.judge(cases, time_limit)
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        bar = Console(stderr=True)
        results = track(results, "Running cases", len(cases), console=bar, transient=True)
    for _ in results:
        pass


def _extras(made: list["Generated"], fuzzed: "Fuzzed | None") -> dict[str, object]:
    """If cases were made for several games, each heading starts with its game's name."""
    coverage = {
        f"{each.name}: {heading}" if len(made) > 1 else heading: goals
        for each in made
        for heading, goals in each.to_dict().items()
    }
    extras = {"coverage": coverage, "fuzz": fuzzed and fuzzed.to_dict()}
    return {key: value for key, value in extras.items() if value}


def _of_fuzzing(fuzzed: "Fuzzed | None", export: Path | None) -> list[str]:
    if not (fuzzed and fuzzed.result and fuzzed.result.case.is_fuzzed):
        return [str(fuzzed)] if fuzzed else []
    if export:
        return [f"{fuzzed}\nTo run it again, use --cases {for_a_shell(export)}"]
    return [f"{fuzzed}\nTo keep its case, run again with --export FILE."]


def _list(cases: list["Case"], as_json: bool) -> None:
    if as_json:
        print_json({"cases": [case.to_dict() for case in cases]}, indent=None)
        return
    for case in cases:
        needs = f"  (needs {', '.join(sorted(case.needs))})" if case.needs else ""
        click.echo(printable(f"{case.id}  {' '.join(case.clauses)}{needs}"))
