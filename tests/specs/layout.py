"""Writes a file of cases as JSON that a person can read: a step a line, where it fits."""

import json

WIDTH = 110


def laid_out(value, column=0):
    flat = json.dumps(value, ensure_ascii=False)
    if column + len(flat) <= WIDTH - 3 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        return _filled("[]", [("", item) for item in value], column)
    return _filled("{}", [(f"{json.dumps(key)}: ", item) for key, item in value.items()], column)


def _filled(brackets, items, column):
    lines = []
    for key, value in items:
        text = key + laid_out(value, column + 1 + len(key))
        fits = lines and "\n" not in lines[-1] + text and column + len(lines[-1] + text) < WIDTH - 5
        if fits and not (isinstance(value, dict) and not key):
            lines[-1] += f", {text}"
        else:
            lines.append(text)
    return brackets[0] + f",\n{' ' * (column + 1)}".join(lines) + brackets[1]


def _case(case):
    first = {key: case[key] for key in ("name", "clauses", "recorded") if key in case}
    lines = [laid_out(first, 4)[1:-1]]
    for key, value in case.items():
        if key not in (*first, "steps"):
            lines.append(f'"{key}": {laid_out(value, len(key) + 9)}')
    steps = ",\n       ".join(laid_out(step, 7) for step in case["steps"])
    return "    {" + ",\n     ".join([*lines, f'"steps": [\n       {steps}]}}'])


def write_cases(path, cases, **heading):
    lines = [f'  "{key}": {laid_out(value, len(key) + 6)},\n' for key, value in heading.items()]
    body = ",\n\n".join(map(_case, cases))
    path.write_text("{\n" + "".join(lines) + f'  "cases": [\n{body}\n  ]\n}}\n', encoding="utf-8")
