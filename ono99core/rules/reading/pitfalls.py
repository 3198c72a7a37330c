"""Warnings of rules that are valid, but hardly play as their author meant."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...common import fold, listed, plain, quote
from ..errors import Fix, KeyPath, Problem
from ..models.effects import Branch, Effect, walk_effects
from ..models.expressions import (
    Comparison,
    Expression,
    Node,
    Operation,
    Options,
    Variable,
    integer_constant,
)
from ..models.ruleset import Ruleset
from ..models.settings import Total
from ..reach import reach
from .lines import to_write
from .problems import as_written, follow
from .source import Source, Spot, Text

_NOWHERE = Spot(Source("<ruleset>"))


def pitfalls(rules: Ruleset, data: Any) -> Iterator[Problem]:
    """`data` is what the ruleset was made from, in which each warning finds its place."""
    for path, expression in _before_the_total_moves(rules.bust.effects, ("bust", "effects")):
        if expression.crossings or _looks_past_the_limit(expression.tree, rules.total):
            yield _total_in_a_bust(expression, data, path)
    yield from _cards_that_always_bust(rules, data)


def _cards_that_always_bust(rules: Ruleset, data: Any) -> Iterator[Problem]:
    """Each is blamed on the card, or on a limit that a file nearer to the author gave."""
    meant = [c for c in rules.claims if str(c.always) == "bust" and "card" in c.variables]
    names = [n for n in reach(rules).always_busts if not any(c.allows(fold(n)) for c in meant)]
    settings: list[KeyPath] = [("total", "limit")]
    if rules.total.below_floor == "bust":
        settings += [("total", "below_floor"), ("total", "floor")]
    blamed: dict[KeyPath, list[str]] = {}
    for index, card in enumerate(data["cards"]):
        if (name := plain(card["name"])) in names:
            paths = [("cards", index, "effects"), *settings]
            path = min(paths, key=lambda each: follow(data, each, _NOWHERE)[1].source.generation)
            blamed.setdefault(path, []).append(name)
    bounds = f"the limit is {'none' if rules.total.limit is None else rules.total.limit}"
    bounds += f" and the floor {rules.total.floor}" * (rules.total.below_floor == "bust")
    for path, cards in blamed.items():
        which = f"card{'s' * (len(cards) > 1)} {listed([quote(each) for each in cards])}"
        message = (
            f"the {which} can never be played without busting, as {bounds}; under 'cards', give "
            f"{'each' if len(cards) > 1 else 'it'} other effects, or a count of 0"
        )
        spot = follow(data, path, _NOWHERE)[1]
        yield spot.warning("always_busts", message, as_written(data, path), cards=cards)


def _before_the_total_moves(
    effects: Sequence[Effect], path: KeyPath
) -> Iterator[tuple[KeyPath, Expression]]:
    for index, effect in enumerate(effects):
        if isinstance(effect, Branch):
            yield (*path, index, "if"), effect.condition
            yield from _before_the_total_moves(effect.then, (*path, index, "then"))
            yield from _before_the_total_moves(effect.otherwise, (*path, index, "else"))
        elif effect.amount:
            yield (*path, index, effect.name), effect.amount
        if any(getattr(each, "name", "") in ("add", "set") for each in walk_effects([effect])):
            return


def _looks_past_the_limit(node: Node, total: Total) -> bool:
    """Whether it sets `total` against a number that only a total which busts could be past."""
    if not isinstance(node, Operation):
        return False
    if any(_looks_past_the_limit(operand, total) for operand in node.operands):
        return True
    lowest = total.lowest if total.below_floor == "bust" else None
    for left, symbol, right in zip(node.operands, node.operators, node.operands[1:], strict=False):
        if _is_total(right):
            left, symbol, right = right, symbol.translate(str.maketrans("<>", "><")), left
        items = right.items if isinstance(right, Options) else [right]
        numbers = [n for n in map(integer_constant, items) if n is not None and _is_total(left)]
        # At the limit itself, a player may be asked whether the total is that, or less.
        past_limit = symbol in (">", "<=", "-", "%", "//")
        if symbol not in ("+", "*") and any(n >= total.highest + (not past_limit) for n in numbers):
            return True
        if (
            isinstance(node, Comparison)
            and lowest is not None
            and any(n <= lowest - (symbol not in ("<", ">=")) for n in numbers)
        ):
            return True
    return False


def _is_total(node: Node) -> bool:
    return isinstance(node, Variable) and node.name == "total"


def _total_in_a_bust(expression: Expression, data: Any, path: KeyPath) -> Problem:
    text, _, spot = follow(data, path, _NOWHERE)
    if text is None:
        text, _, spot = follow(data, (*path[:-1], "others_lose"), _NOWHERE)
    message = (
        "in the effects of a bust, 'total' is back where it was before the card; "
        "the total that the card would have made is 'attempted_total'"
    )
    fix = None
    if (
        isinstance(text, Text)
        and spot.text
        and text.end.line == spot.line
        and not expression.crossings
    ):
        line, start, end = spot.text, spot.column, text.end.column
        typed = re.sub(r"(?i)\btotal\b", "attempted_total", line[start:end])
        changed = {spot.line: line[:start] + typed + line[end:]}
        message += to_write(changed[spot.line])
        for number, each in enumerate(spot.source.lines):
            if (raised := re.sub(r"(?i)^(\s*format: *)1\b", r"\g<1>2", each)) != each:
                changed[number] = raised
                message += f", and 'format: 2' on line {number + 1}"
        fix = Fix.of("Write attempted_total", changed)
    return spot.warning("total_in_bust", message, as_written(data, path), fix)
