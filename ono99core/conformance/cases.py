"""Cases, loaded and made ready to run."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from ..common import OnoError, data_folder, printable, quote, suggest
from ..rules import RulesError, Ruleset, load_rules, parse_rules, rules_from_dict, shipped_rulesets
from . import clauses as spec
from .casefile import Json, WrittenCase, bad_case, checked, read_case_file
from .steps import METHODS, Step, read_step


@dataclass
class Subject:
    """The ruleset that a case is about: a shipped name, a path, YAML text or resolved data."""

    source: str | Path | Json

    @property
    def is_named(self) -> bool:
        return not isinstance(self.source, dict)

    @property
    def is_yaml(self) -> bool:
        return isinstance(self.source, dict) and self.source.keys() == {"yaml"}

    @property
    def name(self) -> str:
        if isinstance(self.source, dict):
            return "yaml" if self.is_yaml else self.rules.name
        return self.source.stem if isinstance(self.source, Path) else self.source

    @cached_property
    def rules(self) -> Ruleset:
        """Read only when needed, since a case may be about text that is invalid."""
        if not isinstance(self.source, dict):
            return load_rules(self.source)
        return parse_rules(self.source["yaml"]) if self.is_yaml else rules_from_dict(self.source)

    def as_param(self, known: Collection[str], any_ruleset: bool) -> str | Json | None:
        """The form in which to send it to a program that knows those games, if there is one."""
        if isinstance(self.source, dict) and self.is_yaml:
            return self.source
        if isinstance(self.source, str) and self.source in known:
            return self.source
        if any_ruleset:
            return self.rules.to_dict()
        return self.name if isinstance(self.source, Path) and self.name in known else None


@dataclass(frozen=True)
class Case:
    """One case. `needs` has the features that it needs, whichever games the program knows."""

    id: str
    description: str
    clauses: tuple[str, ...]
    recorded: bool
    needs: frozenset[str]
    _subject: Subject
    _steps: tuple[Step, ...]

    @property
    def ruleset(self) -> str:
        return self._subject.name

    @property
    def rests_on_ruling(self) -> bool:
        return any(map(spec.is_ruling, self.clauses))

    def to_dict(self) -> Json:
        """The case with nothing left to work out."""
        return {
            "id": self.id,
            "description": self.description,
            "clauses": list(self.clauses),
            "ruling": self.rests_on_ruling,
            "recorded": self.recorded,
            "needs": sorted(self.needs),
            "ruleset": self._subject.as_param([self.ruleset], any_ruleset=True),
            "steps": [step.to_dict() for step in self._steps],
        }


def load_cases(*paths: str | os.PathLike[str]) -> list[Case]:
    """The cases in these JSON files, or folders of them; with none, the shipped cases."""
    cases: list[Case] = []
    subjects: dict[str | Path, Subject] = {}
    for path in map(Path, paths or [data_folder("specs") / "cases"]):
        files = sorted(path.glob("*.json")) if os.path.isdir(path) else []  # noqa: PTH112
        for file in files or [path]:
            with _located(printable(str(file))):
                cases += _read_cases(file, subjects)
    for name, count in Counter(case.id for case in cases).items():
        if count > 1:
            raise bad_case(f"{count} cases are called {quote(name)}; give each its own name")
    return cases


def select_cases(
    cases: Iterable[Case],
    *,
    rulesets: Sequence[str] = (),
    clauses: Sequence[str] = (),
    names: Sequence[str] = (),
) -> list[Case]:
    """Those that match one of each filter given. A filter that matches nothing is refused."""
    every = list(cases)
    chosen = every
    for what, words, matches, options in (
        ("ruleset", rulesets, _is_of_ruleset, sorted({case.ruleset for case in every})),
        ("clause", clauses, _checks_clause, list(spec.clauses())),
        ("name", names, _is_named, [case.id for case in every]),
    ):
        for word in words:
            if not any(matches(case, word) for case in every):
                message = f"no case has the {what} {quote(word)}{suggest(word, options)}"
                raise OnoError("no_such_case", message)
        if words:
            chosen = [case for case in chosen if any(matches(case, word) for word in words)]
    return chosen


def _is_of_ruleset(case: Case, word: str) -> bool:
    return case.ruleset.lower() in (word.lower(), Path(word).stem.lower())


def _checks_clause(case: Case, word: str) -> bool:
    return any(spec.is_under(number, word) for number in case.clauses)


def _is_named(case: Case, word: str) -> bool:
    """By its id, its name or its file's name, with wildcards."""
    return any(
        word == name or fnmatchcase(name, word) for name in (case.id, *case.id.split("/", 1))
    )


@contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        first = str(error.problems[0]).splitlines()[0]
        raise bad_case(f"{place}: its ruleset is refused: {first}") from error
    except OnoError as error:
        raise bad_case(f"{place}: {error}") from error


def _read_cases(file: Path, subjects: dict[str | Path, Subject]) -> Iterator[Case]:
    written_file = read_case_file(file)
    for number, data in enumerate(written_file.cases, 1):
        name = data.get("name") if isinstance(data, dict) else None
        with _located(f"case {quote(name) if name and isinstance(name, str) else number}"):
            written = checked(WrittenCase, data)
            given = written_file.ruleset if written.ruleset is None else written.ruleset
            subject = Subject(source := _source(given, file.parent))
            if not isinstance(source, dict):
                subject = subjects.setdefault(source, subject)
            yield _case(f"{file.stem}/{written.name}", written, _changed(subject, written.changes))


def _source(given: Any, folder: Path) -> str | Path | Json:
    if isinstance(given, str):
        return given.lower() if given.lower() in shipped_rulesets() else folder / given
    if not isinstance(given, dict):
        raise bad_case("it needs a 'ruleset': a shipped name, or the path of a YAML file")
    if "yaml" not in given:
        return given
    lines = given["yaml"]
    if len(given) > 1 or not (isinstance(lines, list) and all(isinstance(x, str) for x in lines)):
        raise bad_case('a ruleset as text is {"yaml": [...]}, with a string for each line')
    return {"yaml": "".join(f"{line}\n" for line in lines)}


def _changed(subject: Subject, changes: Json | None) -> Subject:
    if changes is None:
        return subject
    base = subject.source
    if not isinstance(base, dict) or subject.is_yaml:
        base = {**subject.rules.to_dict(), "claims": []}
    cards = [base.get("cards"), changes.get("cards", [])]
    if not (isinstance(cards[0], list) and isinstance(cards[1], list)):
        raise bad_case("'cards' must be a list, in the ruleset and in 'changes'")
    return Subject({**base, **changes, "cards": cards[0] + cards[1]})


def _case(name: str, written: WrittenCase, subject: Subject) -> Case:
    for number in written.clauses:
        if number not in spec.clauses():
            raise bad_case(f"there is no clause {quote(number)}; specs/ has their numbers")
    steps = tuple(_steps(written, subject))
    if not any(step.expect or step.error or step.same_as for step in steps):
        raise bad_case("it checks nothing; give a step an 'expect' or an 'error'")
    if not subject.is_yaml or any(METHODS[s.method].returns_state and not s.error for s in steps):
        _ = subject.rules  # A fault in the ruleset is told now, and not in the middle of a run.
    needs = frozenset(["yaml"] if subject.is_yaml else []).union(*(step.needs for step in steps))
    clauses = tuple(written.clauses)
    return Case(name, written.description, clauses, written.recorded, needs, subject, steps)


def _steps(written: WrittenCase, subject: Subject) -> list[Step]:
    steps = []
    if written.position is not None:
        with _located("position"):
            setup = {"setup": {"position": written.position}}
            steps.append(read_step(setup, lambda: subject.rules))
    offset = len(steps)
    for number, data in enumerate(written.steps, 1):
        with _located(f"step {number}"):
            step = read_step(data, lambda: subject.rules)
            _check_order(step, steps, number)
        # `same_as` counts the written steps, and a `position` puts one more before them.
        steps.append(step._replace(same_as=step.same_as and step.same_as + offset))
    return steps


def _check_order(step: Step, earlier: list[Step], number: int) -> None:
    done = {each.method for each in earlier if each.error is None}
    if METHODS[step.method].needs_game and not any(METHODS[each].starts_game for each in done):
        raise bad_case("no game has started; give the case a 'position'")
    if step.method == "load" and not step.params and "save" not in done:
        raise bad_case("there is nothing to load; put a 'save' step before it")
    if step.same_as is not None and not 1 <= step.same_as < number:
        raise bad_case("'same_as' must be the number of an earlier step, counting from 1")
