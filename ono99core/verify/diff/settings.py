"""The differences that can be read off two rulesets: their settings, counts and choices."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from ...common import counted, fold, listed, printable, quote
from ...rules import Card, Choice, Ruleset, Touch, explain_card, hands_stay_full, touched_by
from .report import Difference

# Only the kernel reads these, so comparing what it answers compares them too.
_OF_THE_KERNEL = ("total.limit", "total.floor", "total.below_floor", "bust.voluntary")

_NOT_SETTINGS = ("format", "name", "description", "cards", "after_card", "claims", "effects")
_MOST_CHOICES_LISTED = 8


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
    """Whether this setting changes no game, given that every card does the same in both.

    Each that can be idle has what the effects may then touch. Any other setting counts.
    """
    quiet = Touch.TOTAL | Touch.TURN_ORDER | Touch.PILE_COUNT | Touch.POINTS | Touch.GAME_END
    gains, losses = Touch.TOKEN_GAIN, Touch.TOKEN_LOSS
    quiet |= Touch.ELIMINATION | gains | losses
    with_no_draws = quiet | Touch.CARDS_OWED | Touch.ROUND_END | Touch.PRESENCE
    with_no_draws |= Touch.DISCARDING | Touch.SWAPPING
    known = with_no_draws | Touch.DRAWING
    allowed = {"tokens.max": known & ~gains, "tokens.eliminated": known & ~losses}
    if hands_stay_full(before) and hands_stay_full(after):
        in_one_round = quiet | Touch.CARDS_OWED | Touch.DISCARDING
        allowed |= dict.fromkeys(("next_starter", "next_direction"), in_one_round)
        allowed["draw"] = quiet | Touch.ROUND_END | Touch.DISCARDING
    if before.draw == after.draw == "never":
        allowed |= dict.fromkeys(("reshuffle", "refill_to"), with_no_draws)
    touched = touched_by(before) | touched_by(after)
    return setting in _OF_THE_KERNEL or (setting in allowed and touched in allowed[setting])


def removed_claims(before: Ruleset, after: Ruleset) -> Iterator[str]:
    kept = {fold(claim.name) for claim in after.claims}
    for claim in before.claims:
        if fold(claim.name) not in kept:
            yield f"The claim {quote(claim.name)} was removed."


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
