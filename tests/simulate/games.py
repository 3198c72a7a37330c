"""Rulesets and positions that the simulator's tests share."""

from random import Random

import ono99core as ono

SHIPPED = list(ono.shipped_rulesets())
CLASSIC = ono.load_rules("classic")

ENDLESS = ono.parse_rules("""
name: endless
players: {min: 2, max: 4}
hand_size: 1
total: {limit: 5}
cards:
  hold: {count: 6, effects: []}
""")

# Whoever moves first wins.
FIRST_WINS = ono.parse_rules("""
name: first wins
players: {min: 2, max: 4}
hand_size: 1
total: {limit: 5}
cards:
  trump: {count: 5, effects: [win]}
""")

# As large as the language allows, in every way that bears on play.
HUGE = ono.parse_rules(
    """
name: huge
players: {min: 2, max: 50}
hand_size: 100
total: {limit: 1000}
tokens: {start: 1}
cards:
  aim: {count: 50, choices: {min: 1, max: 1000}, effects: [add: choice, pick_next]}
  any: {count: 50, choices: {min: 1, max: 1000}, effects: [add: choice + copies]}
"""
    + "".join(f"  c{n}: {{count: 50, effects: [add: {n}]}}\n" for n in range(198))
)


def view_at(hand, total, rules=CLASSIC, others=(("2", "3", "4", "5"),), **position):
    game = ono.Game.at(rules, {"hands": [hand, *others], "total": total, **position}, seed=1)
    return game.view(0)


class _Undecided(Random):
    def choice(self, options):
        return list(options)


def options_of(bot, view):
    """The moves among which a bot that ends by drawing lots would draw."""
    return bot(view, _Undecided())
