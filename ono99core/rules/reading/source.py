"""A ruleset's text, and values that remember where in it they stood."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...common import printable
from ..errors import Fault, Fix, KeyPath, Problem, RulesError
from ..models import limits

# The generation of what the author did not write: a shipped game, or the ruleset that is extended.
OLDEST = limits.EXTENDS.most + 1


@dataclass(eq=False)
class Source:
    """`generation` is 0 for the file asked for, 1 for its parent, and so on. Data has no lines."""

    file: str
    lines: list[str] = field(default_factory=list)
    generation: int = 0


class Spot(NamedTuple):
    """A place in a source. The line and column count from 0."""

    source: Source
    line: int = 0
    column: int = 0

    @property
    def text(self) -> str:
        """The whole line."""
        return self.source.lines[self.line] if self.line < len(self.source.lines) else ""

    def problem(
        self, code: str, message: str, /, path: KeyPath = (), fix: Fix | None = None, **params: Any
    ) -> Problem:
        file, lines = self.source.file, self.source.lines
        if not lines:
            return Problem(file, 0, 0, code, message, "", path, params)
        line = min(self.line, len(lines) - 1)
        column = self.column + 1
        return Problem(file, line + 1, column, code, message, lines[line], path, params, fix)

    def error(self, code: str, message: str, /, path: KeyPath = (), **params: Any) -> RulesError:
        return RulesError([self.problem(code, message, path, **params)])

    def refuse(self, fault: Fault, path: KeyPath = ()) -> RulesError:
        return self.error(fault.code, fault.message, path, **fault.params)

    def rewriting(self, old: str, new: str) -> Fix | None:
        """The fix that writes `new` for the first `old` from here to the end of the line."""
        line = self.text
        found = re.compile(re.escape(old), re.IGNORECASE).search(line, self.column) if old else None
        if found is None:
            return None
        mended = line[: found.start()] + new + line[found.end() :]
        return Fix.of(f"Write {printable(new)}", {self.line: mended})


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
        text.spot, text.end, text.quoted, text.typed = spot, end or spot, quoted, value
        return text

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy is plain text, so a problem that holds a key does not carry the file along."""
        return str, (str(self),)

    def respelled(self, value: str) -> "Text":
        if value == self:
            return self
        text = Text(value, self.spot, self.quoted, self.end)
        text.typed = self.typed
        return text


class Items(list[Any]):
    def __init__(self, spot: Spot, items: Iterable[Any] = ()) -> None:
        super().__init__(items)
        self.spot = spot


@dataclass
class Pairs:
    """A mapping as it was written: repeated keys and merge keys are still there."""

    spot: Spot = field(compare=False)
    pairs: list[tuple[Text, Any]] = field(default_factory=list)


class Section(dict[str, Any]):
    """A mapping with one value for each key. A key that an author wrote is a `Text`."""

    def __init__(self, spot: Spot, pairs: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(pairs)
        self.spot = spot


# Where all of a resolved ruleset stands, since its data has no places.
NOWHERE = Spot(Source("<ruleset>"))
_EXTENDED = Spot(Source("<parent>", generation=OLDEST))


class Found(NamedTuple):
    """What a path leads to. Where it leads to nothing, the spots are the nearest that there are."""

    value: Any
    typed_key: str
    key_spot: Spot
    spot: Spot


def follow(data: Any, path: KeyPath) -> Found:
    key_spot = spot = getattr(data, "spot", NOWHERE)
    key: Any = ""
    for key in path:
        if isinstance(data, Section) and key in data:
            key = next(each for each in data if each == key)
            key_spot = spot = getattr(key, "spot", _EXTENDED)
        if isinstance(data, list | tuple) and isinstance(key, int):
            data = data[key]
            key_spot = spot = getattr(data, "spot", spot)
        else:
            data = data.get(key) if isinstance(data, dict) else None
            spot = getattr(data, "spot", spot)
    return Found(data, str(getattr(key, "typed", key)), key_spot, spot)


def nearest(data: Any, paths: Iterable[KeyPath]) -> KeyPath:
    """Of several keys at fault, the one to mend is in the file that is nearest to the author."""
    return min(paths, key=lambda path: follow(data, path).key_spot.source.generation)


def as_written(data: Any, path: KeyPath) -> KeyPath:
    """In a file's form, a card or a claim is reached by its name."""
    is_named = len(path) > 1 and path[0] in ("cards", "claims") and isinstance(path[1], int)
    if is_named and isinstance(data, Section):
        return (path[0], str(data[str(path[0])][path[1]]["name"]), *path[2:])
    return path
