"""Holds `diff_rules` against every game of tiny rulesets, and its regions against every move."""

import json
from collections import Counter
from itertools import permutations, product
from random import Random

import pytest
from hypothesis import settings

import ono99core as ono
from ono99core import REFEREE
from ono99core.engine import Situation
from ono99core.verify import budget, diff_rules
from ono99core.verify.budget import Budget
from ono99core.verify.diff import compare
from ono99core.verify.diff.behaviour import pairs_of
from ono99core.verify.diff.region import has_values
from ono99core.verify.diff.space import Space

pytestmark = pytest.mark.slow

PAIRS = settings().max_examples // 2
# Many of these come to nothing beside another, or at some size of table.
EFFECTS = [
    *("reverse", "skip: 1", "skip: 2", "force: 1", "force: 2", "end_turn", "discard_copies"),
    *("add: 1", "add: -1", "set: 2", "add: 0", "lose: 1", "gain: 1", "eliminate", "pick_next"),
    *("win", "end_round", "end_round", "end_game", "go_again", "sit_out", "swap_hands"),
    *("{lose: 1, who: next}", "{score: -1, who: next}", "draw: 1", "refill", "reset_cards_laid"),
]
CONDITIONS = [
    *("total > 1", "total < 0", "players_in > 2", "owed > 1", "played > 0", "copies > 1"),
    *("held > 1", "last_card == 'b'", "total % 2 == 0", "players_active < 2"),
    "stock_size < 2",
]
SETTINGS = [
    *({"draw": each} for each in ("after_turn", "never")),
    *({"next_starter": "loser"}, {"reshuffle": False}, {"turn_up": 1}),
    *({"total": each} for each in ({"limit": 4}, {"floor": -1}, {"below_floor": "bust"})),
    *({"tokens": each} for each in ({"max": 3}, {"eliminated": "at_zero"})),
    {"bust": {"voluntary": False}},
    *(
        {"next_starter": "random"},
        {"next_direction": "kept"},
        {"reshuffle": "all"},
        {"refill_to": 1},
    ),
]


def some_effect(rng):
    effect = rng.choice(EFFECTS)
    return f"{{if: {rng.choice(CONDITIONS)}, then: [{effect}]}}" if rng.random() < 0.3 else effect


def tiny_pair(rng):
    """Two rulesets of five cards, with one effect or one setting between them."""

    def rules(a, after_card):
        points = "points: {rounds: 2}" if "score" in str((own, shared, extra)) else ""
        text = f"""
            players: {{min: 2, max: {most}}}
            hand_size: {4 - most}
            total: {{limit: 3, floor: 0}}
            tokens: {{start: 1, max: 2}}
            {points}
            after_card: [{", ".join(after_card)}]
            cards:
              a: {{count: 3, effects: [{", ".join(a)}]}}
              b: {{count: 2, effects: [add: 2]}}
        """
        return ono.parse_rules(text).extend(setting)

    most, setting, extra = rng.choice((2, 3)), rng.choice([{}] * 9 + SETTINGS), some_effect(rng)
    own, shared = ([some_effect(rng) for _ in range(rng.randint(0, n))] for n in (2, 1))
    before, change = rules(own, shared), rng.random()
    if change < 0.25:
        return before, before.extend(rng.choice(SETTINGS))
    return before, rules([*own, extra], shared) if change < 0.75 else rules(own, [*shared, extra])


def seen_by_players(game):
    """It has no direction, skip or force: whatever they do shows in later turns."""
    result = (game.over, game.winners, game.players_in, game.tokens, game.points)
    table = (game.round, game.turn, game.total, game.owed, game.hands, game.discards)
    return result if game.over else (*result, *table, set(map(str, game.legal_moves())))


def ever_part(before, after):
    """Tries every move and forfeit from every deal, with each reshuffle in that deal's order."""
    sizes = range(before.players.min, before.players.max + 1)
    for players, order in product(sizes, set(permutations(before.deck))):
        setup = {"seed": 0, "dealer": 0, "shuffles": [order] * 30}
        stack, seen = [[ono.Game(rules, players, **setup) for rules in (before, after)]], set()
        while stack:
            games = stack.pop(0)
            if seen_by_players(games[0]) != seen_by_players(games[1]):
                return True
            key = json.dumps([{**game.position(), "cards_laid": 0} for game in games])
            if key in seen or games[0].over or games[0].round > 2 or games[0].move_number > 12:
                continue
            seen.add(key)
            forfeits = [f"forfeit@{seat}" for seat in games[0].players_in if players > 2]
            for move in (*games[0].legal_moves(), *forfeits):
                stack.append([game.copy() for game in games])
                for game in stack[-1]:
                    game.play(str(move), REFEREE)
    return False


def test_the_same_is_said_only_of_rulesets_that_never_part(monkeypatch):
    # With no witness found first, every region is put to the prover.
    monkeypatch.setattr(compare, "_QUICK_SEARCH", 0)
    monkeypatch.setattr(budget, "_MOVES_A_SECOND", 1)
    verdicts = Counter()
    for seed in range(PAIRS):
        before, after = tiny_pair(Random(seed))[:: (-1) ** seed]
        same, part = diff_rules(before, after, budget=3600).same, ever_part(before, after)
        assert not (same and part), f"{seed}\n{before.to_yaml()}\n{after.to_yaml()}"
        verdicts[same, part] += 1
    assert min(verdicts[True, False], verdicts[False, True]) >= PAIRS // 6, verdicts
    assert verdicts[None, True] + verdicts[False, False] <= PAIRS // 20, verdicts


def every_situation(before, after, pair):
    totals = range(max(before.total.lowest, after.total.lowest), before.total.highest + 1)
    players = range(2, before.players.max + 1)
    copies = (1, 2) if pair.new else (0,)
    held = 4 - before.players.max
    for total, n, owed, played, k, last in product(totals, players, (1, 2), (0, 1), copies, "ab"):
        if k <= held:
            dealt = Situation.at_the_deal(total=total, players=n, stock_size=total % 2)
            yield dealt._replace(owed=owed, played=played, copies=k, held=held, last_card=last)


def test_each_move_that_differs_is_in_one_region_whose_words_are_true():
    moves = 0
    for seed in range(PAIRS // 2):
        before, after = tiny_pair(Random(seed))
        space, pairs = Space(before, after, Budget()), pairs_of(before, after)
        regions = space.regions(pairs, is_own=False, is_near=True)
        regions += [
            region for pair in pairs for region in space.regions([pair], True, is_near=True)
        ]
        for pair in pairs:
            for situation in every_situation(before, after, pair):
                traits = pair.traits(None, situation)
                own = [region for region in regions if pair in region.pairs]
                found = [region for region in own if has_values(traits, region.pins)]
                assert len(found) == traits["differs"], (seed, situation)
                assert all(has_values(traits, region.when) for region in found), (seed, situation)
                moves += len(found)
                for region in own:
                    told = {k: v for k, v in region.pins.items() if k.endswith((".legal", ".bust"))}
                    if region.is_exact and has_values(traits, {**told, **region.when}):
                        assert region in found, (seed, situation)
    assert moves > PAIRS
