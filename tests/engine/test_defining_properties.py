"""The two properties that define O'NO 99 here. They use only the public API, as yours can."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono

CLASSIC = ono.load_rules("classic")


@given(players=st.integers(2, 8), seed=st.integers(), rng=st.randoms(use_true_random=True))
def test_the_same_54_cards_are_always_on_the_table(players, seed, rng):
    game = ono.Game(CLASSIC, players, seed)
    while not game.over:
        game.play(rng.choice(game.legal_moves()))

        cards = [*game.stock, *game.discards, *(card for hand in game.hands for card in hand)]
        assert len(cards) == 54
        assert Counter(cards) == Counter(CLASSIC.deck)


@given(
    two_left=st.sets(st.integers(0, 7), min_size=2, max_size=2),
    total=st.integers(-50, 99),
    direction=st.sampled_from([1, -1]),
    owed=st.integers(1, 2),
)
def test_reverse_is_a_hold_when_two_players_are_left(two_left, total, direction, owed):
    position = {
        "hands": [["reverse", "hold"] if seat in two_left else [] for seat in range(8)],
        "players_in": sorted(two_left),
        "total": total,
        "direction": direction,
        "owed": owed,
    }

    def after(card):
        game = ono.Game.at(CLASSIC, position)
        game.play(card)
        return game.turn, game.owed, game.direction, game.total, game.tokens

    assert after("reverse") == after("hold")
