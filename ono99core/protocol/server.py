"""Calls a method by name, with its params checked and its refusals given their codes."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from inspect import signature
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from ..common import OnoError, listed, quote, suggest
from ..common.languages import Catalogue, find_catalogue
from ..engine import Game
from .errors import INVALID_PARAMS, METHOD_NOT_FOUND, RpcError
from .methods import LONGEST_NAME, METHODS, WITHOUT_A_GAME, Client, Json
from .refusals import refusal
from .wire import with_integers

_WANTED = {
    "int_type": "an integer",
    "string_type": "a string in quotes",
    "bool_type": "true or false",
    "list_type": "a list",
    "too_short": "a list that is not empty",
    "string_too_short": "a string that is not empty",
    "dict_type": "an object in { }",
    "model_type": "an object in { }",
}


class Server:
    """The games of one client. Threads that share it need a lock of their own.

    `catalogues` adds translations to the shipped ones, by the code of their language.
    """

    def __init__(self, catalogues: Mapping[str, Catalogue] | None = None) -> None:
        self._games: dict[str, Game] = {}
        self._catalogues = catalogues or {}

    def call(self, method: str, params: Mapping[str, Any] | None = None) -> Json:
        """Returns the result, or raises `RpcError` and changes nothing."""
        if method not in METHODS:
            message = f"there is no method {quote(method)}{suggest(method, METHODS)}"
            raise RpcError(METHOD_NOT_FOUND, message)
        if not isinstance(params or {}, Mapping):
            raise RpcError(INVALID_PARAMS, "give 'params' by name, as an object")
        given, language = with_integers(dict(params or {})), None
        key = "" if method in WITHOUT_A_GAME else given.pop("game", "")
        if not isinstance(key, str) or len(key) > LONGEST_NAME:
            message = f"'game' must be a string of at most {LONGEST_NAME} characters"
            raise RpcError(INVALID_PARAMS, message)
        try:
            if (code := given.pop("language", None)) is not None:
                if not isinstance(code, str):
                    raise RpcError(INVALID_PARAMS, "'language' must be a string")
                language = find_catalogue(code, self._catalogues)
            return _checking(method)(Client(self._games, key, language), **given)
        except ValidationError as error:
            shared = ["language"] if method in WITHOUT_A_GAME else ["game", "language"]
            known = [*signature(METHODS[method]).parameters, *shared][1:]
            fault = explain_invalid(error, "param", known)
            advice = "; send a seed past 2^53 as a string" if fault.startswith("'seed'") else ""
            raise RpcError(INVALID_PARAMS, f"in '{method}', {fault}{advice}") from None
        except OnoError as error:
            raise refusal(error, language) from error


@cache
def _checking(method: str) -> Callable[..., Json]:
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    return validate_call(config=config)(METHODS[method])


def explain_invalid(error: ValidationError, noun: str, known: Collection[str]) -> str:
    """The likeliest fault in a JSON object. `noun` is what its keys are called."""
    # A misspelt key explains a missing one, so it comes first.
    faults = sorted(error.errors(), key=lambda fault: (fault["loc"] or ("",))[0] in known)
    first, (key, *inside) = faults[0], faults[0]["loc"] or ("",)
    if first["loc"] and key not in known:
        return f"unknown {noun} {quote(key)}{suggest(str(key), known)}"
    if first["type"].startswith("missing"):
        return f"it needs the {noun} {quote(key)}"
    indexes = "".join(f"[{each}]" for each in inside if isinstance(each, int))
    place = f"'{key}{indexes}'" if key else "it"
    wanted = [
        _WANTED.get(fault["type"]) or fault["msg"].partition(" should be ")[2]
        for fault in faults
        if fault["loc"][:1] == first["loc"][:1] and fault["input"] is first["input"]
    ]
    if not all(wanted):
        return f"{place} is not allowed: {first['msg'].lower()}"
    kinds = listed(list(dict.fromkeys(wanted)), "or")
    return f"{place} must be {kinds}, not {quote(first['input'])}"
