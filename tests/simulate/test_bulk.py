"""Bulk play: its bots against the Python ones, its counts against events, and its two forms."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ono99core as ono
from ono99core.engine import NO_CARD, Settings, Table, cache
from ono99core.engine.containers import QuickDealer
from ono99core.engine.named_table import lay_out
from ono99core.simulate import Report, bulk, forms, get_bot, plain, simulate
from ono99core.simulate.choosers import Chooser, rankings
from ono99core.simulate.plan import Plan
from ono99core.verify.strategies import games, rulesets
from tests.simulate.games import SHIPPED, options_of
from tests.support import needs_compiled

ALL_BOTS = ("random", "safe", "greedy")


def picks(game, bot, times):
    """What bulk play's bot picks in the game's position, as (card, total, target)."""
    rules, dealer = game.rules, QuickDealer()
    table = Table(rules.derived(Settings), dealer, game.players)
    lay_out(table, game.position())
    chooser, ranking = Chooser(dealer), rules.derived(rankings)[bot]
    for _ in range(times):
        play = chooser.choose(table, ranking)
        card = "stuck" if play.card == NO_CARD else rules.cards[play.card].name
        yield (
            card,
            play.total + game.total * play.is_relative,
            chooser.target if play.names_player else None,
        )


def options(game, bot):
    view = game.view(game.turn)
    moves = options_of(get_bot(bot), view)
    return Counter((move.card, view.preview(move).total, move.target) for move in moves)


@given(games(rulesets()).filter(lambda game: not game.over), st.sampled_from(ALL_BOTS))
def test_a_bulk_bot_has_the_options_of_the_python_one(game, bot):
    wanted = options(game, bot)
    assert set(picks(game, bot, 25 * wanted.total())) == set(wanted)


@pytest.mark.parametrize("bot", ALL_BOTS)
def test_a_bulk_bot_is_even_among_its_options(bot):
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
    assert (wanted.total(), len(wanted)) == (10, 9)
    chi_square = sum((seen[move] - 500 * n) ** 2 / (500 * n) for move, n in wanted.items())
    assert chi_square < 26.1  # With 8 degrees of freedom, chance passes this once in a thousand.


@pytest.mark.parametrize("name", ["classic", "ninety-eight", "hundert", "boom-o"])
def test_what_is_counted_is_what_the_events_show(name):
    rules, bot = ono.load_rules(name), get_bot("safe")
    plan = Plan(rules, 4, 1, ("safe",), "1", 10_000)
    game, rng = ono.Game(rules, 4, f"{plan.key}:0", dealer=3), Random(f"{plan.key}:0")
    dealt, held = game.hands, Counter()
    while not game.over:
        held.update(game.hands[game.turn])
        game.play(bot(game.view(game.turn), rng))
    tally, events = plain.play_games(plan, range(1)), game.events()
    played = [event for event in events if event.type == "played"]
    ends = [event.move_number for event in events if event.type in ("round_started", "game_over")]
    assert tally.plays == Counter(event.card for event in played)
    assert tally.busts == Counter(event.card for event in played if event.bust)
    assert tally.round_lengths == Counter(b - a for a, b in pairwise(ends))
    assert tally.total("reshuffles") == sum(event.type == "reshuffled" for event in events)
    assert (tally.held, tally.game_lengths) == (held, {game.move_number: 1})
    assert {seat for seat, _, _ in tally.seat_wins} == set(game.winners)
    for card in rules.cards:
        holders = {seat for seat, hand in enumerate(dealt) if card.name in hand}
        counted = [tally.card_sums[card.name, len(game.winners), f] for f in ("holders", "winning")]
        assert counted == [len(holders), len(holders & set(game.winners))]


def both_forms_agree(rules, players, max_moves):
    plan = Plan(rules, players, 3, ALL_BOTS[:players], "1", max_moves, "compiled")
    assert forms.bulk.play_games(plan, range(3)) == bulk.play_games(plan, range(3))


@needs_compiled
@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_has_the_same_figures_compiled_or_not(name):
    rules = ono.load_rules(name)
    both_forms_agree(rules, rules.players.max, 300)


@needs_compiled
@given(rulesets(), st.data())
def test_a_generated_game_has_the_same_figures_compiled_or_not(rules, data):
    both_forms_agree(rules, data.draw(st.integers(rules.players.min, rules.players.max)), 40)


@pytest.mark.parametrize("name", ["classic", "ninety-eight", "ninety-nine-taiwan", "fifty-one"])
def test_the_two_paths_differ_only_by_chance(name):
    runs = [
        simulate(name, games=games, bots=ALL_BOTS, seed=1, path=path)
        for path, games in (("plain", 300), ("compiled", 1500))
    ]
    assert [run.path for run in runs] == ["plain", "compiled"]
    assert all(each.p_value is not None for each in Report(runs).differences)
    assert not any(each.beyond_chance for each in Report(runs).differences)


@pytest.mark.parametrize("name", ["classic", "ono99-2022", "hundert"])
def test_a_full_cache_starts_again_and_changes_no_figure(name, monkeypatch):
    def figures():
        rules = ono.load_rules(name)
        tally = bulk.play_games(Plan(rules, 4, 4, ALL_BOTS, "1", 200, "compiled"), range(4))
        return tally, rules.derived(rankings)["safe"].cache.entries

    roomy, entries = figures()
    monkeypatch.setattr(cache, "MOST_ENTRIES", 20)
    cramped, fewer = figures()
    assert cramped == roomy
    assert fewer <= 20 < entries
