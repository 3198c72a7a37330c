"""The edges of a condition: values at which a slip in one comparison would change its answer."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from ...rules import (
    COMPARISONS,
    Comparison,
    Constant,
    Crossing,
    Logic,
    Node,
    Operation,
    Options,
    Prefix,
    Variable,
)

Values = Mapping[str, Any]
# A `lands on` or `jumps over`, or one comparison of a chain: its node's id, and its place there.
Link = tuple[int, int]

_MOST_LISTED = 30
_GAPS = {-1: "one less", 0: "equal", 1: "one more"}
_EDGES = {"<": (-1, 0), ">=": (-1, 0), "<=": (0, 1), ">": (0, 1), "==": (0,), "!=": (0,)}


class Edge(NamedTuple):
    words: str
    is_met: Callable[[Values], object]
    required: bool = True


def links(tree: Node) -> Iterator[tuple[Link, str, Iterator[Edge]]]:
    """Each with its text and its edges."""
    for node in tree.walk():
        if isinstance(node, Crossing):
            numbers = list(node.numbers) if node.step is None else f"multiples of {node.step}"
            yield (id(node), 0), f"total {node.verb} {numbers}", _of_crossing(node)
        elif isinstance(node, Comparison):
            for index, symbol in enumerate(node.operators):
                left, right = node.operands[index : index + 2]
                text = f"{_text(left)} {symbol} {_text(right)}"
                yield (id(node), index), text, _of_comparison(left, symbol, right)


def deciding_links(node: Node, values: Values) -> Iterator[Link]:
    """Those whose other answer would change the whole condition's."""
    match node:
        case Crossing():
            yield id(node), 0
        case Prefix():
            yield from deciding_links(node.operands[0], values)
        case Logic():
            neutral = node.operators[0] == "and"
            leave_it_open = [bool(each.evaluate(values)) == neutral for each in node.operands]
            for index in _deciding(leave_it_open):
                yield from deciding_links(node.operands[index], values)
        case Comparison():
            sides = [operand.evaluate(values) for operand in node.operands]
            answers = [COMPARISONS[op](*sides[i : i + 2]) for i, op in enumerate(node.operators)]
            for index in _deciding(answers):
                yield id(node), index
                for operand in node.operands[index : index + 2]:
                    yield from deciding_links(operand, values)


def _deciding(leave_it_open: list[bool]) -> list[int]:
    settle = [index for index, is_open in enumerate(leave_it_open) if not is_open]
    return [] if len(settle) > 1 else settle or list(range(len(leave_it_open)))


def _is_off_by(gap: int, left: Node, right: Node) -> Callable[[Values], bool]:
    def is_met(values: Values) -> bool:
        first, second = left.evaluate(values), right.evaluate(values)
        return bool(first == second if gap == 0 else type(first) is int and first - second == gap)

    return is_met


def _of_comparison(left: Node, symbol: str, right: Node) -> Iterator[Edge]:
    if isinstance(right, Options):
        yield from _of_list(left, right)
        return
    for gap, words in _GAPS.items():
        yield Edge(f"when {words}", _is_off_by(gap, left, right), gap in _EDGES[symbol])
    if symbol in ("==", "!="):
        yield Edge("when unequal", lambda values: left.evaluate(values) != right.evaluate(values))


def _of_list(left: Node, options: Options) -> Iterator[Edge]:
    for item in options.items[:_MOST_LISTED]:
        yield Edge(f"at {_text(item)}", _is_off_by(0, left, item))
        for gap in (-1, 1) if type(item.value) is int else ():
            yield Edge(f"at {int(item.value) + gap}", _is_off_by(gap, left, item), required=False)
    # A program may take evenly spaced numbers for multiples, which go on at both ends.
    numbers = sorted({item.value for item in options.items if type(item.value) is int})
    if len(steps := {second - first for first, second in pairwise(numbers)}) == 1:
        (step,) = steps
        for end in (numbers[0] - 2 * step, numbers[0] - step, numbers[-1] + step):
            yield Edge(f"at {end}", _is_off_by(0, left, Constant(0, end, "")), required=False)
    yield Edge("at none", lambda values: left.evaluate(values) not in options.evaluate(values))


def _of_crossing(node: Crossing) -> Iterator[Edge]:
    def is_one(number: int) -> bool:
        return number in node.numbers if node.step is None else number % node.step == 0

    def edge(words: str, test: Callable[[int, int], bool], required: bool = False) -> Edge:
        return Edge(words, lambda values: test(values["total_before"], values["total"]), required)

    def crosses(before: int, total: int) -> bool:
        return bool(node.evaluate({"total_before": before, "total": total}))

    for number in node.numbers[:_MOST_LISTED]:
        yield Edge(f"at {number}", Crossing(node.offset, node.verb, (number,)).evaluate)
    yield edge("going up", lambda before, total: before < total and crosses(before, total))
    yield edge("going down", lambda before, total: before > total and crosses(before, total))
    yield edge("below zero", lambda before, total: total < 0 and crosses(before, total))
    yield edge("at zero", lambda before, total: total == 0 != before)
    yield edge("moving onto one", lambda before, total: is_one(total) and before != total, True)
    yield edge("moving off one", lambda before, total: is_one(before) and before != total, True)
    yield edge("staying on one", lambda before, total: is_one(total) and before == total)
    yield edge("stopping just under one", lambda _, total: is_one(total + 1), True)
    yield edge("stopping just over one", lambda _, total: is_one(total - 1), True)


def _text(node: Node) -> str:
    match node:
        case Constant():
            return f"'{node.text}'" if isinstance(node.value, str) else node.text
        case Variable():
            return node.name
        case Options():
            return f"[{', '.join(map(_text, node.items))}]"
        case Operation():
            parts = [
                f"({_text(n)})" if isinstance(n, Operation) else _text(n) for n in node.operands
            ]
            if isinstance(node, Prefix):
                return f"{node.operators[0]}{parts[0]}"
            rest = (
                f" {symbol} {part}" for symbol, part in zip(node.operators, parts[1:], strict=True)
            )
            return parts[0] + "".join(rest)
    return "..."
