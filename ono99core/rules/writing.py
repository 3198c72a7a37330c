"""A ruleset as a file that a person can go on editing."""

import re
import sys
from typing import Any

import yaml

from .models.ruleset import Ruleset

_SHORT = 90


class _Dumper(yaml.SafeDumper):
    """Lays a file out as a person would, with each text on one line."""

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, str):
            kind = "int" if re.fullmatch("0|-?[1-9][0-9]*", data) else "str"
            # The reader tidies no mark that is in quotes.
            is_printable = data.isprintable() and "\ufffd" not in data
            style = '"' if not is_printable else None if data.isascii() else "'"
            return self.represent_scalar(f"tag:yaml.org,2002:{kind}", data, style)
        node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            node.flow_style = len(shown := repr(data)) < _SHORT and "'if':" not in shown
        return node

    def serialize(self, node: Any) -> None:
        node.flow_style = False
        super().serialize(node)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def as_yaml(data: dict[str, Any]) -> str:
    text = yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)
    return text.replace("\ufffd", "\\uFFFD")  # In a file, it stands for bytes that are no text.


def to_yaml(rules: Ruleset) -> str:
    data = {
        key: value
        for key, value in _pruned(rules.to_dict()).items()
        if key in ("format", "name") or getattr(rules, key) != Ruleset.model_fields[key].default
    }
    for card in data["cards"]:
        choices = card.get("choices", ())
        is_long = len(choices) > 3 and isinstance(choices[0], int)
        if is_long and choices == list(range(choices[0], choices[0] + len(choices))):
            card["choices"] = {"min": choices[0], "max": choices[-1]}
    for key in data.keys() & {"cards", "claims"}:
        data[key] = {entry.pop("name"): entry for entry in data[key]}
    return as_yaml(data)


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
