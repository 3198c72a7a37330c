"""Rulesets from Python's own data: a form's, a database's or a save's."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

from ...common import quote
from ..errors import Fault, KeyPath, RulesError
from ..loading import Ruleset
from ..models import limits
from ..models.fields import expected, integer
from .resolving import held_to_its_format, resolve_document, validate
from .source import Items, Pairs, Section, Source, Spot, Text


def make_rules(data: Mapping[str, Any]) -> Ruleset:
    """The ruleset in a mapping that has a file's form, or the form that `to_dict` gives.

    It may extend shipped rulesets only, so it reads no other file.
    """
    has_a_list_of_cards = isinstance(data, Mapping) and isinstance(data.get("cards"), list | tuple)
    if not has_a_list_of_cards or "extends" in data:
        return resolve_document(_Writer("<data>").document(data))
    # The resolved form is taken exactly as it is, if it can be: tidying could change a name.
    try:
        return rules_from_dict(dict(data), "<data>")
    except RulesError as refusal:
        with suppress(RulesError):
            return resolve_document(_Writer("<data>").document(data))
        raise refusal from None


def extend_rules(parent: Ruleset, changes: Mapping[str, Any]) -> Ruleset:
    inherited = _located(parent.to_dict(), Spot(Source("<parent>", generation=1)))
    return resolve_document(_Writer("<changes>").document(changes), inherited)


def rules_from_dict(data: object, origin: str = "<resolved ruleset>") -> Ruleset:
    """The inverse of `Ruleset.to_dict`."""
    start = Spot(Source(origin))
    try:
        _check_shape(data)
    except Fault as fault:
        raise start.refuse(fault) from None
    return validate(data, start, held_to_its_format(data, start) if isinstance(data, dict) else [])


def _check_shape(data: object) -> None:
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


def _located(value: Any, spot: Spot) -> Any:
    """Resolved data as `extends` takes it. It is not tidied, which could change it."""
    if isinstance(value, dict):
        section = Section(spot)
        for key in value:
            section.put(key, _located(value[key], spot), spot)
        return section
    if isinstance(value, list):
        return Items(spot, (_located(item, spot) for item in value))
    return Text(value, spot, quoted=True) if isinstance(value, str) else value


class _Writer:
    """Turns data into what the reader would have made of a file with the same content."""

    def __init__(self, origin: str) -> None:
        self._spot = Spot(Source(origin))
        self._nodes = self._characters = 0

    def document(self, data: object) -> Pairs:
        if not isinstance(data, Mapping):
            raise self._spot.refuse(expected("a mapping, such as {'extends': 'classic'}", data))
        document: Pairs = self._value(data, ())
        return document

    def _value(self, value: object, path: KeyPath) -> Any:
        try:
            return self._converted(value, path)
        except Fault as fault:
            raise self._spot.refuse(fault, path) from None

    def _converted(self, value: object, path: KeyPath) -> Any:
        self._nodes += 1
        limits.NODES.check(self._nodes)
        limits.NESTING.check(len(path))
        if isinstance(value, Mapping):
            return self._mapping(value, path)
        if not isinstance(value, list | tuple):
            return self._scalar(value)
        return Items(self._spot, (self._value(v, (*path, n)) for n, v in enumerate(value)))

    def _mapping(self, data: Mapping[Any, Any], path: KeyPath) -> Pairs:
        mapping = Pairs(self._spot)
        for key, value in data.items():
            if isinstance(key, bool) or not isinstance(key, str | int):
                raise Fault("wrong_type", f"a key must be text, and {quote(key)} is not")
            if value is None and (*path, key) in (("name",), ("extends",)):
                continue
            text = self._scalar(key)
            mapping.pairs.append((text, self._value(value, (*path, str(text)))))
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
