"""Each part of an outcome as a phrase for a sentence."""

from collections.abc import Collection

from ..common.languages import ENGLISH, Translator
from ..rules import ASKED, Outcome, Told, fact

_NAMES_PLAYER = fact("names {player}")


def outcome_phrases(
    outcome: Outcome, words: Translator, chosen: str | None, omit: Collection[str] = ()
) -> list[str]:
    """What a move does besides the total, such as "skips 2 players". `chosen` is whom it named."""
    parts = _notable_parts(outcome).items()
    return [_phrase(name, count, words, chosen) for name, count in parts if name not in omit]


def outcome_phrase(field: str, value: int) -> str | None:
    """What one field of an outcome says of "the move", even at zero or false; in English.

    There is none for the totals and `bust`.
    """
    if field not in ASKED and field != "names_player":
        return None
    phrase = _phrase(field, value, ENGLISH, None)
    if value or _told(field, value).plural:
        return phrase
    verb, _, rest = phrase.partition(" ")
    return f"does not {verb.removesuffix('s')} {rest}"


def _notable_parts(outcome: Outcome) -> dict[str, int]:
    values = outcome.in_effect()._asdict()
    if outcome.forced == 1:  # One card is owed anyway.
        values["forced"] = 0
    return {field: values[field] for field in ASKED if values[field]}


def _told(field: str, value: int) -> Told:
    if field not in ASKED:
        return _NAMES_PLAYER
    effect, who = ASKED[field]
    words = (value < 0 and effect.words_below_zero) or effect.words
    told = words.told if who == "mover" else words.told_of_another
    assert told is not None
    return told


def _phrase(field: str, value: int, words: Translator, chosen: str | None) -> str:
    _, phrase, plural = _told(field, value)
    match field.partition("_")[0]:
        case "others":
            # Translators: this and the next three stand for {player}.
            player = words.say("every other player")
        case "previous":
            player = words.say("the previous player")
        case "next":
            player = words.say("the next player")
        case _:
            player = words.say("a chosen player") if chosen is None else chosen
    if plural is None:
        return words.say(phrase, player=player)
    return words.count(phrase, plural, abs(value), player=player)
