from fractions import Fraction
from random import Random

import pytest

from ono99core.simulate.statistics import Estimate, holm, mean, median, quantile, share, wilson
from ono99core.simulate.tally import GameCounts, Tally

WHOLE = Fraction(1)


def tally_of(games):
    """Each game is the lengths of its rounds."""
    tally = Tally()
    for rounds in games:
        game = GameCounts(1, 1, sum(rounds), sum(rounds), len(rounds), sum(rounds), 0, 0)._asdict()
        tally.products.update({(a, b): game[a] * game[b] for a in game for b in game})
    return tally


@pytest.mark.parametrize(
    ("wins", "games"), [(81, 263), (15, 148), (0, 20), (1, 29), (29, 29), (500_000, 10**6)]
)
def test_wilsons_interval_ends_where_the_score_test_just_fails(wins, games):
    estimate = share({WHOLE: wins}, games)
    assert 0 <= estimate.low <= estimate.value == wins / games <= estimate.high <= 1
    for end in (estimate.low, estimate.high):
        margin = 1.959964 * (end * (1 - end) / games) ** 0.5
        assert abs(wins / games - end) == pytest.approx(margin, abs=1e-7)
    assert estimate.low < estimate.high


def test_wilsons_interval_for_half_of_a_hundred():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_no_games_give_no_figure():
    assert (
        share({}, 0).to_dict() == mean(Tally(), "moves", "games").to_dict() == Estimate().to_dict()
    )


def test_a_few_games_give_a_mean_with_no_interval_and_no_test():
    few = mean(tally_of([[3], [5]]), "moves", "games")
    assert (few.value, few.low, few.high) == (4, None, None)
    assert few.chance_of_gap(mean(tally_of([[90], [91]] * 50), "moves", "games")) is None


def test_shared_wins_are_covered_95_times_in_100():
    # Three of four seats win each game, so a seat's part is a third or nothing.
    rng, covered = Random(1), 0
    for _ in range(1000):
        estimate = share({Fraction(1, 3): sum(rng.random() < 0.75 for _ in range(200))}, 200)
        covered += estimate.low <= 0.25 <= estimate.high
    assert 930 <= covered <= 970


def test_the_mean_round_is_covered_though_a_games_rounds_are_all_alike():
    # Ten rounds of 2 moves, or five of 8: 4 a round. Taking rounds as independent covers half.
    rng, covered = Random(1), 0
    for _ in range(300):
        games = [[2] * 10 if rng.random() < 0.5 else [8] * 5 for _ in range(60)]
        estimate = mean(tally_of(games), "round_moves", "rounds")
        covered += estimate.low <= 4 <= estimate.high
    assert 273 <= covered <= 295


def test_what_was_never_seen_is_not_called_impossible():
    estimate = mean(tally_of([[3]] * 1000), "reshuffles", "games")
    assert (estimate.value, estimate.low) == (0, 0)
    assert estimate.high == pytest.approx(0.00384, abs=1e-5)


def test_two_means_are_compared_by_their_variance():
    # Each mean has a variance of 1/99, so a gap of 0.28 is 1.97 standard errors.
    one = mean(tally_of([[9], [11]] * 50), "moves", "games")
    other = type(one)(10.28, variance=one.variance)
    assert one.chance_of_gap(other) == pytest.approx(0.0488, abs=2e-4)
    assert one.chance_of_gap(one) == 1


def test_two_shares_are_compared_even_at_none_and_all():
    none, everything = share({}, 40), share({WHOLE: 40}, 40)
    assert none.chance_of_gap(everything) < 1e-10
    assert none.chance_of_gap(none) == everything.chance_of_gap(everything) == 1
    assert none.chance_of_gap(share({WHOLE: 3}, 40)) > 0.2


def test_equal_shares_are_told_apart_at_most_5_times_in_100():
    rng = Random(2)
    shares = [
        share({WHOLE: sum(rng.random() < 0.25 for _ in range(200))}, 200) for _ in range(2000)
    ]
    gaps = [one.chance_of_gap(other) for one, other in zip(shares[::2], shares[1::2], strict=True)]
    assert 20 <= sum(chance < 0.05 for chance in gaps) <= 60
    assert 40 <= sum(each.chance_if(0.25) < 0.05 for each in shares) <= 120


@pytest.mark.parametrize(
    ("chances", "beyond"),
    [
        ([0.04], [True]),
        ([0.04, 0.04], [False, False]),
        ([0.04, 0.02], [True, True]),
        ([0.03, 0.001, 0.04], [False, True, False]),
        ([None, 0.04], [False, True]),
    ],
)
def test_holm_allows_for_the_number_of_tests(chances, beyond):
    assert holm(chances) == beyond


def test_quantiles_are_lengths_that_were_seen():
    counts = {30: 1, 10: 5, 20: 4}
    assert [quantile(counts, part) for part in (0, 0.5, 0.51, 0.9, 1)] == [10, 10, 20, 20, 30]
    assert quantile({}, 0.5) is None


def test_the_median_of_an_even_count_is_half_way_between_the_middle_two():
    assert (median({168: 1, 243: 1}), median({10: 5, 20: 4, 30: 1})) == (205.5, 15)
    assert (median({1: 1, 2: 1, 9: 1}), median({7: 2}), median({})) == (2, 7, None)
