"""Calls a method by name, with its params checked and its refusals given their codes."""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from ..common import OnoError, listed, quote, suggest
from ..common.languages import Catalogue, find_catalogue
from .errors import INVALID_PARAMS, METHOD_NOT_FOUND, RpcError
from .methods import METHODS, Client, Games, Json
from .refusals import refusal
from .wire import with_integers

_JSON_NAMES = {
    "int_type": "an integer",
    "string_type": "a string",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
}


class Server:
    """The games of one client. Threads that share it need a lock of their own.

    `catalogues` adds translations to the shipped ones, by the code of their language.
    """

    def __init__(self, catalogues: Mapping[str, Catalogue] | None = None) -> None:
        self._games: Games = {}
        self._catalogues = catalogues or {}

    def call(self, method: str, params: Mapping[str, Any] | None = None) -> Json:
        """Returns the result, or raises `RpcError` and changes nothing."""
        if method not in METHODS:
            message = f"there is no method {quote(method)}{suggest(method, METHODS)}"
            raise RpcError(METHOD_NOT_FOUND, message)
        if not isinstance(params or {}, Mapping):
            raise RpcError(INVALID_PARAMS, "give 'params' by name, as an object")
        given, language = with_integers(dict(params or {})), None
        try:
            if (code := given.pop("language", None)) is not None:
                if not isinstance(code, str):
                    raise RpcError(INVALID_PARAMS, "'language' must be a string")
                language = find_catalogue(code, self._catalogues)
            return _checking(method)(Client(self._games, language), **given)
        except ValidationError as error:
            raise RpcError(INVALID_PARAMS, _fault_in_params(method, error)) from None
        except OnoError as error:
            raise refusal(error, language) from error


@cache
def _checking(method: str) -> Callable[..., Json]:
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    return validate_call(config=config)(METHODS[method])


def _fault_in_params(method: str, error: ValidationError) -> str:
    known = [*signature(METHODS[method]).parameters, "language"][1:]
    # A misspelt param explains a missing one, so it comes first.
    faults = sorted(error.errors(), key=lambda fault: fault["loc"][0] in known)
    name, *inside = faults[0]["loc"]
    if name not in known:
        return f"'{method}' has no param {quote(name)}{suggest(str(name), known)}"
    if faults[0]["type"].startswith("missing"):
        return f"'{method}' needs the param '{name}'"
    wanted = [
        _JSON_NAMES.get(fault["type"]) or fault["msg"].partition(" should be ")[2]
        for fault in faults
        if fault["loc"][0] == name
    ]
    what = f"each of '{name}'" if inside and isinstance(inside[0], int) else f"'{name}'"
    if not all(wanted):
        return f"{what} is not allowed: {faults[0]['msg'].lower()}"
    advice = "; send a seed past 2^53 as a string" if name == "seed" else ""
    return f"{what} must be {listed(list(dict.fromkeys(wanted)), 'or')}{advice}"
