"""The search for real games, on its own: no prover tells it where to look."""

from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from ono99core import REFEREE, Game, load_rules, parse_rules
from ono99core.rules import VARIABLES
from ono99core.verify.clock import Clock
from ono99core.verify.strategies import pick_ruleset
from ono99core.verify.witnesses import Goal, find_games, find_witnesses
from tests.support import CLASSIC, variant
from tests.verify.exact import Solved, Tally, facts_between

pytestmark = pytest.mark.slow

SCALE = settings().max_examples / 60
PRIZE = variant("cards: {prize: {count: 1, effects: [gain: 1]}}")


def having(**wanted):
    return Goal(lambda move: all(move[n] == v for n, v in wanted.items()), frozenset(wanted))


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


@pytest.mark.parametrize("format", [1, 2])
def test_it_finds_nearly_every_move_that_brute_force_finds(format):
    seen = Counter()
    for seed in range(int(8 * SCALE)):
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
        (PRIZE, {"tokens": 25}, 400),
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
def test_bots_that_aim_find_long_games(rules, wanted, fewest_moves):
    rules = load_rules(rules) if isinstance(rules, str) else rules
    goal = having(**wanted)
    goal.candidate = {"players_in": 2, **wanted}
    (game,) = find_games(rules, [goal], effort=50_000)
    assert wanted.items() <= last_move(game).items()
    assert game.move_number >= fewest_moves


def test_with_no_candidate_the_bots_try_the_extremes():
    (game,) = find_games(PRIZE, [having(tokens=13)], effort=80_000)
    assert last_move(game)["tokens"] == 13


def test_the_nearest_witness_comes_first():
    (game,) = find_games(CLASSIC, [having(total=-40)])
    assert (game.players, game.moves) == (2, ("-10",) * 4)


def test_the_usual_effort_reaches_any_total_near_the_deal():
    rules = variant("cards: {5: {effects: [add: 6]}}")
    games = find_games(rules, [having(card="5", total_before=total) for total in (57, 94, 98)])
    assert [game.rewind(game.move_number - 1).total for game in games] == [57, 94, 98]


def test_a_question_may_ask_for_seats_and_a_reshuffle():
    goals = [having(seat=4, players=5, target=1), having(reshuffled=True)]
    picked, reshuffled = find_games(load_rules("neu"), goals)
    assert (picked.players, picked.rewind(picked.move_number - 1).turn) == (5, 4)
    assert picked.moves[-1] == "shot@1"
    assert len(reshuffled.discards) == 1
    assert reshuffled.rewind(reshuffled.move_number - 1).stock == ()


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


def test_it_stops_when_the_time_is_up():
    goal, clock = having(total=-40), Clock(0)
    find_witnesses(CLASSIC, [goal], 10**9, clock)
    assert (goal.witness, clock.ran_out) == (None, True)
