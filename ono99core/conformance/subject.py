"""The ruleset that a case is about, and the form in which a program is sent it."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..rules import RulesError, Ruleset, load_rules, parse_rules, rules_from_dict, shipped_rulesets
from .casefile import Json, bad_case


@dataclass
class Subject:
    """Its source is a shipped name, a path, YAML text or resolved data."""

    source: str | Path | Json

    @property
    def is_named(self) -> bool:
        return not isinstance(self.source, dict)

    @property
    def is_yaml(self) -> bool:
        return isinstance(self.source, dict) and self.source.keys() == {"yaml"}

    @property
    def name(self) -> str:
        if isinstance(self.source, dict):
            return "yaml" if self.is_yaml else self.rules.name
        return self.source.stem if isinstance(self.source, Path) else self.source

    @cached_property
    def rules(self) -> Ruleset:
        """Read only when needed, since a case may be about text that is invalid."""
        if not isinstance(self.source, dict):
            return load_rules(self.source)
        return parse_rules(self.source["yaml"]) if self.is_yaml else rules_from_dict(self.source)

    @cached_property
    def resolved(self) -> Json:
        return _less_new_claims(self.rules, self.rules.to_dict())

    def as_param(self, known: Collection[str], any_ruleset: bool) -> str | Json | None:
        """The form in which to send it to a program that knows those games, if there is one."""
        if isinstance(self.source, dict) and self.is_yaml:
            return self.source
        if isinstance(self.source, str) and self.source in known:
            return self.source
        if any_ruleset:
            return self.resolved
        return self.name if isinstance(self.source, Path) and self.name in known else None

    def changed(self, changes: Json | None) -> "Subject":
        """With those keys in place of its own, except that `cards` are added."""
        if changes is None:
            return self
        base = self.source
        if not isinstance(base, dict) or self.is_yaml:
            base = {k: v for k, v in self.resolved.items() if k not in ("format", "claims")}
        cards = [base.get("cards"), changes.get("cards", [])]
        if not (isinstance(cards[0], list) and isinstance(cards[1], list)):
            raise bad_case("'cards' must be a list, in the ruleset and in 'changes'")
        return Subject({**base, **changes, "cards": cards[0] + cards[1]})


def subject_of(rules: str | os.PathLike[str]) -> Subject:
    """The shipped game of that name, or the file; it is read now."""
    subject = Subject(read_source(rules, Path()) if isinstance(rules, str) else Path(rules))
    _ = subject.rules
    return subject


def read_source(given: Any, folder: Path) -> str | Path | Json:
    """The source that a case's `ruleset` stands for, in a file in that folder."""
    if isinstance(given, str):
        return given.lower() if given.lower() in shipped_rulesets() else folder / given
    if not isinstance(given, dict):
        raise bad_case("it needs a 'ruleset': a shipped name, or the path of a YAML file")
    if "yaml" not in given:
        return given
    lines = given["yaml"]
    if len(given) > 1 or not (isinstance(lines, list) and all(isinstance(x, str) for x in lines)):
        raise bad_case('a ruleset as text is {"yaml": [...]}, with a string for each line')
    return {"yaml": "".join(f"{line}\n" for line in lines)}


def _less_new_claims(rules: Ruleset, data: Json) -> Json:
    """An engine that knows only the first variables of claims would refuse the others."""
    claims = zip(rules.claims, data.get("claims", ()), strict=True)
    return {**data, "claims": [written for claim, written in claims if not claim.is_new]}


def sendable_save(save: Any, keep_checksum: bool) -> Any:
    """The save less any claim with a new variable, and then less the checksum that covered it."""
    data = save.get("rules") if isinstance(save, dict) else None
    if not (isinstance(data, dict) and isinstance(data.get("claims"), list) and data["claims"]):
        return save
    try:
        kept = _less_new_claims(rules_from_dict(data), data)
    except RulesError:
        return save
    if kept == data:
        return save
    rest = {key: value for key, value in save.items() if keep_checksum or key != "checksum"}
    return {**rest, "rules": kept}
