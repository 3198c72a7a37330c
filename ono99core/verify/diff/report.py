"""What `diff_rules` found."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from ...engine import Game

Kind = Literal["setting", "count", "situation", "rule"]


@dataclass(frozen=True, slots=True)
class Difference:
    """One way in which two rulesets differ. `detail` says it in words.

    A `setting` or a `count` has its two values in `before` and `after`. A `situation` has what a
    move does `when` that holds. A `rule` is written differently, and was not compared by proof.
    `subject` is the setting's key, or the card's name, or which moves are meant; `card` is
    the card whose own entry changed, if one did. `wording` is the
    rulebook's text of the rule that changed, before and after. The last move of `witness`, a real
    game of one of the two rulesets, is one that the other plays differently or does not allow.
    """

    kind: Kind
    subject: str
    before: Any
    after: Any
    detail: str
    card: str | None = None
    when: str | None = None
    wording: tuple[str, str] | None = None
    witness: Game | None = None

    def to_dict(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in self.__slots__}
        return {
            **row,
            "wording": self.wording and list(self.wording),
            "witness": _save(self.witness),
        }


@dataclass(frozen=True, slots=True)
class Diff:
    """`before` and `after` name the rulesets, and `detail` says what the verdict rests on.

    `same` is True only by proof, and then there are no differences. It is False if the decks or
    the numbers of players differ, or if the rulesets disagree at the end of the game `witness`.
    Otherwise it is None. `notes` tell of changes that make no difference, and of what held the
    comparison back.
    """

    before: str
    after: str
    same: bool | None
    detail: str
    differences: tuple[Difference, ...] = ()
    notes: tuple[str, ...] = ()
    witness: Game | None = None

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON data. Each witness is a save."""
        return {
            **{name: getattr(self, name) for name in self.__slots__},
            "differences": [each.to_dict() for each in self.differences],
            "notes": list(self.notes),
            "witness": _save(self.witness),
        }


def _save(game: Game | None) -> Any:
    return game and json.loads(game.to_json())
