"""Where a program is known to part from the cases: house choices, and bugs that can wait."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from ..common import OnoError, fold, plain, printable, quote, suggest
from . import clauses as spec
from .cases import Case, is_meant_by
from .states import EXPECTABLE

_AFTER_DEAL = "after-deal"
_LARGEST_FILE = 2**20
_ENTRY = re.compile(r"[-\s]*([^\s:=]+)[\s:=]*(.*)")
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class KnownDifferences:
    """`ignore` has fields of the state, as `FIELD` or `FIELD:after-deal`.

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
            name, colon, when = word.partition(":")
            if name not in EXPECTABLE:
                raise _bad(f"a state has no field {quote(name)}{suggest(name, EXPECTABLE)}")
            if colon and when != _AFTER_DEAL:
                raise _bad(f"to ignore it only after a deal, write '{name}:{_AFTER_DEAL}'")

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """From a text file with lines such as `skip R7`, and comments after `#`."""
        known = cls()
        for number, line in enumerate(_text_of(Path(path)).splitlines(), 1):
            if entry := _ENTRY.fullmatch(plain(_COMMENT.sub("", line))):
                try:
                    known += cls._of_entry(*entry.groups())
                except OnoError as error:
                    raise _bad(f"{printable(str(path))}:{number}: {error}") from None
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
        names = {word.partition(":")[0] for word in self.ignore if after_deal or ":" not in word}
        return names | {"starter"} if "turn" in names else names

    def check(self, cases: Iterable[Case]) -> None:
        """Refuses a word that is neither a clause nor a name of one of the cases."""
        every = list(cases)
        for word in (*self.skip, *self.expect_failure):
            is_clause = any(spec.is_under(number, word) for number in spec.clauses())
            if not (is_clause or any(is_meant_by(case, word) for case in every)):
                advice = suggest(word, [case.id for case in every])
                raise OnoError("no_such_case", f"no case or clause is {quote(word)}{advice}")


def _bad(message: str) -> OnoError:
    return OnoError("bad_known", message)


def _text_of(path: Path) -> str:
    place = printable(str(path))
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise _bad(f"{place}: there is no such text file of up to 1 MiB; check the path")
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise _bad(f"{place}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise _bad(f"{place}: it is not UTF-8 text; save it as UTF-8") from None
