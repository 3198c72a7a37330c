"""How a card looks, worked out from its effects, so that any ruleset gets a readable deck."""

from typing import NamedTuple

from ..common import read_integer
from ..rules import Action, Branch, Card, walk_effects

# The first of these effects that a card has gives it its colour and its Material icon.
_BY_EFFECT = {
    "win": ("gold", "emoji_events"),
    "eliminate": ("black", "dangerous"),
    "reverse": ("violet", "sync"),
    "force": ("orange", "library_add"),
    "skip": ("orange", "skip_next"),
    "pick_next": ("pink", "ads_click"),
    "swap_hands": ("pink", "swap_horiz"),
    "go_again": ("orange", "replay"),
    "draw": ("orange", "post_add"),
    "refill": ("orange", "post_add"),
    "sit_out": ("black", "logout"),
    "score": ("gold", "star"),
    "discard_copies": ("black", "filter_none"),
    "gain": ("gold", "add_circle"),
    "others_lose": ("pink", "bolt"),
    "lose": ("black", "remove_circle"),
    "end_round": ("black", "flag"),
    "end_game": ("black", "sports_score"),
}


class Face(NamedTuple):
    """`hint` is what the card does to the total, where its name does not say."""

    name: str
    colour: str
    icon: str = ""
    hint: str = ""


def face_of(card: Card) -> Face:
    actions = [each for each in walk_effects(card.effects) if isinstance(each, Action)]
    effects = {
        "others_lose" if each.name == "lose" and each.who != "mover" else each.name
        for each in actions
    }
    change, hint = _plain_change(card), ""
    if change is not None:
        kind, amount = change
        if kind == "set":
            hint = f"= {amount}"
        elif read_integer(card.name) != amount:
            hint = f"{amount:+}"
    for effect, (colour, icon) in _BY_EFFECT.items():
        if effect in effects:
            return Face(card.name, colour, icon, hint)
    if card.choices:
        return Face(card.name, "wild", "alt_route")
    if change is None and effects & {"add", "set"}:
        return Face(card.name, "pink", "calculate")
    if change is None or change == ("add", 0):
        return Face(card.name, "teal", "pause")
    colour = "red" if change[0] == "set" else "blue" if change[1] > 0 else "green"
    return Face(card.name, colour, hint=hint)


def _plain_change(card: Card) -> tuple[str, int] | None:
    """The card's one `add` or `set`, if it always runs and its amount is a constant."""
    changes = [
        effect
        for effect in walk_effects(card.effects)
        if not isinstance(effect, Branch) and effect.name in ("add", "set")
    ]
    if len(changes) != 1 or changes[0] not in card.effects:
        return None
    amount = changes[0].amount.constant if changes[0].amount else None
    return None if amount is None else (changes[0].name, amount)
