"""How a card looks, worked out from its effects, so that any ruleset gets a readable deck."""

from typing import NamedTuple

from ..common import fold, read_integer
from ..rules import COLORS, EFFECTS, Action, Card, walk_effects

_SHADES = {"yellow": "gold", "purple": "violet"}


class Face(NamedTuple):
    """`hint` is what the card does to the total, where its name does not say."""

    name: str
    colour: str
    icon: str = ""
    hint: str = ""


def face_of(card: Card) -> Face:
    face, color = _by_effects(card), own_color(card)
    return face._replace(colour=_SHADES.get(color, color)) if color else face


def own_color(card: Card) -> str | None:
    """A card's `color`, or the one in its name, as in "red 10"."""
    named = [word for word in fold(card.name).split() if word in COLORS]
    return card.color or (named[0] if len(named) == 1 else None)


def _by_effects(card: Card) -> Face:
    """The gravest of its effects that has a face gives the card that face."""
    actions = [each for each in walk_effects(card.effects) if isinstance(each, Action)]
    changes = [action for action in actions if action.field == "total"]
    # The amount of the card's one `add` or `set`, if that always runs and is a constant.
    amount, hint = None, ""
    if len(changes) == 1 and changes[0] in card.effects and changes[0].amount:
        amount = changes[0].amount.constant
    sets = any(change.name == "set" for change in changes)
    if amount is not None and (sets or read_integer(card.name) != amount):
        hint = f"= {amount}" if sets else f"{amount:+}"
    names = {_name_for_face(action) for action in actions}
    for name, effect in EFFECTS.items():
        if effect.face and name in names:
            return Face(card.name, *effect.face, hint)
    if card.choices:
        return Face(card.name, "wild", "alt_route")
    if changes and amount is None:
        return Face(card.name, "pink", "calculate")
    if sets:
        return Face(card.name, "red", hint=hint)
    if not amount:
        return Face(card.name, "teal", "pause")
    return Face(card.name, "blue" if amount > 0 else "green", hint=hint)


def _name_for_face(action: Action) -> str:
    return "others_lose" if action.name == "lose" and action.who != "mover" else action.name
