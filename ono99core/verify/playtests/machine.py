"""A Hypothesis state machine that plays any ruleset, and checks the invariants as it goes."""

from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from ...rules import Ruleset
from ..strategies import rulesets
from .referee import Record, Referee

# A number picks from whatever list there is by then, so a step stays valid while others shrink.
_PICK = st.integers(0, 9_999)


class GameMachine(RuleBasedStateMachine):
    """Plays games of `ruleset` at every table size, with forfeits and illegal moves among them.

    Subclass it, and set `ruleset` to a ruleset or a strategy for one; the default is `rulesets()`.
    Your own `@invariant()` and `@rule()` methods can read `self.game`.
    """

    ruleset: Ruleset | st.SearchStrategy[Ruleset] = rulesets()

    @initialize(data=st.data(), seed=st.integers(0, 2**32))
    def deal(self, data: st.DataObject, seed: int) -> None:
        source = self.ruleset
        rules = source if isinstance(source, Ruleset) else data.draw(source, "ruleset")
        players = data.draw(st.sampled_from(rules.table_sizes), "players")
        self._referee = Referee.of_a_deal(rules, players, seed, Record())
        self.game = self._referee.game

    @precondition(lambda self: not self.game.over)
    @rule(picks=st.lists(_PICK, min_size=1, max_size=12))
    def play(self, picks: list[int]) -> None:
        for pick in picks:
            if moves := self.game.legal_moves():
                self._referee.play(moves[pick % len(moves)])

    @precondition(lambda self: self.game.move_number > 0)
    @rule(seed=_PICK)
    def meddle(self, seed: int) -> None:
        self._referee.meddle(Random(seed))

    @rule()
    def save(self) -> None:
        self._referee.check_save()
