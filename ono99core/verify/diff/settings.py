"""The differences that can be read off two rulesets: their settings, counts and choices."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from ...common import counted, fold, listed, printable
from ...rules import Action, Card, Choice, Ruleset, all_effects, explain_card
from .report import Difference

# Only the kernel reads these, so comparing what it answers compares them too.
_OF_THE_KERNEL = ("total.limit", "total.floor", "total.below_floor", "bust.voluntary")

_NOT_SETTINGS = ("format", "name", "description", "cards", "after_card", "claims", "effects")
_MOST_CHOICES_LISTED = 8
# Each of these settings counts only in a ruleset that has one of these effects.
_NEEDS_AN_EFFECT = {"tokens.max": {"gain"}, "tokens.eliminated": {"lose"}}
# The same, in format 1. Format 2 has other ways to end a round, and to draw during a turn.
_NEEDS_AN_EFFECT_IN_FORMAT_1 = {"next_starter": {"end_round"}, "draw": {"force"}}


def setting_differences(before: Ruleset, after: Ruleset) -> Iterator[Difference]:
    for key, old, new in _changed(before, after, ""):
        yield Difference(
            "setting", key, old, new, f"{key} was {_spelled(old)}, and is now {_spelled(new)}."
        )
    cards = {fold(card.name): card for card in before.cards}
    for card in after.cards:
        earlier = cards.get(fold(card.name))
        if earlier and choices_of(earlier) != choices_of(card):
            old, new = (each.choices and list(each.choices) for each in (earlier, card))
            detail = f"{card.name} had {_choices(old)}, and now has {_choices(new)}."
            yield Difference(
                "setting", f"cards.{card.name}.choices", old, new, printable(detail), card.name
            )


def count_differences(before: Ruleset, after: Ruleset) -> Iterator[Difference]:
    counts = [{fold(card.name): card.count for card in each.cards} for each in (before, after)]
    names = {fold(card.name): card.name for card in (*before.cards, *after.cards)}
    for folded, name in names.items():
        old, new = (each.get(folded, 0) for each in counts)
        if not old:
            detail = f"{name} is new, with {counted(new, 'card')}. {explain_card(after, name)}"
        elif not new:
            detail = f"{name} is gone; it had {counted(old, 'card')}."
        else:
            detail = f"{name} had {counted(old, 'card')}, and now has {new}."
        if old != new:
            yield Difference("count", name, old, new, printable(detail), name)


def is_idle(setting: str, before: Ruleset, after: Ruleset) -> bool:
    """Whether this setting changes no game, given that every card does the same in both."""
    needs = dict(_NEEDS_AN_EFFECT)
    if before.format == after.format == 1:
        needs |= _NEEDS_AN_EFFECT_IN_FORMAT_1
    if before.draw == after.draw == "never":
        needs["reshuffle"] = {"draw", "refill"}
    effects = (*all_effects(before), *all_effects(after))
    used = {effect.name for effect in effects if isinstance(effect, Action)}
    return setting in _OF_THE_KERNEL or (setting in needs and needs[setting].isdisjoint(used))


def choices_of(card: Card) -> set[Choice | None]:
    """The card's choices, with words folded; or just None."""
    return {fold(each) if isinstance(each, str) else each for each in card.choices or (None,)}


def _changed(before: BaseModel, after: BaseModel, within: str) -> Iterator[tuple[str, Any, Any]]:
    for name in type(before).model_fields:
        old, new = getattr(before, name), getattr(after, name)
        if name in _NOT_SETTINGS or old == new:
            continue
        if isinstance(old, BaseModel) and isinstance(new, BaseModel):
            yield from _changed(old, new, f"{name}.")
        else:
            old, new = (dict(each) if isinstance(each, BaseModel) else each for each in (old, new))
            yield within + name, old, new


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_spelled(each)}' for key, each in value.items())}}}"
    return str(value).lower()


def _choices(choices: Sequence[Choice] | None) -> str:
    if not choices:
        return "no choices"
    if len(choices) > _MOST_CHOICES_LISTED:
        return f"{len(choices)} choices, from {choices[0]} to {choices[-1]}"
    return f"the choice of {listed([str(choice) for choice in choices], 'or')}"
