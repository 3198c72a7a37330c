"""A ruleset's text, and values that remember where in it they stood."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...common import printable
from ..errors import Fault, Fix, KeyPath, Problem, RulesError


@dataclass(eq=False)
class Source:
    """`generation` is 0 for the file asked for, 1 for its parent, and so on.

    `work` measures what it took to read, with aliases expanded.
    """

    file: str
    lines: list[str] = field(default_factory=list)
    generation: int = 0
    warnings: tuple[Problem, ...] = ()
    work: int = 0

    def mended(self, fix: Fix) -> "Source":
        lines = list(self.lines)
        for number, line in fix.lines:
            lines[number - 1] = line
        return replace(self, lines=lines)


class Spot(NamedTuple):
    """A place in a source. The line and column count from 0."""

    source: Source
    line: int = 0
    column: int = 0

    def problem(
        self, code: str, message: str, /, path: KeyPath = (), fix: Fix | None = None, **params: Any
    ) -> Problem:
        file, lines = self.source.file, self.source.lines
        if not lines:
            return Problem(file, 0, 0, code, message, "", path, params)
        line = min(self.line, len(lines) - 1)
        column = self.column + 1
        return Problem(file, line + 1, column, code, message, lines[line], path, params, fix)

    def warning(
        self, code: str, message: str, /, path: KeyPath = (), fix: Fix | None = None, **params: Any
    ) -> Problem:
        return replace(self.problem(code, message, path, fix, **params), severity="warning")

    def rewriting(self, old: str, new: str) -> Fix | None:
        """The fix that writes `new` for the first `old` from here to the end of the line."""
        line = self.text
        found = re.compile(re.escape(old), re.IGNORECASE).search(line, self.column) if old else None
        if found is None:
            return None
        mended = line[: found.start()] + new + line[found.end() :]
        return Fix.of(f"Write {printable(new)}", {self.line: mended})

    @property
    def text(self) -> str:
        """The whole line."""
        return self.source.lines[self.line] if self.line < len(self.source.lines) else ""

    def error(self, code: str, message: str, /, path: KeyPath = (), **params: Any) -> RulesError:
        return RulesError([self.problem(code, message, path, **params)])

    def refuse(self, fault: Fault, path: KeyPath = ()) -> RulesError:
        return self.error(fault.code, fault.message, path, **fault.params)


class Text(str):
    """A scalar. It stays text until a model's field says what it is.

    `typed` is how it was spelled before it was tidied, and `end` is just past it.
    """

    spot: Spot
    end: Spot
    quoted: bool
    typed: str

    def __new__(
        cls, value: str, spot: Spot, quoted: bool = False, end: Spot | None = None
    ) -> "Text":
        text = super().__new__(cls, value)
        text.spot, text.end, text.quoted, text.typed = spot, end or spot, quoted, str(value)
        return text

    def respelled(self, value: str) -> "Text":
        if value == self:
            return self
        text = Text(value, self.spot, self.quoted, self.end)
        text.typed = self.typed
        return text


class Items(list[Any]):
    def __init__(self, spot: Spot, items: Any = ()) -> None:
        super().__init__(items)
        self.spot = spot


@dataclass
class Pairs:
    """A mapping as it was written: repeated keys and merge keys are still there."""

    spot: Spot = field(compare=False)
    pairs: list[tuple[Text, Any]] = field(default_factory=list)


class Section(dict[str, Any]):
    """A mapping with one value for each key, which knows where its keys stood."""

    def __init__(self, spot: Spot) -> None:
        super().__init__()
        self.spot = spot
        self.key_spots: dict[str, Spot] = {}
        self.typed_keys: dict[str, str] = {}

    def put(self, key: str, value: Any, spot: Spot, typed: str | None = None) -> None:
        self.typed_keys[str(key)] = str(key if typed is None else typed)
        self[str(key)] = value
        self.key_spots[str(key)] = spot
