"""The parts of sentences, in a language: what players are called, and what a move does."""

from collections.abc import Collection, Mapping, Sequence

from ..common import printable
from ..common.languages import ENGLISH, Language, Translator
from ..rules import ASKED, Outcome, Told, fact

Names = Sequence[str] | Mapping[int, str]

_NAMES_PLAYER = fact("names {player}")


class Narrator(Translator):
    def __init__(self, language: Language = None, names: Names | None = None) -> None:
        super().__init__(language)
        self._names = names if isinstance(names, Mapping) else dict(enumerate(names or ()))

    def name(self, seat: int) -> str:
        """For the start of a sentence."""
        if seat in self._names:
            return printable(str(self._names[seat]))
        return self.say("Seat {seat}", seat=seat)

    def inner_name(self, seat: int) -> str:
        """For anywhere else in a sentence."""
        if seat not in self._names:
            return self.say("seat {seat}", seat=seat)
        return "you" if self._names[seat] == "You" else self.name(seat)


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
