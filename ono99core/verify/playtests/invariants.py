"""The rows about the engine itself, as it plays this ruleset."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ...engine import Game, SetupError
from ...rules import FORFEIT
from ..clock import Clock, OutOfTime
from ..report import Result
from ..words import tell
from .expected import CHECKS, POINTS
from .playtest import Playtest
from .referee import INVARIANTS, Broken, Referee

if TYPE_CHECKING:
    from ..proofs.agreement import Scene
    from ..proofs.prover import Prover


def prove_invariants(playtest: Playtest, prover: "Prover", clock: Clock, effort: int) -> set[str]:
    """Those that are proved. Where the prover has a doubt, the referee watches the real move."""
    proved = set()
    if prover.table_fault:
        _play_out(playtest, prover.table_fault)
    for check in CHECKS if prover.knows_the_table else ():
        with suppress(OutOfTime), prover.within(clock.share(2 / 3), effort):
            if scene := prover.doubt(check):
                _play_out(playtest, scene)
            else:
                proved.add(check.name)
    return proved


def _play_out(playtest: Playtest, scene: "Scene") -> None:
    with suppress(Broken, SetupError):
        referee, move = (
            Referee(Game.at(playtest.rules, scene.position, 0), playtest.record),
            scene.move,
        )
        if move.card == FORFEIT and move.target is not None:
            referee.forfeit(move.target)
        elif move in referee.game.legal_moves():
            referee.play(move)


def invariant_rows(playtest: Playtest, proved: set[str]) -> list[Result]:
    names = [name for name in INVARIANTS if name != POINTS.name or playtest.rules.points]
    names += playtest.record.broken.keys() - names
    return [_row(playtest, name, name in proved) for name in names]


def _row(playtest: Playtest, name: str, is_proved: bool) -> Result:
    if broken := playtest.record.broken.get(name):
        detail = f"This is a fault in ono99core, not in the ruleset: {broken.reason}."
        # An engine that is broken may not get through its own game again.
        with suppress(Exception):
            detail += f" {tell(broken.game)}"
        return Result("invariant", name, "refuted", "witness", detail, witness=broken.game)
    if is_proved and not playtest.record.broken:
        return Result("invariant", name, "proved", "z3", INVARIANTS[name])
    if playtest.sightings and name in playtest.record.tested:
        return Result("invariant", name, "tested", "play", INVARIANTS[name])
    return Result("invariant", name, "unknown", "play", "The games stopped before this.")
