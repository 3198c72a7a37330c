"""Symbols: integers whose values are left open, and the Z3 terms that stand for them.

A symbol is a sum of atoms with a known range, so that much is settled before Z3 is asked: `x - x`
is 0, and a number from 0 to 3 is below 4. Truth values are 0 and 1, and words are numbered.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any

import z3  # type: ignore[import-untyped]

# A term of Z3's: an integer or a condition.
Term = Any
# A condition by its number, whose negative is its opposite.
Literal = int
TRUE: Literal = 1
FALSE: Literal = -1

# Each atom by its number, with its coefficient, in order.
_Parts = tuple[tuple[int, int], ...]
_NO_SUCH_WORD = -(2**62)
_MOST_CASES = 128


class Symbol:
    """Stands in for an integer. Anything that it cannot follow exactly is a `TypeError`.

    A comparison gives another symbol, and only using one as a truth value takes a branch.
    """

    __slots__ = ("constant", "high", "literal", "low", "parts", "terms", "words")

    def __init__(self, terms: "Terms", term: Term, words: Mapping[str, int] | None = None) -> None:
        self.terms, self.words = terms, words
        self.parts: _Parts = ((terms.atom(term), 1),)
        self.constant = 0
        self.low, self.high = -inf, inf
        # For a truth value, the condition that it is 1.
        self.literal: Literal | None = None

    @property
    def term(self) -> Term:
        return self.terms.term(self)

    def _lift(self, other: object) -> Any:
        if isinstance(other, str) and self.words is not None:
            return self.words.get(other, _NO_SUCH_WORD)
        if isinstance(other, int | Symbol):
            return other
        raise TypeError(f"a symbol cannot be mixed with {type(other).__name__}")

    def __add__(self, other: object) -> Any:
        return self.terms.add(self, self._lift(other), 1)

    def __sub__(self, other: object) -> Any:
        return self.terms.add(self, self._lift(other), -1)

    def __rsub__(self, other: object) -> Any:
        return self.terms.add(self._lift(other), self, -1)

    def __neg__(self) -> Any:
        return self.terms.add(0, self, -1)

    def __mul__(self, other: object) -> Any:
        factor = self._lift(other)
        if isinstance(factor, int):
            return self.terms.add(0, self, factor)
        narrow, wide = sorted((self, factor), key=lambda each: each.high - each.low)
        return self.terms.by_cases(narrow, lambda value: wide * value)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: object) -> Any:
        return self.terms.divide(self, _divisor(other))

    def __mod__(self, other: object) -> Any:
        return self.terms.remainder(self, _divisor(other))

    def __bool__(self) -> bool:
        return self.terms.decide(self.terms.literal(self))

    # Defining __eq__ leaves symbols unhashable: a cache or a set would skip a branch in silence.
    def __eq__(self, other: object) -> Any:
        return self.terms.truth(self.terms.is_zero(self - other))

    def __ne__(self, other: object) -> Any:
        return self.terms.truth(-self.terms.is_zero(self - other))

    def __ge__(self, other: object) -> Any:
        return self.terms.truth(self.terms.is_natural(self - other))

    def __lt__(self, other: object) -> Any:
        return self.terms.truth(-self.terms.is_natural(self - other))

    def __le__(self, other: object) -> Any:
        return self.terms.truth(self.terms.is_natural(other - self))

    def __gt__(self, other: object) -> Any:
        return self.terms.truth(-self.terms.is_natural(other - self))


def _divisor(number: object) -> int:
    """Z3 rounds as Python does only when the divisor is above 0."""
    if not isinstance(number, int) or number <= 0:
        raise TypeError("a symbol can be divided only by a constant above 0")
    return number


def bounds_of(value: Any) -> tuple[float, float]:
    return (value.low, value.high) if isinstance(value, Symbol) else (value, value)


def pick(values: Sequence[Any], place: Any) -> Any:
    """`values[place]`, with no branch. A symbol's range must lie within the sequence."""
    if isinstance(place, Symbol):
        return place.terms.by_cases(place, values.__getitem__)
    return values[place]


def at_most(value: Any, most: int) -> Any:
    """`min(value, most)`, with no branch."""
    if not isinstance(value, Symbol):
        return min(value, most)
    chosen = value.terms.choose(value.terms.literal(value > most), most, value)
    return value.terms.within(chosen, -inf, most)


def _form(value: Any) -> tuple[_Parts, int]:
    return (value.parts, value.constant) if isinstance(value, Symbol) else ((), int(value))


class Terms:
    """Makes symbols and conditions, each only once. A value here is an integer or a symbol.

    It calls Z3's C interface, since the Python operators take ten times as long.
    """

    def __init__(self) -> None:
        self.context = z3.Context()
        # Python's collector may release a term on any thread, even while Z3 is at work.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._atoms: list[Term] = []
        self._conditions: dict[Literal, Term] = {
            TRUE: z3.BoolVal(True, self.context),
            FALSE: z3.BoolVal(False, self.context),
        }
        self._conjuncts: dict[Literal, frozenset[Literal]] = {TRUE: frozenset()}
        # The atoms that are 1 if a condition holds, and 0 if not.
        self._indicators: dict[int, Literal] = {}
        self._made: dict[object, Any] = {}

    @property
    def count(self) -> int:
        return len(self._made)

    def decide(self, literal: Literal) -> bool:
        """The way that a branch goes."""
        raise NotImplementedError

    # Z3's terms

    def term(self, value: object) -> Term:
        if isinstance(value, z3.ArithRef):
            return value
        if not isinstance(value, int | Symbol):
            raise TypeError(f"a symbol cannot be mixed with {type(value).__name__}")
        return self._sum(*_form(value))

    def condition(self, value: object) -> Term:
        """Z3's condition for a truth value, or for one of its own."""
        return value if isinstance(value, z3.BoolRef) else self.spell(self.literal(value))

    def spell(self, literal: Literal) -> Term:
        if literal not in self._conditions:
            self._conditions[literal] = self._test(z3.Z3_mk_not, self._conditions[-literal])
        return self._conditions[literal]

    def all(self, *conditions: object) -> Term:
        return self._joined(z3.Z3_mk_and, z3.BoolRef, map(self.condition, (True, *conditions)))

    def any(self, *conditions: object) -> Term:
        return self._joined(z3.Z3_mk_or, z3.BoolRef, map(self.condition, (False, *conditions)))

    def none(self, *conditions: object) -> Term:
        return self._test(z3.Z3_mk_not, self.any(*conditions))

    def _sum(self, parts: _Parts, constant: int) -> Term:
        key = ("sum", parts, constant)
        if key not in self._made:
            terms = [self._scaled(atom, factor) for atom, factor in parts]
            if constant or not parts:
                terms.append(
                    self._sum((), constant) if parts else z3.IntVal(constant, self.context)
                )
            self._made[key] = self._joined(z3.Z3_mk_add, z3.ArithRef, terms)
        return self._made[key]

    def _scaled(self, atom: int, factor: int) -> Term:
        factors = [self._sum((), factor)] * (factor != 1) + [self._atoms[atom]]
        return self._joined(z3.Z3_mk_mul, z3.ArithRef, factors)

    def _joined(self, make: Any, kind: Any, items: Iterable[Term]) -> Term:
        terms = list(items)
        if len(terms) == 1:
            return terms[0]
        array = (z3.Ast * len(terms))(*[term.ast for term in terms])
        return kind(make(self.context.ref(), len(terms), array), self.context)

    def _test(self, make: Any, *terms: Term) -> Term:
        return z3.BoolRef(make(self.context.ref(), *[term.ast for term in terms]), self.context)

    # Symbols

    def atom(self, term: Term) -> int:
        self._atoms.append(term)
        return len(self._atoms) - 1

    def fresh(self, name: str, low: float, high: float) -> Any:
        """A new variable. Whoever asks Z3 about it must tell Z3 its range."""
        atom = self.atom(z3.FreshInt(name, self.context))
        symbol = self._symbol(((atom, 1),), 0, low, high)
        if (low, high) == (0, 1):
            symbol.literal = self._indicators[atom] = self.is_natural(symbol - 1)
            self._made["truth", symbol.literal] = symbol
        return symbol

    def _symbol(self, parts: _Parts, constant: int, low: float, high: float) -> Any:
        if not parts or low == high:
            return int(low) if parts else constant
        symbol = object.__new__(Symbol)
        symbol.terms, symbol.parts, symbol.constant = self, parts, constant
        symbol.low, symbol.high, symbol.literal, symbol.words = low, high, None, None
        return symbol

    def _applied(self, make: Any, low: float, high: float, *terms: Term) -> Any:
        """An atom for one of Z3's operations, whose result is known to be in that range."""
        term = z3.ArithRef(make(self.context.ref(), *[each.ast for each in terms]), self.context)
        key = ("atom", term.ast.value)
        if key not in self._made:
            self._made[key] = self.atom(term)
        return self._symbol(((self._made[key], 1),), 0, low, high)

    def within(self, value: Any, low: float, high: float) -> Any:
        """The same value, for a caller who knows that it is always in that range."""
        least, most = bounds_of(value)
        return self._symbol(*_form(value), max(least, low), min(most, high))

    def add(self, left: Any, right: Any, factor: int) -> Any:
        """`left + factor * right`."""
        if not factor:
            return left
        (parts, constant), (more, added) = _form(left), _form(right)
        constant += factor * added
        ends = sorted(factor * end for end in bounds_of(right))
        low, high = (own + end for own, end in zip(bounds_of(left), ends, strict=True))
        if more:
            sums = dict(parts)
            for atom, coefficient in more:
                sums[atom] = sums.get(atom, 0) + factor * coefficient
            parts = tuple(sorted(item for item in sums.items() if item[1]))
        return self._symbol(parts, constant, low, high)

    def divide(self, value: Any, divisor: int) -> Any:
        if isinstance(value, int):
            return value // divisor
        low, high = (end if abs(end) == inf else end // divisor for end in bounds_of(value))
        return self._applied(z3.Z3_mk_div, low, high, value.term, self.term(divisor))

    def remainder(self, value: Any, divisor: int) -> Any:
        if isinstance(value, int):
            return value % divisor
        if value.low >= 0 and value.high < divisor:
            return value
        return self._applied(z3.Z3_mk_mod, 0, divisor - 1, value.term, self.term(divisor))

    def by_cases(self, symbol: Symbol, result: Callable[[int], Any]) -> Any:
        """The result for whichever of its few values the symbol has."""
        if symbol.high - symbol.low > _MOST_CASES:
            raise TypeError("a symbol has too many values to be taken one by one")
        *values, last = range(int(symbol.low), int(symbol.high) + 1)
        chosen = result(last)
        for value in reversed(values):
            chosen = self.choose(self.is_zero(symbol - value), result(value), chosen)
        return chosen

    def choose(self, literal: Literal, yes: Any, no: Any) -> Any:
        """`yes` if the condition holds, and else `no`.

        It is kept as `no` plus a change, so that what leaves one pile and joins another cancels.
        """
        if literal in (TRUE, FALSE) or yes is no:
            return yes if literal == TRUE else no
        (low, high), (other_low, other_high) = bounds_of(yes), bounds_of(no)
        low, high = min(low, other_low), max(high, other_high)
        atoms, others = dict(_form(yes)[0]), dict(_form(no)[0])
        if atoms and others and atoms.keys().isdisjoint(others):
            terms = (self.spell(literal), self.term(yes), self.term(no))
            chosen = self._applied(z3.Z3_mk_ite, low, high, *terms)
        else:
            chosen = self.within(no + self._only_if(literal, yes - no), low, high)
        if isinstance(chosen, Symbol):
            chosen.words = getattr(yes, "words", None) or getattr(no, "words", None)
            if (low, high) == (0, 1):
                sides = self.both(literal, self.literal(yes)), self.both(-literal, self.literal(no))
                chosen.literal = self.either(*sides)
        return chosen

    def _only_if(self, literal: Literal, change: Any) -> Any:
        parts, constant = _form(change)
        if not parts:
            return constant * self.truth(literal)
        if parts[0][1] < 0:
            return -self._only_if(literal, -change)
        if len(parts) == 1 and (also := self._indicators.get(parts[0][0])):
            return parts[0][1] * self.truth(self.both(literal, also)) + constant * self.truth(
                literal
            )
        terms = (self.spell(literal), change.term, self.term(0))
        return self._applied(z3.Z3_mk_ite, min(change.low, 0), max(change.high, 0), *terms)

    # Conditions

    def truth(self, literal: Literal) -> Any:
        """The value that is 1 if the condition holds, and else 0."""
        if literal in (TRUE, FALSE):
            return literal == TRUE
        key = ("truth", literal)
        if key not in self._made:
            if literal < 0:
                symbol = 1 - self.truth(-literal)
            else:
                terms = (self.spell(literal), self.term(1), self.term(0))
                symbol = self._applied(z3.Z3_mk_ite, 0, 1, *terms)
                self._indicators[symbol.parts[0][0]] = literal
            symbol.literal, self._made[key] = literal, symbol
        return self._made[key]

    def literal(self, value: object) -> Literal:
        """The condition that a value counts as true."""
        if not isinstance(value, Symbol):
            return TRUE if value else FALSE
        return value.literal or -self.is_zero(value)

    def is_natural(self, value: Any) -> Literal:
        """The condition that a value is 0 or more."""
        low, high = bounds_of(value)
        if low >= 0 or high < 0:
            return TRUE if low >= 0 else FALSE
        (atom, factor), *others = value.parts
        if factor < 0:
            return -self.is_natural(-1 - value)
        if not others and atom in self._indicators and 0 < -value.constant <= factor:
            return self._indicators[atom]
        return self._compared(z3.Z3_mk_ge, value)

    def is_zero(self, value: Any) -> Literal:
        low, high = bounds_of(value)
        if low >= 0 or high <= 0:
            return self.is_natural(-value if low >= 0 else value)
        return self._compared(z3.Z3_mk_eq, value if value.parts[0][1] > 0 else -value)

    def _compared(self, make: Any, value: Symbol) -> Literal:
        key = (make, value.parts, value.constant)
        if key not in self._made:
            test = self._test(make, self._sum(value.parts, 0), self._sum((), -value.constant))
            self._made[key] = self._numbered(test)
        return int(self._made[key])

    def _numbered(self, condition: Term) -> Literal:
        literal = len(self._conditions)
        self._conditions[literal] = condition
        return literal

    def conjuncts(self, literal: Literal) -> frozenset[Literal]:
        return self._conjuncts[literal] if literal in self._conjuncts else frozenset((literal,))

    def both(self, *literals: Literal) -> Literal:
        members = frozenset[Literal]().union(*map(self.conjuncts, literals))
        if members not in self._made:
            if any(self.conjuncts(-member) <= members for member in members):
                literal = FALSE
            elif len(members) <= 1:
                literal = next(iter(members), TRUE)
            else:
                conditions = map(self.spell, sorted(members))
                literal = self._numbered(self._joined(z3.Z3_mk_and, z3.BoolRef, conditions))
                self._conjuncts[literal] = members
            self._made[members] = literal
        return int(self._made[members])

    def either(self, *literals: Literal) -> Literal:
        return -self.both(*(-literal for literal in literals))
