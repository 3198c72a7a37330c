"""The file that a variant starts from."""

from ..common import fold, printable
from .loading import Ruleset, load_rules
from .writing import as_yaml

_TEMPLATE = """\
# What this file leaves out comes from the game it extends.
# Lines that start with # do nothing. To use one of the
# examples, delete its # and the space after it.
{heading}
# The highest safe total.
total: {{limit: {limit}}}

# Each player's cards, and their tokens at the start.
# hand_size: {hand_size}
# tokens: {{start: {tokens}}}

cards:
  # Change a card by naming it; a count of 0 removes it.
  # {card}
  # Add a card. Some effects: add, set, reverse, skip, force.
  # {new_card}: {{count: 2, effects: [add: 5, skip: 1]}}

# What you believe of the game. "ono99 verify" proves it,
# or shows a game that breaks it.
claims:
  a bust can happen:
    possible: bust
"""


def starter_text(parent: str, name: str, rules: Ruleset | None = None) -> str:
    """A short, commented ruleset that plays as `parent` does, whose `rules` may be given."""
    rules = rules or load_rules(parent)
    taken = {fold(card.name) for card in rules.cards}
    spare_names = ("jump", *(f"jump {number}" for number in range(2, len(taken) + 2)))
    description = f"A variant of {printable(rules.name)}."
    heading = {"extends": parent, "name": printable(name), "description": description}
    return _TEMPLATE.format(
        heading=as_yaml(heading),
        limit="none" if rules.total.limit is None else rules.total.limit,
        hand_size=rules.hand_size,
        tokens=rules.tokens.start,
        card=as_yaml({rules.cards[0].name: {"count": rules.cards[0].count + 1}}),
        new_card=next(each for each in spare_names if each not in taken),
    )
