"""Interval arithmetic on expressions: every value that one can take lies in the span given."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .models.expressions import (
    COMPARISONS,
    Arithmetic,
    Comparison,
    Constant,
    Crossing,
    Logic,
    Node,
    Options,
    Prefix,
    Variable,
    integer_constant,
)


class Span(NamedTuple):
    least: int
    most: int

    def held_to(self, least: int, most: int) -> "Span":
        return Span(min(max(self.least, least), most), min(max(self.most, least), most))

    def within(self, least: int, most: int) -> "Span | None":
        part = Span(max(self.least, least), min(self.most, most))
        return part if part.least <= part.most else None


# What is known of each variable: the span of an integer, or a word itself, folded.
Known = Mapping[str, Span | str]

OPPOSITE = {"==": "!=", "<": ">=", ">": "<=", "in": "not in"}
OPPOSITE |= {opposite: symbol for symbol, opposite in OPPOSITE.items()}


def hull(spans: Iterable[Span | None]) -> Span | None:
    ends = [end for span in spans if span for end in span]
    return Span(min(ends), max(ends)) if ends else None


def span_of(node: Node, known: Known) -> Span | None:
    """None for what is not an integer."""
    match node:
        case Variable(name=name):
            value = known.get(name)
            return value if isinstance(value, Span) else None
        case Prefix(operators=("-" | "+" as sign,), operands=(operand,)):
            inner = span_of(operand, known)
            return inner and _combined(Span(0, 0), sign, inner)
        case Arithmetic(operators=symbols, operands=(first, *rest)):
            result = span_of(first, known)
            for symbol, operand in zip(symbols, rest, strict=True):
                right = span_of(operand, known)
                result = result and right and _combined(result, symbol, right)
            return result
    number = integer_constant(node)
    return None if number is None else Span(number, number)


def _combined(left: Span, symbol: str, right: Span) -> Span:
    match symbol:
        case "+":
            return Span(left.least + right.least, left.most + right.most)
        case "-":
            return Span(left.least - right.most, left.most - right.least)
        case "*":
            products = [a * b for a in left for b in right]
            return Span(min(products), max(products))
    divisor = right.least
    if symbol == "//":
        return Span(left.least // divisor, left.most // divisor)
    if left.least // divisor == left.most // divisor:
        return Span(left.least % divisor, left.most % divisor)
    return Span(0, divisor - 1)


def assuming(node: Node, truth: bool, known: Known | None) -> Known | None:
    """What is known once the condition has that truth value, or None if it surely cannot."""
    if known is None:
        return None
    match node:
        case Constant(value=value):
            return known if value == truth else None
        case Prefix(operands=(operand,)):
            return assuming(operand, not truth, known)
        case Logic(operators=(word, *_), operands=parts):
            return _assuming_parts(parts, truth, known, of_all=(word == "and") == truth)
        case Comparison(operators=(symbol,), operands=(left, right)):
            return _compared(left, symbol if truth else OPPOSITE[symbol], right, known)
        case Comparison(operators=symbols, operands=operands):
            links = [Comparison(0, (s,), operands[i : i + 2]) for i, s in enumerate(symbols)]
            return _assuming_parts(links, truth, known, of_all=truth)
        case Crossing(verb="lands on", step=None, numbers=numbers) if truth:
            return _among(Variable(0, "total"), numbers, known)
    return known


def _assuming_parts(parts: Iterable[Node], truth: bool, known: Known, of_all: bool) -> Known | None:
    if of_all:
        narrowed: Known | None = known
        for part in parts:
            narrowed = assuming(part, truth, narrowed)
        return narrowed
    ways = [way for part in parts if (way := assuming(part, truth, known)) is not None]
    if not ways:
        return None
    return {
        name: hull(span_of(Variable(0, name), way) for way in ways) or value
        for name, value in known.items()
    }


def _compared(left: Node, symbol: str, right: Node, known: Known) -> Known | None:
    a, b = span_of(left, known), span_of(right, known)
    if a and isinstance(right, Options):
        numbers = right.evaluate({})
        if symbol == "in":
            return _among(left, numbers, known)
        return None if a.least == a.most and a.least in numbers else known
    if not (a and b):
        read = [node for side in (left, right) for node in side.walk()]
        if all(isinstance(known.get(n.name), str) for n in read if isinstance(n, Variable)):
            holds = COMPARISONS[symbol](left.evaluate(known), right.evaluate(known))
            return known if holds else None
        return known
    if symbol == "!=":
        return None if a == b and a.least == a.most else known
    if symbol == "==":
        return _narrowed(right, b.within(*a), _narrowed(left, a.within(*b), known))
    if symbol in (">", ">="):
        left, right, a, b = right, left, b, a
    gap = int(symbol in ("<", ">"))
    below, above = a.within(a.least, b.most - gap), b.within(a.least + gap, b.most)
    return _narrowed(right, above, _narrowed(left, below, known))


def _among(node: Node, numbers: Iterable[int], known: Known) -> Known | None:
    span = span_of(node, known)
    return _narrowed(node, hull(span and span.within(n, n) for n in numbers), known)


def _narrowed(node: Node, span: Span | None, known: Known | None) -> Known | None:
    if span is None or known is None:
        return None
    return {**known, node.name: span} if isinstance(node, Variable) else known
