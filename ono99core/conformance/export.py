"""Cases that a run made, as an ordinary file of cases."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..common import OnoError, printable
from .casefile import Json, read_case_file
from .cases import FUZZED, Case
from .layout import cases_text
from .subject import Subject


class Export:
    """A file for the cases that a run makes. It may exist already, if its cases are recorded."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._earlier = _recorded_in(self.path) if os.path.lexists(path) else []

    def text(self, cases: Iterable[Case]) -> str | None:
        """None if none of them was made by this run.

        Generated cases replace those in the file. The fuzzer's are added, and are never replaced,
        since they cannot be made again.
        """
        folder = self.path.parent
        made = [
            {"ruleset": _reference(c._subject, folder), **c._written} for c in cases if c._written
        ]
        if not made:
            return None
        is_all_fuzzed = all(map(_is_fuzzed, made))
        kept = [case for case in self._earlier if is_all_fuzzed or _is_fuzzed(case)]
        every = sorted([*kept, *(case for case in made if case not in kept)], key=_is_fuzzed)
        ruleset = every[0]["ruleset"]
        return cases_text(
            ({k: v for k, v in case.items() if (k, v) != ("ruleset", ruleset)} for case in every),
            description="Recorded from the ono99core engine by 'ono99 conform'.",
            ruleset=ruleset,
        )


def _recorded_in(path: Path) -> list[Json]:
    try:
        file = read_case_file(path)
    except OnoError:
        file = None
    if not (file and all(isinstance(case, dict) and case.get("recorded") for case in file.cases)):
        message = f"{path} is no file of recorded cases, so it is left alone; export to another"
        raise OnoError("bad_path", printable(message))
    return [{"ruleset": file.ruleset, **case} for case in file.cases]


def _is_fuzzed(case: Json) -> bool:
    return str(case.get("name")).startswith(f"{FUZZED}-")


def _reference(subject: Subject, folder: Path) -> Any:
    source = subject.source
    if isinstance(source, Path):
        try:
            path = Path(os.path.relpath(source, folder.resolve()))
            # With no ending, it could be taken for the name of a shipped game.
            return path.as_posix() if path.suffix else f"./{path.as_posix()}"
        except ValueError:  # They are on two drives.
            return source.resolve().as_posix()
    if isinstance(source, dict) and subject.is_yaml:
        return {"yaml": source["yaml"].splitlines()}
    return source
