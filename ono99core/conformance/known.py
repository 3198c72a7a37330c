"""Where a program is known to part from the cases: house choices, and bugs that can wait."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from ..common import OnoError, fold, plain, printable, quote, suggest
from . import clauses as spec
from .casefile import read_text
from .cases import Case, is_meant_by
from .states import EXPECTABLE

AFTER_DEAL = "after-deal"
# What `ignore move:NAME` takes: two kinds of legal move, and the codes of illegal ones.
MOVES = (
    *("stuck", "bust", "not_your_turn", "not_a_player", "game_over", "unknown_card"),
    *("card_not_held", "not_playable", "would_bust", "not_stuck", "choice_needed", "bad_choice"),
    *("target_needed", "bad_target"),
)
_ENTRY = re.compile(r"[-\s]*([^\s:=]+)[\s:=]*(.*)")
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class KnownDifferences:
    """`ignore` has words such as `FIELD`, `FIELD:after-deal` and `move:stuck`.

    `skip` and `expect_failure` have the names of cases, with wildcards, and clauses.
    """

    ignore: Sequence[str] = ()
    skip: Sequence[str] = ()
    expect_failure: Sequence[str] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(words := getattr(self, field.name), str):
                raise _bad(f"'{field.name}' takes a list, such as [{quote(words)}]")
        for word in self.ignore:
            name, colon, detail = word.partition(":")
            if name == "move":
                if detail not in MOVES:
                    raise _bad(f"there is no kind of move {quote(detail)}{suggest(detail, MOVES)}")
            elif name not in EXPECTABLE:
                raise _bad(f"a state has no field {quote(name)}{suggest(name, EXPECTABLE)}")
            elif colon and detail != AFTER_DEAL:
                raise _bad(f"to ignore it only after a deal, write '{name}:{AFTER_DEAL}'")

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """From a text file with lines such as `skip R7`, and comments after `#`."""
        known, place = cls(), ""
        try:
            for number, line in enumerate(read_text(Path(path)).splitlines(), 1):
                place = f":{number}"
                if entry := _ENTRY.fullmatch(plain(_COMMENT.sub("", line))):
                    known += cls._of_entry(*entry.groups())
        except OnoError as error:
            raise _bad(f"{printable(str(path))}{place}: {error}") from None
        return known

    @classmethod
    def _of_entry(cls, written: str, value: str) -> Self:
        verbs = {field.name.replace("_", "-"): field.name for field in fields(cls)}
        verb = fold(written).replace("_", "-")
        if verb not in verbs:
            raise _bad(f"a line cannot start with {quote(written)}{suggest(verb, verbs)}")
        if not value:
            raise _bad(f"say what to {verb.replace('-', ' ')}, on the same line")
        is_quoted = len(value) > 1 and value[0] in "'\"\u201c\u2018"
        return cls(**{verbs[verb]: [value[1:-1] if is_quoted else value]})

    def __add__(self, other: Self) -> Self:
        return type(self)(*([*vars(self)[key], *words] for key, words in vars(other).items()))

    def ignored(self, after_deal: bool) -> set[str]:
        """The fields of the state that are not looked at."""
        times = ("", AFTER_DEAL) if after_deal else ("",)
        parts = (word.partition(":") for word in self.ignore)
        names = {name for name, _, when in parts if when in times}
        return names | {"starter"} if "turn" in names else names

    def excuses_a_move(self, excuses: Iterable[str]) -> bool:
        """Whether one of these is an ignored kind of move. An ignored field is never seen."""
        return any(word.startswith("move:") and word in self.ignore for word in excuses)

    def check(self, cases: Iterable[Case], games: Collection[str] = ()) -> None:
        """Refuses a word that is no clause, nor a name of one of these cases or games."""
        every = list(cases)
        for word in (*self.skip, *self.expect_failure):
            is_clause = any(spec.is_under(number, word) for number in spec.clauses())
            if not (is_clause or word in games or any(is_meant_by(case, word) for case in every)):
                advice = suggest(word, [case.id for case in every])
                raise OnoError("no_such_case", f"no case or clause is {quote(word)}{advice}")


def _bad(message: str) -> OnoError:
    return OnoError("bad_known", message)
