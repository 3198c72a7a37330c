"""A claim: what an author believes of every game of a ruleset."""

from typing import Annotated, Any, Self

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from ..errors import Fault
from . import scopes
from .cards import choice_scope
from .expressions import Expression, Logic, Node, Prefix, Variable
from .fields import STUCK, Condition, Model, Prose, condition, expected, name, read_by
from .variables import Place


def _read_pair(value: object) -> tuple[str, str] | None:
    if value is None:
        return None
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise expected("exactly two cards, as in [reverse, hold]", value)
    first, second = map(name, value)
    scopes.check_word("card", first)
    scopes.check_word("card", second)
    return first, second


class Claim(Model):
    """A statement about every game of the ruleset, for 'ono99 verify' to prove or refute."""

    name: Prose = Field(description="The claim in words.")
    always: Condition | None = Field(default=None, description="True of every move.")
    never: Condition | None = Field(default=None, description="True of no move.")
    possible: Condition | None = Field(default=None, description="True of some move of some game.")
    same: Annotated[tuple[str, str] | None, read_by(_read_pair, "pair")] = Field(
        default=None, description="Two cards that can be played alike, with the same outcome."
    )
    when: Condition | None = Field(
        default=None, description="Narrows the moves that the claim is about."
    )

    @model_validator(mode="wrap")
    @classmethod
    def _scoped(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        given = data if isinstance(data, dict) else {}
        if given.get("same") is not None:
            with scopes.placed(Place.WHEN_OF_SAME, "a 'when' beside 'same'"):
                claim = validate(data)
        else:
            with (
                scopes.placed(Place.CLAIM, "a claim"),
                scopes.narrowed(**_with_stuck()),
                scopes.narrowed(**_with_choice(given)),
            ):
                claim = validate(data)
        if [claim.always, claim.never, claim.possible, claim.same].count(None) != 3:
            message = "a claim needs exactly one of 'always', 'never', 'possible' and 'same'"
            raise Fault("bad_claim", message)
        return claim

    @property
    def conditions(self) -> tuple[Expression, ...]:
        return tuple(c for c in (self.always, self.never, self.possible, self.when) if c)

    @property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(each.variables for each in self.conditions))

    def allows(self, card: str) -> bool:
        """Whether `when` could hold of a move with this card, whose name is given folded.

        Only such a move is sure to have the `choice` that the claim may read.
        """
        return self.when is None or _settled_by_card(self.when.tree, card) is not False


def _with_stuck() -> dict[str, Any]:
    words = scopes.current_scope().words
    return {"words": {**words, "card": {**words["card"], STUCK: STUCK}}} if "card" in words else {}


def _with_choice(claim: dict[str, Any]) -> dict[str, Any]:
    if not any(isinstance(text, str) and "choice" in text.lower() for text in claim.values()):
        return {}
    if claim.get("when") is None:
        return {}
    try:
        with scopes.narrowed(**choice_scope([None])):
            when = condition(claim["when"]).tree
    except Fault:  # Reported when the field itself is read.
        return choice_scope([None])
    cards = {**scopes.current_scope().choices, STUCK: ()}
    return choice_scope([cards[c] for c in cards if _settled_by_card(when, c) is not False])


def _settled_by_card(node: Node, card: str) -> bool | None:
    """The value of a condition if the card alone settles it, and else None."""
    if isinstance(node, Logic):
        answers = [_settled_by_card(operand, card) for operand in node.operands]
        decisive = node.operators[0] == "or"
        return decisive if decisive in answers else None if None in answers else not decisive
    if isinstance(node, Prefix):
        answer = _settled_by_card(node.operands[0], card)
        return None if answer is None else not answer
    if all(each.name == "card" for each in node.walk() if isinstance(each, Variable)):
        return bool(node.evaluate({"card": card}))
    return None
