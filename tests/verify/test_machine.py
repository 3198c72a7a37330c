"""The state machine and the strategies, used as an embedder would."""

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant

import ono99core as ono
from ono99core.rules import EFFECTS, Action, all_effects
from ono99core.verify import GameMachine
from ono99core.verify.strategies import games, rulesets
from tests.support import CLASSIC


class ShippedGames(GameMachine):
    ruleset = st.sampled_from([ono.load_rules(name) for name in ono.shipped_rulesets()])

    @invariant()
    def the_mover_holds_a_card(self):
        assert self.game.over or self.game.hands[self.game.turn]


TestShippedGames = ShippedGames.TestCase
TestGeneratedRulesets = GameMachine.TestCase


def test_generated_rulesets_mix_every_effect():
    seen = set()

    @settings(max_examples=200)
    @given(rulesets())
    def collect(rules):
        seen.update(e.name if isinstance(e, Action) else "if" for e in all_effects(rules))

    collect()
    assert seen == {*EFFECTS, "if"}


@given(games(CLASSIC, max_moves=9, forfeits=False))
def test_generated_games_keep_to_what_was_asked(game):
    assert game.rules is CLASSIC
    assert game.move_number <= 9
    assert not any(move.card == "forfeit" for move in game.moves)
