"""The errors that callers catch, and the fault that the checks raise among themselves."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Any

from ..common import OnoError, printable

KeyPath = tuple[str | int, ...]

# In the `blame` of a fault, the value that is being checked.
HERE: KeyPath = ()

_EXCERPT_WIDTH = 100


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong with a ruleset. Lines and columns count from 1; 0 means that it has none.

    `path` is the keys that lead to it, and `params` the facts that the message is made from.
    """

    file: str
    line: int
    column: int
    code: str
    message: str
    source_line: str = ""
    path: KeyPath = ()
    params: dict[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "path": list(self.path)}

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        heading = printable(f"{place}: {self.message} [{self.code}]")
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
    leads from that value to the part of it that is wrong.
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
        **params: Any,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.near = near
        self.offset = offset
        self.blame = blame
        self.at = at
        self.params = params
