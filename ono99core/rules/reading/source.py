"""A ruleset's text, and values that remember where in it they stood."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import Fault, KeyPath, Problem, RulesError


@dataclass(frozen=True, eq=False)
class Source:
    """`generation` is 0 for the file asked for, 1 for its parent, and so on."""

    file: str
    lines: list[str] = field(default_factory=list)
    generation: int = 0


class Spot(NamedTuple):
    """A place in a source. The line and column count from 0."""

    source: Source
    line: int = 0
    column: int = 0

    def problem(self, code: str, message: str, /, path: KeyPath = (), **params: Any) -> Problem:
        file, lines = self.source.file, self.source.lines
        if not lines:
            return Problem(file, 0, 0, code, message, "", path, params)
        line = min(self.line, len(lines) - 1)
        return Problem(file, line + 1, self.column + 1, code, message, lines[line], path, params)

    def error(self, code: str, message: str, /, path: KeyPath = (), **params: Any) -> RulesError:
        return RulesError([self.problem(code, message, path, **params)])

    def refuse(self, fault: Fault, path: KeyPath = ()) -> RulesError:
        return self.error(fault.code, fault.message, path, **fault.params)


class Text(str):
    """A scalar. It stays text until a model's field says what it is."""

    spot: Spot
    quoted: bool

    def __new__(cls, value: str, spot: Spot, quoted: bool = False) -> "Text":
        text = super().__new__(cls, value)
        text.spot, text.quoted = spot, quoted
        return text

    def respelled(self, value: str) -> "Text":
        return self if value == self else Text(value, self.spot, self.quoted)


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

    def put(self, key: str, value: Any, spot: Spot) -> None:
        self[str(key)] = value
        self.key_spots[str(key)] = spot
