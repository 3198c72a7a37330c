"""What is so between any two moves of any game: guessed, then grown until no step leads out of it.

It then holds by induction, since it holds at every first deal, and after a move or a forfeit if it
held before. Any guess is safe: a poor one only proves less.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import gcd, inf
from operator import itemgetter
from typing import Any

from ...engine import NOBODY
from ..facts import NotedFacts
from .steps import State, Steps
from .symbols import Solver, Term
from .terms import pick

_SMALL_MODULI = range(2, 13)


class Span:
    """For one quantity: the very values that it was shown, until it has grown `widen_after` times.

    From then on it is a range with a pattern of remainders, and an end that is passed moves out to
    the next of the `thresholds`, or goes.
    """

    def __init__(self, thresholds: Sequence[int], widen_after: int) -> None:
        self._thresholds, self._exact_steps = thresholds, widen_after
        self.values: set[int] = set()
        self.ends: list[int | None] = []
        self._pattern: tuple[int, set[int]] | None = None

    @property
    def is_exact(self) -> bool:
        return self._exact_steps >= 0 and len(self.values) <= 4 * self._exact_steps + 64

    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        """Grows to hold the value, and says whether it had to."""
        (value,) = values
        low, high = self.ends or (value, value)
        is_below, is_above = low is not None and value < low, high is not None and value > high
        if value in self.values and not is_below and not is_above:
            return False
        if may_widen and self.values and not self.is_exact:
            modulus, remainders = self._remainders()
            if not is_below and not is_above and value % modulus in remainders:
                return False
        self._exact_steps -= may_widen and bool(self.values)
        self.values.add(value)
        stops = self._thresholds if may_widen and not self.is_exact else [value]
        low = max((stop for stop in stops if stop <= value), default=None) if is_below else low
        high = min((stop for stop in stops if stop >= value), default=None) if is_above else high
        self.ends, self._pattern = [low, high], None
        return True

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term:
        (value,), (low, high) = values, self.ends
        if self.is_exact:
            return solver.among(value, self.values)
        conditions = [low is None or value >= low, high is None or value <= high]
        modulus, remainders = self._remainders()
        if len(remainders) < modulus:
            conditions.append(solver.among(value % modulus, remainders))
        return solver.all(*conditions)

    def _remainders(self) -> tuple[int, set[int]]:
        """The modulus that rules out the most, as 10 does for a deck of tens and 99s."""
        if self._pattern is None:
            least = min(self.values)
            stride = gcd(*(value - least for value in self.values)) or 1
            # A few values leave gaps in any pattern by chance.
            moduli = [stride, *(m for m in _SMALL_MODULI if 2 * m <= len(self.values))]
            patterns = [(m, {value % m for value in self.values}) for m in moduli]
            self._pattern = min(patterns, key=lambda pattern: len(pattern[1]) / pattern[0])
        return self._pattern


class Equations:
    """For several quantities: every linear equation that all the values so far satisfy."""

    def __init__(self) -> None:
        # Each row has a coefficient for each quantity and then a constant, and sums to 0.
        self._rows: list[list[int]] | None = None

    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        if self._rows is None:
            places = range(len(values))
            self._rows = [[*(int(p == place) for p in places), -values[place]] for place in places]
            return True
        errors = [_sum(row, values) for row in self._rows]
        wrong = [place for place, error in enumerate(errors) if error]
        if not wrong:
            return False
        pivot = min(wrong, key=lambda place: abs(errors[place]))
        dropped, scale = self._rows.pop(pivot), errors.pop(pivot)
        for row, error in zip(self._rows, errors, strict=True):
            mended = [scale * own - error * other for own, other in zip(row, dropped, strict=True)]
            row[:] = [entry // gcd(*mended) for entry in mended]
        return True

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term:
        assert self._rows is not None
        return solver.all(*(_sum(row, values) == 0 for row in self._rows))


def _sum(row: Sequence[int], values: Sequence[Any]) -> Any:
    return sum(factor * value for factor, value in zip(row, (*values, 1), strict=True))


# The numbers of a state by name, with those of one of the players who are in.
Reading = Mapping[str, Any]
# One of those numbers by its name, or a function of them.
Quantity = str | Callable[[Reading], Any]

_OF_EACH_SEAT = ("is_in", "sitting_out", "tokens", "points", "held")
OF_A_SEAT = frozenset({*_OF_EACH_SEAT, "busts", "is_mover"})


def reading(state: State, seat: Any) -> Reading:
    standing = state.standing
    return {
        **standing._asdict(),
        **{name: pick(getattr(standing, name), seat) for name in _OF_EACH_SEAT},
        "busts": pick(state.busts, seat),
        "is_mover": standing.turn == seat,
        "has_picked": standing.picked != NOBODY,
        "players_in": sum(standing.is_in),
        "tokens_in_play": sum(standing.tokens),
        "in_hands": sum(standing.held),
        "laid": state.laid,
        "reshuffled": state.reshuffled,
    }


class Guess:
    """For each value of the `keys`, a region that holds the `quantities`.

    If it reads a number of one player, it is about every player who is in.
    """

    def __init__(
        self,
        quantities: Sequence[Quantity],
        new_region: Callable[[], Span | Equations],
        keys: Sequence[Quantity] = (),
    ) -> None:
        self._parts = [itemgetter(p) if isinstance(p, str) else p for p in (*keys, *quantities)]
        self._keys, self._new_region = len(keys), new_region
        self.regions: dict[tuple[int, ...], Span | Equations] = {}

    def read(self, values: Reading) -> list[Any]:
        return [part(values) for part in self._parts]

    def add(self, values: Sequence[int], may_widen: bool) -> bool:
        key = tuple(values[: self._keys])
        if key not in self.regions:
            self.regions[key] = self._new_region()
        return self.regions[key].add(values[self._keys :], may_widen)

    def holds(self, solver: Solver, values: Sequence[Any]) -> Term:
        cases = []
        for key, region in self.regions.items():
            is_key = [value == part for value, part in zip(values, key, strict=False)]
            if not any(each is False for each in is_key):
                cases.append(solver.all(*is_key, region.holds(solver, values[self._keys :])))
        return solver.any(*cases)


class Induction:
    """Proves guesses. Its solver must take the state before a step to be well formed."""

    def __init__(self, steps: Steps) -> None:
        self._steps, self._solver = steps, steps.solver
        self._tries_left = inf
        self._player = self._solver.symbol("player", 0, steps.seats - 1)
        self._before = [reading(steps.before, seat) for seat in range(steps.seats)]

    def prove(
        self, guesses: Sequence[Guess], seen: Iterable[Reading] = (), most: float = inf
    ) -> Term:
        """Grows the guesses, and returns the condition that they hold before a move.

        It gives up once it has found `most` states outside them.
        """
        self._tries_left = most
        starts = [step.after for step in self._steps.starts]
        known = [state for state in starts if isinstance(state.standing.total, int)]
        # At the first deal, all players but the mover are alike.
        for values in (*(reading(state, seat) for state in known for seat in (0, 1)), *seen):
            for guess in guesses:
                guess.add(guess.read(values), may_widen=False)
        for state in starts if len(known) < len(starts) else ():
            self._grow(guesses, state, is_start=True)
        steps = [self._steps.move, self._steps.forfeit]
        self._grow(guesses, steps[0].after)
        # Each pass ends with nothing left to add, so one that adds nothing closes both steps.
        while self._grow(guesses, steps[1].after):
            steps.reverse()
        return self._solver.all(*map(self._holds_before, guesses))

    def narrow(self, guesses: Sequence[Guess], holds: Term) -> Term:
        """An end that moved out to a threshold may have gone further than any step leads."""
        solver, is_narrowed = self._solver, False
        before, after = (
            reading(s, self._player) for s in (self._steps.before, self._steps.move.after)
        )
        for guess in guesses:
            span = guess.regions.get(())
            if not isinstance(span, Span):
                continue
            (old,), (new,) = guess.read(before), guess.read(after)
            changes = (holds, after["over"] == 0, after["is_in"], new != old)
            for side, sign in enumerate((1, -1)):
                end, known = span.ends[side], min(sign * value for value in span.values)
                if end is None or sign * end == known or solver.example(*changes, new == end):
                    continue
                least = solver.least(sign * new, *changes, sign * new < known)
                span.ends[side], is_narrowed = sign * (known if least is None else least), True
        return self.prove(guesses) if is_narrowed else holds

    def _holds_before(self, guess: Guess) -> Term:
        solver, noted = self._solver, NotedFacts(self._before[0])
        guess.read(noted)
        seats = self._before[:1] if OF_A_SEAT.isdisjoint(noted.read) else self._before
        holds = (solver.any(s["is_in"] == 0, guess.holds(solver, guess.read(s))) for s in seats)
        return solver.all(*holds)

    def _grow(self, guesses: Sequence[Guess], state: State, is_start: bool = False) -> bool:
        """Adds each state that the step can lead to, and says whether there was any."""
        solver, after, has_grown = self._solver, reading(state, self._player), False
        values = {guess: guess.read(after) for guess in guesses}
        # With a name for each value, Z3 reads the step once and not for every question.
        named = {guess: [solver.stand_in(value) for value in values[guess]] for guess in guesses}
        meanings = [a == b for g in guesses for a, b in zip(named[g], values[g], strict=True)]

        def conditions(guess: Guess) -> tuple[Term, Term]:
            return is_start or self._holds_before(guess), guess.holds(solver, named[guess])

        known = {guess: conditions(guess) for guess in guesses}
        with solver.assuming(after["over"] == 0, after["is_in"], *meanings):
            while True:
                before, now = zip(*known.values(), strict=True)
                model = solver.example(*before, solver.none(solver.all(*now)))
                if model is None:
                    return has_grown
                self._tries_left -= 1
                if self._tries_left < 0:
                    raise solver.budget.give_up()
                grown = [g for g in guesses if g.add([model(v) for v in named[g]], may_widen=True)]
                assert grown, "a state outside the guesses was found inside them all"
                known |= {guess: conditions(guess) for guess in grown}
                has_grown = True
