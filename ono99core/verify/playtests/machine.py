"""A Hypothesis state machine that plays any ruleset, and checks the invariants as it goes."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from ...rules import Ruleset
from ..strategies import rulesets
from . import playtest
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
            playtest.play(self._referee, pick)

    @precondition(lambda self: not self.game.over and self.game.move_number > 0)
    @rule(pick=_PICK)
    def forfeit(self, pick: int) -> None:
        playtest.forfeit(self._referee, pick)

    @rule(pick=_PICK, choice=st.none() | _PICK, seat=st.none() | st.integers(0, 8))
    def play_illegally(self, pick: int, choice: int | None, seat: int | None) -> None:
        playtest.play_illegally(self._referee, pick, choice, seat)

    @rule(pick=_PICK)
    def play_nonsense(self, pick: int) -> None:
        playtest.play_nonsense(self._referee, pick)

    @rule(pick=_PICK)
    def look(self, pick: int) -> None:
        playtest.look(self._referee, pick)

    @rule()
    def save(self) -> None:
        self._referee.check_save()
