"""What a ruleset remembers of the text that it came from, so that it can be warned about."""

from itertools import islice
from typing import Any, NamedTuple

from ..errors import Problem
from ..models.ruleset import Ruleset
from .misreadings import look_alike_cards, misreadings
from .pitfalls import pitfalls
from .problems import MOST_PROBLEMS, in_order
from .source import Section


class WrittenForm(NamedTuple):
    """`data` is what was validated, and `files` each file's own part of it, the child's first."""

    data: Any
    files: tuple[Section, ...] = ()


def remember_origin(rules: Ruleset, origin: WrittenForm) -> None:
    object.__setattr__(rules, "_origin", origin)


def origin_of(rules: Ruleset) -> WrittenForm:
    return getattr(rules, "_origin", None) or WrittenForm(rules.to_dict())


def find_warnings(rules: Ruleset) -> tuple[Problem, ...]:
    data, files = origin_of(rules)
    found = [*islice(look_alike_cards(data), MOST_PROBLEMS), *pitfalls(rules, data)]
    # A look-alike's warning names its odd character already.
    named = {(each.file, each.path) for each in found if each.code == "look_alike"}
    for file in files:
        found += file.spot.source.warnings
        found += (
            p
            for p in islice(misreadings(file), MOST_PROBLEMS)
            if p.path[2:] != ("name",) or (p.file, p.path[:2]) not in named
        )
    return tuple(in_order(found))
