"""The JSON-RPC protocol of specs/protocol.md, served by this engine."""

from .errors import ILLEGAL_MOVE, REFUSED, RpcError
from .methods import FEATURES, VERSION
from .server import Server, explain_invalid
from .wire import LONGEST_LINE, read_json, read_line, serve, with_integers

__all__ = [
    "FEATURES",
    "ILLEGAL_MOVE",
    "LONGEST_LINE",
    "REFUSED",
    "VERSION",
    "RpcError",
    "Server",
    "explain_invalid",
    "read_json",
    "read_line",
    "serve",
    "with_integers",
]
