"""The search for real games, on its own: no prover tells it where to look."""

import json
from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from ono99core import REFEREE, Game, load_rules, parse_rules
from ono99core.rules import VARIABLES
from ono99core.verify.budget import Budget
from ono99core.verify.strategies import pick_ruleset
from ono99core.verify.witnesses import Goal, find_witnesses, shorten_witnesses
from tests.support import CLASSIC, play_on, variant
from tests.verify.exact import Solved, Tally, facts_between

pytestmark = pytest.mark.slow

SCALE = settings().max_examples / 60
PRIZE = variant("cards: {prize: {count: 1, effects: [gain: 1]}}")


def having(**wanted):
    return Goal(lambda move: all(move[n] == v for n, v in wanted.items()), frozenset(wanted))


def find_games(rules, goals, effort=30_000):
    find_witnesses(rules, goals, Budget(moves=effort))
    return [goal.witness for goal in goals]


def last_move(witness):
    """Its facts, from a save of the game, as the exact solver works them out."""
    game = Game.from_json(witness.to_json()).rewind(0)
    tally, facts = Tally((0,) * game.players), None
    for move in witness.moves:
        before = game.copy()
        game.play(move, REFEREE)
        if move.card != "forfeit":
            facts = facts_between(before, move, game, tally)
            tally = tally.after(before.turn, move, before.preview(move))
        if game.round > before.round:
            tally = Tally(tally.busts)
    return facts


@pytest.mark.parametrize("format", [1, 2, 3])
def test_it_finds_nearly_every_move_that_brute_force_finds(format):
    seen = Counter()
    for seed in range(int(5 * SCALE)):
        random = Random(seed)
        rules = pick_ruleset(random.randint, format=format)
        moves = Solved(rules, most=150).facts
        wanted = [
            {name: move[name] for name in random.sample(sorted(VARIABLES), 3)}
            for move in random.choices(moves, k=12)
        ]
        games = find_games(rules, [having(**each) for each in wanted], effort=10_000)
        for each, game in zip(wanted, games, strict=True):
            assert game is None or each.items() <= last_move(game).items(), seed
            seen[game is not None] += 1
    assert seen[False] <= seen.total() / 50, seen


@pytest.mark.parametrize(
    ("rules", "wanted", "fewest_moves"),
    [
        (PRIZE, {"tokens": 25}, 44),
        (PRIZE, {"busts": 7}, 20),
        (CLASSIC, {"card": "double", "total_before": -55, "round": 3}, 30),
        (CLASSIC, {"round": 31}, 60),
        (CLASSIC, {"total": -300}, 100),
        ("jubilee", {"game_over": True, "total": 189}, 61),
        ("twenty-one", {"points": 49}, 50),
        ("boom-o", {"held": 13}, 5),
        ("knockout-99", {"game_over": True, "points": 2}, 10),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_search_that_aims_finds_long_games(rules, wanted, fewest_moves):
    rules = load_rules(rules) if isinstance(rules, str) else rules
    goal = having(**wanted)
    goal.candidate = {"players_in": 2, **wanted}
    (game,) = find_games(rules, [goal], effort=50_000)
    assert wanted.items() <= last_move(game).items()
    assert game.move_number >= fewest_moves


def test_with_no_candidate_it_tries_the_extremes():
    (game,) = find_games(PRIZE, [having(tokens=13)], effort=80_000)
    assert last_move(game)["tokens"] == 13


def test_the_nearest_witness_comes_first():
    (game,) = find_games(CLASSIC, [having(total=-40)])
    assert (game.players, game.moves) == (2, ("-10",) * 4)


def test_the_usual_effort_reaches_any_total_near_the_deal():
    rules = variant("cards: {5: {effects: [add: 6]}}")
    games = find_games(rules, [having(card="5", total_before=total) for total in (57, 94, 98)])
    assert [game.rewind(game.move_number - 1).total for game in games] == [57, 94, 98]


def test_a_witness_names_the_player_that_it_needs():
    (game,) = find_games(load_rules("neu"), [having(card="shot", cards_laid=0, next_player=4)])
    assert (game.players, game.moves) == (5, ("shot@4",))


def test_any_card_may_be_turned_up():
    (game,) = find_games(load_rules("fifty-one"), [having(total_before=-1, cards_laid=0)])
    assert game.rewind(0).discards == ("10",)


def test_a_card_is_not_played_more_often_than_the_deck_has_it():
    rules = parse_rules("""
        players: {min: 2, max: 2}
        hand_size: 2
        total: {limit: 1}
        cards: {one: {count: 7, effects: [add: 1]}, drop: {count: 1, effects: [add: -1]}}
    """)
    once, twice = find_games(rules, [having(total=-1), having(total=-2)], effort=5_000)
    assert (once.moves, twice) == (("drop",), None)


def every_move(game):
    """The facts of each, as the exact solver works them out."""
    replay, tally = game.rewind(0), Tally((0,) * game.players)
    for move in game.moves:
        before = replay.copy()
        replay.play(move)
        yield facts_between(before, move, replay, tally)
        tally = tally.after(before.turn, move, before.preview(move))
        if replay.round > before.round:
            tally = Tally(tally.busts)


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("classic", ("card", "total_before", "last_card")),
        ("lobo-77", ("card", "total_before", "players_in", "owed")),
        ("neu", ("total", "tokens", "round")),
        ("knockout-99", ("card", "total_before", "points", "players_present")),
    ],
)
def test_what_one_random_game_in_a_thousand_shows_is_found_and_shortened(name, facts):
    rules, random = load_rules(name), Random(1)
    # Each of these came up in just one of so many games; the deep profile plays a thousand.
    shown = {}
    for seed in range(min(1000, int(40 * SCALE))):
        game = play_on(Game(rules, random.choice(rules.table_sizes), f"test {seed}"), seed)
        for number, move in enumerate(every_move(game), 1):
            shown.setdefault(tuple(move[fact] for fact in facts), {}).setdefault(seed, number)
    rare = random.sample([values for values, games in shown.items() if len(games) == 1], 6)
    wanted = [dict(zip(facts, values, strict=True)) for values in rare]
    games = find_games(rules, [having(**each) for each in wanted], effort=120_000)
    for each, game in zip(wanted, games, strict=True):
        assert each.items() <= last_move(game).items()
    by_chance = sum(number for values in rare for number in shown[values].values())
    assert sum(game.move_number for game in games) < by_chance * 2 / 3


def test_a_larger_budget_searches_further():
    def is_found(effort):
        return find_games(load_rules("jubilee"), [having(winners=4)], effort)[0] is not None

    assert [is_found(100), is_found(100_000)] == [False, True]


def test_a_game_from_elsewhere_is_shortened_and_brought_to_the_smallest_table():
    goal = having(bust=True, eliminated=True)
    goal.witness = Game(CLASSIC, 8, seed=1)
    while len(goal.witness.players_in) == 8:
        play_on(goal.witness, goal.witness.move_number, moves=1)
    shorten_witnesses(CLASSIC, [goal], Budget())
    assert last_move(goal.witness)["eliminated"]
    assert goal.witness.players == 2
    assert goal.witness.move_number <= 16


def test_a_witness_fixes_the_random_starters_that_it_needs():
    rules = variant("next_starter: random")
    (game,) = find_games(rules, [having(round=9, cards_laid=0)])
    assert last_move(game)["round"] == 9
    assert json.loads(game.to_json())["setup"]["starters"], "it left them all to chance"
    assert Game.from_json(game.to_json()).view(None).starter == game.view(None).starter


def test_it_stops_when_the_time_is_up():
    goal, budget = having(total=-400), Budget(0)
    find_witnesses(CLASSIC, [goal], budget)
    assert (goal.witness, budget.ran_out) == (None, True)
