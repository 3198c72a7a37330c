"""Finds, from one run of the kernel, the whole stretch of totals at which it runs the same way.

The kernel is given a stand-in for the total. Whatever it works out from that is a straight line in
the total, and each comparison narrows the stretch to the totals that would have compared alike.
"""

from typing import Any

from ..rules import TOTAL_BOUND


class Reach:
    """How far below and above `total` all that has been decided would stay the same."""

    def __init__(self, total: int) -> None:
        self.total, self._below, self._above = total, 2 * TOTAL_BOUND, 2 * TOTAL_BOUND

    def stand_in(self) -> Any:
        return _Line(self.total, 1, self)

    def ends(self) -> tuple[int, int]:
        return self.total - self._below, self.total + self._above

    def settle(self, number: Any) -> tuple[int, int]:
        """A result as its value at a total of 0, and a slope of 0 or 1."""
        if isinstance(number, _Line) and number.slope == 1:
            return number.value - self.total, 1
        return int(number), 0

    def is_negative(self, value: int, slope: int) -> bool:
        """Whether a line is below 0 here. From now on, the reach ends where that changes."""
        is_negative = value < 0
        if is_negative:
            value, slope = -1 - value, -slope
        if slope > 0:
            self._below = min(self._below, value // slope)
        elif slope < 0:
            self._above = min(self._above, value // -slope)
        return is_negative


def fixed(value: Any) -> Any:
    """A result as it is here. If it varies with the total, the reach narrows to this one."""
    return int(value) if isinstance(value, _Line) else value


class _Line:
    """An integer that is `value` here, and rises by `slope` for each 1 that the total does.

    The language multiplies only by constants, and divides only by those above 0.
    """

    __slots__ = ("reach", "slope", "value")

    def __init__(self, value: int, slope: int, reach: Reach) -> None:
        self.value, self.slope, self.reach = value, slope, reach

    def __int__(self) -> int:
        self.reach.is_negative(0, self.slope)
        self.reach.is_negative(0, -self.slope)
        return self.value

    def __add__(self, other: Any) -> "_Line":
        value, slope = _parts(other)
        return _Line(self.value + value, self.slope + slope, self.reach)

    def __mul__(self, factor: int) -> "_Line":
        return _Line(self.value * factor, self.slope * factor, self.reach)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "_Line":
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __floordiv__(self, divisor: int) -> int:
        quotient, rest = divmod(self.value, divisor)
        self.reach.is_negative(rest, self.slope)
        self.reach.is_negative(rest - divisor, self.slope)
        return quotient

    def __mod__(self, divisor: int) -> Any:
        return self - self // divisor * divisor

    def __lt__(self, other: Any) -> bool:
        value, slope = _parts(other)
        return self.reach.is_negative(self.value - value, self.slope - slope)

    def __gt__(self, other: Any) -> bool:
        value, slope = _parts(other)
        return self.reach.is_negative(value - self.value, slope - self.slope)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        return not (self < other or self > other)

    def __bool__(self) -> bool:
        return self != 0


def _parts(number: Any) -> tuple[int, int]:
    return (number.value, number.slope) if isinstance(number, _Line) else (number, 0)
