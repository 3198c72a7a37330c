"""One attempt to make a `Ruleset` of a document and its ancestors, with every problem met."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from ...common import closest, printable, quote, suggest
from ..errors import Fault, Problem, RulesError
from ..loading import Ruleset
from ..models import limits
from ..models.fields import expected
from ..models.formats import beyond_its_format, check_format
from .extends import extend, overlay
from .files import read_source, shipped_path
from .guesses import meant_key
from .origin import WrittenForm, remember_origin
from .pasted import read_pasted
from .problems import MOST_PROBLEMS, explain, in_order, locate
from .shipped import shipped_rulesets
from .source import Pairs, Section, Source, Spot
from .tidy import tidy


class Stage(IntEnum):
    """How far an attempt got."""

    UNREAD = 0
    READ = 1
    CHECKED = 2


class Attempt(NamedTuple):
    """It has `rules` or else `problems`. `sources` are the files that it read, by name."""

    rules: Ruleset | None
    problems: tuple[Problem, ...]
    stage: Stage
    sources: dict[str, Source]

    @property
    def work(self) -> int:
        return sum(source.work for source in self.sources.values())


def resolve_document(document: Pairs, parent: Section | None = None) -> Ruleset:
    """The ruleset in a mapping that came from no file. `parent` stands in for its `extends`."""
    return _Pass({}, {}).rules(document, None, parent)


class Resolver:
    """Resolves one file or text, as often as it is given other versions of it or its ancestors."""

    def __init__(self, file: str, path: Path | None) -> None:
        self._file, self._path = file, path
        self._documents: dict[str, tuple[Source, Pairs]] = {}

    def attempt(self, sources: Mapping[str, Source]) -> Attempt:
        """`sources` has the first file, and may have ancestors; the others are read from disk."""
        run = _Pass(dict(sources), self._documents)
        try:
            rules = run.rules(run.read(sources[self._file]), self._path)
        except RulesError as error:
            return Attempt(None, error.problems, run.stage, run.sources)
        return Attempt(rules, (), run.stage, run.sources)


def held_to_its_format(data: dict[str, Any], start: Spot) -> list[Problem]:
    """What one file, or one resolved ruleset, uses that its own `format` does not have."""
    found = []
    for fault in islice(beyond_its_format(data), MOST_PROBLEMS):
        assert fault.rewrite
        fix = getattr(data["format"], "spot", start).rewriting(*fault.rewrite)
        fix = fix and replace(fix, label=f"Write format: {fault.rewrite[1]}")
        found.append(replace(locate(fault, data, (), start), fix=fix))
    return found


def validate(data: Any, start: Spot, problems: list[Problem]) -> Ruleset:
    """The ruleset, unless it or what came before it has problems."""

    def place(problem: Problem) -> tuple[object, ...]:
        return problem.file, problem.line, problem.column, problem.path[:2]

    try:
        rules = Ruleset.model_validate(data)
    except ValidationError as error:
        # A card that is not a mapping has been reported, and lacks every key as well.
        reported = {place(each) for each in problems if each.code == "wrong_type"}
        fresh = [each for each in explain(error, data, start) if place(each) not in reported]
        raise RulesError(in_order(problems + fresh)) from None
    if problems:
        raise RulesError(in_order(problems))
    return rules


class _Pass:
    """Reads one ruleset and its ancestors, gathering their problems."""

    def __init__(
        self, sources: dict[str, Source], documents: dict[str, tuple[Source, Pairs]]
    ) -> None:
        self.sources = sources
        self.stage = Stage.UNREAD
        self._documents = documents
        self._problems: list[Problem] = []
        self._chain: list[Path | None] = []
        self._files: list[Section] = []

    def rules(self, document: Pairs, path: Path | None, parent: Section | None = None) -> Ruleset:
        try:
            data = self._resolve(document, path, parent)
        except RulesError as error:
            raise RulesError(in_order([*self._problems, *error.problems])) from None
        self.stage = Stage.CHECKED
        if path is not None and not data.get("name"):
            data = overlay(data, Section(data.spot))
            data.put("name", printable(path.stem), data.spot)
        rules = validate(data, data.spot, self._problems)
        remember_origin(rules, WrittenForm(data, tuple(self._files)))
        return rules

    def read(self, source: Source) -> Pairs:
        self.stage = Stage.UNREAD
        if source.file not in self._documents or self._documents[source.file][0] is not source:
            self._documents[source.file] = (source, _document(source))
        self.stage = Stage.READ
        return self._documents[source.file][1]

    def _resolve(
        self, document: Pairs, path: Path | None, parent: Section | None = None
    ) -> Section:
        self._chain.append(path and path.resolve())
        data = tidy(document, self._problems)
        self._files.append(data)
        try:
            check_format(data.get("format", limits.NEWEST_FORMAT))
        except Fault as fault:
            if fault.code == "unknown_format":
                raise data.key_spots["format"].refuse(fault, ("format",)) from None
            self._problems.append(locate(fault, data, ("format",), data.spot))
        self._problems += held_to_its_format(data, data.spot)
        if parent is not None:
            if "extends" in data:
                message = "these changes are laid over a ruleset already; remove 'extends'"
                raise data.spot.error("unknown_key", message, ("extends",), key="extends")
            return extend(parent, data)
        if "extends" not in data:
            _catch_misspelt_extends(data)
            return data
        return extend(self._parent(data.pop("extends"), path), data)

    def _parent(self, name: Any, child: Path | None) -> Section:
        asked: Spot = name.spot
        if not isinstance(name, str) or not name:
            raise asked.refuse(expected("one ruleset's name or path", name), ("extends",))
        path = shipped_path(name)
        if path is None and child is None:
            message = (
                f"text that is not in a file can extend only a shipped game, not {quote(name)}"
            )
            message += suggest(name, shipped_rulesets())
            match = closest(name, shipped_rulesets())
            fix = asked.rewriting(name, match) if match else None
            raise asked.error("not_found", message, ("extends",), fix=fix, value=str(name))
        path = path or (child or Path()).parent / name
        source = self.sources.get(str(path)) or read_source(path, asked, len(self._chain))
        if path.resolve() in self._chain:
            message = f"{quote(name)} extends itself, directly or through others; break the cycle"
            raise asked.error("extends_cycle", message)
        if len(self._chain) > limits.EXTENDS.most:
            raise asked.refuse(limits.EXTENDS.fault())
        self.sources[source.file] = source
        return self._resolve(self.read(source), path)


def _document(source: Source) -> Pairs:
    document = read_pasted(source)
    example = "start with a line such as 'extends: classic'"
    if document is None:
        raise Spot(source).error("empty", f"the ruleset is empty; {example}")
    if not isinstance(document, Pairs):
        raise document.spot.error("wrong_type", f"a ruleset is lines of 'key: value'; {example}")
    return document


def _catch_misspelt_extends(data: Section) -> None:
    """Without this, all that the parent would have given is reported as missing."""
    for key in list(data)[:MOST_PROBLEMS]:
        if key not in Ruleset.model_fields and (
            closest(key, ["extends"]) or meant_key("", key, ["extends"])
        ):
            typed, spot = data.typed_keys[key], data.key_spots[key]
            message = f"unknown key {quote(typed)}; did you mean 'extends'?"
            fix = spot.rewriting(typed, "extends")
            raise spot.error(
                "unknown_key", message, (key,), fix=fix, key=typed, suggestion="extends"
            )
