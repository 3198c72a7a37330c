"""The rows about endings, held against games that are solved exactly."""

from collections import Counter
from math import inf

import pytest
from hypothesis import settings

from ono99core import Game, parse_rules
from ono99core.engine import legal_outcome
from ono99core.verify.clock import Clock
from ono99core.verify.endings import check_termination
from ono99core.verify.endings.lemmas import Lemmas
from ono99core.verify.facts import situation_of
from ono99core.verify.proofs.prover import Prover
from tests.verify.exact import Solved, size
from tests.verify.small_games import close_game, small_game

pytestmark = pytest.mark.slow

NO_HURRY = 10_000
# The deep profile multiplies the work.
SCALE = settings().max_examples / 60


def prover_for(rules):
    """It is shown no real move, so nothing but the proof can be wrong."""
    prover = Prover(rules, [], Clock(NO_HURRY))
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
            legal_outcome(self.rules, card, choice, situation_of(move)._replace(copies=copies))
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
        if players >= rules.players.min and (bound := lemmas.longest_game(players)):
            assert solved.longest_game(players) <= bound
            assert solved.most_rounds(players) <= lemmas.most_rounds(players)
            yield "game ends"


@pytest.mark.parametrize("format", [1, 2])
def test_each_lemma_holds_of_exactly_solved_games(format):
    seen = Counter()
    for seed in range(int(30 * SCALE)):
        seen.update(check_lemmas(small_game(seed, format), most=300))
    assert len(seen) == 3 + format, seen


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


def check(rules, most):
    """Holds each row against the solution, and yields it with the truth."""
    solved = Solved(rules, most, forfeits=False)
    for row in check_termination(rules, prover_for(rules), Clock(NO_HURRY)):
        truth = holds(row, solved)
        if row.verdict in ("proved", "refuted"):
            assert truth in (None, row.verdict == "proved"), row
        if row.verdict == "vacuous":
            places = solved.deals if row.name == "round-is-bounded" else solved.moves
            assert row.players not in map(size, places), row
        if row.witness:
            game = Game.from_json(row.witness.to_json())
            assert not any(move.card == "forfeit" for move in game.moves), row
            if solved.is_whole and row.name == "round-can-end":
                assert solved.state_of(game) in solved.dead(row.players), row
        yield row, truth


def test_each_row_holds_of_exactly_solved_games():
    seen = Counter()
    for seed in range(int(20 * SCALE)):
        for row, truth in check(small_game(seed, format=1 + seed % 2), most=300):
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
