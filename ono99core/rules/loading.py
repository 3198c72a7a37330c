"""From a name, a file, text or data to the `Ruleset` that programs hold."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from .errors import Fault, Problem, RulesError
from .models import ruleset
from .models.fields import expected
from .reading.data import check_resolved_size, read_data
from .reading.extends import without
from .reading.files import check_kind, decode, read_file
from .reading.lines import source_of
from .reading.misreadings import AS_WRITTEN
from .reading.pitfalls import cards_that_always_bust, total_in_bust
from .reading.problems import in_order
from .reading.resolving import Resolver, Written, held_to_its_format, is_shipped, validate
from .reading.shipped import shipped_path, shipped_rulesets
from .reading.slips import with_slips
from .reading.source import NOWHERE, Pairs, Source, Spot, follow
from .writing import to_yaml

_TEXT = "<text>"


class Ruleset(ruleset.Ruleset):
    """The rules of one adding game."""

    model_config = ConfigDict(defer_build=False)
    # pydantic does not copy, pickle or compare a slot.
    __slots__ = ("_written",)

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What in the ruleset is read rightly, but hardly plays as its author meant."""
        return self.derived(_warnings)

    def to_yaml(self) -> str:
        """A ruleset file that loads as this ruleset. Settings at their defaults are left out."""
        lines = to_yaml(self).split("\n")
        # Data and saves may hold what a typed file would be refused for.
        marked: set[int] = set()
        while new := {p.line for p in _attempt(source_of("\n".join(lines), _TEXT), {})} - marked:
            marked |= new
            for number in new:
                lines[number - 1] += f"  {AS_WRITTEN}"
        return "\n".join(lines)

    def extend(self, changes: Mapping[str, Any]) -> "Ruleset":
        """The ruleset of a file that holds `changes`, and extends this one's file."""
        # What the file left out is left out here: another setting may change its default.
        parent = self.model_dump(mode="json", exclude_unset=True)
        if self.derived(_has_shipped_claims):
            parent = without(parent, "claims")
        return _remembering(*Resolver({}).resolve(Ruleset, read_data(changes, "<changes>"), parent))

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> "Ruleset":
        """As pydantic's, but an `update` that makes the ruleset invalid raises `RulesError`."""
        if not update:
            return super().model_copy(deep=deep)
        return rules_from_dict({**without(dict(self), "format"), **update})


def load_rules(source: str | os.PathLike[str] = "classic") -> Ruleset:
    """The shipped ruleset of that name, or else the one in that file."""
    if not isinstance(source, str | os.PathLike):
        raise NOWHERE.refuse(expected("a ruleset's name or path", source))
    return load_through(shipped_path(source) or Path(source), read_file)


def load_through(path: Path, read: Callable[[Path], bytes]) -> Ruleset:
    """The ruleset in a file. `read` gives its bytes, and those of each parent not shipped."""
    return _load(path, {}, read)


def parse_rules(text: str | bytes) -> Ruleset:
    """The ruleset in this YAML. It may extend shipped rulesets only, so it reads no other file."""
    if isinstance(text, bytes):
        text = decode(text, _TEXT)
    elif isinstance(text, str):
        check_kind(text, len(text.encode(errors="replace")), _TEXT)
    else:
        raise Spot(Source(_TEXT)).refuse(expected("YAML text", text))
    source = source_of(text, _TEXT)
    return _load(source, {_TEXT: source}, read_file)


def make_rules(data: Mapping[str, Any]) -> Ruleset:
    """The ruleset in a mapping that has a file's form, or the form that `to_dict` gives.

    It may extend shipped rulesets only, so it reads no other file.
    """
    has_a_list_of_cards = isinstance(data, Mapping) and isinstance(data.get("cards"), list | tuple)
    if not has_a_list_of_cards or "extends" in data:
        return _load(read_data(data, "<data>"), {}, read_file)
    # The resolved form is taken exactly as it is, if it can be: tidying could change a name.
    try:
        return rules_from_dict(dict(data), "<data>")
    except RulesError as refusal:
        with suppress(RulesError):
            return _load(read_data(data, "<data>"), {}, read_file)
        raise refusal from None


def rules_from_dict(data: object, origin: str = "<resolved ruleset>") -> Ruleset:
    """The inverse of `Ruleset.to_dict`. Saves come this way, so nothing is tidied or doubted."""
    try:
        check_resolved_size(data)
        return validate(Ruleset, data, held_to_its_format(data) if isinstance(data, dict) else [])
    except Fault as fault:
        raise Spot(Source(origin)).refuse(fault) from None
    except RulesError as error:
        raise RulesError([replace(each, file=origin) for each in error.problems]) from None


def parent_name(text: str) -> str | None:
    """The shipped game that this valid ruleset extends."""
    parent = _written(parse_rules(text)).parent
    return parent.stem if parent else None


def parent_of(source: str | os.PathLike[str]) -> str | Path | None:
    """What a valid ruleset's file extends, in a form that `load_rules` takes."""
    parent = _written(load_rules(source)).parent
    return parent.stem if parent and is_shipped(parent) else parent


def line_of_claim(rules: Ruleset, index: int) -> int:
    """Where the claim's name stands in the text that the ruleset was read from, counted from 1."""
    return follow(_written(rules).data, ("claims", index)).spot.line + 1


def _load(
    start: Path | Source | Pairs, sources: dict[str, Source], read: Callable[[Path], bytes]
) -> Ruleset:
    try:
        return _remembering(*Resolver(sources, read).resolve(Ruleset, start))
    except RulesError as error:
        problems = with_slips(error.problems, sources, lambda mended: _attempt(start, mended, read))
        raise RulesError(problems) from None


def _attempt(
    start: Path | Source | Pairs,
    sources: dict[str, Source],
    read: Callable[[Path], bytes] = read_file,
) -> Sequence[Problem]:
    try:
        Resolver(sources, read).resolve(Ruleset, sources.get(_TEXT, start))
    except RulesError as error:
        return error.problems
    return ()


def _remembering(rules: Ruleset, written: Written) -> Ruleset:
    object.__setattr__(rules, "_written", written)
    return rules


def _written(rules: Ruleset) -> Written:
    """A copy, or a ruleset from a save, has no text left."""
    return getattr(rules, "_written", None) or Written(rules.to_dict())


def _has_shipped_claims(rules: Ruleset) -> bool:
    if hasattr(rules, "_written") or not rules.claims:
        return _written(rules).is_shipped
    return any(load_rules(name).claims == rules.claims for name in shipped_rulesets())


def _warnings(rules: Ruleset) -> tuple[Problem, ...]:
    written = _written(rules)
    pitfalls = (*cards_that_always_bust(rules, written.data), *total_in_bust(rules, written.data))
    return tuple(in_order([*written.warnings, *pitfalls]))
