"""Which variables an expression may use where it stands, and the check of its types."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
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
    Crossing,
    Node,
    Operation,
    Options,
    Variable,
    integer_constant,
)
from .variables import VARIABLES, Place, variables_in

Kinds = Mapping[str, type]
# A card's choices, which may be none; None if they have a fault of their own.
Choices = tuple[int | str, ...] | None

_KIND_NAMES = {int: "a number", bool: "a condition", str: "a word", list: "a list"}


@dataclass(frozen=True)
class Scope:
    """`words` maps `card`, `last_card` and `choice` to what they can be, folded and as spelled.

    A variable whose kind is `object` has a fault of its own elsewhere, and passes for anything.
    """

    place: str = "'after_card'"
    variables: Kinds = field(default_factory=lambda: variables_in(Place.CARD))
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    choices: Mapping[str, Choices] = field(default_factory=dict)
    has_points: bool = True
    deals_all: bool = False


_current: ContextVar[Scope] = ContextVar("scope")
_OUTERMOST = Scope()


def current_scope() -> Scope:
    return _current.get(_OUTERMOST)


@contextmanager
def narrowed(**changes: Any) -> Iterator[None]:
    """pydantic shows a validator nothing of the models round it, so they leave the scope here."""
    token = _current.set(replace(current_scope(), **changes))
    try:
        yield
    finally:
        _current.reset(token)


def placed(place: Place, words: str) -> AbstractContextManager[None]:
    return narrowed(place=words, variables=variables_in(place))


def check_word(variable: str, word: str, offset: int = 0) -> None:
    known = current_scope().words.get(variable)
    if known is not None and fold(word) not in known:
        what = "choice" if variable == "choice" else "card"
        message = f"there is no {what} {quote(word)}"
        raise Fault(f"unknown_{what}", message, near=(word, known.values()), offset=offset)


class _Typed(NamedTuple):
    kind: type
    magnitude: int = 0


def require(node: Node, wanted: type) -> int:
    """Checks the types in it, and gives the furthest from zero that it could be."""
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
        case Crossing():
            _type_of_variable(Variable(node.offset, "total"))
            limits.NUMBER.check(max(map(abs, (node.step or 0, *node.numbers))))
            return _Typed(bool)
        case Operation(operators=("+" | "-",)):
            return _Typed(int, require(node.operands[0], int))
        case Operation():
            for operand in node.operands:
                require(operand, bool)
            return _Typed(bool)
    return _Typed(list)


def _type_of_variable(node: Variable) -> _Typed:
    scope, name = current_scope(), node.name
    if name in scope.variables:
        return _Typed(scope.variables[name], VARIABLES[name].magnitude)
    if name in VARIABLES:
        message = f"'{name}' cannot be used in {scope.place}; use {', '.join(scope.variables)}"
        if name == "choice" and scope.place == "a claim":
            message = (
                "a claim can use 'choice' only if its 'when' allows just cards whose choices "
                "are all numbers or all words, as in when: card == 'A'"
            )
        elif name == "choice":
            message = "'choice' can be used only in a card that has 'choices'"
        raise Fault("misplaced_variable", message, offset=node.offset, name=name)
    message = f"unknown variable {quote(name)}"
    if any(name in words for words in scope.words.values()):
        advice, meant = f"to mean the word, put it in quotes: {quote(name)}", f"'{name}'"
    elif name in ("none", "null", "nothing") and "last_card" in scope.variables:
        advice, meant = "for no last card, write last_card == ''", "''"
    else:
        raise Fault("unknown_variable", message, near=(name, scope.variables), offset=node.offset)
    message += f"; {advice}"
    raise Fault("unknown_variable", message, offset=node.offset, rewrite=(name, meant), value=name)


def _magnitude(node: Arithmetic) -> int:
    """The furthest from zero that the result could be."""
    magnitude = require(node.operands[0], int)
    left_is_constant = integer_constant(node.operands[0]) is not None
    for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
        right, constant = require(operand, int), integer_constant(operand)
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
