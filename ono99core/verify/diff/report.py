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
        return _as_json(self)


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
        return _as_json(self)


def _as_json(record: Diff | Difference) -> dict[str, Any]:
    def written(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(written, value))
        if isinstance(value, Game):
            return json.loads(value.to_json())
        return _as_json(value) if isinstance(value, Difference) else value

    return {name: written(getattr(record, name)) for name in record.__slots__}
