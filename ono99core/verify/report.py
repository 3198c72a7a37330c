"""What `verify` found: a row for each check."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from ..engine import Game

Verdict = Literal["proved", "refuted", "tested", "vacuous", "unknown"]
Answer = Literal["passed", "failed", "undecided"]
Kind = Literal["invariant", "claim", "termination", "advice"]

ROUND_CAN_END = "round-can-end"
ROUND_IS_BOUNDED = "round-is-bounded"
GAME_ENDS = "game-ends"
_ONLY_INFORM = (ROUND_IS_BOUNDED, GAME_ENDS)


def as_a_witness(game: Game, of: str) -> Game:
    """A copy that `ono99 replay` shows in full, and that a later witness may replace."""
    game = game.copy()
    game.notes = {"witness": of}
    return game


@dataclass(frozen=True, slots=True)
class Result:
    """One check. `detail` says in words what the verdict rests on.

    `players` is the number of players, for the rows about termination, and `bound` the most moves
    that a round or the game can last. `witness` is a real game, whose last move shows the point.
    """

    kind: Kind
    name: str
    verdict: Verdict
    method: str
    detail: str
    players: int | None = None
    bound: int | None = None
    witness: Game | None = None

    def __post_init__(self) -> None:
        if self.witness:
            object.__setattr__(self, "witness", as_a_witness(self.witness, self.name))

    def fails(self, strict: bool = False) -> bool:
        """Whether this row fails its ruleset. With `strict`, so do advice and an unproved claim."""
        if self.kind == "advice":
            return strict
        if self.kind == "claim":
            return self.verdict != "proved" if strict else self.verdict in ("refuted", "vacuous")
        return self.verdict == "refuted" and self.name not in _ONLY_INFORM

    @property
    def is_undecided(self) -> bool:
        """Whether this row keeps its ruleset from passing, though nothing is known against it."""
        if self.kind == "claim":
            return self.verdict in ("unknown", "tested")
        return self.verdict == "unknown" and self.kind != "advice" and self.name not in _ONLY_INFORM

    def to_dict(self) -> dict[str, Any]:
        """The row as JSON data, less the fields that do not apply."""
        row = {name: getattr(self, name) for name in self.__slots__}
        row["witness"] = self.witness and json.loads(self.witness.to_json())
        return {name: value for name, value in row.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Report:
    """`notes` say what held the checks back, such as a missing Z3 or a spent budget.

    A run that was stopped is not `is_whole`.
    """

    ruleset: str
    results: tuple[Result, ...]
    notes: tuple[str, ...] = ()
    is_whole: bool = True

    def answer(self, strict: bool = False) -> Answer:
        """Failed if any row `fails`, and otherwise undecided if any row `is_undecided`."""
        if any(result.fails(strict) for result in self.results):
            return "failed"
        is_open = not self.is_whole or any(result.is_undecided for result in self.results)
        return "undecided" if is_open else "passed"

    def passed(self, strict: bool = False) -> bool:
        """Whether every claim is proved, and the game is not known or feared to get stuck."""
        return self.answer(strict) == "passed"

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON data. Each witness is a save."""
        results = [result.to_dict() for result in self.results]
        return {"ruleset": self.ruleset, "results": results, "notes": list(self.notes)}
