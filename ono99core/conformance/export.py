"""Cases that a run made, as an ordinary file of cases."""

import json
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ..common import OnoError
from ..common.files import check_replaceable, write_file
from .casefile import parse_case_file
from .cases import FUZZED, Case, Subject
from .states import Json

_DESCRIPTION = "Recorded from the ono99core engine by 'ono99 conform'."


class Export:
    """A file for the cases that a run makes. It may exist already, if its cases are recorded."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._earlier()

    def _earlier(self) -> Json:
        """The file as it is now."""
        exists = os.path.lexists(self.path) and check_replaceable(self.path, _is_recorded)
        text = self.path.read_text(encoding="utf-8-sig", errors="replace") if exists else ""
        if not text.strip():
            return {"description": _DESCRIPTION, "cases": []}
        return parse_case_file(text).model_dump(by_alias=True, exclude_unset=True)

    def text(self, cases: Iterable[Case], *, complete: bool = False) -> str | None:
        """The file with those of the cases that this run made; None if there are none.

        A case takes the place of one with its name. If the cases are `complete`, the generated ones
        take the place of all that were generated from their ruleset. Nothing else is dropped.
        """
        made = [
            (case, _reference(case._subject, self.path.parent)) for case in cases if case._written
        ]
        if not made:
            return None
        file = self._earlier()
        usual = file["ruleset"] = file.get("ruleset") or made[0][1]
        remade = [ruleset for case, ruleset in made if complete and not case.is_fuzzed]
        by_name = {
            case.get("name"): case
            for case in file.pop("cases")
            if not (_is_generated(case) and case.get("ruleset", usual) in remade)
        }
        for case, ruleset in made:
            written = {
                **(case._written or {}),
                **({} if ruleset == usual else {"ruleset": ruleset}),
            }
            # The cases of two rulesets may have the same names.
            while by_name.get(written["name"], written).get("ruleset") != written.get("ruleset"):
                written["name"] = f"{case.ruleset}-{written['name']}"
            by_name[written["name"]] = written
        return _laid_out(file, by_name.values())

    def write(self, cases: Iterable[Case], *, complete: bool = False) -> bool:
        """Says whether there was anything to write."""
        if text := self.text(cases, complete=complete):
            write_file(self.path, text, replaces=_is_recorded)
        return bool(text)


def _laid_out(heading: Json, cases: Iterable[Json]) -> str:
    """A line for each case's position and for each step, so that a diff shows what changed."""
    dumps = partial(json.dumps, ensure_ascii=False)

    def lines(case: Json) -> str:
        keys = [f"{dumps(key)}: {dumps(value)}" for key, value in case.items() if key != "steps"]
        steps = ",\n    ".join(map(dumps, case["steps"]))
        return "  {" + ",\n   ".join([*keys, f'"steps": [\n    {steps}]}}'])

    body = ",\n\n".join(map(lines, cases))
    return f'{dumps(heading)[:-1]}, "cases": [\n{body}\n]}}\n'


def _is_recorded(text: str) -> bool:
    try:
        cases = parse_case_file(text).cases
    except OnoError:
        return False
    return all(
        isinstance(case, dict)
        and case.get("recorded") is True
        and isinstance(case.get("name"), str)
        and isinstance(case.get("steps"), list)
        for case in cases
    )


def _is_generated(case: Json) -> bool:
    return bool(case.get("basic")) and not case["name"].startswith(f"{FUZZED}-")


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
