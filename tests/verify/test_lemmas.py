"""The rows about endings, held against games that are solved exactly."""

from collections import Counter
from dataclasses import replace
from math import inf

import pytest
from hypothesis import settings

from ono99core import Game, parse_rules
from ono99core.engine import Situation, legal_outcome
from ono99core.rules import EFFECTS, Touch
from ono99core.verify.budget import Budget
from ono99core.verify.endings import check_termination
from ono99core.verify.endings.lemmas import Lemmas
from ono99core.verify.proofs.prover import Prover
from tests.verify.exact import Solved, size
from tests.verify.small_games import close_game, small_game

pytestmark = pytest.mark.slow

# The deep profile multiplies the work.
SCALE = settings().max_examples / 60


def prover_for(rules):
    """It is shown no real move, so nothing but the proof can be wrong."""
    prover = Prover(rules, [], Budget())
    prover.learn_the_table()
    return prover


class PerfectProver:
    """Knows every move of a solved game, so that each lemma says the most that it ever could."""

    def __init__(self, solved):
        names = ("rival_tokens_before", "rival_tokens", "rival_eliminated")
        self.rules = solved.rules
        self.moves = [
            {**move, **dict(zip(names, rival, strict=True))}
            for move in solved.facts
            for rival in set(move["rivals"])
        ]
        self.lowest_total = min(move["total_before"] for move in self.moves)

    def rules_out(self, question):
        return not any(map(question, self.moves))

    def most(self, value, question):
        return max(map(value, filter(question, self.moves)), default=None)

    def least_gains(self, question, plays):
        moves = list(filter(question, self.moves))
        return [
            min(
                (
                    move["total"] - move["total_before"]
                    for move in moves
                    if move["card"] == (card.name if card else "stuck")
                    and choice in (None, move["choice"])
                ),
                default=None,
            )
            for card, choice in plays
        ]

    def is_always_legal(self, card):
        return all(
            legal_outcome(self.rules, card, choice, Situation.of(move)._replace(copies=copies))
            for move in self.moves
            for choice in card.choices or [None]
            for copies in range(1, min(card.count, move["held"]) + 1)
        )


def check_lemmas(rules, most):
    """Holds each lemma against the solution, if there is one, and yields those that spoke."""
    solved = Solved(rules, most, forfeits=False)
    if not solved.is_whole:
        return
    lemmas = Lemmas(PerfectProver(solved))
    dealt, played = set(map(size, solved.deals)), set(map(size, solved.moves))
    for players in range(2, rules.players.max + 1):
        assert not (lemmas.needs_a_forfeit(players) and players in played)
        assert not (lemmas.is_never_dealt_to(players) and players in dealt)
        if players in dealt and (bound := lemmas.bound(players)):
            assert solved.longest_round(players) <= bound
            yield "bound with refills" if lemmas._passes.apply else "bound without"
        if players in played and lemmas.can_end(players):
            assert not solved.doomed(players)
            yield "can end"
        if players in played and lemmas.nothing_ends(players):
            assert len(solved.dead(players)) == sum(size(s) == players for s in solved.moves)
            yield "nothing ends"
        if players in played and (highest := lemmas.dead_up_to(players)) is not None:
            low = [
                s for s in solved.moves if size(s) == players and dict(s.flow)["total"] <= highest
            ]
            assert set(low) <= set(solved.dead(players))
            yield from ["sinks"] if low else []
        if players in rules.table_sizes and (bound := lemmas.longest_game(players, lemmas.bound)):
            assert solved.longest_game(players) <= bound
            assert solved.most_rounds(players) <= lemmas.most_rounds(players)
            yield "game ends"


@pytest.mark.parametrize("format", [1, 2, 3])
def test_each_lemma_holds_of_exactly_solved_games(format):
    seen = Counter()
    for seed in range(int((20 if format < 3 else 40) * SCALE)):
        seen.update(check_lemmas(small_game(seed, format), most=300))
    assert seen.keys() >= {"bound with refills", "can end", "game ends"}, seen


def test_the_lemma_of_two_passes_holds_where_one_pass_adds_nothing():
    seen = Counter()
    for seed in range(int(25 * SCALE)):
        seen.update(check_lemmas(close_game(seed), most=700))
    assert seen["bound with refills"] >= 5, seen


def holds(row, solved):
    """What the row says, or hopes: None if that takes a part of the game that was not solved."""
    if row.name == "round-can-end":
        is_false = bool(solved.doomed(row.players))
    elif row.name == "round-is-bounded":
        is_false = solved.longest_round(row.players) > (row.bound or 10**9)
    else:
        is_false = solved.longest_game(row.players) > (row.bound or 10**9)
    return False if is_false else True if solved.is_whole else None


def check(rules, most, prover):
    """Holds each row against the solution, and yields it with the truth."""
    solved = Solved(rules, most, forfeits=False)
    budget = Budget(moves=40 * most if solved.is_whole else 2_000)
    for row in check_termination(rules, prover, budget):
        truth = holds(row, solved)
        if row.verdict in ("proved", "refuted"):
            assert truth in (None, row.verdict == "proved"), row
        if row.verdict == "vacuous":
            places = solved.deals if row.name == "round-is-bounded" else solved.moves
            assert row.players not in map(size, places), row
        if row.method == "exact" and row.bound and solved.is_whole:
            longest = solved.longest_game if row.name == "game-ends" else solved.longest_round
            assert row.bound == longest(row.players), row
        if row.witness:
            game = Game.from_json(row.witness.to_json())
            assert not any(move.card == "forfeit" for move in game.moves), row
            if solved.is_whole and row.name == "round-can-end":
                stuck = solved.doomed if "bad luck" in row.detail else solved.dead
                assert solved.state_of(game) in stuck(row.players), row
        assert not solved.is_whole or row.verdict not in ("unknown", "tested"), row
        yield row, truth


@pytest.mark.parametrize(("has_prover", "games"), [(True, 24), (False, 24)])
def test_each_row_holds_of_exactly_solved_games_and_none_is_undecided(has_prover, games):
    seen = Counter()
    for seed in range(int(games * SCALE)):
        rules = small_game(seed, format=1 + seed % 3)
        for row, truth in check(rules, 300, prover_for(rules) if has_prover else None):
            if truth is not None:
                seen[row.name, row.verdict] += 1
    for name in ("round-can-end", "round-is-bounded", "game-ends"):
        assert min(seen[name, "proved"], seen[name, "refuted"]) >= 1, seen


def game(cards, players=2, hand_size=1, limit=3, floor="none", **more):
    settings = "".join(f"{key}: {value}\n" for key, value in more.items())
    return parse_rules(
        f"players: {{min: {players}, max: {players}}}\nhand_size: {hand_size}\n"
        f"total: {{limit: {limit}, floor: {floor}}}\ncards: {{{cards}}}\n{settings}"
    )


def bound_and_truth(rules):
    solved = Solved(rules, most=3000, forfeits=False)
    assert solved.is_whole
    size = rules.players.max
    return Lemmas(prover_for(rules)).bound(size), solved.longest_round(size)


ONCE = "{effects: [end_game]}"
PASSING = "{voluntary: false, effects: []}"


def test_two_passes_add_up_only_if_several_players_must_move():
    """The three lowest cards add nothing, and can go round if one player alone moves."""
    cards = "zero: {count: 1, effects: %s}, down: {count: 1, effects: [add: -1, %s]}"
    cards += ", up: {count: 2, effects: [add: 1, %s]}, high: {count: 1, effects: [add: 3]}"
    bound, truth = bound_and_truth(game(cards % ("[]", "end_turn", "end_turn"), bust=ONCE))
    assert truth <= bound < inf
    again = game(cards % ("[skip: 1]", "skip: 1", "skip: 1"), bust=ONCE)
    assert Lemmas(prover_for(again)).bound(2) is None


def test_a_card_turned_up_may_start_the_total_lower():
    cards = "down: {count: 1, effects: [add: -9, end_game]}, up: {count: 6, effects: [add: 1]}"
    games = (game(cards, hand_size=2, bust=ONCE, turn_up=number) for number in (0, 1))
    plain, turned = map(bound_and_truth, games)
    assert plain[1] <= plain[0] < turned[1] <= turned[0]


def test_cards_drawn_into_the_hands_can_shrink_the_stock_to_the_low_ones():
    cards = "down: {count: 3, effects: [add: -1, draw: 2]}, up: {count: 3, effects: [add: 4]}"
    assert bound_and_truth(game(cards, limit=6, floor=0, bust=ONCE)) == (None, inf)


def test_a_round_without_refills_is_as_long_as_the_hands():
    cards = "nothing: {count: 7, effects: []}"
    assert bound_and_truth(game(cards, hand_size=3, draw="never")) == (6, 6)
    assert bound_and_truth(game(cards, hand_size=3, reshuffle=False)) == (7, 7)


def test_draws_bound_a_round_only_while_the_stock_lasts():
    few = "again: {count: 2, effects: [draw: 1]}, last: {count: 4, effects: []}"
    assert bound_and_truth(game(few, draw="never")) == (6, 4)
    many = "again: {count: 6, effects: [draw: 1]}"
    assert bound_and_truth(game(many, draw="never")) == (None, inf)


@pytest.mark.parametrize(
    ("black", "red", "is_bounded"),
    [("add: 2", 1, True), ("add: 2", 2, False), ("add: 0", 1, False)],
    ids=["someone can play", "two hands of red", "red is left at the end"],
)
def test_passing_bounds_a_round_only_if_someone_can_always_play(black, red, is_bounded):
    cards = f"black: {{count: 3, effects: [{black}]}}, "
    cards += f"red: {{count: {red}, playable_if: total > 0, effects: [add: -1]}}"
    bound, truth = bound_and_truth(game(cards, limit="none", reshuffle=False, bust=PASSING))
    assert truth <= bound if is_bounded else (bound, truth) == (None, inf)


@pytest.mark.parametrize(("voluntary", "can_end"), [(True, True), (False, False)])
def test_playing_high_ends_a_round_only_if_a_player_may_choose_to_bust(voluntary, can_end):
    cards = "down: {count: 1, effects: [add: -2]}, up: {count: 4, effects: [add: 1]}"
    bust = f"{{voluntary: {voluntary}, effects: [end_round]}}"
    rules = game(cards, hand_size=2, limit=2, floor=-4, bust=bust)
    solved, lemmas = Solved(rules), Lemmas(prover_for(rules))
    assert solved.is_whole
    assert (not solved.doomed(2)) == lemmas.can_end(2) == can_end
    assert (lemmas.bound(2), solved.longest_round(2)) == (None, inf)


@pytest.mark.parametrize(("rise", "highest"), [(1, 4), (2, 1), (3, None)])
def test_a_total_sinks_if_no_pass_can_raise_it(rise, highest):
    cards = f"down: {{count: 4, effects: [add: -1]}}, up: {{count: 1, effects: [add: {rise}]}}"
    rules = game(cards, limit=7, floor=-3, bust=ONCE)
    assert Lemmas(prover_for(rules)).dead_up_to(2) == highest
    solved = Solved(rules, forfeits=False)
    assert solved.is_whole
    assert (len(solved.dead(2)) == len(solved.moves)) == (highest is not None)


@pytest.mark.parametrize(
    "touches", [Touch.DRAWING, Touch.PRESENCE, Touch.POINTS, Touch.ROUND_END, Touch.GAME_END]
)
@pytest.mark.parametrize("settings", [{}, {"draw": "never"}], ids=["refills", "no refills"])
def test_a_new_effect_gets_no_proof_that_it_has_not_earned(monkeypatch, touches, settings):
    cards = "up: {count: 5, effects: [add: 1, skip: 1]}"
    rules = game(cards, bust=ONCE, **settings)
    prover = PerfectProver(Solved(rules, forfeits=False))

    def proofs():
        lemmas = Lemmas(prover)
        return [lemmas.bound(2), lemmas.can_end(2), lemmas.longest_game(2, lambda size: 1)]

    assert all(proofs()[:2])
    monkeypatch.setitem(EFFECTS, "skip", replace(EFFECTS["skip"], name="new", touches=touches))
    assert not any(proofs())
