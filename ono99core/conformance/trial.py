"""One case on one program: sends each step, and stops at the first that goes wrong."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from ..common import OnoError, read_integer
from ..engine import Game, Outcome
from ..protocol import ILLEGAL_MOVE, REFUSED, RpcError
from ..rules import STUCK
from .casefile import MAKES_MOVE, RETURNS_STATE, STARTS_GAME, Step
from .cases import Case, Subject
from .failure import Failure
from .known import AFTER_DEAL, MOVES, KnownDifferences
from .program import ProgramError
from .recorder import Request
from .session import Session
from .states import (
    STATE,
    Difference,
    Json,
    differences,
    fault_in,
    shown,
    state_differences,
    unwanted,
    with_lists,
    without,
)

_MOST_DIFFERENCES = 20
_OUTLAST_A_DEAL = ("tokens", "points", "players_in", "over", "winners")
# One wrong field tends to bring about those after it.
_NEAREST_THE_CAUSE = ("total", *_OUTLAST_A_DEAL, "sitting_out", "direction", "owed", "turn")
_CHOSEN_AT_A_DEAL = {"turn": "turn", "starter": "turn", "direction": "direction"}
_NOT_AS_EXPECTED = "the result is not as expected"


class _OwnChoice(Exception):
    """A deal came where the program makes a choice of its own, so what follows cannot be known."""


class _Twin(NamedTuple):
    """This engine's game after the latest request, from the state that the program gave before."""

    game: Game | None = None
    dealt: bool = False
    outcome: Outcome | None = None


def attempt(session: Session, case: Case, *also_ignored: str) -> Failure | None:
    return Trial(session, case._subject, case.basic, *also_ignored).run(case._steps)


class Trial:
    """`state` is the last that the program gave."""

    def __init__(self, session: Session, subject: Subject, basic: bool, *also_ignored: str) -> None:
        session.greet()
        self._session, self._subject = session, subject
        self._ruleset = session.as_param(subject, basic)
        known = session.known + KnownDifferences(also_ignored)
        self._always, self._after_deal = known.ignored(False), known.ignored(True)
        self._ignored = self._always  # Or the other, once a move has dealt.
        self._results: list[Any] = []
        self._save: Any = None
        self.state: Json = {}
        self._requests: list[Request] = []
        self._position: Any = None  # In which the latest request was sent.

    def run(self, steps: Iterable[Step]) -> Failure | None:
        """It ends early at a deal where the program makes a choice of its own."""
        self._ignored = self._always
        try:
            with suppress(_OwnChoice):
                for step in steps:
                    check = self._refusal if step.checks.error else self._result
                    self._results.append(check(step))
        except Failure as failure:
            return self._in_context(failure)
        except ProgramError as error:
            symptom = f"the program breaks down at '{self._requests[-1].method}'"
            return self._in_context(Failure(str(error), [], [symptom], could_be_ruling=False))
        return None

    def _in_context(self, failure: Failure) -> Failure:
        (_, dealt, outcome), program = self._twin(), self._session.program
        method, found = self._requests[-1].method, failure.differences
        symptoms = failure.symptoms or [f"'{each.source}' is wrong in '{method}'" for each in found]
        return replace(
            failure,
            message=failure.message + (program.fresh_stderr() if program else ""),
            differences=tuple(found[:_MOST_DIFFERENCES]),
            symptoms=tuple(dict.fromkeys(symptoms)),
            excuses=tuple(dict.fromkeys(failure.excuses)),
            position=self._position,
            requests=tuple(self._requests),
            dealt=dealt,
            outcome=outcome,
        )

    def _result(self, step: Step) -> Any:
        try:
            result = self._carry_out(step)
        except RpcError as error:
            raise self._unexpected(error) from None
        is_state = step.method in RETURNS_STATE
        if is_state:
            self._check_state(result, step.checks.expect)
        ignored = self._ignored if is_state or step.method == "view" else ()
        expect = {} if is_state else without(ignored, step.checks.expect)
        if expect and (found := list(differences(expect, result))):
            raise Failure(_NOT_AS_EXPECTED, found)
        if found := list(unwanted(step.checks.absent, result)):
            raise Failure("the result has fields that it must not have", found)
        result = without(ignored, result)
        if step.checks.same_as:
            earlier = self._results[step.checks.same_as - 1]
            if found := list(differences(earlier, result)) or list(differences(result, earlier)):
                raise Failure("the result must be the same as an earlier one", found)
        return result

    def _carry_out(self, step: Step) -> Any:
        if step.method == "moves":
            *earlier, last = step.params["moves"]
            for move in earlier:
                self._check_state(self._send("play", self._as_params(move)), {})
            return self._send("play", self._as_params(last))
        try:
            return self._send(step.method, step.params)
        except RpcError as error:
            if step.checks.or_stuck and error.code == ILLEGAL_MOVE:
                with suppress(RpcError):
                    return self._send("play", {"seat": step.params.get("seat"), "card": STUCK})
                self._requests.pop()
            raise

    def _as_params(self, move: str) -> Json:
        if self.state.get("over"):
            message = f"the game ended before the move {shown(move)}"
            raise Failure(message, [], ["'over' is wrong"])
        rest, _, target = move.partition("@")
        card, _, choice = rest.partition(":")
        parts = {key: text for key, text in (("choice", choice), ("target", target)) if text}
        numbers = {key: n for key, text in parts.items() if (n := read_integer(text)) is not None}
        return {"seat": self.state.get("turn"), "card": card, **parts, **numbers}

    def _send(self, method: str, params: Json) -> Any:
        if self._ignored != self._always:
            raise _OwnChoice
        if method in STARTS_GAME:
            self._requests.clear()
        self._requests.append(Request(method, params))
        self._position = params.get("position") if method in STARTS_GAME else self.state or None
        if method in ("check", "setup", "new_game"):
            params = {"ruleset": self._ruleset, **params}
        elif method == "load" and not params:
            params = {"save": self._save}
        result = self._session.ask(method, params)
        if method == "save":
            self._save = result
        return with_lists(result) if method in RETURNS_STATE else result

    # Errors

    def _unexpected(self, error: RpcError) -> Failure:
        method, params = self._requests[-1]
        is_refusal, move, outcome = error.code == ILLEGAL_MOVE, None, self._twin().outcome
        if is_refusal and outcome and outcome.bust:
            move = STUCK if params.get("card") == STUCK else "bust"
        symptom = "a legal move is refused" if is_refusal else f"'{method}' gets error {error.code}"
        return Failure(
            "it answered with an error",
            [Difference("answer", "a result", _told(error))],
            [symptom],
            excuses=[f"move:{move}"] if move else [],
            # A program may refuse a position that its own rulings never lead to.
            could_be_ruling=is_refusal or method in STARTS_GAME,
        )

    def _refusal(self, step: Step) -> Json:
        is_move, reason = step.method in MAKES_MOVE, step.checks.error
        code = ILLEGAL_MOVE if is_move else REFUSED
        gives_reasons = "errors" in self._session.features
        wanted = f"error {code}" + (f" ({reason})" if gives_reasons else "")
        try:
            self._send(step.method, step.params)
        except RpcError as error:
            if error.code == code and (not gives_reasons or _reasons(error) == [reason]):
                return error.to_dict()
            raise Failure(
                "it was refused with the wrong code",
                [Difference("answer", wanted, _told(error))],
                [f"'{step.method}' is refused with the wrong code"],
                could_be_ruling=error.code == code,
            ) from None
        raise Failure(
            "it should have been refused",
            [Difference("answer", wanted, "a result")],
            [f"'{step.method}' accepts what it must refuse as {reason}"],
            excuses=[f"move:{reason}"] if is_move and reason in MOVES else [],
        )

    # States

    def _check_state(self, state: Any, expect: Json) -> None:
        wrong = []
        if isinstance(state, dict):
            expect = {**self._implied(state), **expect}
            wrong = list(state_differences(without(self._ignored, expect), state))
        fault = fault_in(self._subject.rules, state, self._always)
        if not (fault or wrong):
            self.state = {field: state[field] for field in STATE if field in state}
            return
        twin = self._twin()
        excuses = {each.source: _excuse(each.source, state, twin.dealt) for each in wrong}
        unexplained = [source for source, excuse in excuses.items() if not excuse]
        symptoms = [_symptom(source, twin.dealt) for source in sorted(unexplained, key=_distance)]
        words = [] if unexplained else list(filter(None, excuses.values()))
        if not fault:
            words = [f"move:{STUCK}"] if _went_past_stuck(twin, state) else words
            raise Failure(_NOT_AS_EXPECTED, wrong, symptoms, excuses=words)
        # The wrong fields come first: they often show the bug that made the state impossible.
        fields = {each.field for each in wrong}
        wrong += [each for each in fault.differences if each.field not in fields]
        words = (words or fault.left_out) if fault.left_out and not unexplained else []
        symptoms.append(fault.message)
        raise Failure(fault.message, wrong, symptoms, excuses=words, could_be_ruling=False)

    def _implied(self, state: Json) -> Json:
        """What follows from the request, and from the program's own shuffle, in any case."""
        method, params = self._requests[-1]
        if method == "setup":
            return {f"{pile}_size": len(params["position"][pile]) for pile in ("stock", "discards")}
        rules, implied = self._subject.rules, {}
        is_random = rules.next_starter == "random"
        if self._after_deal == self._always and not (rules.turn_up or is_random):
            return {}
        order = None
        with suppress(TypeError, KeyError):  # What is wrong with the state is told elsewhere.
            order = [*chain(*state["hands"]), *state["discards"]] if rules.turn_up else None
        game, dealt, _ = self._twin(order)
        if game and dealt:
            self._ignored = self._after_deal
            if is_random and "starter" in state and not game.over:
                implied["starter"] = state.get("turn")
            if order and list(game.discards) == state["discards"]:
                implied["total"] = game.total
        return implied

    def _twin(self, order: list[Any] | None = None) -> _Twin:
        """A program need not count rounds or tell of a bust, so this engine makes the move too."""
        first, latest = self._requests[0].params, self._requests[-1]
        if latest.method not in ("setup", "play", "forfeit"):
            return _Twin()
        try:
            position = without({"over", "winners", *self._always}, self._position)
            position = {"round": first.get("position", {}).get("round"), **position}
            game = Game.at(self._subject.rules, position, seed=0, shuffles=[order])
            if latest.method == "setup":
                return _Twin(game)
            before = game.round
            outcome = game.preview(latest.move) if latest.method == "play" else None
            game.play(latest.move, latest.params["seat"])
        except (OnoError, TypeError, KeyError, AttributeError):
            return _Twin()
        return _Twin(game, game.round != before, outcome)


def _excuse(field: str, state: Json, dealt: bool) -> str | None:
    """What to ignore, if a program could well have this field so by choice."""
    if field in ("stock", "discards") or not (field in state or state.get("over")):
        return field
    if dealt and field in _CHOSEN_AT_A_DEAL:
        return f"{_CHOSEN_AT_A_DEAL[field]}:{AFTER_DEAL}"
    return None


def _distance(field: str) -> int:
    return (*_NEAREST_THE_CAUSE, field).index(field)


def _symptom(field: str, dealt: bool) -> str:
    if field in ("tokens", "players_in"):  # The last token's loss shows in the one or the other.
        return "'tokens' or 'players_in' is wrong"
    when = " after a deal" if dealt and field not in _OUTLAST_A_DEAL else ""
    return f"'{field}' is wrong{when}"


def _went_past_stuck(twin: _Twin, state: Json) -> bool:
    """Whether the state is as it would be had the program played `stuck` for the next player."""
    if twin.game is None or twin.game.legal_moves() != (STUCK,):
        return False
    game = twin.game.copy()
    for _ in range(game.players):
        if game.legal_moves() == (STUCK,):
            game.play(STUCK)
    fields = ["tokens", "total", *(["turn"] if game.round == twin.game.round else [])]
    position = game.position()
    expect = {"over": True} if game.over else {field: position[field] for field in fields}
    return not any(state_differences(expect, state))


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
