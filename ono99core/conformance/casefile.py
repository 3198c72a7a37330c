"""A file of cases as it is written (specs/cases.md), read and checked."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from ..common import OnoError, printable, quote, suggest

Json = dict[str, Any]

_LARGEST_FILE = 64 * 2**20
_STRING_OR_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?P<number>[-0-9NI][\w.+-]*)')
_WANTED = {
    "string_type": 'a string in quotes, such as "10"',
    "int_type": "an integer",
    "bool_type": "true or false",
    "list_type": "a list",
    "too_short": "a list that is not empty",
    "string_too_short": "a string that is not empty",
}


class Written(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class WrittenStep(Written):
    """Its one other key names the method."""

    model_config = ConfigDict(extra="allow")

    expect: Json = {}
    absent: list[str] = []
    error: str | None = Field(default=None, min_length=1)
    same_as: int | None = None
    or_stuck: bool = False


class WrittenCase(Written):
    name: str = Field(min_length=1)
    description: str = ""
    clauses: list[str] = []
    ruleset: Any = None
    changes: Json | None = None
    position: Json | None = None
    steps: list[Any] = Field(min_length=1)
    needs: list[str] = []
    recorded: bool = False
    basic: bool = False


class WrittenFile(Written):
    schema_address: str = Field(default="", alias="$schema")
    description: str = ""
    ruleset: Any = None
    needs: list[str] = []
    cases: list[Any] = Field(min_length=1)


Form = TypeVar("Form", bound=Written)


def bad_case(message: str) -> OnoError:
    return OnoError("bad_case", message)


def read_text(path: Path) -> str:
    """A file of cases, or of known differences."""
    try:
        if not path.is_file():
            raise bad_case("there is no such file; check the path")
        if path.stat().st_size > _LARGEST_FILE:
            raise bad_case(f"it is larger than {_LARGEST_FILE // 2**20} MiB; split it")
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise bad_case(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError:
        raise bad_case("it is not UTF-8 text; save it as UTF-8") from None


def parse_case_file(text: str) -> WrittenFile:
    if not text.strip():
        raise bad_case('it is empty; start with {"ruleset": "classic", "cases": [...]}')
    try:
        data = json.loads(text, object_pairs_hook=_distinct)
        json.dumps([[[[data]]]])  # Whatever is read must be shallow enough to send.
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        advice = "JSON needs straight double quotes, and has no comments or trailing commas"
        raise bad_case(f"its JSON breaks at {place}; {advice}") from None
    except (ValueError, RecursionError):
        raise bad_case("it is nested too deep, or holds a huge number") from None
    _refuse_fractions(text)
    return checked(WrittenFile, data)


def _distinct(pairs: list[tuple[str, Any]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise bad_case(f"the key {quote(key)} is twice in one object; keep only one")
    return found


def _refuse_fractions(text: str) -> None:
    for match in _STRING_OR_NUMBER.finditer(text):
        if (number := match["number"]) and not number.lstrip("-").isdigit():
            line = text.count("\n", 0, match.start()) + 1
            raise bad_case(f"on line {line}, {quote(number)} is not an integer; use digits alone")


def checked(form: type[Form], data: object) -> Form:
    try:
        return form.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the cause.
        first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        raise bad_case(_explain(form, first)) from None


def _explain(form: type[Written], detail: ErrorDetails) -> str:
    key, *indexes = detail["loc"] or ("",)
    if detail["type"] == "extra_forbidden":
        keys = [field.alias or name for name, field in form.model_fields.items()]
        return f"unknown key {quote(key)}{suggest(str(key), keys)}"
    if detail["type"] == "missing":
        return f"it needs the key {quote(key)}"
    place = printable(f"'{key}{''.join(f'[{index}]' for index in indexes)}'") if key else "it"
    wanted = _WANTED.get(detail["type"], "an object in { }")
    return f"{place} must be {wanted}, not {quote(detail['input'])}"
