"""From a name, a file, text or JSON data to a `Ruleset`."""

import os
import stat
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from pydantic import ValidationError

from ...common import closest, printable, quote, suggest
from ..errors import Fault, Problem, RulesError
from ..models import limits
from ..models.fields import as_integer, expected
from ..models.formats import check_format, newer_constructs
from ..models.ruleset import Ruleset
from .extends import extend
from .pasted import decode, read_pasted
from .problems import MOST_PROBLEMS, explain, locate
from .shipped import shipped_rulesets
from .source import Pairs, Section, Source, Spot
from .tidy import tidy


def load_rules(source: str | os.PathLike[str] = "classic") -> Ruleset:
    """The shipped ruleset of that name, or else the one in that file."""
    asked = Spot(Source(str(source) if isinstance(source, str | os.PathLike) else "<ruleset>"))
    if not isinstance(source, str | os.PathLike):
        raise asked.error("wrong_type", expected("a ruleset's name or path", source).message)
    path = _shipped(source) or Path(source)
    return _Loader().load(decode(_read_file(path, asked), str(path)), str(path), path)


def parse_rules(text: str | bytes) -> Ruleset:
    """The ruleset in this YAML. It may extend shipped rulesets only, so it reads no other file."""
    file = "<text>"
    if not isinstance(text, str | bytes):
        raise Spot(Source(file)).error("wrong_type", expected("YAML text", text).message)
    _check_size(text if isinstance(text, bytes) else text.encode(errors="replace"), file)
    return _Loader().load(decode(text, file) if isinstance(text, bytes) else text, file, None)


def parent_name(text: str) -> str | None:
    """The shipped game that this valid ruleset extends, which a `Ruleset` does not remember."""
    path = _shipped(_extends(text))
    return path.stem if path else None


def parent_of(source: str | os.PathLike[str]) -> str | Path | None:
    """What a valid ruleset's file extends, in a form that `load_rules` takes."""
    path = _shipped(source) or Path(source)
    name = _extends(decode(_read_file(path, Spot(Source(str(source)))), str(path)))
    if not name:
        return None
    return shipped.stem if (shipped := _shipped(name)) else path.parent / name


def _extends(text: str) -> str:
    return str(tidy(read_pasted(text, "<text>", generation=0)[0], []).get("extends", ""))


def load_document(document: Pairs, parent: Section | None = None) -> Ruleset:
    """The ruleset in a mapping that came from no file. `parent` stands in for its `extends`."""
    return _Loader().load_document(document, None, parent)


def held_to_its_format(data: dict[str, Any], start: Spot) -> list[Problem]:
    """What one file, or one resolved ruleset, uses that its own `format` does not have."""
    if as_integer(data.get("format")) != 1:
        return []
    declared = data.key_spots["format"] if isinstance(data, Section) else start
    line = f" on line {declared.line + 1}" if declared.source.lines else ""
    advice = f"change 'format: 1'{line} to 'format: 2'"
    return [
        locate(Fault(code, f"'{new}' needs format 2; {advice}", needs="format"), data, path, start)
        for path, new, code in islice(newer_constructs(data), MOST_PROBLEMS)
    ]


def validate(data: Any, start: Spot, problems: list[Problem]) -> Ruleset:
    try:
        rules = Ruleset.model_validate(data)
    except ValidationError as error:
        # A card that is not a mapping has been reported, and lacks every key as well.
        reported = {
            (p.file, p.line, p.column, p.path[:2]) for p in problems if p.code == "wrong_type"
        }
        found = explain(error, data, start)
        fresh = [p for p in found if (p.file, p.line, p.column, p.path[:2]) not in reported]
        raise _refusal(problems + fresh) from None
    if problems:
        raise _refusal(problems)
    return rules


def _refusal(problems: list[Problem]) -> RulesError:
    ordered = sorted(dict.fromkeys(problems), key=lambda p: (p.file, p.line, p.column))
    return RulesError(ordered[:MOST_PROBLEMS])


def _shipped(name: object) -> Path | None:
    return (
        shipped_rulesets().get(normalize("NFKC", name).lower()) if isinstance(name, str) else None
    )


def _check_size(data: bytes, file: str) -> None:
    if len(data) > limits.FILE_SIZE.most:
        fault = limits.FILE_SIZE.fault()
        raise Spot(Source(file, [""])).error(fault.code, fault.message)


def _read_file(path: Path, asked: Spot) -> bytes:
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            message = f"{quote(path.name or str(path))} is not a regular file; name a ruleset file"
            raise asked.error("not_a_file", message)
        with path.open("rb") as file:
            data = file.read(limits.FILE_SIZE.most + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise asked.error("not_found", _not_found(path)) from None
    except OSError as error:
        raise asked.error(
            "unreadable", f"cannot read {quote(path.name)}: {error.strerror}"
        ) from None
    _check_size(data, str(path))
    return data


def _not_found(path: Path) -> str:
    message = f"there is no shipped ruleset or file {quote(path.name)}"
    try:
        nearby = closest(path.name, [each.name for each in path.parent.glob("*.y*ml")])
    except (OSError, ValueError):
        nearby = None
    if nearby and not closest(path.name, shipped_rulesets()):
        return f"{message}; did you mean {quote(nearby)}?"
    return message + suggest(path.stem, shipped_rulesets())


class _Loader:
    """Reads one ruleset and its ancestors, gathering their problems."""

    def __init__(self) -> None:
        self._problems: list[Problem] = []
        self._chain: list[Path | None] = []

    def load(self, text: str, file: str, path: Path | None) -> Ruleset:
        return self.load_document(self._read(text, file), path)

    def load_document(
        self, document: Pairs, path: Path | None, parent: Section | None = None
    ) -> Ruleset:
        try:
            data = self._resolve(document, path, parent)
        except RulesError as error:
            raise _refusal([*self._problems, *error.problems]) from None
        if path is not None and not data.get("name"):
            data.put("name", printable(path.stem), data.spot)
        return validate(data, data.spot, self._problems)

    def _read(self, text: str, file: str) -> Pairs:
        document, source = read_pasted(text, file, generation=len(self._chain))
        if not isinstance(document, Pairs):
            example = "start with a line such as 'extends: classic'"
            if document is None:
                raise Spot(source).error("empty", f"the ruleset is empty; {example}")
            raise document.spot.error(
                "wrong_type", f"a ruleset is lines of 'key: value'; {example}"
            )
        return document

    def _resolve(
        self, document: Pairs, path: Path | None, parent: Section | None = None
    ) -> Section:
        self._chain.append(path and path.resolve())
        data = tidy(document, self._problems)
        try:
            check_format(data.get("format", limits.FORMAT))
        except Fault as fault:
            if fault.code == "unknown_format":
                raise data.key_spots["format"].refuse(fault, ("format",)) from None
        self._problems += held_to_its_format(data, data.spot)
        if parent is not None:
            if "extends" in data:
                message = "these changes are laid over a ruleset already; remove 'extends'"
                raise data.spot.error("unknown_key", message, ("extends",), key="extends")
            return extend(parent, data)
        if "extends" not in data:
            self._catch_misspelt_extends(data)
            return data
        return extend(self._parent(data.pop("extends"), path), data)

    def _catch_misspelt_extends(self, data: Section) -> None:
        """Without this, all that the parent would have given is reported as missing."""
        for key in list(data)[:MOST_PROBLEMS]:
            if key not in Ruleset.model_fields and closest(key, ["extends"]):
                message = f"unknown key {quote(key)}; did you mean 'extends'?"
                raise data.key_spots[key].error(
                    "unknown_key", message, (key,), key=key, suggestion="extends"
                )

    def _parent(self, name: Any, child: Path | None) -> Section:
        asked: Spot = name.spot
        if not isinstance(name, str) or not name:
            raise asked.refuse(expected("one ruleset's name or path", name), ("extends",))
        path = _shipped(name)
        if path is None and child is None:
            message = (
                f"text that is not in a file can extend only a shipped game, not {quote(name)}"
            )
            message += suggest(name, shipped_rulesets())
            raise asked.error("not_found", message, ("extends",), value=str(name))
        path = path or (child or Path()).parent / name
        text = decode(_read_file(path, asked), str(path))
        if path.resolve() in self._chain:
            message = f"{quote(name)} extends itself, directly or through others; break the cycle"
            raise asked.error("extends_cycle", message)
        if len(self._chain) > limits.EXTENDS.most:
            raise asked.error(limits.EXTENDS.code, limits.EXTENDS.fault().message)
        return self._resolve(self._read(text, str(path)), path)
