"""How a ruleset is laid over the one that it extends."""

from typing import Any

from ...common import fold, quote, suggest
from ..errors import Problem
from ..models.cards import is_removed
from .source import Items, Section
from .tidy import Dropped

_NOT_INHERITED = ("format", "name", "description")
# What a card's `say` puts into words.
_SAID = {"effects", "choices", "playable_if"}


def lay_over(parent: dict[str, Any], child: Section, problems: list[Problem]) -> Section:
    """Neither is changed. `parent` has only the claims that it passes on."""
    merged = _overlay(without(parent, *_NOT_INHERITED), child)
    merged.pop("extends", None)
    for key, own in child.items():
        inherited = parent.get(key)
        if isinstance(own, Section) and isinstance(inherited, dict):
            merged[key] = _overlay(inherited, own)
        elif key == "cards" and isinstance(own, Items) and isinstance(inherited, list):
            merged[key] = _cards(inherited, own)
        elif key == "claims" and isinstance(own, Items):
            merged[key] = _claims(inherited if isinstance(inherited, list) else [], own, problems)
        elif key == "claims" and own is None:
            merged[key] = []
    return merged


def without(mapping: dict[str, Any], *keys: str) -> dict[str, Any]:
    unwanted = set(keys)
    return {key: value for key, value in mapping.items() if key not in unwanted}


def _overlay(parent: dict[str, Any], child: Section) -> Section:
    # The child's own keys are kept, since each knows its place.
    return Section(child.spot, [*without(parent, *child).items(), *child.items()])


def _cards(inherited: list[Any], own: Items) -> Items:
    cards = {fold(card["name"]): card for card in inherited if not is_removed(card)}
    for card in own:
        key = fold(card["name"])
        if key not in cards:
            cards[key] = card
        elif is_removed(card) and card.keys() == {"name", "count"}:
            # Gone at once, since its effects may name another card that is being removed.
            del cards[key]
        else:
            before = without(cards[key], "say") if _SAID & card.keys() else cards[key]
            cards[key] = _overlay(before, card)
            cards[key]["name"] = before["name"]
    return Items(own.spot, cards.values())


def _claims(inherited: list[Any], own: Items, problems: list[Problem]) -> Items:
    claims = {fold(claim["name"]): claim for claim in inherited}
    for claim in own:
        name = claim["name"]
        if not isinstance(claim, Dropped):
            claims[fold(name)] = claim
        elif claims.pop(fold(name), None) is None:
            advice = suggest(name, [each["name"] for each in inherited]) or "; delete this line"
            message = f"no claim {quote(name)} is inherited, so there is none to drop{advice}"
            problems.append(name.spot.problem("unknown_claim", message, ("claims", str(name))))
    return Items(own.spot, claims.values())
