"""The rows about the engine itself, as it plays this ruleset."""

from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING

from ...common import counted
from ...engine import lowest_total, settle_tokens
from ...rules import Ruleset
from ..clock import OutOfTime
from ..report import Result
from ..words import tell
from .playtest import Playtest
from .referee import INVARIANTS, TOTAL, tokens_after

if TYPE_CHECKING:
    from ..proofs.prover import Prover

_TOKEN_RULE = "token-rule"


def check_invariants(playtest: Playtest, prover: "Prover | None") -> list[Result]:
    rows = {name: _tested(playtest, name) for name in INVARIANTS}
    if prover:
        with suppress(OutOfTime):
            low, high = lowest_total(playtest.rules), playtest.rules.total.limit
            if prover.rules_out(lambda move: not low <= move["total"] <= high):
                rows[TOTAL] = Result("invariant", TOTAL, "proved", "z3", INVARIANTS[TOTAL])
    return [*rows.values(), _token_rule(playtest.rules, prover)]


def _tested(playtest: Playtest, name: str) -> Result:
    if broken := playtest.record.broken.get(name):
        detail = f"This is a fault in ono99core, not in the ruleset: {broken.reason}."
        # An engine that is broken may not get through its own game again.
        with suppress(Exception):
            detail += f" {tell(broken.game)}"
        return Result("invariant", name, "refuted", "play", detail, witness=broken.game)
    if playtest.sightings and name in playtest.record.tested:
        return Result("invariant", name, "tested", "play", INVARIANTS[name])
    return Result("invariant", name, "unknown", "play", "The games stopped before this.")


def _token_rule(rules: Ruleset, prover: "Prover | None") -> Result:
    """Holds the kernel's token rule against the language's wording, for any number of tokens."""
    rule = rules.tokens

    def agrees(tokens: int, gained: int, lost: int, eliminate: int, last: int) -> bool:
        if min(tokens, gained, lost) < 0 or (rule.max is not None and tokens > rule.max):
            return True
        asked = (rule, tokens, gained, lost, bool(eliminate), bool(last))
        return settle_tokens(*asked) == tokens_after(*asked)

    cases: list[tuple[int, ...]] = list(product(range(5), range(3), range(5), range(2), range(2)))
    is_proved = False
    if prover:
        with suppress(OutOfTime):
            found = prover.counterexample(agrees, arguments=5)
            cases += [found] if found else []
            is_proved = found is None
    if wrong := next((case for case in cases if not agrees(*case)), None):
        tokens, gained, lost = (counted(number, "token") for number in wrong[:3])
        detail = f"it mistreats a player who has {tokens}, gains {gained} and loses {lost}"
        detail = f"This is a fault in ono99core, not in the ruleset: {detail}."
        return Result("invariant", _TOKEN_RULE, "refuted", "cases", detail)
    detail = "Gains, losses and eliminations follow the 'tokens' settings."
    if is_proved:
        return Result("invariant", _TOKEN_RULE, "proved", "z3", detail)
    return Result("invariant", _TOKEN_RULE, "tested", "cases", detail)
