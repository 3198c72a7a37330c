"""Expressions in plain English, addressed to the player who moves."""

from ...common import listed
from ..models.expressions import (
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
from ..models.variables import VARIABLES
from ..spans import OPPOSITE

_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_QUANTITIES = {
    "==": "exactly",
    "!=": "any number but",
    "<": "fewer than",
    "<=": "at most",
    ">": "more than",
    ">=": "at least",
}
_RELATIONS = {
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is",
    "not in": "is not",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPERATIONS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "//": "{} divided by {} (rounded down)",
    "%": "the remainder when {} is divided by {}",
}
# Comparisons that players have a phrase for, by their two sides and the symbol between.
_IDIOMS = {
    ("total", "==", "total_before"): "the total has not changed",
    ("total", "!=", "total_before"): "the total has changed",
    ("total", ">", "total_before"): "the total has gone up",
    ("total", "<=", "total_before"): "the total has not gone up",
    ("total", "<", "total_before"): "the total has gone down",
    ("total", ">=", "total_before"): "the total has not gone down",
    ("card", "==", "last_card"): "this card matches the one played before it",
    ("card", "!=", "last_card"): "this card does not match the one played before it",
    ("last_card", "==", ""): "nobody played a card before this in the round",
    ("last_card", "!=", ""): "somebody played a card before this in the round",
    ("held", "==", 1): "this is your last card",
    ("held", "!=", 1): "this is not your last card",
    ("held", ">", 1): "this is not your last card",
    ("owed", "==", 1): "you owe no card but this one",
}


def spelled(number: int, noun: str) -> str:
    word = _SMALL[number] if 0 <= number < len(_SMALL) else str(number)
    return f"{word} {noun}{'' if number == 1 else 's'}"


def condition(node: Node, truth: bool = True) -> str:
    """A clause that says that the condition holds, or with `truth` false that it does not."""
    match node:
        case Prefix(operands=(inner,)):
            return condition(inner, not truth)
        case Logic() | Comparison() if not truth and _is_compound(node):
            return f"it is not so that ({condition(node)})"
        case Logic(operators=(word, *_), operands=parts):
            said = [f"({condition(p)})" if _is_compound(p) else condition(p) for p in parts]
            return _joined(said, word)
        case Comparison() if between := _between(node):
            return between
        case Comparison(operators=symbols, operands=sides):
            signs = symbols if truth else [OPPOSITE[symbol] for symbol in symbols]
            return _joined(list(map(_comparison, sides, signs, sides[1:])), "and")
        case Crossing(verb=verb, numbers=numbers, step=step):
            marks = f"a multiple of {step}" if step else listed(list(map(str, numbers)), "or")
            verb = verb if truth else f"does not {verb.replace('s ', ' ')}"
            return f"the total {verb} {marks or 'a number of an empty list'}"
        case Variable(name=name):
            return f"{'' if truth else 'it is not so that '}{VARIABLES[name].words}"
    return f"this rule applies (it {'always' if node.evaluate({}) == truth else 'never'} does)"


def _is_compound(node: Node) -> bool:
    return isinstance(node, Logic) or (isinstance(node, Comparison) and len(node.operators) > 1)


def _between(node: Comparison) -> str | None:
    """For a chain such as `0 < total <= 4`."""
    if len(node.operators) != 2 or not {*node.operators} <= {"<", "<="}:
        return None
    low, high = integer_constant(node.operands[0]), integer_constant(node.operands[2])
    if low is None or high is None:
        return None
    low_gap, high_gap = (symbol == "<" for symbol in node.operators)
    return f"{value(node.operands[1])} is from {low + low_gap} to {high - high_gap}"


def _joined(clauses: list[str], word: str) -> str:
    """Names the total once where it is the subject of every clause."""
    verbs = ("is", "has", "lands", "jumps", "does")
    if all(clause.startswith(tuple(f"the total {v} " for v in verbs)) for clause in clauses):
        clauses = [clauses[0], *(clause.removeprefix("the total ") for clause in clauses[1:])]
    return f" {word} ".join(clauses)


def _comparison(left: Node, symbol: str, right: Node) -> str:
    mirrored = _MIRRORED.get(symbol, symbol)
    for key in ((_atom(left), symbol, _atom(right)), (_atom(right), mirrored, _atom(left))):
        if key in _IDIOMS:
            return _IDIOMS[key]
    if isinstance(left, Constant) and not isinstance(right, Constant | Options):
        left, symbol, right = right, mirrored, left
    number, equality = integer_constant(right), symbol in ("==", "!=")
    match left:
        case Variable(name=name) if (counts := VARIABLES[name].counts) and number is not None:
            frame, noun = counts
            symbol, number = (">=", 1) if (symbol, number) == (">", 0) else (symbol, number)
            text = frame.format(f"{_QUANTITIES[symbol]} {spelled(number, noun)}")
            return text.replace("there are ", "there is ") if number == 1 else text
        case Arithmetic(operators=("%",), operands=(dividend, divisor)) if equality:
            if integer_constant(divisor) == 2 and number in (0, 1):
                is_even = (symbol == "==") == (number == 0)
                return f"{operand(dividend)} is {'even' if is_even else 'odd'}"
            if number == 0:
                return f"{operand(dividend)} {_RELATIONS[symbol]} a multiple of {value(divisor)}"
    return f"{value(left)} {_RELATIONS[symbol]} {value(right)}"


def _atom(node: Node) -> str | int | None:
    """A variable's name, an integer or the empty word. Any other word could pass for a variable."""
    if isinstance(node, Variable):
        return node.name
    return "" if isinstance(node, Constant) and node.value == "" else integer_constant(node)


def value(node: Node) -> str:
    """A noun phrase for what the expression works out."""
    match node:
        case Constant(value=bool(truth)):
            return "true" if truth else "false"
        case Constant(value=str(word), text=text):
            return text if word else "none"
        case Constant(value=number):
            return str(number)
        case Variable(name=name) if VARIABLES[name].kind is not bool:
            return VARIABLES[name].words
        case Options(items=items):
            return listed([value(item) for item in items], "or") or "in an empty list"
        case Prefix(operators=("-" | "+" as sign,), operands=(inner,)):
            return f"minus {operand(inner)}" if sign == "-" else value(inner)
        case Arithmetic(operators=symbols, operands=(first, *rest)):
            text = operand(first)
            for index, (symbol, each) in enumerate(zip(symbols, rest, strict=True)):
                before = f"({text})" if index and symbol not in "+-" else text
                text = _OPERATIONS[symbol].format(before, operand(each))
            return text
    return f"whether ({condition(node)})"


def operand(node: Node) -> str:
    """As `value`, in brackets if it is a calculation."""
    return f"({value(node)})" if isinstance(node, Arithmetic) else value(node)
