"""A program under test, behind a pipe. Nothing that it does may hang or outlive the run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Self

from ..common import OnoError, counted, printable, quote
from ..protocol import LONGEST_LINE, RpcError, read_json, read_line
from .states import Json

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
        self._first_stray = self._stderr_beside_chatter = self._stderr_told = ""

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
        try:
            process = self._process = self._process or _Process(self._command)
        except OnoError as error:
            raise ProgramError(str(error)) from None
        self._requests += 1
        request = {"jsonrpc": "2.0", "id": self._requests, "method": method, "params": params}
        try:
            return _result_of(process.ask(request, self._timeout), self._requests)
        except ProgramError as error:
            process.stop(wait=0)
            self._process = None
            raise ProgramError(f"{error}{process.stderr()}", hung=error.hung) from None
        finally:
            if process.strays:
                self._stray_lines += len(process.strays)
                self._first_stray = self._first_stray or process.strays[0]
                self._stderr_beside_chatter = process.stderr()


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
    """Its pipes belong to daemon threads, since any of them may block for ever."""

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
        self.strays: list[str] = []  # The lines that came before the latest response.
        self._allowance, self._tail = _START_UP_ALLOWANCE, b""
        self._requests: SimpleQueue[Json | None] = SimpleQueue()
        self._answers: SimpleQueue[Json | Exception] = SimpleQueue()
        pipes, log = [self._popen.stdin, self._popen.stdout], [self._popen.stderr]
        threading.Thread(target=self._talk, args=pipes, daemon=True).start()
        self._listener = threading.Thread(target=self._listen, args=log, daemon=True)
        self._listener.start()

    def ask(self, request: Json, timeout: float) -> Json:
        timeout, self._allowance, self.strays = timeout * self._allowance, 1, []
        self._requests.put(request)
        try:
            answer = self._answers.get(timeout=timeout)
        except Empty:
            advice = "does it end each with a newline, and flush? If it is slow, raise --timeout"
            detail = f", only {self.strays[-1]}" if self.strays else f"; {advice}"
            silence = f"it gave no response in {timeout:g} s{detail}"
            raise ProgramError(self._exit_message(0) or silence, hung=True) from None
        if isinstance(answer, EOFError | OSError):
            raise ProgramError(self._exit_message(_GRACE) or "it closed its input or output")
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _talk(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout:
            with stdin:
                for request in iter(self._requests.get, None):
                    try:
                        stdin.write(json.dumps(request).encode() + b"\n")
                        stdin.flush()
                        self._answers.put(self._response(stdout, request["id"]))
                    except Exception as error:
                        self._answers.put(error)
            stdout.read(LONGEST_LINE)  # What it prints as it exits must not meet a closed pipe.

    def _response(self, stdout: IO[bytes], key: int) -> Json:
        for _ in range(_MOST_CHATTER_LINES):
            if not (line := read_line(stdout)):
                raise EOFError
            if len(line) > LONGEST_LINE:
                raise ProgramError(f"it flooded standard output, with {_excerpt(line)}")
            with suppress(ValueError):
                if isinstance(message := read_json(line), dict) and _is_response(message, key):
                    return message
            if not line.isspace():
                self.strays.append(_excerpt(line))
        raise ProgramError(f"it flooded standard output with {_MOST_CHATTER_LINES:,} lines or more")

    def _listen(self, stderr: IO[bytes]) -> None:
        with stderr:
            while chunk := os.read(stderr.fileno(), 2**16):
                self._tail = (self._tail + chunk)[-_STDERR_BYTES:]

    def stderr(self) -> str:
        lines = self._tail.decode(errors="replace").strip().splitlines()[-_STDERR_LINES:]
        indented = "".join(f"\n  | {printable(line)}" for line in lines)
        return f"\nIts standard error ends:{indented}" if lines else ""

    def _exit_message(self, wait: float) -> str | None:
        try:
            status = self._popen.wait(wait)
        except subprocess.TimeoutExpired:
            return None
        return f"it exited with status {status}" if status >= 0 else f"it died of signal {-status}"

    def stop(self, wait: float) -> None:
        """It first gets `wait` seconds to exit at the end of its input."""
        self._requests.put(None)
        try:
            self._exit_message(wait)
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    tree = ["taskkill", "/F", "/T", "/PID", str(self._popen.pid)]
                    subprocess.run(tree, capture_output=True, check=False)
                else:
                    os.killpg(self._popen.pid, signal.SIGKILL)
            self._popen.kill()
            self._popen.wait()
        self._listener.join(_GRACE)
