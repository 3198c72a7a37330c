"""Has pydantic, and so FastAPI, read and write a record as its `to_dict` gives it."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NotRequired

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, PydanticSerializationUnexpectedValue, core_schema
from typing_extensions import TypedDict  # Pydantic refuses that of Python 3.11.

_SHAPES: dict[type, Any] = {}


def object_shape(kind: type, fields: Mapping[str, Any], optional: Collection[str] = ()) -> Any:
    """The type of a record's JSON. There is one for each record, so OpenAPI names it once."""
    if kind not in _SHAPES:
        hints = {**fields, **{name: NotRequired[fields[name]] for name in optional}}
        _SHAPES[kind] = TypedDict(kind.__name__, hints)  # type: ignore[operator]
    return _SHAPES[kind]


def schema_of(
    kind: type, handler: GetCoreSchemaHandler, shape: Any, read: Callable[[Any], Any]
) -> CoreSchema:
    """For `__get_pydantic_core_schema__`. An instance passes as it is, and `read` makes one from
    data of that shape.
    """

    def validate(value: Any, check_shape: Callable[[Any], Any]) -> Any:
        return value if isinstance(value, kind) else read(check_shape(value))

    def serialize(value: Any, write: Callable[[Any], Any]) -> Any:
        if not isinstance(value, str if shape is str else kind):
            raise PydanticSerializationUnexpectedValue(f"expected {kind.__name__}")
        return write(str(value) if isinstance(value, str) else value.to_dict())  # type: ignore[attr-defined]

    return core_schema.no_info_wrap_validator_function(
        validate,
        handler.generate_schema(shape),
        serialization=core_schema.wrap_serializer_function_ser_schema(
            serialize, schema=core_schema.any_schema()
        ),
    )
