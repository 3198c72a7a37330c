"""What `verify` found: a row for each check."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from ..engine import Game

Verdict = Literal["proved", "refuted", "tested", "vacuous", "unknown"]
Kind = Literal["invariant", "claim", "termination", "advice"]

ROUND_CAN_END = "round-can-end"
ROUND_IS_BOUNDED = "round-is-bounded"
GAME_ENDS = "game-ends"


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

    def fails(self, strict: bool = False) -> bool:
        """Whether this row fails its ruleset. With `strict`, a claim must be proved."""
        if self.kind == "claim":
            return self.verdict != "proved" if strict else self.verdict in ("refuted", "vacuous")
        informs = self.kind == "advice" or self.name in (ROUND_IS_BOUNDED, GAME_ENDS)
        return self.verdict == "refuted" and not informs

    def to_dict(self) -> dict[str, Any]:
        """The row as JSON data, less the fields that do not apply."""
        row = {name: getattr(self, name) for name in self.__slots__}
        row["witness"] = self.witness and json.loads(self.witness.to_json())
        return {name: value for name, value in row.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Report:
    """`notes` say what held the checks back, such as a missing Z3 or a spent budget."""

    ruleset: str
    results: tuple[Result, ...]
    notes: tuple[str, ...] = ()

    def passed(self, strict: bool = False) -> bool:
        """False if an invariant, a claim or `round-can-end` is refuted, or a claim is vacuous.

        With `strict`, also if any claim is not proved.
        """
        return not any(result.fails(strict) for result in self.results)

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON data. Each witness is a save."""
        results = [result.to_dict() for result in self.results]
        return {"ruleset": self.ruleset, "results": results, "notes": list(self.notes)}
