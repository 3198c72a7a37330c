"""Cases made from a ruleset, for a program with the three basic methods and its own shuffle."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ...common import counted, printable
from ..cases import Case, recorded_case, subject_of
from ..states import Json
from .explore import Explorer, recorded

_MOST_NAMED = 20
_LONGEST_NAME = 100
_NOT_IN_A_NAME = re.compile(r"(?:\s|[^\w+%:.\x80-\U0010ffff-])+")
_SYMBOLS = {"==": "eq", "!=": "ne", "<=": "le", ">=": "ge", "<": "lt", ">": "gt"}


class Coverage(NamedTuple):
    """The goals under one heading, in words: those that have a case, and those that have none."""

    covered: list[str]
    missed: list[str]


@dataclass(frozen=True)
class Generated:
    """It prints as a report of its `coverage`, which is by heading.

    `is_cut_short` says that the ruleset is too large for all of it to have been looked for.
    """

    name: str
    cases: list[Case]
    coverage: dict[str, Coverage]
    is_cut_short: bool = False

    def to_dict(self) -> Json:
        return {heading: each._asdict() for heading, each in self.coverage.items()}

    def __str__(self) -> str:
        lines = [
            f"Made {counted(len(self.cases), 'case')} from the rules of {self.name}. They cover:"
        ]
        for heading, (covered, missed) in self.coverage.items():
            lines.append(f"  {heading}: {len(covered)} of {len(covered) + len(missed)}")
        others = len(self.cases) - sum(len(each.covered) for each in self.coverage.values())
        lines.append(f"  and {others} combinations of these, as play came upon them")
        if missed := [words for each in self.coverage.values() for words in each.missed]:
            why = "no game was found that has it; there may be none"
            why = "the ruleset is too large; --fuzz goes further" if self.is_cut_short else why
            lines.append(f"Not covered, since {why}:")
            lines += [f"  {words}" for words in missed[:_MOST_NAMED]]
            if len(missed) > _MOST_NAMED:
                lines.append(f"  and {len(missed) - _MOST_NAMED} more, which --json lists")
        return "\n".join(map(printable, lines))


def generate_cases(rules: str | os.PathLike[str]) -> Generated:
    """From a shipped name or the path of a YAML file. Their expected values are this engine's."""
    subject = subject_of(rules)
    explorer = Explorer(subject.rules)
    explorer.run()
    coverage: dict[str, Coverage] = {}
    cases, names = [], Counter[str]()
    for goal in explorer.goals:
        scene = explorer.scenes.get(goal)
        if goal.required:
            group = coverage.setdefault(goal.group, Coverage([], []))
            (group.covered if scene else group.missed).append(goal.words)
        if scene:
            case = recorded(scene, goal)
            before = len(scene.lead_in.moves)
            others = _other_moves(before, after=len(case["steps"]) - before - 1)
            names[name := _name(goal.words)[:_LONGEST_NAME] + _name(others)] += 1
            name += f"~{names[name]}" if names[name] > 1 else ""
            heading = {"name": name, "clauses": list(goal.clauses), "basic": True}
            written = {**heading, "description": goal.words + others, **case}
            cases.append(recorded_case(subject.name, subject, written))
    return Generated(subject.name, cases, coverage, explorer.is_cut_short)


def _other_moves(before: int, after: int) -> str:
    """A case can fail on any of its moves, so its name owns up to them all."""
    lead_in = f", {counted(before, 'move')} in" if before else ""
    return lead_in + (f", then {counted(after, 'more move')}" if after else "")


def _name(words: str) -> str:
    """In a form that needs no quotes in a shell."""
    words = re.sub("[=!<>]=|[<>]", lambda match: _SYMBOLS[match[0]], words)
    return _NOT_IN_A_NAME.sub("-", words.replace(": ", " ").replace("'", "")).rstrip("-")
