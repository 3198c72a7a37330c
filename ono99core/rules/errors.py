"""The errors that callers catch, and the fault that the checks raise among themselves."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..common import OnoError, printable

KeyPath = tuple[str | int, ...]

# In the `blame` of a fault, the value that is being checked.
HERE: KeyPath = ()

LINE_END = re.compile(r"\r*\n|[\r\x85\u2028\u2029]")

_EXCERPT_WIDTH = 100


@dataclass(frozen=True, slots=True)
class Fix:
    """An edit that mends a problem: the new text of some lines of its file, counted from 1."""

    label: str
    lines: tuple[tuple[int, str], ...]

    @classmethod
    def of(cls, label: str, by_index: Mapping[int, str]) -> "Fix":
        return cls(label, tuple((index + 1, by_index[index]) for index in sorted(by_index)))

    def apply(self, text: str) -> str:
        """The text that had the problem, mended. Its line ends stay as they are."""
        body = text.lstrip("\ufeff")
        lines, ends = LINE_END.split(body), [*LINE_END.findall(body), ""]
        for number, line in self.lines:
            if number > len(lines):
                raise OnoError("stale_fix", f"the text has no line {number}; check it again")
            lines[number - 1] = line
        return text[: len(text) - len(body)] + "".join(map(str.__add__, lines, ends))

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "lines": [{"line": n, "text": text} for n, text in self.lines]}


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong with a ruleset. Lines and columns count from 1; 0 means that it has none.

    `path` is the keys that lead to it, and `params` the facts that the message is made from.
    It has a `fix` where there is exact text to write.
    """

    file: str
    line: int
    column: int
    code: str
    message: str
    source_line: str = ""
    path: KeyPath = ()
    params: dict[str, Any] = field(default_factory=dict, hash=False)
    fix: Fix | None = None
    severity: Literal["error", "warning"] = "error"

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "path": list(self.path), "fix": self.fix and self.fix.to_dict()}

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        label = "warning: " if self.severity == "warning" else ""
        heading = printable(f"{place}: {label}{self.message} [{self.code}]")
        if not self.source_line.strip():
            return heading
        start = max(0, self.column - _EXCERPT_WIDTH + 20)
        before = printable(self.source_line[start : self.column - 1])
        after = printable(self.source_line[self.column - 1 : start + _EXCERPT_WIDTH])
        return f"{heading}\n    {before}{after}\n    {' ' * len(before)}^"


class RulesError(OnoError):
    """A ruleset was refused. `problems` lists everything found wrong with it."""

    def __init__(self, problems: Collection[Problem]) -> None:
        super().__init__("invalid_ruleset", "\n".join(map(str, problems)))
        self.problems = tuple(problems)
        self.args = (self.problems,)


class Fault(ValueError):
    """A problem that does not know its line yet.

    `near` is a wrong word and the right ones. `offset` counts into the value's text. `blame` lists
    the keys that could be at fault, when that is not simply the value being checked. `at`
    leads from that value to the part of it that is wrong. `rewrite` is text in the value, and
    what to write in its place.
    """

    def __init__(
        self,
        code: str,
        message: str,
        /,
        *,
        near: tuple[str, Collection[str]] | None = None,
        offset: int = 0,
        blame: tuple[KeyPath, ...] = (),
        at: KeyPath = (),
        rewrite: tuple[str, str] | None = None,
        **params: Any,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.near = near
        self.offset = offset
        self.blame = blame
        self.at = at
        self.rewrite = rewrite
        self.params = params
