"""Calls a method by name, with its params checked and its refusals given their codes."""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import Parameter, signature
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin

from ..common import OnoError, listed, quote, suggest
from ..engine import IllegalMove
from ..rules import RulesError
from .errors import ILLEGAL_MOVE, INVALID_PARAMS, METHOD_NOT_FOUND, REFUSED, RpcError
from .methods import METHODS, Games, Json
from .wire import with_integers

_JSON_NAMES = {
    int: "an integer",
    str: "a string",
    list: "a list",
    dict: "an object",
    NoneType: "null",
}


class Server:
    """The games of one client. Threads that share it need a lock of their own."""

    def __init__(self) -> None:
        self._games: Games = {}

    def call(self, method: str, params: Mapping[str, Any] | None = None) -> Json:
        """Returns the result, or raises `RpcError` and changes nothing."""
        if method not in METHODS:
            message = f"there is no method {quote(method)}{suggest(method, METHODS)}"
            raise RpcError(METHOD_NOT_FOUND, message)
        params = with_integers(params or {})
        _check_params(method, params)
        try:
            return METHODS[method](self._games, **params)
        except OnoError as error:
            raise _refusal(error) from error


class _Param(NamedTuple):
    kinds: tuple[type, ...]
    required: bool


@cache
def _params_of(function: Callable[..., Json]) -> dict[str, _Param]:
    return {
        name: _Param(_kinds(parameter.annotation), parameter.default is Parameter.empty)
        for name, parameter in signature(function).parameters.items()
        if parameter.kind is Parameter.KEYWORD_ONLY
    }


def _kinds(annotation: Any) -> tuple[type, ...]:
    options = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
    return tuple(get_origin(option) or option for option in options)


def _check_params(method: str, params: object) -> None:
    if not isinstance(params, Mapping):
        raise RpcError(INVALID_PARAMS, "give 'params' by name, as an object")
    known = _params_of(METHODS[method])
    for name, value in params.items():
        if name not in known:
            message = f"'{method}' has no param {quote(name)}{suggest(name, known)}"
            raise RpcError(INVALID_PARAMS, message)
        if isinstance(value, bool) or not isinstance(value, known[name].kinds):
            wanted = listed([_JSON_NAMES[kind] for kind in known[name].kinds], "or")
            advice = "; send a seed past 2^53 as a string" if name == "seed" else ""
            raise RpcError(INVALID_PARAMS, f"'{name}' must be {wanted}{advice}")
    for name, param in known.items():
        if param.required and name not in params:
            raise RpcError(INVALID_PARAMS, f"'{method}' needs the param '{name}'")


def _refusal(error: OnoError) -> RpcError:
    data: Json = {"code": error.code, "params": error.params}
    if isinstance(error, RulesError):
        data["problems"] = [problem.to_dict() for problem in error.problems]
    return RpcError(ILLEGAL_MOVE if isinstance(error, IllegalMove) else REFUSED, str(error), data)
