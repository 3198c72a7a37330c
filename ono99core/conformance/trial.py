"""One case on one program: sends each step, and stops at the first that goes wrong."""

from collections.abc import Callable, Iterable
from typing import Any

from ..common import read_integer
from ..protocol import ILLEGAL_MOVE, REFUSED, RpcError
from ..rules import STUCK
from .casefile import Json
from .cases import Case
from .report import Failure
from .states import STATE, Difference, differences, faults, shown, state_differences
from .steps import METHODS, Step

Call = Callable[[str, Json], Any]

_MOST_DIFFERENCES = 20


class Mismatch(Exception):
    """`could_be_ruling` is false for what no decision of a ruling would explain."""

    def __init__(
        self, message: str, found: Iterable[Difference] = (), *, could_be_ruling: bool = True
    ) -> None:
        super().__init__(message)
        self.differences = tuple(found)[:_MOST_DIFFERENCES]
        self.could_be_ruling = could_be_ruling


class Trial:
    def __init__(self, case: Case, call: Call, ruleset: str | Json, gives_reasons: bool) -> None:
        self._case, self._call, self._ruleset = case, call, ruleset
        self._gives_reasons = gives_reasons
        self._results: list[Any] = []
        self._save: Any = None
        self._state: Json | None = None
        # The latest request, and the position in which it was sent.
        self._request: tuple[str, Json] = ("hello", {})
        self._position: Any = None

    def run(self) -> None:
        """Raises `Mismatch`, or whatever the call does, unless the case passes."""
        for step in self._case._steps:
            self._results.append(self._refusal(step) if step.error else self._result(step))

    def failure(self, message: str, found: tuple[Difference, ...] = ()) -> Failure:
        method, params = self._request
        given = {key: value for key, value in params.items() if key != "position"}
        return Failure(message, self._position, f"{method} {shown(given)}", found)

    def _result(self, step: Step) -> Any:
        try:
            result = self._carry_out(step)
        except RpcError as error:
            # A program may refuse a position that its own rulings never lead to.
            is_refusal = error.code == ILLEGAL_MOVE or METHODS[step.method].starts_game
            found = [Difference("answer", "a result", _told(error))]
            raise Mismatch("it answered with an error", found, could_be_ruling=is_refusal) from None
        compare = state_differences if METHODS[step.method].returns_state else differences
        if step.expect and (found := list(compare(step.expect, result))):
            raise Mismatch("the result is not as expected", found)
        if step.same_as:
            earlier = self._results[step.same_as - 1]
            if found := list(differences(earlier, result)) or list(differences(result, earlier)):
                raise Mismatch("the result must be the same as an earlier one", found)
        return result

    def _carry_out(self, step: Step) -> Any:
        if step.method == "moves":
            return [self._send("play", self._as_params(move)) for move in step.params["moves"]][-1]
        try:
            return self._send(step.method, step.params)
        except RpcError as error:
            if not (step.or_stuck and error.code == ILLEGAL_MOVE):
                raise
            refused = self._request
            try:
                return self._send("play", {"seat": step.params.get("seat"), "card": STUCK})
            except RpcError:
                self._request = refused
                raise error from None

    def _as_params(self, move: str) -> Json:
        if self._state is None or self._state["over"]:
            raise Mismatch(f"the game ended before the move {shown(move)}")
        rest, _, target = move.partition("@")
        card, _, choice = rest.partition(":")
        parts = {key: text for key, text in (("choice", choice), ("target", target)) if text}
        numbers = {key: n for key, text in parts.items() if (n := read_integer(text)) is not None}
        return {"seat": self._state["turn"], "card": card, **parts, **numbers}

    def _refusal(self, step: Step) -> Json:
        code = ILLEGAL_MOVE if METHODS[step.method].is_move else REFUSED
        wanted = f"error {code}" + (f" ({step.error})" if self._gives_reasons else "")
        try:
            self._send(step.method, step.params, judge=False)
        except RpcError as error:
            if error.code == code and (not self._gives_reasons or _reasons(error) == [step.error]):
                return error.to_dict()
            found = [Difference("answer", wanted, _told(error))]
            message = "it was refused with the wrong code"
            raise Mismatch(message, found, could_be_ruling=error.code == code) from None
        raise Mismatch("it should have been refused", [Difference("answer", wanted, "a result")])

    def _send(self, method: str, params: Json, judge: bool = True) -> Any:
        kind = METHODS[method]
        self._request = (method, params)
        self._position = params.get("position") if kind.starts_game else self._state
        if kind.takes_ruleset:
            params = {"ruleset": self._ruleset, **params}
        result = self._call(method, params or ({"save": self._save} if method == "load" else {}))
        if method == "save":
            self._save = result
        if kind.returns_state and judge:
            if fault := faults(self._case._subject.rules, result):
                raise Mismatch(*fault, could_be_ruling=False)
            self._state = {field: result[field] for field in STATE if field in result}
        return result


def _reasons(error: RpcError) -> list[Any]:
    """The code of each of a ruleset's problems, or else the refusal's own."""
    data = error.data if isinstance(error.data, dict) else {}
    problems = data.get("problems")
    parts = problems if problems and isinstance(problems, list) else [data]
    codes = [part.get("code") if isinstance(part, dict) else None for part in parts]
    return list(dict.fromkeys(code for code in codes if isinstance(code, str)))


def _told(error: RpcError) -> str:
    reasons = ", ".join(_reasons(error))[:200]
    return f"error {error.code}{f' ({reasons})' if reasons else ''}: {shown(error.message)}"
