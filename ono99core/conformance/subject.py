"""The ruleset that a case is about, and the form in which a program is sent it."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..rules import Ruleset, load_rules, parse_rules, rules_from_dict, shipped_rulesets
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
        return rules_of_play(self.rules)

    @property
    def formats(self) -> frozenset[str]:
        """The features with which a program can read its JSON."""
        return frozenset(f"format_{number}" for number in range(2, self.resolved["format"] + 1))

    def as_param(self, known: Collection[str], any_ruleset: bool) -> str | Json | None:
        """The form in which to send it to a program that knows those games, if there is one."""
        if self.is_yaml or (isinstance(self.source, str) and self.source in known):
            assert not isinstance(self.source, Path)
            return self.source
        if any_ruleset:
            return self.resolved
        return self.name if self.is_named and self.name in known else None

    def changed(self, changes: Json | None) -> "Subject":
        """With those keys in place of its own, except that `cards` are added."""
        if changes is None:
            return self
        base = self.source
        if not isinstance(base, dict) or self.is_yaml:
            base = {key: value for key, value in self.resolved.items() if key != "format"}
        cards = [base.get("cards"), changes.get("cards", [])]
        if not (isinstance(cards[0], list) and isinstance(cards[1], list)):
            raise bad_case("'cards' must be a list, in the ruleset and in 'changes'")
        return Subject({**base, **changes, "cards": cards[0] + cards[1]})


def rules_of_play(rules: Ruleset) -> Json:
    """The resolved ruleset less its claims and colours, which are no part of play."""
    data = rules.to_dict()
    cards = [{key: card[key] for key in card if key != "color"} for card in data["cards"]]
    return {**data, "cards": cards, "claims": []}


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
