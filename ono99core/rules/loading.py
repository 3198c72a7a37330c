"""The `Ruleset` that programs hold: the rules as data, and the ways to and from text."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict

from .errors import Problem
from .models import ruleset


class Ruleset(ruleset.Ruleset):
    """The rules of one adding game."""

    model_config = ConfigDict(defer_build=False)
    __slots__ = ("_origin",)

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What in the ruleset is valid, but hardly as its author meant.

        A copy, or a ruleset from a save, has no text left, and so only the warnings about play.
        """
        from .reading.origin import find_warnings

        return self.derived(find_warnings)

    def to_yaml(self) -> str:
        """A ruleset file that loads as this ruleset. Settings at their defaults are left out."""
        from .writing import to_yaml

        return to_yaml(self)

    def extend(self, changes: Mapping[str, Any]) -> "Ruleset":
        """The ruleset of a file that holds `changes`, and extends this one.

        As with `extends`, the name, the description and the claims are not inherited.
        """
        from .reading.data import extend_rules

        return extend_rules(self, changes)

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> "Ruleset":
        """As pydantic's, but an `update` that makes the ruleset invalid raises `RulesError`."""
        from .reading.data import rules_from_dict

        if not update:
            return super().model_copy(deep=deep)
        fields = {key: value for key, value in self if key != "format"}
        return rules_from_dict({**fields, **update})
