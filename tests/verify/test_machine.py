"""The state machine and the strategies, used as an embedder would."""

from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import invariant

import ono99core as ono
from ono99core.verify import GameMachine
from ono99core.verify.strategies import games
from tests.support import CLASSIC


class ShippedGames(GameMachine):
    ruleset = st.sampled_from([ono.load_rules(name) for name in ono.shipped_rulesets()])

    @invariant()
    def the_mover_holds_a_card(self):
        assert self.game.over or self.game.hands[self.game.turn]


TestShippedGames = ShippedGames.TestCase
TestGeneratedRulesets = GameMachine.TestCase


@given(games(CLASSIC, max_moves=9, forfeits=False))
def test_generated_games_keep_to_what_was_asked(game):
    assert game.rules is CLASSIC
    assert game.move_number <= 9
    assert not any(move.card == "forfeit" for move in game.moves)
