"""How a ruleset is laid over the one that it extends."""

from ...common import fold
from ..models.cards import is_removed
from .source import Items, Section

_MERGED = ("players", "total", "tokens", "points", "bust")
_NOT_INHERITED = ("format", "name", "description", "claims")


def extend(parent: Section, child: Section) -> Section:
    merged = overlay(parent, child)
    for key in _NOT_INHERITED:
        if key not in child:
            merged.pop(key, None)
    for key in _MERGED:
        if isinstance(parent.get(key), Section) and isinstance(child.get(key), Section):
            merged[key] = overlay(parent[key], child[key])
    if isinstance(parent.get("cards"), Items) and isinstance(child.get("cards"), Items):
        merged["cards"] = _merge_cards(parent["cards"], child["cards"])
    return merged


def overlay(parent: Section, child: Section) -> Section:
    merged = Section(child.spot)
    for section in (parent, child):
        for key, value in section.items():
            merged.put(key, value, section.key_spots[key], section.typed_keys[key])
    return merged


def _merge_cards(inherited: Items, own: Items) -> Items:
    cards = {fold(card["name"]): card for card in inherited if not is_removed(card)}
    for card in own:
        key = fold(card["name"])
        if key not in cards:
            cards[key] = card
        elif is_removed(card) and card.keys() == {"name", "count"}:
            # Gone at once, since its effects may name another card that is being removed.
            del cards[key]
        else:
            spelling = cards[key]["name"]
            cards[key] = overlay(cards[key], card)
            cards[key]["name"] = spelling
    return Items(own.spot, cards.values())
