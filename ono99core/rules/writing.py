"""A ruleset as a file that a person can go on editing."""

import json
import re
from typing import Any

from .models.formats import without_new_defaults
from .models.ruleset import Ruleset

_WIDTH = 100
_PLAIN = re.compile(r"(?:[^\W_]|[-+(](?=\S))[\w +*/%<>=!()'.-]*(?<! )")
# YAML's own typing, or the reader's tolerance, would take these for something else.
_NOT_TEXT = re.compile(r"none|null|true|false|yes|no|on|off|-+|0\w+|[-+]?[\d_]*\.[\d_eE+-]*", re.I)
# What the reader refuses or passes over in a file, and so must be written as an escape.
_ESCAPED = re.compile("[^\\S ]|[\x7f-\x9f\ufeff\ufffe\uffff]")


def to_yaml(rules: Ruleset) -> str:
    data = _without_defaults(rules)
    for key in ("cards", "claims"):
        if key in data:
            data[key] = {entry.pop("name"): entry for entry in data[key]}
    lines = []
    for key, value in data.items():
        if key in ("cards", "claims"):
            lines += ["", f"{key}:", *_block(value, "  ")]
        else:
            lines += _block({key: value}, "")
    return "\n".join(lines) + "\n"


def _without_defaults(rules: Ruleset) -> dict[str, Any]:
    data: dict[str, Any] = _pruned(without_new_defaults(rules.to_dict()))
    defaults = {"draw": "after_card", "next_starter": "rotate", "after_card": [], "claims": []}
    for card in data["cards"]:
        choices = card.get("choices", ())
        is_long = len(choices) > 3 and isinstance(choices[0], int)
        if is_long and choices == list(range(choices[0], choices[0] + len(choices))):
            card["choices"] = {"min": choices[0], "max": choices[-1]}
    return {key: value for key, value in data.items() if defaults.get(key, ...) != value}


def _pruned(data: Any) -> Any:
    if isinstance(data, list):
        return [_pruned(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: _pruned(value)
        for key, value in data.items()
        if key in ("limit", "name") or not (value in (None, "") or (key, value) == ("else", []))
    }


def _block(value: dict[str, Any] | list[Any], margin: str) -> list[str]:
    """Each entry on one line if it fits there and holds no `if`, and else spread over several."""
    lines = []
    entries = value.items() if isinstance(value, dict) else ((None, item) for item in value)
    for key, item in entries:
        head = f"{margin}-" if key is None else f"{margin}{as_scalar(key)}:"
        line = f"{head} {_inline(item, in_list=key is None)}"
        if not (item and isinstance(item, dict | list)) or (
            len(line) <= _WIDTH and "{if: " not in line
        ):
            lines.append(line)
        elif key is None:
            first, *rest = _block(item, margin + "  ")
            lines += [f"{head} {first.lstrip()}", *rest]
        else:
            lines += [head, *_block(item, margin + "  ")]
    return lines


def _inline(value: Any, in_list: bool = False) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_inline(item, in_list=True) for item in value)}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{as_scalar(key)}: {_inline(item)}" for key, item in value.items())
        return pairs if in_list and len(value) == 1 else f"{{{pairs}}}"
    if isinstance(value, str):
        return as_scalar(value)
    return "none" if value is None else json.dumps(value)


def as_scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _NOT_TEXT.fullmatch(text):
        return text
    return _ESCAPED.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(text, ensure_ascii=False))
