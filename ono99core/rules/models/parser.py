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
    r"""(?P<number>[0-9][\w.]*) | (?P<symbol>not\s+in\b) | (?P<name>[^\W\d]\w*)
    | (?P<word>'[^']*'|"[^"]*") | (?P<other>//|[=!<>]=|=[<>]|<>|\*\*|&&|\|\||\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_KEYWORDS = ("and", "or", "not", "in")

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
    "is": "write '==' to compare",
    "=>": "write '>='",
    "=<": "write '<='",
    "\u2265": "write '>='",
    "\u2264": "write '<='",
    "<>": "write '!='",
    "\u2260": "write '!='",
    "/": "write '//' to divide and round down",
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

    def _options(self) -> Options:
        offset = self._next.offset
        self.expect("[", "a list in square brackets, such as [11, 22]", advise=False)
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
        return Fault("bad_expression", f"{found}; {advice}", offset=offset)


def _numbers_as_names_beside_card(operands: list[Node]) -> list[Node]:
    is_card = [isinstance(node, Variable) and node.name == "card" for node in operands]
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
