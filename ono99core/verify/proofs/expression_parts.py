"""The pieces of a claim that hint at what to guess about a game."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from ...rules import (
    Arithmetic,
    Comparison,
    Constant,
    Crossing,
    Expression,
    Node,
    Options,
    Variable,
)

Sum = Callable[[Mapping[str, Any]], Any]


def constants_in(condition: Expression) -> Iterator[int | str]:
    """Its words, and each of its numbers with either sign."""
    for node in condition.tree.walk():
        for each in node.items if isinstance(node, Options) else (node,):
            if isinstance(each, Constant):
                yield from (
                    [each.value] if isinstance(each.value, str) else (each.value, -each.value)
                )


def sums_in(condition: Expression) -> Iterator[tuple[Sum, set[str]]]:
    """Its arithmetic, and the difference of each two numbers compared, with the variables read."""
    for node in condition.tree.walk():
        if isinstance(node, Arithmetic):
            yield node.evaluate, _variables(node)
        elif isinstance(node, Crossing) and node.step:
            yield partial(_remainder, node.step), {"total"}
        elif isinstance(node, Comparison):
            for pair in pairwise(node.operands):
                if all(isinstance(side, Arithmetic | Variable) for side in pair):
                    yield partial(_difference, *pair), _variables(*pair)


def _variables(*nodes: Node) -> set[str]:
    return {each.name for node in nodes for each in node.walk() if isinstance(each, Variable)}


def _remainder(step: int, values: Mapping[str, Any]) -> Any:
    return values["total"] % step


def _difference(left: Node, right: Node, values: Mapping[str, Any]) -> Any:
    return left.evaluate(values) - right.evaluate(values)
