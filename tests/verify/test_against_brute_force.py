"""The prover, the search and the lemmas, held against games that are solved exactly."""

from collections import Counter
from math import inf
from random import Random

import pytest
from hypothesis import given, settings

from ono99core import parse_rules
from ono99core.rules import rules_from_dict
from ono99core.verify.claims import open_inquiries, seek_witnesses
from ono99core.verify.clock import Clock
from ono99core.verify.facts import last_facts, spread
from ono99core.verify.proofs.lemmas import Lemmas
from ono99core.verify.proofs.prover import Prover
from ono99core.verify.strategies import rulesets
from tests.verify.exact import Solved, is_spoken_of, is_telling

NO_HURRY = 10_000
# The deep profile multiplies the work.
SCALE = settings().max_examples / 60


def test_no_claim_is_proved_that_brute_force_refutes():
    seen = Counter()

    @settings(max_examples=int(25 * SCALE))
    @given(rulesets(claims=8))
    def check(rules):
        moves, clock = Solved(rules, most=400).facts, Clock(NO_HURRY)
        # The prover is shown no real move, so nothing but the proof can be wrong.
        prover = Prover(rules, [], clock)
        assert all(map(prover.admits, spread(moves, 40)))
        inquiries = open_inquiries(rules, [], prover, clock)
        seek_witnesses(rules, inquiries, 3_000, clock)
        for claim, inquiry in zip(rules.claims, inquiries, strict=True):
            result = inquiry.result()
            is_told = any(is_telling(rules, claim, move) for move in moves)
            if result.witness:
                assert is_telling(rules, claim, last_facts(result.witness))
            elif result.verdict == "vacuous":
                assert not any(is_spoken_of(claim, move) for move in moves)
            elif result.verdict != "unknown":
                assert not is_told
            seen["missed" if is_told and not result.witness else result.verdict] += 1

    check()
    assert min(seen["proved"], seen["refuted"], seen["vacuous"]) >= 5
    assert seen["missed"] <= seen.total() / 25


def tiny_game(seed):
    """Four to eight cards, with the things that each lemma must either allow for or refuse."""
    random = Random(seed)
    pick = random.choice
    players, hand_size = pick([(2, 1), (2, 2), (2, 2), (3, 1), (3, 1), (4, 1), (2, 3), (3, 2)])
    size = min(8, players * hand_size + random.randint(1, 3 if players * hand_size > 3 else 4))
    extras = [
        *("reverse", "discard_copies", "pick_next", "eliminate", "end_turn"),
        *({"force": 2}, {"force": 3}, {"lose": 1}, {"gain": 1}, {"others_lose": 1}),
        *({"set": 1}, {"add": "players_in - 3"}, {"add": "1 - owed"}, {"add": "copies - 1"}),
    ]
    cards = []
    for name, count in sorted(Counter(pick("abc") for _ in range(size)).items()):
        card = {"name": name, "count": count, "effects": [{"add": pick([-2, -1, 0, 1, 1, 2, 3])}]}
        card["effects"] += [pick(extras)] * pick([0, 1])
        if random.random() < 0.1:
            card["playable_if"] = pick(["total < 2", "owed == 1", "copies > 1"])
        elif random.random() < 0.15:
            card |= {"choices": [-1, 2], "effects": [{"add": "choice"}]}
        cards.append(card)
    busts = [
        ["end_round"],
        ["end_round"],
        [{"lose": 1}, "end_round"],
        ["eliminate"],
        [{"lose": 1}],
        [],
    ]
    return rules_from_dict(
        {
            "players": {"min": 2, "max": players},
            "hand_size": hand_size,
            "draw": pick(["after_card", "after_card", "after_turn"]),
            "total": {"limit": random.randint(1, 5), "floor": pick([0, -2, -4, None])},
            "tokens": {"start": pick([0, 1]), "max": 1},
            "bust": {"voluntary": random.random() < 0.7, "effects": pick(busts)},
            "cards": cards,
        }
    )


def test_each_lemma_holds_of_exactly_solved_games():
    seen = Counter()
    for seed in range(int(60 * SCALE)):
        rules = tiny_game(seed)
        lemmas = Lemmas(Prover(rules, [], Clock(NO_HURRY)))
        solved = Solved(rules, most=1000)
        for size in range(2, rules.players.max + 1):
            bound, can_end = lemmas.bound(size), lemmas.can_end(size)
            assert solved.longest_round(size) <= (bound or inf), seed
            assert not (can_end and solved.doomed(size)), seed
            if is_refuted := lemmas.nothing_ends(size):
                assert not bound, seed
                assert solved.doomed(size) or not solved.is_whole, seed
            if solved.is_whole:
                seen["bounded" if bound else "can end" if can_end else is_refuted] += 1
    assert min(seen["bounded"], seen["can end"], seen[True], seen[False]) >= 1, seen


@pytest.mark.parametrize(("voluntary", "can_end"), [(True, True), (False, False)])
def test_playing_high_ends_a_round_only_if_a_player_may_choose_to_bust(voluntary, can_end):
    rules = parse_rules(f"""
        players: {{min: 2, max: 2}}
        hand_size: 2
        total: {{limit: 2, floor: -4}}
        bust: {{voluntary: {voluntary}, effects: [end_round]}}
        cards:
          down: {{count: 1, effects: [add: -2]}}
          up: {{count: 4, effects: [add: 1]}}
    """)
    solved, lemmas = Solved(rules), Lemmas(Prover(rules, [], Clock(NO_HURRY)))
    assert solved.is_whole
    assert (not solved.doomed(2)) == lemmas.can_end(2) == can_end
    assert solved.longest_round(2) == inf
    assert lemmas.bound(2) is None
