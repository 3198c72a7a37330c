"""Rules that are valid, but hardly play as their author meant.

Each function takes the `data` that the ruleset was made from, in which a problem finds its place.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...common import fold, listed, plain, quote
from ..errors import KeyPath, Problem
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
from .misreadings import misread
from .source import Text, as_written, follow, nearest


def cards_that_always_bust(rules: Ruleset, data: Any) -> Iterator[Problem]:
    """Each is blamed on the card, or on a limit that a file nearer to the author gave."""
    meant = [c for c in rules.claims if str(c.always) == "bust" and "card" in c.variables]
    names = [n for n in reach(rules).always_busts if not any(c.allows(fold(n)) for c in meant)]
    blamed: dict[KeyPath, list[str]] = {}
    for index, card in enumerate(data["cards"]):
        if (name := plain(card["name"])) in names:
            path = nearest(data, [("cards", index, "effects"), *_bounds(rules)])
            blamed.setdefault(path, []).append(name)
    bounds = f"the limit is {'none' if rules.total.limit is None else rules.total.limit}"
    if rules.total.below_floor == "bust":
        bounds += f" and the floor {rules.total.floor}"
    for path, cards in blamed.items():
        which, them = ("cards", "each") if len(cards) > 1 else ("card", "it")
        message = (
            f"the {which} {listed([quote(each) for each in cards])} can never be played without "
            f"busting, as {bounds}; under 'cards', give {them} other effects, or a count of 0"
        )
        spot = follow(data, path).key_spot
        problem = spot.problem("always_busts", message, as_written(data, path), cards=cards)
        yield replace(problem, severity="warning")


def total_in_bust(rules: Ruleset, data: Any) -> Iterator[Problem]:
    """An error where it was typed beside its limit, for `attempted_total` was meant.

    Where a variant has lowered the limit since, or the ruleset was stored, it is a warning.
    """
    message = (
        "in the effects of a bust, 'total' is back where it was before the card; "
        "the total that the card would have made is 'attempted_total'"
    )
    for path, expression in _before_the_total_moves(rules.bust.effects, ("bust", "effects")):
        if not (expression.crossings or _looks_past_the_limit(expression.tree, rules.total)):
            continue
        if follow(data, path).value is None:
            path = (*path[:-1], "others_lose")
        text, _, _, spot = follow(data, path)
        is_typed = isinstance(text, Text) and nearest(data, [path, *_bounds(rules)]) == path
        if not isinstance(text, Text):
            text = Text(expression.text, spot)
        if expression.crossings:
            found = misread(text, "total_in_bust", f"{message}; compare that with numbers", path)
        else:
            meant = re.sub(r"(?i)\btotal\b", "attempted_total", text.typed)
            found = misread(text, "total_in_bust", f"{message};", path, text.typed, meant)
        yield from (each if is_typed else replace(each, severity="warning") for each in found)


def _bounds(rules: Ruleset) -> list[KeyPath]:
    keys = ["limit", "below_floor", "floor"] if rules.total.below_floor == "bust" else ["limit"]
    return [("total", key) for key in keys]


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
