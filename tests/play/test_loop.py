"""The loop: its bots against those given a view, its counts against events, and its two forms."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.engine import cache, table_of
from ono99core.play import Playout, SimpleBot, Watcher
from ono99core.simulate import compare, get_bot, simulate
from ono99core.verify.strategies import games, rulesets
from tests.simulate.games import CLASSIC, SHIPPED, options_of
from tests.support import needs_compiled

ALL_BOTS = ("random", "safe", "greedy")


def picks(game, bot, times):
    for seed in range(times):
        playout = Playout(game, seed)
        playout.play([bot], 1)
        yield playout.moves[0]


def options(game, bot):
    return set(options_of(get_bot(bot), game.view(game.turn)))


@given(games(rulesets(format=3)).filter(lambda game: not game.over), st.sampled_from(ALL_BOTS))
def test_a_bot_has_the_same_options_at_the_table_as_from_a_view(game, bot):
    wanted = options(game, bot)
    assert set(picks(game, bot, 25 * len(wanted))) == wanted


@pytest.mark.parametrize("bot", ALL_BOTS)
def test_a_bot_is_even_among_its_options(bot):
    # Copies, choices and targets all differ in number, so that no weighting by card would pass.
    rules = ono.parse_rules("""
        players: {min: 4, max: 4}
        hand_size: 7
        total: {limit: 0}
        cards:
          common: {count: 30, effects: []}
          aim: {count: 12, effects: [pick_next]}
          either: {count: 12, choices: [1, 2, 3], effects: [{if: choice == 2, then: [pick_next]}]}
          rare: {count: 6, effects: []}
    """)
    hand = ["common"] * 3 + ["aim"] * 2 + ["either", "rare"]
    game = ono.Game.at(rules, {"hands": [hand, *[["common"]] * 3]})
    wanted, seen = options(game, bot), Counter(picks(game, bot, 5000))
    assert len(wanted) == 10
    chi_square = sum((seen[move] - 500) ** 2 / 500 for move in wanted)
    assert chi_square < 27.9  # With 9 degrees of freedom, chance passes this once in a thousand.


def test_safe_is_even_among_the_moves_that_cost_nothing():
    hands = [["2", "3", "4", "5", "76"], ["2"]]
    game = ono.Game.at(ono.load_rules("lobo-77"), {"hands": hands, "total": 7})
    seen = Counter(picks(game, "safe", 1500))
    assert set(seen) == {"2", "3", "5"}
    assert sum((count - 500) ** 2 / 500 for count in seen.values()) < 13.8


def test_the_best_choice_may_change_with_the_total():
    rules = ono.parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 1
        total: {limit: 99}
        cards:
          both:
            count: 20
            choices: [up, half]
            effects: [{if: choice == 'up', then: [add: 10], else: [set: 50]}]
    """)
    for total, move in ((0, "both:half"), (41, "both:up"), (39, "both:half")):
        game = ono.Game.at(rules, {"hands": [["both"]] * 2, "total": total})
        assert set(picks(game, "greedy", 5)) == {move}


@pytest.mark.parametrize("name", SHIPPED)
def test_a_game_replays_what_was_played_out(name):
    playout = Playout.dealt(ono.load_rules(name), 4, name)
    for _ in range(2):
        assert not playout.play(ALL_BOTS, 100)
        game, table = playout.game(), playout.table
        assert game.hands == tuple(table.names_of(seat.hand) for seat in table.seats)
        assert (game.total, game.over, game.moves) == (table.total, table.over, (*playout.moves,))
    assert table_of(game) is not table


def test_a_watcher_stops_the_play_and_a_bot_can_be_made_to_order():
    class AtFifty(Watcher):
        def before(self, table, option, target):
            self.expected = option.move.outcome_at(table.total).total

        def after(self, table):
            assert table.total == self.expected
            return table.total >= 50

    def play(weight):
        playout = Playout.dealt(CLASSIC, 4, 1)
        assert playout.play([SimpleBot("mine", lambda *_: 0, weight)], 1000, AtFifty())
        assert playout.game().total >= 50
        return len(playout.moves)

    assert play(1) < play(-1)


@pytest.mark.parametrize("name", ["classic", "ninety-eight", "hundert", "boom-o"])
def test_what_is_counted_is_what_the_views_show(name):
    views, moves = [], []

    def bot(view, rng):
        views.append(view)
        moves.append(get_bot("safe")(view, rng))
        return moves[-1]

    run = simulate(name, games=1, bots=bot, seed=1)
    busts = [m.card for view, m in zip(views, moves, strict=True) if view.preview(m).bust]
    plays, held = Counter(m.card for m in moves), Counter(c for view in views for c in view.hand)
    shrank = [a.round == b.round and len(b.discards) < len(a.discards) for a, b in pairwise(views)]
    lengths = Counter(Counter(view.round for view in views).values())
    assert (run.moves, run.busts_by_card) == (len(moves), Counter(busts))
    assert (dict(run.round_length.histogram), run.reshuffles) == (lengths, sum(shrank))
    for card in run.cards:
        assert card.plays_per_game == plays[card.name]
        assert not plays[card.name] or card.moves_held == held[card.name] / plays[card.name]


def both_forms_agree(rules, players, max_moves, bots=ALL_BOTS):
    options = {"players": players, "games": 3, "seed": 1, "max_moves": max_moves}
    plain = simulate(rules, bots=bots[:players], path="plain", **options).to_dict()
    assert simulate(rules, bots=bots[:players], **options).to_dict() == plain | {"path": "compiled"}


@needs_compiled
@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_has_the_same_figures_compiled_or_not(name):
    rules = ono.load_rules(name)
    both_forms_agree(rules, rules.table_sizes[-1], 150)


@needs_compiled
@given(rulesets(format=3), st.data())
def test_a_generated_game_has_the_same_figures_compiled_or_not(rules, data):
    both_forms_agree(rules, data.draw(st.sampled_from(rules.table_sizes)), 40)


def test_bots_that_are_given_views_have_the_same_figures_on_both_paths():
    both_forms_agree(CLASSIC, 3, 30, ("search", "safe", lambda view: view.legal_moves[0]))


@pytest.mark.parametrize("name", ["classic", "ono99-2022", "hundert"])
def test_a_full_cache_starts_again_and_changes_no_figure(name, monkeypatch):
    def figures():
        return compare([name], games=2, bots=ALL_BOTS, seed=1, max_moves=100, path="plain").runs

    roomy, sizes, grow = figures(), [], cache.StretchCache.grow
    monkeypatch.setattr(cache, "MOST_BYTES", 30_000)
    monkeypatch.setattr(cache.StretchCache, "grow", lambda s, n: (grow(s, n), sizes.append(s.size)))
    assert figures() == roomy
    assert min(sizes) == 0 < max(sizes) <= 30_000
