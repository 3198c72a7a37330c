"""Cases, and the rulesets that they are about, loaded and made ready to run."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ..common import OnoError, data_folder, printable, quote, suggest
from ..protocol import FEATURES
from ..rules import (
    RulesError,
    Ruleset,
    load_rules,
    parse_rules,
    rules_from_dict,
    rules_of_play,
    shipped_rulesets,
)
from . import clauses as spec
from .casefile import (
    RETURNS_STATE,
    STARTS_GAME,
    Step,
    WrittenCase,
    bad_case,
    checked,
    parse_case_file,
    read_step,
    read_text,
)
from .states import Json

# The file that the fuzzer's cases are said to be from, and the start of their names.
FUZZED = "fuzz"


@dataclass
class Subject:
    """Its source is a shipped name, a path, YAML text or resolved data."""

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

    @cached_property
    def resolved(self) -> Json:
        return rules_of_play(self.rules, is_named=True)

    @property
    def formats(self) -> frozenset[str]:
        """The features with which a program can read its JSON."""
        return frozenset(f"format_{number}" for number in range(2, self.resolved["format"] + 1))

    @property
    def as_json(self) -> str | Json:
        """A shipped name or YAML text as it is, and any other resolved."""
        is_kept = isinstance(self.source, str) or self.is_yaml
        return cast(str | Json, self.source) if is_kept else self.resolved

    def changed(self, changes: Json | None) -> "Subject":
        """With those keys in place of its own, except that `cards` are added."""
        if changes is None:
            return self
        base = self.source
        if not isinstance(base, dict) or self.is_yaml:
            base = {key: value for key, value in self.resolved.items() if key != "format"}
        cards = [base.get("cards"), changes.get("cards", [])]
        if not (isinstance(cards[0], list) and isinstance(cards[1], list)):
            raise bad_case("'cards' must be a list, in the ruleset and in 'changes'")
        return Subject({**base, **changes, "cards": cards[0] + cards[1]})


def subject_of(rules: str | os.PathLike[str]) -> Subject:
    """The shipped game of that name, or the file; it is read now."""
    subject = Subject(_read_source(rules, Path()) if isinstance(rules, str) else Path(rules))
    _ = subject.rules
    return subject


def _read_source(given: Any, folder: Path) -> str | Path | Json:
    """The source that a case's `ruleset` stands for, in a file in that folder."""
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
    basic: bool = False
    # As it would stand in a file, if this run made it.
    _written: Json | None = field(default=None, compare=False, repr=False)

    @property
    def ruleset(self) -> str:
        return self._subject.name

    @property
    def rules_source(self) -> str | Path | None:
        """The name or path of its ruleset; None if the case has it written out."""
        return None if isinstance(source := self._subject.source, dict) else source

    @property
    def is_fuzzed(self) -> bool:
        """Whether the fuzzer made it just now, and it can be exported."""
        return self._written is not None and self.id.startswith(f"{FUZZED}/")

    @property
    def rulings(self) -> list[str]:
        return list(filter(spec.is_ruling, self.clauses))

    @property
    def tests_its_game(self) -> bool:
        """Not if it only borrows the game, to show a clause of the language or the protocol."""
        borrows = self.clauses and all(number[0] in "LP" for number in self.clauses)
        return self.recorded or not borrows

    def to_dict(self) -> Json:
        """The case with nothing left to work out."""
        return {
            "id": self.id,
            "description": self.description,
            "clauses": list(self.clauses),
            "ruling": bool(self.rulings),
            "recorded": self.recorded,
            "basic": self.basic,
            "needs": sorted(self.needs),
            "ruleset": self._subject.as_json,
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


def is_meant_by(case: Case, word: str) -> bool:
    """Whether the word is one of the case's names or clauses, as the filters take them."""
    return _is_named(case, word) or _checks_clause(case, word)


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
    written_file = parse_case_file(read_text(file))
    for number, data in enumerate(written_file.cases, 1):
        name = data.get("name") if isinstance(data, dict) else None
        with _located(f"case {quote(name) if name and isinstance(name, str) else number}"):
            written = checked(WrittenCase, data)
            given = written_file.ruleset if written.ruleset is None else written.ruleset
            subject = Subject(source := _read_source(given, file.parent))
            if not isinstance(source, dict):
                subject = subjects.setdefault(source, subject)
            written.needs = [*written_file.needs, *written.needs]
            yield _case(file.stem, written, subject.changed(written.changes))


def recorded_case(file: str, subject: Subject, written: Json) -> Case:
    """A case that was made just now, with this engine's answers."""
    written = {**written, "recorded": True}
    return replace(_case(file, checked(WrittenCase, written), subject), _written=written)


def _case(file: str, written: WrittenCase, subject: Subject) -> Case:
    for feature in set(written.needs) - set(FEATURES):
        raise bad_case(f"there is no feature {quote(feature)}{suggest(feature, FEATURES)}")
    for number in written.clauses:
        if number not in spec.clauses():
            raise bad_case(f"there is no clause {quote(number)}; specs/ has their numbers")
    steps = tuple(_steps(written, subject))
    checks = [step.checks for step in steps]
    if not any(each.expect or each.absent or each.error or each.same_as for each in checks):
        raise bad_case("it checks nothing; give a step an 'expect' or an 'error'")
    needs = {*written.needs, *(need for step in steps for need in step.needs)}
    if subject.is_yaml:
        needs.add("yaml")
    starts = any(step.method in RETURNS_STATE and not step.checks.error for step in steps)
    # Reading the ruleset also tells a fault in it now, and not in the middle of a run.
    if starts or not subject.is_yaml:
        needs |= subject.formats
    if written.basic:
        needs.discard("full_state")
    facts = (written.description, tuple(written.clauses), written.recorded, frozenset(needs))
    return Case(f"{file}/{written.name}", *facts, subject, steps, written.basic)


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
        step.checks.same_as = step.checks.same_as and step.checks.same_as + offset
        steps.append(step)
    return steps


def _check_order(step: Step, earlier: list[Step], number: int) -> None:
    done = {each.method for each in earlier if each.checks.error is None}
    if step.method not in ("hello", "check", *STARTS_GAME) and done.isdisjoint(STARTS_GAME):
        raise bad_case("no game has started; give the case a 'position'")
    if step.method == "load" and not step.params and "save" not in done:
        raise bad_case("there is nothing to load; put a 'save' step before it")
    if step.checks.same_as not in (None, *range(1, number)):
        raise bad_case("'same_as' must be the number of an earlier step, counting from 1")
