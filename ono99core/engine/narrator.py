"""A language, and what to call the players in it."""

from collections.abc import Mapping, Sequence

from ..common import printable
from ..common.languages import Language, Translator

Names = Sequence[str] | Mapping[int, str]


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
