"""A Hypothesis state machine that plays any ruleset, and checks the invariants as it goes."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from ...engine import Move
from ...rules import FORFEIT, STUCK, Ruleset
from ..facts import choices_of
from ..strategies import rulesets
from .referee import Record, Referee

# A number picks from whatever list there is by then, so a step stays valid while others shrink.
_PICK = st.integers(0, 9_999)
_GARBLED = ("", " ", "@", ":", "a:b:c", FORFEIT, f"{FORFEIT}@-1", f"{STUCK}@0", "\x00")


class GameMachine(RuleBasedStateMachine):
    """Plays games of `ruleset` at every table size, with forfeits and illegal moves among them.

    Subclass it, and set `ruleset` to a ruleset or a strategy for one; the default is `rulesets()`.
    Your own `@invariant()` and `@rule()` methods can read `self.game`.
    """

    ruleset: Ruleset | st.SearchStrategy[Ruleset] = rulesets()
    _record: Record | None = None

    @initialize(data=st.data(), seed=st.integers(0, 2**32))
    def deal(self, data: st.DataObject, seed: int) -> None:
        source = self.ruleset
        rules = source if isinstance(source, Ruleset) else data.draw(source, "ruleset")
        players = data.draw(st.integers(rules.players.min, rules.players.max), "players")
        self._referee = Referee(rules, players, seed, self._record or Record())
        self.game = self._referee.game

    @precondition(lambda self: not self.game.over)
    @rule(picks=st.lists(_PICK, min_size=1, max_size=12))
    def play(self, picks: list[int]) -> None:
        for pick in picks:
            if moves := self.game.legal_moves():
                self._referee.play(moves[pick % len(moves)])

    @precondition(lambda self: not self.game.over and self.game.move_number > 0)
    @rule(pick=_PICK)
    def forfeit(self, pick: int) -> None:
        self._referee.forfeit(self.game.players_in[pick % len(self.game.players_in)])

    @rule(pick=_PICK, choice=st.none() | _PICK, seat=st.none() | st.integers(0, 8))
    def play_illegally(self, pick: int, choice: int | None, seat: int | None) -> None:
        """Any card with any choice and target; if that is legal, it comes from the wrong seat."""
        game, cards = self.game, self.game.rules.cards
        card = cards[pick % len(cards)]
        choices = (*choices_of(card), 1_000_001)
        move = Move(card.name, None if choice is None else choices[choice % len(choices)], seat)
        mover = game.turn or 0
        if move in game.legal_moves():
            self._referee.refuse(move, (mover + 1) % game.players)
            self._referee.refuse(move, None)
            self._referee.refuse(move, mover, game.move_number + 1)
        else:
            self._referee.refuse(move, mover)

    @rule(text=st.sampled_from((STUCK, *_GARBLED)))
    def play_nonsense(self, text: str) -> None:
        if text not in self.game.legal_moves():
            self._referee.refuse(text, self.game.turn or 0)

    @rule(pick=_PICK)
    def look(self, pick: int) -> None:
        viewers = (None, *range(self.game.players))
        self._referee.check_view(viewers[pick % len(viewers)])

    @rule()
    def save(self) -> None:
        self._referee.check_save()
