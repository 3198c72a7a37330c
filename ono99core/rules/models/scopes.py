"""Which variables an expression may use where it stands, and the check of its types."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...common import fold, quote
from ..errors import Fault
from . import limits
from .expressions import (
    Arithmetic,
    Comparison,
    Constant,
    Expression,
    Node,
    Operation,
    Options,
    Variable,
    integer_constant,
)
from .variables import VARIABLES, Place, variables_in

Kinds = Mapping[str, type]

TURN: Kinds = variables_in(Place.WHEN_OF_SAME)
BUST: Kinds = variables_in(Place.BUST)
CARD: Kinds = variables_in(Place.CARD)
CLAIM: Kinds = variables_in(Place.CLAIM)

_KIND_NAMES = {int: "a number", bool: "a condition", str: "a word", list: "a list"}


@dataclass(frozen=True)
class Scope:
    """`words` maps `card` and `choice` to what they can be, folded and as spelled.

    A variable whose kind is `object` has a fault of its own elsewhere, and passes for anything.
    """

    place: str = "'after_card'"
    variables: Kinds = field(default_factory=lambda: CARD)
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


_current: ContextVar[Scope] = ContextVar("scope")


def current_scope() -> Scope:
    return _current.get(Scope())


@contextmanager
def narrowed(**changes: Any) -> Iterator[None]:
    """pydantic shows a validator nothing of the models round it, so they leave the scope here."""
    token = _current.set(replace(current_scope(), **changes))
    try:
        yield
    finally:
        _current.reset(token)


def check_word(variable: str, word: str, offset: int = 0) -> None:
    known = current_scope().words.get(variable)
    if known is not None and fold(word) not in known:
        message = f"there is no {variable} {quote(word)}"
        raise Fault(f"unknown_{variable}", message, near=(word, known.values()), offset=offset)


def check_types(expression: Expression, wanted: type) -> None:
    _require(expression.tree, wanted)


class _Typed(NamedTuple):
    kind: type
    magnitude: int = 0


def _require(node: Node, wanted: type) -> int:
    kind, magnitude = _type_of(node)
    if kind not in (wanted, object):
        advice = "; compare it with something, as in 'total > 50'" if wanted is bool else ""
        message = f"expected {_KIND_NAMES[wanted]}, but this is {_KIND_NAMES[kind]}{advice}"
        raise Fault("type_mismatch", message, offset=node.offset)
    return magnitude


def _type_of(node: Node) -> _Typed:
    match node:
        case Constant(value=bool() | str() as value):
            return _Typed(type(value))
        case Constant(value=int(value)):
            limits.NUMBER.check(abs(value))
            return _Typed(int, abs(value))
        case Variable():
            return _type_of_variable(node)
        case Arithmetic():
            return _Typed(int, _magnitude(node))
        case Comparison():
            _check_comparison(node)
            return _Typed(bool)
        case Operation(operators=("+" | "-",)):
            return _Typed(int, _require(node.operands[0], int))
        case Operation():
            for operand in node.operands:
                _require(operand, bool)
            return _Typed(bool)
    return _Typed(list)


def _type_of_variable(node: Variable) -> _Typed:
    scope, name = current_scope(), node.name
    if name in scope.variables:
        return _Typed(scope.variables[name], VARIABLES[name].magnitude)
    if name == "choice":
        message = "'choice' can be used only in a card that has 'choices'"
        raise Fault("misplaced_variable", message, offset=node.offset)
    if name in CLAIM:
        message = f"'{name}' cannot be used in {scope.place}; use {', '.join(scope.variables)}"
        raise Fault("misplaced_variable", message, offset=node.offset)
    message = f"unknown variable {quote(name)}"
    if any(name in words for words in scope.words.values()):
        message += f"; to mean the word, put it in quotes: {quote(name)}"
        raise Fault("unknown_variable", message, offset=node.offset)
    raise Fault("unknown_variable", message, near=(name, scope.variables), offset=node.offset)


def _magnitude(node: Arithmetic) -> int:
    """The furthest from zero that the result could be."""
    magnitude = _require(node.operands[0], int)
    left_is_constant = integer_constant(node.operands[0]) is not None
    for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
        right, constant = _require(operand, int), integer_constant(operand)
        if symbol in ("+", "-"):
            magnitude += right
        elif symbol == "*":
            if constant is None and not left_is_constant:
                message = "'*' needs a plain number on one side, as in 'total * 2'"
                raise Fault("needs_constant", message, offset=operand.offset)
            magnitude *= right
        elif constant is None or constant <= 0:
            message = f"'{symbol}' needs a plain number above 0 after it, as in 'total {symbol} 2'"
            raise Fault("needs_constant", message, offset=operand.offset)
        else:
            magnitude = -(-magnitude // constant) if symbol == "//" else constant - 1
        left_is_constant = False
        limits.MAGNITUDE.check(magnitude)
    return magnitude


def _check_comparison(node: Comparison) -> None:
    # Each operand is typed once: twice over would double the work at every level of brackets.
    kinds = [_type_of(operand).kind for operand in node.operands]
    for index, symbol in enumerate(node.operators):
        left, right = node.operands[index : index + 2]
        others = [(right, kinds[index + 1])]
        if isinstance(right, Options):
            others = [(item, _type_of(item).kind) for item in right.items]
        for other, kind in others:
            _check_kinds(symbol, kinds[index], kind, other.offset)
            for variable, word in ((left, other), (other, left)):
                if kind is str and isinstance(variable, Variable) and isinstance(word, Constant):
                    check_word(variable.name, word.text, word.offset)


def _check_kinds(symbol: str, left: type, right: type, offset: int) -> None:
    if object in (left, right):
        return
    if left is not right:
        message = f"cannot compare {_KIND_NAMES[left]} with {_KIND_NAMES[right]}"
        raise Fault("type_mismatch", f"{message}; make both sides the same kind", offset=offset)
    if symbol[0] in "<>" and left is not int:
        message = f"'{symbol}' compares numbers only; use '==', '!=' or 'in'"
        raise Fault("type_mismatch", message, offset=offset)
