import pytest

import ono99core as ono
from ono99core.simulate import simulate
from tests.simulate.games import ENDLESS

# Each card does the same, and the game is over in a few moves.
ALIKE = """
players: {min: 2, max: 6}
hand_size: 2
total: {limit: 6}
bust: {effects: [%s]}
cards:
  a: {count: 1, choices: [1, 2, 3], effects: [add: choice]}
  b: {count: 2, choices: [1, 2, 3], effects: [add: choice]}
  c: {count: 5, choices: [1, 2, 3], effects: [add: choice]}
  d: {count: 12, choices: [1, 2, 3], effects: [add: choice]}
"""


def figures(rules, **options):
    run = simulate(rules, **{"games": 3000, "seed": 1, "path": "compiled"} | options)
    return {card.name: card for card in run.cards}


def test_planted_cards_are_found_strong_weak_and_dead():
    cards = figures(
        ono.parse_rules("""
            extends: classic
            tokens: {start: 0}
            cards:
              gift: {count: 1, effects: [gain: 2]}
              brick: {count: 2, playable_if: total > 1000, effects: []}
        """),
        bots="greedy",
        games=8000,
    )
    assert cards["gift"].beyond_chance
    assert cards["gift"].dealt_win_share.low > 0.4
    assert cards["brick"].beyond_chance
    assert cards["brick"].dealt_win_share.high < cards["brick"].fair == 0.25
    assert [name for name, card in cards.items() if card.dead] == ["brick"]
    assert (cards["brick"].plays_per_game, cards["brick"].moves_held) == (0, None)
    assert cards["gift"].moves_held == 1  # It is played at the first chance.
    assert cards["hold"].moves_held > cards["10"].moves_held


@pytest.mark.parametrize("bust", ["eliminate", "eliminate, end_game"], ids=["one", "several"])
def test_equal_cards_are_flagged_no_more_often_than_the_risk(bust):
    rules, runs = ono.parse_rules(ALIKE % bust), 120
    found = [figures(rules, games=150, seed=seed, bots="safe").values() for seed in range(runs)]
    # At a true risk of 5%, more than 13 of 120 happens once in 400 times.
    assert sum(any(card.beyond_chance for card in cards) for cards in found) <= 13
    shares = [card.dealt_win_share for cards in found for card in cards]
    assert 0.92 < sum(each.low <= 0.25 <= each.high for each in shares) / len(shares) < 0.98


def test_a_card_that_wins_at_once_gives_its_holder_every_game():
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        total: {limit: 1}
        cards: {trump: {count: 1, effects: [win]}, dud: {count: 2, effects: []}}
    """)
    share = figures(rules, games=300)["trump"].dealt_win_share
    assert 0.97 < share.low < share.value == share.high == 1


def test_with_no_finished_game_no_card_has_a_share():
    (card,) = figures(ENDLESS, games=40, max_moves=5).values()
    assert (card.dealt_win_share.value, card.beyond_chance, card.plays_per_game) == (None, False, 5)
