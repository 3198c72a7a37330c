"""Bots by name: ours, and the user's own as `module:callable`."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from random import Random
from typing import Any

from ..common import OnoError, fold, printable, quote, suggest
from ..engine import IllegalMove, View, check_turn, legal_move
from ..play import BOTS, Bot, built_in


class BotError(OnoError):
    """A user's bot raised an exception, or made a move that is not legal."""


def get_bot(name: str | Callable[..., str]) -> Bot:
    """`random`, `safe`, `greedy`, `search`, or the user's own: `module:callable`, or the callable.

    The user's may take `(view)` or `(view, rng)`. It comes back as a `(view, rng)` that returns a
    legal move or raises `BotError`. Its module may be in the current directory.
    """
    if callable(name):
        return name if name in BOTS.values() else _checked(bot_name(name), name)
    if not isinstance(name, str):
        raise _bad_bot(f"a bot is a name or a callable, not {quote(name)}")
    if ":" in name:
        return _checked(name, _find(name))
    return built_in(name, other_names=["module:callable"])


def bot_name(bot: str | Callable[..., str]) -> str:
    """What a report calls the bot."""
    if isinstance(bot, str):
        return bot.strip() if ":" in bot else fold(bot)
    if isinstance(bot, _UsersBot):
        return bot.name
    return str(getattr(bot, "__name__", type(bot).__name__))


@dataclass(frozen=True)
class _UsersBot:
    name: str
    choose: Callable[..., object]
    takes_rng: bool

    def __call__(self, view: View, rng: Random) -> str:
        check_turn(view)
        try:
            move = self.choose(view, rng) if self.takes_rng else self.choose(view)
        except (Exception, SystemExit) as error:
            message = f"the bot {quote(self.name)} raised {_explain(error)}"
            raise BotError("bot_raised", message, bot=self.name) from error
        if not isinstance(move, str):
            raise self._illegal(view, move, "A move is text.")
        try:
            return legal_move(view, move)
        except IllegalMove as error:
            raise self._illegal(view, move, str(error)) from error

    def _illegal(self, view: View, move: object, reason: str) -> BotError:
        legal = ", ".join(view.legal_moves[:8]) + (", ..." if len(view.legal_moves) > 8 else "")
        message = (
            f"the bot {quote(self.name)} returned {quote(move)} at a total of {view.total}. "
            f"{reason} It must return one of view.legal_moves: {legal}"
        )
        return BotError("bot_illegal_move", message, bot=self.name)


def _checked(name: str, choose: Any) -> Bot:
    if isinstance(choose, _UsersBot):
        return choose
    if not callable(choose) or inspect.isclass(choose):
        raise _bad_bot(f"{quote(name)} is not a function; name one that takes (view, rng)")
    try:
        signature = inspect.signature(choose)
    except ValueError:  # Some callables written in C have none.
        return _UsersBot(name, choose, takes_rng=True)
    # A second parameter that has a default, such as `depth=3`, is not waiting for a generator.
    for arguments in (2, 1) if "rng" in signature.parameters else (1, 2):
        try:
            signature.bind(*range(arguments))
        except TypeError:
            continue
        return _UsersBot(name, choose, takes_rng=arguments == 2)
    raise _bad_bot(f"the bot {quote(name)} must take (view) or (view, rng), not {signature}")


def _find(name: str) -> object:
    module_name, _, path = (part.strip() for part in name.partition(":"))
    module_name = module_name.removesuffix(".py")
    if not all(part.isidentifier() for part in (*module_name.split("."), *path.split("."))):
        raise _bad_bot(f"{quote(name)} is not module:callable; for play() in me.py, write me:play")
    # Last on the path, so that the user's files shadow no library. Worker processes inherit it.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{module_name}.".startswith(f"{missing}."):
            where = "it is not installed, nor in the current directory"
            raise _bad_bot(f"cannot find the module {quote(module_name)}: {where}") from None
        raise _bad_bot(f"importing {quote(module_name)} raised {_explain(error)}") from error
    try:
        return reduce(getattr, path.split("."), module)
    except AttributeError:
        names = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        source = getattr(module, "__file__", None) or module_name
        raise _bad_bot(f"{source} has no {quote(path)}{suggest(path, names)}") from None


def _explain(error: BaseException) -> str:
    """The exception on one line, with the place that raised it."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")[:300]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if frames and not isinstance(error, SyntaxError):
        here = [frame for frame in frames if Path(frame.filename).parent == Path.cwd()]
        frame = (here or frames)[-1]
        text += f" ({Path(frame.filename).name}, line {frame.lineno})"
    return printable(text)


def _bad_bot(message: str) -> OnoError:
    return OnoError("bad_bot", message)
