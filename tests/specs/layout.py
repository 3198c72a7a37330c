"""Writes a file of cases as JSON that a person can read: a step a line, where it fits."""

import json
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]

_WIDTH = 110
_FIRST_LINE = ("name", "clauses", "recorded", "basic")


def cases_text(cases: Iterable[Json], **heading: Any) -> str:
    lines = [f'  "{key}": {_laid_out(value, len(key) + 6)},\n' for key, value in heading.items()]
    body = ",\n\n".join(map(_case, cases))
    return "{\n" + "".join(lines) + f'  "cases": [\n{body}\n  ]\n}}\n'


def _case(case: Json) -> str:
    first = {key: case[key] for key in _FIRST_LINE if key in case}
    lines = [_laid_out(first, 4)[1:-1]]
    for key, value in case.items():
        if key not in (*first, "steps"):
            lines.append(f'"{key}": {_laid_out(value, len(key) + 9)}')
    steps = ",\n       ".join(_laid_out(step, 7) for step in case["steps"])
    return "    {" + ",\n     ".join([*lines, f'"steps": [\n       {steps}]}}'])


def _laid_out(value: Any, column: int) -> str:
    flat = json.dumps(value, ensure_ascii=False)
    if column + len(flat) <= _WIDTH - 3 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        return _filled("[]", [("", item) for item in value], column)
    return _filled("{}", [(f"{json.dumps(key)}: ", item) for key, item in value.items()], column)


def _filled(brackets: str, items: list[tuple[str, Any]], column: int) -> str:
    lines: list[str] = []
    for key, value in items:
        text = key + _laid_out(value, column + 1 + len(key))
        fits = (
            lines and "\n" not in lines[-1] + text and column + len(lines[-1] + text) < _WIDTH - 5
        )
        if fits and not (isinstance(value, dict) and not key):
            lines[-1] += f", {text}"
        else:
            lines.append(text)
    return brackets[0] + f",\n{' ' * (column + 1)}".join(lines) + brackets[1]
