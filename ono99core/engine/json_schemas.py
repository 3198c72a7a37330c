"""Has pydantic, and so FastAPI, read and write the engine's records as `to_dict` gives them.

Each schema is worked out from the record's own annotations.
"""

from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NotRequired, get_args, get_origin, get_type_hints

from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema, PydanticSerializationUnexpectedValue, core_schema
from typing_extensions import TypedDict  # Pydantic refuses that of Python 3.11.

from ..common import quote
from .events import AnyEvent, Event
from .kernel import Outcome
from .moves import Move
from .position import FIELDS_OF_FORMAT_2
from .refusals import refusal
from .spelling import split_move
from .view import View

_EVENTS = {kind.type: kind for kind in get_args(AnyEvent)}
_OF_FORMAT_2 = {
    View: FIELDS_OF_FORMAT_2,
    Outcome: Outcome._fields[Outcome._fields.index("format") + 1 :],
}


def schema_of(kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    """For `__get_pydantic_core_schema__`. An instance passes as it is; JSON data is read."""

    def validate(value: Any, check_shape: Callable[[Any], Any]) -> Any:
        return value if isinstance(value, kind) else _from_json(kind, check_shape(value))

    def serialize(value: Any, write: Callable[[Any], Any]) -> Any:
        if not isinstance(value, str if issubclass(kind, Move) else kind):
            raise PydanticSerializationUnexpectedValue(f"expected {kind.__name__}")
        return write(str(value) if isinstance(value, str) else value.to_dict())

    return core_schema.no_info_wrap_validator_function(
        validate,
        handler.generate_schema(_shape(kind)),
        serialization=core_schema.wrap_serializer_function_ser_schema(
            serialize, schema=core_schema.any_schema()
        ),
    )


@cache
def _shape(kind: Any) -> Any:
    """The type of the JSON data for a value of that type."""
    if kind is Event:
        return Annotated[_shape(AnyEvent), Field(discriminator="type")]
    if isinstance(kind, UnionType):
        return reduce(or_, map(_shape, get_args(kind)))
    if get_origin(kind) is tuple:
        return list[_shape(get_args(kind)[0])]  # type: ignore[misc]
    if isinstance(kind, type) and issubclass(kind, Move):
        return str
    if isinstance(kind, type) and issubclass(kind, Event | View | Outcome):
        later = _OF_FORMAT_2.get(kind, ())
        fields = {
            name: NotRequired[_shape(hint)] if name in later else _shape(hint)
            for name, hint in _json_fields(kind).items()
        }
        return TypedDict(kind.__name__, fields)  # type: ignore[operator]
    return kind


def _json_fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    if issubclass(kind, Event):
        return {name: hints[name] for name in kind._json_names()}
    if kind is View:
        hints |= {"safe_moves": tuple[Move, ...], "outcomes": tuple[Outcome, ...]}
    return {name: hint for name, hint in hints.items() if name not in ("rules", "format")}


def _from_json(kind: Any, data: Any) -> Any:
    """The value of that type, from data of the right shape."""
    if isinstance(data, list):
        return tuple(data)
    if isinstance(kind, type) and issubclass(kind, Move):
        if move := split_move(data):
            return move
        raise ValueError(refusal("garbled_move", given=quote(data)).message)
    if kind is Outcome:
        return Outcome(**data, format=2 if data.keys() & _OF_FORMAT_2[Outcome] else 1)
    if kind is View:
        raise ValueError("a view's JSON has no ruleset, so only game.view() can make a View")
    if isinstance(data, dict):
        kind = _EVENTS[data.pop("type")]
        hints = _json_fields(kind)
        return kind(**{name: _from_json(hints[name], value) for name, value in data.items()})
    return data
