"""The kinds of value in a ruleset. Each arrives as text from YAML, or typed from JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, PlainSerializer
from pydantic_core import core_schema

from ...common import fold, plain, quote, read_integer
from ...common.text import UNPRINTABLE
from ..errors import Fault
from . import limits
from .expressions import Expression
from .parser import parse_expression
from .scopes import require

STUCK = "stuck"
FORFEIT = "forfeit"

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)


@dataclass(frozen=True)
class Since:
    """Marks a field with the first format that has it, or that has these `values` of it.

    `code` is what a reader of an older format refuses it with.
    """

    format: int
    values: tuple[object, ...] = ()
    code: str = "unknown_key"


def check_format(value: object) -> int:
    number = integer(value)
    if number > limits.NEWEST_FORMAT:
        message = f"format {number} is newer than this release reads; upgrade ono99core"
        raise Fault("unknown_format", message, format=number)
    if number < 1:
        message = f"there is no format {number}; write 'format: 1' or a later one, or leave it out"
        raise Fault("unknown_format", message, format=number)
    return number


def read_by(reader: Callable[[Any], Any], schema: str | dict[str, Any]) -> GetPydanticSchema:
    """Marks a field that `reader` validates. Its JSON Schema is given, or named in `schema.py`."""
    return GetPydanticSchema(
        lambda _source, _handler: core_schema.no_info_plain_validator_function(reader),
        lambda _schema, _handler: {"use": schema} if isinstance(schema, str) else {**schema},
    )


def expected(wanted: str, value: object, advice: str = "") -> Fault:
    found = "nothing" if value is None or value == "" else quote(value)
    return Fault("wrong_type", f"expected {wanted}, but found {found}{advice}", expected=wanted)


def as_integer(value: object) -> int | None:
    if isinstance(value, str):
        return read_integer(value)
    return value if type(value) is int else None


def integer(value: object) -> int:
    number = as_integer(value)
    if number is None:
        raise expected("a whole number, such as 3", value)
    limits.NUMBER.check(abs(number))
    return number


def _within(value: object, least: int, limit: limits.Limit) -> int:
    number = integer(value)
    if number < least:
        message = f"{number} is too low; it must be at least {least}"
        raise Fault("out_of_range", message, least=least, most=limit.most)
    limit.check(number)
    return number


def at_least(least: int, limit: limits.Limit = limits.NUMBER) -> GetPydanticSchema:
    schema = {"type": "integer", "minimum": least, "maximum": limit.most}
    return read_by(lambda value: _within(value, least, limit), schema)


def integer_or(
    word: str | None, least: int, limit: limits.Limit = limits.NUMBER
) -> GetPydanticSchema:
    """Marks a field that holds a number in that range, or else the word; None is `none`."""

    def read(value: object) -> int | str | None:
        if value == word:
            return word
        if as_integer(value) is None:
            raise expected(f"a whole number or '{word or 'none'}'", value)
        return _within(value, least, limit)

    other = {"use": "none"} if word is None else {"const": word}
    return read_by(
        read, {"anyOf": [{"type": "integer", "minimum": least, "maximum": limit.most}, other]}
    )


def _truth(value: object) -> bool:
    if isinstance(value, str) and value.lower() in _TRUTHS:
        return _TRUTHS[value.lower()]
    if not isinstance(value, bool):
        raise expected("true or false", value)
    return value


def _truth_or_all(value: object) -> bool | str:
    if value == "all":
        return "all"
    try:
        return _truth(value)
    except Fault:
        raise expected("true, false or 'all'", value) from None


def _prose(value: object) -> str:
    if not isinstance(value, str):
        raise expected("text", value, "; put the text in quotes")
    if any("\ud800" <= character <= "\udfff" for character in UNPRINTABLE.findall(value)):
        raise Fault("bad_character", "the text holds half of a character; type it again")
    return str(value)


def name(value: object) -> str:
    if not isinstance(value, str):
        raise expected("a name", value, "; put the name in quotes")
    text = plain(value)
    limits.NAME_LENGTH.check(len(text))
    if not text or ":" in text or "@" in text or UNPRINTABLE.search(text):
        message = "cannot be empty, or hold ':', '@' or a control character"
        raise Fault("bad_name", f"{quote(text)} cannot be a name: a name {message}")
    if fold(text) in (STUCK, FORFEIT):
        raise Fault("bad_name", f"{quote(text)} is the name of a move; choose another")
    return str(text)


def _expression(value: object, wanted: type) -> Expression:
    if type(value) is int:
        value = str(integer(value))
    elif isinstance(value, bool):
        value = str(value).lower()
    if not isinstance(value, str) or not value:
        example = "a number" if wanted is int else "a condition, such as 'total > 50'"
        raise expected(example, value)
    text = _prose(value)
    if wanted is bool and text.lower() in _TRUTHS:
        text = str(_truth(text)).lower()
    expression = parse_expression(text)
    require(expression.tree, wanted)
    return expression


def amount(value: object) -> Expression:
    return _expression(value, int)


def condition(value: object) -> Expression:
    return _expression(value, bool)


def _playable_if(value: object) -> Expression:
    expression = condition(value)
    for crossing in expression.crossings:
        message = f"'{crossing.verb}' is never true in 'playable_if', where the total has not moved"
        advice = "test what the card would make, as in 'total + 5 != 50'"
        raise Fault("misplaced_condition", f"{message}; {advice}", offset=crossing.offset)
    return expression


Integer = Annotated[int, read_by(integer, "integer")]
OptionalInteger = Annotated[int | None, integer_or(None, least=-limits.NUMBER.most)]
Truth = Annotated[bool, read_by(_truth, "truth")]
TruthOrAll = Annotated[bool | Literal["all"], read_by(_truth_or_all, "truth_or_all")]
Prose = Annotated[str, read_by(_prose, "text")]
Name = Annotated[str, read_by(name, "name")]
_AS_TEXT = PlainSerializer(lambda expression: getattr(expression, "text", expression))
Condition = Annotated[Expression, read_by(condition, "condition"), _AS_TEXT]
PlayableIf = Annotated[Expression, read_by(_playable_if, "condition"), _AS_TEXT]
