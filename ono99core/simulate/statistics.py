"""Estimates with 95% intervals, and tests of their differences.

The game is the unit of sampling throughout: games are independent, and what happens within one,
such as its rounds or its several winners, is not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, sqrt

from .tally import Tally

Exact = int | Fraction

LEVEL = 0.05
_Z = 1.959963984540054  # The normal quantile that leaves LEVEL in the two tails.
_FEWEST_GAMES = 30  # With fewer, an observed variance is not to be trusted.


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. Either is None if too few games bear on it."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def to_dict(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high}

    def times(self, factor: float) -> "Estimate":
        parts = (self.value, self.low, self.high)
        return Estimate(*(None if part is None else part * factor for part in parts))

    def chance_of_gap(self, other: "Estimate") -> float | None:
        """The p-value of the two being the same in truth, if they can be compared."""
        return None


@dataclass(frozen=True)
class Mean(Estimate):
    variance: float | None = None

    def chance_of_gap(self, other: Estimate) -> float | None:
        if not isinstance(other, Mean) or self.value is None or other.value is None:
            return None
        if self.variance is None or other.variance is None:
            return None
        return _two_sided(abs(self.value - other.value), self.variance + other.variance)


@dataclass(frozen=True)
class Share(Estimate):
    """`trials` is how many all-or-nothing games would tell as much as the `games` did."""

    games: int = 0
    trials: float = 0

    def chance_of_gap(self, other: Estimate) -> float | None:
        if not isinstance(other, Share) or self.value is None or other.value is None:
            return None
        trials = self.trials + other.trials
        pooled = (self.value * self.trials + other.value * other.trials) / trials
        step = 1 / self.trials + 1 / other.trials
        return _two_sided(abs(self.value - other.value) - step / 2, pooled * (1 - pooled) * step)

    def chance_if(self, truth: float) -> float | None:
        """The p-value of the share being `truth`."""
        if self.value is None or self.games < _FEWEST_GAMES:
            return None
        gap = abs(self.value - truth) - 1 / (2 * self.trials)
        return _two_sided(gap, truth * (1 - truth) / self.trials)


def mean(tally: Tally, of: str, per: str) -> Mean:
    """The ratio of the sums of two fields of GameCounts, with the variance between games."""
    x, y, products = tally.total(of), tally.total(per), tally.products
    if not y:
        return Mean()
    # As many games as had any `per`, if they had it equally; fewer if some had most of it.
    games = y * y / products[per, per]
    if games < _FEWEST_GAMES:
        return Mean(x / y)
    squares = products[of, of] * y * y - 2 * products[of, per] * x * y + products[per, per] * x * x
    variance = squares / y**4 * games / (games - 1)
    # As in the score interval for a count: what is rare, or was never seen, may yet be commoner.
    pull = _Z**2 / (2 * y)
    middle, margin = x / y + pull, sqrt(_Z**2 * variance + pull**2)
    return Mean(x / y, min(max(middle - margin, 0.0), x / y), middle + margin, variance)


def share(parts: Mapping[Fraction, int], games: int) -> Share:
    """The mean part of a game won, given the games in which each part above 0 was won.

    The interval is Wilson's. Shared wins vary less than whole ones, and so count as more trials.
    """
    won = Fraction(sum(part * count for part, count in parts.items()))
    squares = Fraction(sum(part**2 * count for part, count in parts.items()))
    return share_of_each(games, (won, squares), (games, games), won)


def share_of_each(
    games: int, won: tuple[Exact, Exact], players: tuple[Exact, Exact], products: Exact
) -> Share:
    """The share of the wins of each of some players, of whom a game may have several.

    `won` and `players` are sums over those games, of a figure and of its square: the part of the
    game that they won together, and their number. `products` sums the two multiplied.
    """
    if not games:
        return Share()
    value = Fraction(won[0], players[0])
    variance = (won[1] - 2 * value * products + value**2 * players[1]) / players[0] ** 2
    trials = float(games)
    if variance and games >= _FEWEST_GAMES:
        trials = float(value * (1 - value) / variance)
    return Share(float(value), *wilson(float(value), trials), games, trials)


def wilson(rate: float, trials: float) -> tuple[float, float]:
    pull = _Z**2 / trials
    middle = (rate + pull / 2) / (1 + pull)
    margin = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return min(max(middle - margin, 0.0), rate), max(min(middle + margin, 1.0), rate)


def holm(chances: Sequence[float | None]) -> list[bool]:
    """Which p-values are beyond chance, with a risk of LEVEL that any is called so wrongly."""
    tested = sorted((chance, place) for place, chance in enumerate(chances) if chance is not None)
    beyond = [False] * len(chances)
    for passed, (chance, place) in enumerate(tested):
        if chance > LEVEL / (len(tested) - passed):
            break
        beyond[place] = True
    return beyond


def quantile(counts: Mapping[int, int], part: float) -> int | None:
    """The least value that `part` of the counts do not exceed."""
    wanted, seen = part * sum(counts.values()), 0
    for value in sorted(counts):
        seen += counts[value]
        if seen >= wanted:
            return value
    return None


def median(counts: Mapping[int, int]) -> float | None:
    """The middle value, or half way between the middle two."""
    lower = quantile(counts, 0.5)
    upper = quantile({-value: count for value, count in counts.items()}, 0.5)
    if lower is None or upper is None:
        return None
    twice = lower - upper
    return twice / 2 if twice % 2 else twice // 2


def _two_sided(gap: float, variance: float) -> float:
    if gap <= 0:
        return 1.0
    return erfc(gap / sqrt(2 * variance)) if variance > 0 else 0.0
