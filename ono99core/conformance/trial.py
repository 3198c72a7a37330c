"""One case on one program: sends each step, and stops at the first that goes wrong."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from ..common import OnoError, read_integer
from ..engine import REFEREE, Game, Move
from ..protocol import ILLEGAL_MOVE, REFUSED, RpcError
from ..rules import FORFEIT, STUCK
from .casefile import Json
from .failure import Failure
from .known import KnownDifferences
from .states import (
    STATE,
    Difference,
    differences,
    faults,
    shown,
    state_differences,
    unwanted,
    with_lists,
    without,
)
from .steps import METHODS, Step
from .subject import Subject, sendable_save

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


class _Dealt(Exception):
    """A deal came where the program makes a choice of its own, so what follows cannot be known."""


class Trial:
    """`ruleset` is the subject as the program is sent it. `state` is the last that it gave."""

    def __init__(
        self,
        subject: Subject,
        call: Call,
        ruleset: str | Json,
        gives_reasons: bool,
        known: KnownDifferences,
    ) -> None:
        self._subject, self._call, self._ruleset = subject, call, ruleset
        self._gives_reasons = gives_reasons
        self._always, self._after_deal = known.ignored(False), known.ignored(True)
        # For the step under way: the fields not looked at, and what its shuffle makes of others.
        self._ignored = self._always
        self._implied: Json = {}
        self._results: list[Any] = []
        self._save: Any = None
        self.state: Json = {}
        # The latest request, and the position in which it was sent.
        self._request: tuple[str, Json] = ("hello", {})
        self._position: Any = None

    def run(self, steps: Iterable[Step]) -> None:
        """Raises `Mismatch`, or whatever the call does, unless the steps pass."""
        for step in steps:
            self._ignored, self._implied = self._always, {}
            try:
                self._results.append(self._refusal(step) if step.error else self._result(step))
            except _Dealt:
                return
            if self._ignored != self._always:
                return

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
        is_state = METHODS[step.method].returns_state
        ignored = self._ignored if is_state or step.method == "view" else ()
        if is_state:
            self._check_state(result, without(ignored, {**self._implied, **step.expect}))
        elif step.expect and (found := list(differences(without(ignored, step.expect), result))):
            raise Mismatch("the result is not as expected", found)
        if found := list(unwanted(step.absent, result)):
            raise Mismatch("the result has fields that it must not have", found)
        result = without(ignored, result)
        if step.same_as:
            earlier = self._results[step.same_as - 1]
            if found := list(differences(earlier, result)) or list(differences(result, earlier)):
                raise Mismatch("the result must be the same as an earlier one", found)
        return result

    def _check_state(self, state: Any, expect: Json) -> None:
        wrong = list(state_differences(expect, state)) if isinstance(state, dict) else []
        if fault := faults(self._subject.rules, state, self._always):
            message, found = fault
            # The wrong fields come first: they often show the bug that broke the invariant.
            fields = {each.field for each in wrong}
            wrong += [each for each in found if each.field not in fields]
            raise Mismatch(message, wrong, could_be_ruling=False)
        if wrong:
            raise Mismatch("the result is not as expected", wrong)
        self.state = {field: state[field] for field in STATE if field in state}

    def _carry_out(self, step: Step) -> Any:
        if step.method == "moves":
            *earlier, last = step.params["moves"]
            for move in earlier:
                self._check_state(self._send("play", self._as_params(move)), {})
                if self._ignored != self._always:
                    raise _Dealt
                self._implied = {}
            return self._send("play", self._as_params(last))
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
        if self.state.get("over"):
            raise Mismatch(f"the game ended before the move {shown(move)}")
        rest, _, target = move.partition("@")
        card, _, choice = rest.partition(":")
        parts = {key: text for key, text in (("choice", choice), ("target", target)) if text}
        numbers = {key: n for key, text in parts.items() if (n := read_integer(text)) is not None}
        return {"seat": self.state.get("turn"), "card": card, **parts, **numbers}

    def _refusal(self, step: Step) -> Json:
        code = ILLEGAL_MOVE if METHODS[step.method].is_move else REFUSED
        wanted = f"error {code}" + (f" ({step.error})" if self._gives_reasons else "")
        try:
            self._send(step.method, step.params, is_faulty=True)
        except RpcError as error:
            if error.code == code and (not self._gives_reasons or _reasons(error) == [step.error]):
                return error.to_dict()
            found = [Difference("answer", wanted, _told(error))]
            message = "it was refused with the wrong code"
            raise Mismatch(message, found, could_be_ruling=error.code == code) from None
        raise Mismatch("it should have been refused", [Difference("answer", wanted, "a result")])

    def _send(self, method: str, params: Json, is_faulty: bool = False) -> Any:
        kind = METHODS[method]
        self._request = (method, params)
        self._position = params.get("position") if kind.starts_game else self.state or None
        if kind.takes_ruleset:
            params = {"ruleset": self._ruleset, **params}
        if method == "load" and "save" in (params := params or {"save": self._save}):
            params = {**params, "save": sendable_save(params["save"], keep_checksum=is_faulty)}
        result = self._call(method, params)
        if method == "save":
            self._save = result
        result = with_lists(result) if kind.returns_state else result
        if kind.is_move and not is_faulty:
            self._note_a_deal(method, params, result)
        return result

    def _note_a_deal(self, method: str, params: Json, state: Any) -> None:
        """A program need not count rounds, so this engine makes the move too, to see if it deals.

        With the program's own shuffle, it also finds the total that any turned-up cards make.
        """
        rules = self._subject.rules
        if self._after_deal == self._always and not rules.turn_up:
            return
        parts = (params.get("card"), params.get("choice"), params.get("target"))
        move = (FORFEIT, None, params.get("seat")) if method == "forfeit" else parts
        try:
            position = without({"over", "winners", *self._always}, self.state)
            order = [*chain(*state["hands"]), *state["discards"]] if rules.turn_up else None
            game = Game.at(rules, position, seed=0, shuffles=[order])
            before = game.round
            game.play(Move(*move), REFEREE)
        except (OnoError, TypeError, KeyError):  # What is wrong with the state is told elsewhere.
            return
        if game.round != before:
            self._ignored = self._after_deal
            if rules.turn_up and list(game.discards) == state["discards"]:
                self._implied = {"total": game.total}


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
