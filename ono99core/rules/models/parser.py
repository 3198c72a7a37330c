"""Text to `Expression`, with Python's spelling and precedence.

Python's own parser will not do: it refuses `010`, and accepts much that the language does not.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...common import fold, quote
from ..errors import Fault
from . import limits
from .expressions import (
    COMPARISONS,
    Arithmetic,
    Comparison,
    Constant,
    Crossing,
    Expression,
    Logic,
    Node,
    Operation,
    Options,
    Prefix,
    Variable,
    integer_constant,
)

_TOKEN = re.compile(
    r"""(?P<number>[0-9][\w.]*) | (?P<symbol>(?:not\s+in|lands\s+on|jumps\s+over|multiples\s+of)\b)
    | (?P<name>[^\W\d]\w*)
    | (?P<word>'[^']*'|"[^"]*") | (?P<other>//|[=!<>]=|=[<>]|<>|\*\*|&&|\|\||\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_KEYWORDS = ("and", "or", "not", "in")
_CROSSINGS = ("lands on", "jumps over")

# What each operator means, for help that lists them.
OPERATORS = {
    "or": "Either condition holds.",
    "and": "Both conditions hold.",
    "not": "The condition does not hold.",
    "==": "Is the same as.",
    "!=": "Is not the same as.",
    "<": "Is below.",
    "<=": "Is at most.",
    ">": "Is above.",
    ">=": "Is at least.",
    "in": "Is one of a list, as in total in [11, 22].",
    "not in": "Is none of a list.",
    "lands on": "The total has moved to one of these, as in total lands on [33, 66].",
    "jumps over": "The total has passed one of these, up or down, as in total jumps over [50].",
    "multiples of": "In place of that list, as in total lands on multiples of 25.",
    "+": "Plus.",
    "-": "Minus.",
    "*": "Times; one side must be a plain number.",
    "//": "Divided by a plain number, rounding down.",
    "%": "The remainder after dividing by a plain number.",
}

# Loosest first.
_LEVELS: tuple[tuple[type[Operation], tuple[str, ...]], ...] = (
    (Logic, ("or",)),
    (Logic, ("and",)),
    (Prefix, ("not",)),
    (Comparison, tuple(COMPARISONS)),
    (Arithmetic, ("+", "-")),
    (Arithmetic, ("*", "//", "%")),
    (Prefix, ("+", "-")),
)

_ADVICE = {
    "=": "write '==' to compare",
    "is": "write '==' to compare; 'total % 2 == 0' says that the total is a multiple of 2",
    "=>": "write '>='",
    "=<": "write '<='",
    "\u2265": "write '>='",
    "\u2264": "write '<='",
    "<>": "write '!='",
    "\u2260": "write '!='",
    "/": "write '//' to divide and round down",
    "\u00f7": "write '//' to divide and round down",
    "\u00d7": "write '*' to multiply",
    "x": "write '*' to multiply",
    "**": "there are no powers",
    "&&": "write 'and'",
    "&": "write 'and'",
    "||": "write 'or'",
    "|": "write 'or'",
    "!": "write 'not'",
    "'": "close the quotes",
    '"': "close the quotes",
    "(": "there are no functions, and a product needs '*'",
    ",": "write numbers without commas, and join conditions with 'and' or 'or'",
    **dict.fromkeys(["land", "lands", "lands_on", "hits"], "the words are 'lands on', then a list"),
    **dict.fromkeys(
        ["jump", "jumps", "jumps_over", "passes"], "the words are 'jumps over', then a list"
    ),
    **dict.fromkeys(_CROSSINGS, "write 'total' alone before it, and join with 'and' or 'or'"),
    "multiples of": "it follows 'total lands on' or 'total jumps over'",
    ":": "put each key on a line of its own",
}


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Expression:
    limits.EXPRESSION_LENGTH.check(len(text))
    parser = _Parser(text)
    tree = parser.expression(level=0, depth=0)
    parser.expect("", "an operator, or the end")
    names = frozenset(node.name for node in tree.walk() if isinstance(node, Variable))
    value = integer_constant(tree)
    return Expression(text if value is None else str(value), tree, names)


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        spelling = match[0] if kind in ("word", "number") else " ".join(match[0].lower().split())
        tokens.append(_Token("symbol" if spelling in _KEYWORDS else kind, spelling, match.start()))
    return [*tokens, _Token("end", "", len(text))]


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)[::-1]

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def expression(self, level: int, depth: int) -> Node:
        if level == len(_LEVELS):
            return self._atom(depth)
        kind, symbols = _LEVELS[level]
        offset = self._next.offset
        if kind is Prefix:
            if self._next.text not in symbols or self._at_signed_number():
                return self.expression(level + 1, depth)
            limits.EXPRESSION_NESTING.check(depth + 1)
            return Prefix(offset, (self._tokens.pop().text,), (self.expression(level, depth + 1),))
        operators, operands = [], [self.expression(level + 1, depth)]
        if kind is Comparison and self._next.text in _CROSSINGS:
            return self._crossing(operands[0])
        while self._next.text in symbols:
            operators.append(self._tokens.pop().text)
            is_list = operators[-1].endswith("in")
            operands.append(self._options() if is_list else self.expression(level + 1, depth))
        if not operators:
            return operands[0]
        if kind is Comparison:
            operands = _numbers_as_names_beside_card(operands)
        return kind(offset, tuple(operators), tuple(operands))

    def _atom(self, depth: int) -> Node:
        token = self._next
        if token.text == "(":
            limits.EXPRESSION_NESTING.check(depth + 1)
            self._tokens.pop()
            inner = self.expression(0, depth + 1)
            self.expect(")", "')'")
            return inner
        if token.kind == "name" and token.text not in ("true", "false"):
            return Variable(token.offset, self._tokens.pop().text)
        return self._constant("a number, a variable or a word in quotes")

    def _crossing(self, subject: Node) -> Crossing:
        if not (isinstance(subject, Variable) and subject.name == "total"):
            raise self._unexpected("", advise=True)
        verb = self._tokens.pop().text
        if self._next.text == "multiples of":
            self._tokens.pop()
            offset = self._next.offset
            is_number = self._next.kind == "number" or self._at_signed_number()
            step = integer_constant(self._constant("a number")) if is_number else None
            if step is None or step <= 0:
                message = "'multiples of' needs a plain number above 0, as in 'multiples of 25'"
                raise Fault("needs_constant", message, offset=offset)
            return Crossing(subject.offset, verb, step=step)
        items = self._options(", or 'multiples of 11'").items
        for item in items:
            if integer_constant(item) is None:
                message = f"the total is a number, and {quote(item.text)} is not; list numbers"
                raise Fault("type_mismatch", message, offset=item.offset)
        return Crossing(subject.offset, verb, tuple(int(item.value) for item in items))

    def _options(self, other: str = "") -> Options:
        offset = self._next.offset
        self.expect("[", f"a list in square brackets, such as [11, 22]{other}", advise=False)
        items = []
        while self._next.text != "]":
            items.append(self._constant("a number or a word in quotes, or ']'"))
            if self._next.text != "]":
                self.expect(",", "',' or ']'")
        self._tokens.pop()
        return Options(offset, tuple(items))

    def _at_signed_number(self) -> bool:
        return self._next.text in ("+", "-") and self._tokens[-2].kind == "number"

    def _constant(self, wanted: str) -> Constant:
        offset = self._next.offset
        sign = self._tokens.pop().text if self._at_signed_number() else ""
        kind, text, _ = self._next
        if kind == "number":
            if not (text.isascii() and text.isdigit()):
                message = f"{quote(text)} is not a whole number; use digits only, or quote a name"
                raise Fault("bad_expression", message, offset=offset)
            constant = Constant(offset, int(sign + text), sign + text)
        elif kind == "word":
            constant = Constant(offset, fold(text[1:-1]), text[1:-1])
        elif text in ("true", "false"):
            constant = Constant(offset, text == "true", text)
        else:
            raise self._unexpected(wanted, advise=text != ",")
        self._tokens.pop()
        return constant

    def expect(self, text: str, wanted: str, advise: bool = True) -> None:
        if self._next.text != text:
            raise self._unexpected(wanted, advise)
        self._tokens.pop()

    def _unexpected(self, wanted: str, advise: bool) -> Fault:
        kind, text, offset = self._next
        found = "the expression ends too soon" if kind == "end" else f"unexpected {quote(text)}"
        advice = _ADVICE[text] if advise and text in _ADVICE else f"expected {wanted}"
        exact = re.match(r"write '([^']+)'( to .*)?$", advice)
        rewrite = (text, exact[1]) if exact else None
        return Fault("bad_expression", f"{found}; {advice}", offset=offset, rewrite=rewrite)


def _numbers_as_names_beside_card(operands: list[Node]) -> list[Node]:
    is_card = [
        isinstance(node, Variable) and node.name in ("card", "last_card") for node in operands
    ]
    return [
        _as_name(node) if any(is_card[max(0, index - 1) : index + 2]) else node
        for index, node in enumerate(operands)
    ]


def _as_name(node: Node) -> Node:
    if isinstance(node, Options):
        return Options(node.offset, tuple(map(_as_word, node.items)))
    return _as_word(node) if isinstance(node, Constant) else node


def _as_word(node: Constant) -> Constant:
    return Constant(node.offset, node.text, node.text) if type(node.value) is int else node
