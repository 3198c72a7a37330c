"""Expressions as trees, and their values.

Evaluation uses only arithmetic, comparisons and branches on the values it is given, and never
hashes one, so the prover can hand it symbols in place of integers.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

Values = Mapping[str, Any]

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, options: any(value == option for option in options),
    "not in": lambda value, options: all(value != option for option in options),
}


@dataclass(frozen=True, slots=True)
class Node:
    offset: int

    def evaluate(self, values: Values) -> Any:
        raise NotImplementedError

    def walk(self) -> Iterator["Node"]:
        yield self


@dataclass(frozen=True, slots=True)
class Constant(Node):
    """An integer, a truth value or a folded word, with its spelling."""

    value: int | bool | str
    text: str

    def evaluate(self, values: Values) -> Any:
        return self.value


@dataclass(frozen=True, slots=True)
class Variable(Node):
    name: str

    def evaluate(self, values: Values) -> Any:
        return values[self.name]


@dataclass(frozen=True, slots=True)
class Options(Node):
    """The list after `in`."""

    items: tuple[Constant, ...]

    def evaluate(self, values: Values) -> Any:
        return [item.value for item in self.items]


@dataclass(frozen=True, slots=True)
class Operation(Node):
    """Operators of one precedence between operands: flat, so that a long sum is not deep."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]

    def walk(self) -> Iterator[Node]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


class Prefix(Operation):
    def evaluate(self, values: Values) -> Any:
        value = self.operands[0].evaluate(values)
        if self.operators[0] == "not":
            return not value
        return 0 - value if self.operators[0] == "-" else value


class Arithmetic(Operation):
    def evaluate(self, values: Values) -> Any:
        result = self.operands[0].evaluate(values)
        for symbol, operand in zip(self.operators, self.operands[1:], strict=True):
            result = _ARITHMETIC[symbol](result, operand.evaluate(values))
        return result


class Comparison(Operation):
    def evaluate(self, values: Values) -> Any:
        left = self.operands[0].evaluate(values)
        for symbol, operand in zip(self.operators, self.operands[1:], strict=True):
            right = operand.evaluate(values)
            if not COMPARISONS[symbol](left, right):
                return False
            left = right
        return True


class Logic(Operation):
    def evaluate(self, values: Values) -> Any:
        combine = all if self.operators[0] == "and" else any
        return combine(operand.evaluate(values) for operand in self.operands)


@dataclass(frozen=True, slots=True)
class Crossing(Node):
    """`total lands on` or `total jumps over`: the `numbers`, or else the multiples of `step`."""

    verb: str
    numbers: tuple[int, ...] = ()
    step: int | None = None

    def evaluate(self, values: Values) -> Any:
        before, total = values["total_before"], values["total"]
        if self.verb == "lands on":
            if total == before:
                return False
            if self.step is None:
                return any(total == number for number in self.numbers)
            return bool(total % self.step == 0)
        low, high = (before, total) if before < total else (total, before)
        if self.step is None:
            return any(low < number < high for number in self.numbers)
        return bool(low // self.step < (high - 1) // self.step)

    def walk(self) -> Iterator[Node]:
        yield from (self, Variable(self.offset, "total"), Variable(self.offset, "total_before"))


@dataclass(frozen=True, slots=True)
class Expression:
    """A parsed expression. Give `evaluate` the words of `card`, `last_card` and `choice` folded."""

    text: str
    tree: Node = field(compare=False, repr=False)
    variables: frozenset[str] = field(compare=False, repr=False)

    def evaluate(self, values: Values) -> Any:
        return self.tree.evaluate(values)

    @property
    def constant(self) -> int | None:
        return integer_constant(self.tree)

    @property
    def crossings(self) -> list[Crossing]:
        return [node for node in self.tree.walk() if isinstance(node, Crossing)]

    def __str__(self) -> str:
        return self.text


def integer_constant(node: Node) -> int | None:
    return node.value if isinstance(node, Constant) and type(node.value) is int else None


def uses_of_variables(node: Node) -> Iterator[tuple[str, frozenset[int | str] | None]]:
    """Each use of a variable, with the constants it is compared with there, if that is all."""
    if not isinstance(node, Operation):
        yield from ((each.name, None) for each in node.walk() if isinstance(each, Variable))
        return
    for index, operand in enumerate(node.operands):
        beside = node.operands[max(0, index - 1) : index] + node.operands[index + 1 : index + 2]
        items = [item for n in beside for item in (n.items if isinstance(n, Options) else [n])]
        values = [item.value for item in items if isinstance(item, Constant)]
        is_direct = isinstance(node, Comparison) and len(values) == len(items)
        if is_direct and isinstance(operand, Variable):
            yield operand.name, frozenset(values)
        else:
            yield from uses_of_variables(operand)
