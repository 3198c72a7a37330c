"""Python's own data, such as a form's or a database's, as the reader would have given it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from ...common import quote
from ..errors import Fault, KeyPath
from ..models import limits
from ..models.fields import expected, integer
from .source import Items, Pairs, Source, Spot, Text


def read_data(data: object, origin: str) -> Pairs:
    spot = Spot(Source(origin))
    if not isinstance(data, Mapping):
        raise spot.refuse(expected("a mapping, such as {'extends': 'classic'}", data))
    document: Pairs = _Converter(spot).value(data, ())
    return document


def check_resolved_size(data: object) -> None:
    """Resolving spells out defaults and ranges, so only the depth keeps a file's own limit."""
    level, depth, nodes = [data], 0, 0
    while containers := [value for value in level if isinstance(value, dict | list | tuple)]:
        depth += 1
        nodes += sum(map(len, containers))
        # A lone effect gains a list round it when it is resolved.
        limits.NESTING.check(depth // 2)
        limits.NODES.check(nodes // 4)
        level = [
            v for each in containers for v in (each.values() if isinstance(each, dict) else each)
        ]


class _Converter:
    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        self._nodes = self._characters = 0

    def value(self, value: object, path: KeyPath) -> Any:
        self._nodes += 1
        try:
            limits.NODES.check(self._nodes)
            limits.NESTING.check(len(path))
            if isinstance(value, Mapping):
                return self._mapping(value, path)
            if isinstance(value, list | tuple):
                return Items(self._spot, (self.value(v, (*path, n)) for n, v in enumerate(value)))
            return self._scalar(value)
        except Fault as fault:
            raise self._spot.refuse(fault, path) from None

    def _mapping(self, data: Mapping[Any, Any], path: KeyPath) -> Pairs:
        mapping = Pairs(self._spot)
        for key, value in data.items():
            if isinstance(key, bool) or not isinstance(key, str | int):
                raise Fault("wrong_type", f"a key must be text, and {quote(key)} is not")
            if value is None and (*path, key) in (("name",), ("extends",)):
                continue
            text = self._scalar(key)
            mapping.pairs.append((text, self.value(value, (*path, str(text)))))
        return mapping

    def _scalar(self, value: object) -> Text:
        if isinstance(value, str):
            self._characters += len(value)
            limits.EXPANDED_SIZE.check(self._characters)
            return Text(str.__str__(value), self._spot, quoted=True)
        if value is None or isinstance(value, bool):
            return Text("null" if value is None else str(value).lower(), self._spot)
        if isinstance(value, int):
            return Text(str(integer(int(value))), self._spot)
        if isinstance(value, Real | Decimal):  # JSON and databases may give 3.0 for 3.
            return Text(re.sub(r"\.0+$", "", str(value)), self._spot)
        raise expected("text, a whole number, true, false, a list or a mapping", value)
