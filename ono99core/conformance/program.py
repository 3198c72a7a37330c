"""A program under test, behind a pipe. Nothing that it does may hang or outlive the run."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import IO, Any, Self, cast

from ..common import OnoError, counted, printable, quote
from ..protocol import LONGEST_LINE, RpcError, read_json, read_line
from .casefile import Json

TIMEOUT = 5.0
_START_UP_ALLOWANCE = 3
_MOST_CHATTER_LINES = 1000
_STDERR_BYTES, _STDERR_LINES = 4000, 20
_GRACE = 1.0


class ProgramError(Exception):
    """The program hung, died or broke the protocol, and so gave no answer."""

    def __init__(self, message: str, *, hung: bool = False) -> None:
        super().__init__(message)
        self.hung = hung


class Program:
    """A command that speaks the protocol, as a `call(method, params)`. Use it in a `with`.

    It has `timeout` seconds for each answer, and three times that for its first. After a
    `ProgramError` it has been stopped, and the next call starts it again.
    """

    def __init__(self, command: Sequence[str | os.PathLike[str]], timeout: float = TIMEOUT) -> None:
        if isinstance(command, str) or not command:
            raise OnoError("bad_program", 'a command is a list, such as ["node", "engine.js"]')
        self._command, self._timeout = [os.fspath(word) for word in command], timeout
        self._process: _Process | None = None
        self._requests = self._stray_lines = 0
        self._first_stray = self._last_stray = self._stderr_beside_chatter = self._stderr_told = ""

    def __enter__(self) -> Self:
        self._process = self._process or _Process(self._command)
        return self

    def __exit__(self, *error: object) -> None:
        if self._process:
            self._process.stop(wait=0 if any(error) else _GRACE)
            self._process = None

    @property
    def chatter(self) -> str | None:
        """What it wrote to standard output that was no response, if anything."""
        if not self._stray_lines:
            return None
        lines = counted(self._stray_lines, "line")
        return (
            f"The program wrote {lines} of chatter to standard output, "
            f"starting with {self._first_stray}. Only responses may go there, one a line; "
            f"write the rest to standard error.{self._stderr_beside_chatter}"
        )

    def fresh_stderr(self) -> str:
        """The end of its standard error, worded for a message, unless that was told already."""
        tail = self._process.stderr() if self._process else ""
        is_fresh, self._stderr_told = tail != self._stderr_told, tail
        return tail if is_fresh else ""

    def __call__(self, method: str, params: Json) -> Any:
        process = self._process = self._process or self._restart()
        self._requests += 1
        self._last_stray = ""
        request = {"jsonrpc": "2.0", "id": self._requests, "method": method, "params": params}
        timeout = self._timeout * (1 if process.has_answered else _START_UP_ALLOWANCE)
        try:
            response = process.within(timeout, lambda: self._exchange(process, request))
            process.has_answered = True
            if self._last_stray:
                self._stderr_beside_chatter = process.stderr()
            return _result_of(response, self._requests)
        except TimeoutError:
            why, hung = process.exit_message(0) or self._silence_message(timeout), True
        except (EOFError, OSError):
            why, hung = process.exit_message(_GRACE) or "it closed its input or output", False
        except ProgramError as error:
            why, hung = str(error), False
        process.stop(wait=0)
        self._process = None
        raise ProgramError(why + process.stderr(), hung=hung)

    def _restart(self) -> "_Process":
        try:
            return _Process(self._command)
        except OnoError as error:
            raise ProgramError(str(error)) from None

    def _silence_message(self, timeout: float) -> str:
        silence = f"it gave no response in {timeout:g} s"
        if self._last_stray:
            return f"{silence}, only {self._last_stray}"
        return (
            f"{silence}; does it end each with a newline, and flush? If it is slow, raise --timeout"
        )

    def _exchange(self, process: "_Process", request: Json) -> Json:
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        for _ in range(_MOST_CHATTER_LINES):
            line = read_line(process.stdout)
            if not line:
                raise EOFError
            if len(line) > LONGEST_LINE:
                raise ProgramError(f"it flooded standard output, with {_excerpt(line)}")
            with contextlib.suppress(ValueError):
                message = read_json(line)
                if isinstance(message, dict) and _is_response(message, request["id"]):
                    return message
            if not line.isspace():
                self._stray_lines += 1
                self._last_stray = _excerpt(line)
                self._first_stray = self._first_stray or self._last_stray
        raise ProgramError(f"it flooded standard output with {_MOST_CHATTER_LINES:,} lines or more")


def _is_response(message: Json, key: int) -> bool:
    """A log line may have an `id` too. One that lacks only "jsonrpc" is told as a bad response."""
    is_bare = message.keys() in ({"id", "result"}, {"id", "error"}, {"id", "result", "error"})
    return "jsonrpc" in message or (is_bare and message["id"] == key)


def _excerpt(line: bytes) -> str:
    return quote(line[:400].decode(errors="replace").strip())


def _result_of(response: Json, key: int) -> Any:
    error = response.get("error")
    if response.get("jsonrpc") != "2.0":
        problem = 'lacks "jsonrpc": "2.0"'
    elif response.get("id") != key and not (response.get("id") is None and error):
        problem = f"does not have the request's id, {key}"
    elif error is None:
        if "result" in response:
            return response["result"]
        problem = "has neither 'result' nor 'error'"
    elif isinstance(error, dict) and type(error.get("code")) is int:
        raise RpcError(error["code"], str(error.get("message", "")), error.get("data"))
    else:
        problem = "has an 'error' that is not an object with an integer 'code'"
    raise ProgramError(f"its response {problem}: {printable(json.dumps(response)[:200])}")


class _Process:
    """Pipes are read and written on daemon threads, since any of them may block for ever."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        try:
            # Windows by itself adds only ".exe" to a name, and so would not find npx.cmd.
            found = [shutil.which(command[0]) or command[0], *command[1:]]
            # In a session of its own, so that its children can be stopped with it.
            self._popen = subprocess.Popen(
                found, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            reason = (getattr(error, "strerror", None) or str(error)).lower()
            advice = "after '--', give a command as you would type it, such as: node engine.js"
            message = f"cannot start {quote(command[0])}: {reason}; {advice}"
            raise OnoError("bad_program", message) from None
        self.stdin = cast(IO[bytes], self._popen.stdin)
        self.stdout = cast(IO[bytes], self._popen.stdout)
        self.has_answered = False
        self._tail = b""
        self._listener = _started(self._listen)
        self._worker: threading.Thread | None = None

    def _listen(self) -> None:
        with cast(IO[bytes], self._popen.stderr) as stream:
            while chunk := os.read(stream.fileno(), 2**16):
                self._tail = (self._tail + chunk)[-_STDERR_BYTES:]

    def stderr(self) -> str:
        lines = self._tail.decode(errors="replace").strip().splitlines()[-_STDERR_LINES:]
        indented = "".join(f"\n  | {printable(line)}" for line in lines)
        return f"\nIts standard error ends:{indented}" if lines else ""

    def within(self, timeout: float, exchange: Callable[[], Json]) -> Json:
        future: Future[Json] = Future()

        def work() -> None:
            try:
                future.set_result(exchange())
            except Exception as error:
                future.set_exception(error)

        self._worker = _started(work)
        return future.result(timeout)

    def exit_message(self, wait: float) -> str | None:
        try:
            status = self._popen.wait(wait)
        except subprocess.TimeoutExpired:
            return None
        return f"it exited with status {status}" if status >= 0 else f"it died of signal {-status}"

    def stop(self, wait: float) -> None:
        """It first gets `wait` seconds to exit at the end of its input."""
        try:
            if wait:
                with contextlib.suppress(OSError):
                    self.stdin.close()
                self.exit_message(wait)
        finally:
            self._kill()
        self._listener.join(_GRACE)
        if self._worker:
            self._worker.join(_GRACE)
        # Closing a pipe would wait for a thread that is still blocked on it.
        if not (self._worker and self._worker.is_alive()):
            for stream in (self.stdin, self.stdout):
                with contextlib.suppress(OSError):
                    stream.close()

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                tree = ["taskkill", "/F", "/T", "/PID", str(self._popen.pid)]
                subprocess.run(tree, capture_output=True, check=False)
            else:
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()
        self._popen.wait()


def _started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
