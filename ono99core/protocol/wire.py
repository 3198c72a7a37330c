"""JSON-RPC 2.0, one message a line. No line may stop the server."""

import json
import logging
import math
from collections.abc import Callable
from typing import IO, Any

from .errors import INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR, RpcError

LONGEST_LINE = 16 * 2**20
LARGEST_BATCH = 1000
DEEPEST = 200
_TOO_DEEP = f"it is nested more than {DEEPEST} deep"

Call = Callable[[str, Any], Any]

_log = logging.getLogger(__name__)


def serve(call: Call, requests: IO[bytes], responses: IO[bytes]) -> None:
    """Answers each line until the input ends."""
    while line := read_line(requests):
        if (response := respond(call, line)) is not None:
            responses.write(json.dumps(response, default=str).encode() + b"\n")
            responses.flush()
        while len(line) > LONGEST_LINE and not line.endswith(b"\n"):
            line = read_line(requests)  # The rest of an overlong line is dropped piece by piece.


def read_line(stream: IO[bytes]) -> bytes:
    """The next line, or as much of it as shows that it is too long for `read_json`."""
    return stream.readline(LONGEST_LINE + 1)


def read_json(text: bytes) -> Any:
    """Strict JSON that is safe to walk and to write again, or a `ValueError` that says why not."""
    if len(text) > LONGEST_LINE:
        raise ValueError(f"it is longer than {LONGEST_LINE // 2**20} MiB")
    try:
        value = json.loads(text.decode("utf-8-sig"), parse_float=_number, parse_constant=_number)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it breaks at character {error.pos + 1}") from None
    except ValueError:
        raise ValueError("it holds NaN, or a number that is too large") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if text.count(b"[") + text.count(b"{") > DEEPEST and _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


def _number(text: str) -> Any:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return with_integers(number)


def with_integers(value: Any) -> Any:
    """JSON data with each whole number as an integer: some languages write 5 as 5.0."""
    if isinstance(value, dict):
        return {key: with_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [item if type(item) is str else with_integers(item) for item in value]
    # Past 2^53 a float has lost digits, so it stands for no one integer.
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
    return bool(containers)


def respond(call: Call, line: bytes) -> Any:
    """The response to one line, or None if it gets none."""
    if line.isspace() and len(line) <= LONGEST_LINE:
        return None
    try:
        message = read_json(line)
    except ValueError as error:
        return _failure(None, RpcError(PARSE_ERROR, f"the line is not readable JSON: {error}"))
    if not isinstance(message, list):
        return _answer(call, message)
    if not 1 <= len(message) <= LARGEST_BATCH:
        return _invalid(None, f"a batch holds from 1 to {LARGEST_BATCH:,} requests")
    return [response for each in message if (response := _answer(call, each))] or None


def _answer(call: Call, request: Any) -> dict[str, Any] | None:
    if not isinstance(request, dict):
        return _invalid(None, "a request is a JSON object")
    key, params = request.get("id"), request.get("params", {})
    if isinstance(key, bool | dict | list):
        return _invalid(None, "'id' must be a string, a number or null")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _invalid(key, 'a request needs "jsonrpc": "2.0", and a string as its "method"')
    if not isinstance(params, dict | list):
        return _invalid(key, "'params' must be an object, or be left out")
    try:
        response = {"jsonrpc": "2.0", "id": key, "result": call(request["method"], params)}
    except RpcError as error:
        response = _failure(key, error)
    except Exception as error:  # One client's request must not end the other games.
        _log.exception("a fault in ono99core")
        message = f"a fault in ono99core: {type(error).__name__}"
        response = _failure(key, RpcError(INTERNAL_ERROR, message))
    return response if "id" in request else None


def _invalid(key: object, message: str) -> dict[str, Any]:
    return _failure(key, RpcError(INVALID_REQUEST, message))


def _failure(key: object, error: RpcError) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": key, "error": error.to_dict()}
