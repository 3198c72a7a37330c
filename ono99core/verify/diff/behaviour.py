"""What one move does under each of two rulesets. It runs on integers and on symbols alike."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ...common import fold
from ...engine import Outcome, Situation, legal_outcome, resolve
from ...rules import ASKED, STUCK, Card, Choice, Ruleset, Touch, fields_touching, variables_read
from .settings import choices_of

FIELDS = tuple(name for name in Outcome._fields if name not in ("attempted_total", "format"))
SIDES = ("before", "after")

# What the table still carries out when the move ends the round. The direction decides `next`.
_OUTLASTS_THE_ROUND = {
    *("bust", "names_player", *fields_touching(Touch.DIRECTION)),
    *(name for name, asked in ASKED.items() if asked.effect.outlasts_round),
}

# Named values that describe one move under both rulesets: see `Pair.traits`.
Traits = Mapping[str, Any]
# Calls a function, and returns its results. On symbols, it joins those of every branch.
Runner = Callable[[Callable[[], Sequence[Any]]], Sequence[Any]]


class Pair(NamedTuple):
    """A card that both rulesets have; or, with no cards, the move `stuck`."""

    before: Ruleset
    after: Ruleset
    old: Card | None
    new: Card | None

    @property
    def name(self) -> str:
        return self.new.name if self.new else STUCK

    @property
    def choices(self) -> set[Choice | None]:
        """Those that it has in both."""
        return choices_of(self.old) & choices_of(self.new) if self.old and self.new else {None}

    @property
    def is_rewritten(self) -> bool:
        if self.old is None or self.new is None:
            return False
        return (self.old.playable_if, self.old.effects) != (self.new.playable_if, self.new.effects)

    @property
    def may_turn_up_differently(self) -> bool:
        if self.old is None or self.new is None or not (self.before.turn_up and self.after.turn_up):
            return False
        is_alike = (self.old.choices, self.before.total) == (self.new.choices, self.after.total)
        return self.is_rewritten or not is_alike

    def traits(
        self, choice: Any, situation: Situation, run: Runner = lambda call: call()
    ) -> Traits:
        """The situation, what the move does on each side, and whether each part of that differs.

        `own` is whether the card's own text makes a difference, and not just a rule for all cards.
        `made` is the total that the card's own effects make.
        """

        def behaviour(rules: Ruleset, card: Card | None) -> dict[str, Any]:
            legal, *values = run(lambda: _ask_kernel(rules, card, choice, situation))
            outcome = Outcome(*values)
            # A change of setting is told apart, so both sides go by the new settings.
            does = essence(self.after, outcome, situation)
            return {**does, "legal": legal, "made": outcome.attempted_total}

        old, new = behaviour(self.before, self.old), behaviour(self.after, self.new)
        if not any(rules.derived(_reads_cards_laid) for rules in (self.before, self.after)):
            old["resets_cards_laid"] = new["resets_cards_laid"] = False
        traits = {**situation._asdict(), "card": fold(self.name), "choice": choice}
        traits["made"] = old["made"] + (1 - old["legal"]) * new["made"]
        both_are_legal = old["legal"] * new["legal"]
        for side, does in zip(SIDES, (old, new), strict=True):
            traits |= {f"{side}.{name}": value for name, value in does.items()}
            traits[f"{side}.bust"] *= both_are_legal
            traits[f"{side}.added"] = does["total"] - situation.total
            traits[f"{side}.added_later"] = does["total"] - traits["made"]
        traits["differs"], traits["own"] = _differ(old, new), 0
        if self.is_rewritten:
            traits["own"] = _differ(behaviour(self.after, self.old), new)
        # A greater difference makes the lesser ones not worth telling.
        alike = both_are_legal * (old["bust"] == new["bust"])
        within_round = alike * (old["goes_on"] == new["goes_on"])
        for name in FIELDS:
            counts = within_round if name in ("total", "turn_ends") else alike
            traits[f"differs.{name}"] = counts * (old[name] != new[name])
        return traits


def pairs_of(before: Ruleset, after: Ruleset) -> list[Pair]:
    """The moves that the two rulesets have in common."""
    old = {fold(card.name): card for card in before.cards}
    cards = [(old[fold(card.name)], card) for card in after.cards if fold(card.name) in old]
    pairs = [Pair(before, after, *each) for each in (*cards, (None, None))]
    return [pair for pair in pairs if pair.choices]


def _reads_cards_laid(rules: Ruleset) -> bool:
    return "cards_laid" in variables_read(rules)


def _differ(old: Traits, new: Traits) -> Any:
    return sum(old[name] != new[name] for name in ("legal", *FIELDS)) > 0


def _ask_kernel(rules: Ruleset, card: Card | None, choice: Any, situation: Situation) -> list[Any]:
    """Whether the move is legal, and then its outcome. That of one that is not legal is all 0."""
    if card is None:
        return [True, *resolve(rules, None, None, situation)]
    outcome = legal_outcome(rules, card, choice, situation)
    return [outcome is not None, *(outcome or Outcome(0, 0))]


def essence(rules: Ruleset, outcome: Outcome, situation: Situation) -> Traits:
    """The outcome less what can make no difference to play. `goes_on` is whether the round may.

    Two outcomes with the same essence lead to the same game. Only what is named here is left out,
    so any other effect must be just the same in both. This takes no branch on a symbol.
    """
    does = {name: getattr(outcome, name) for name in FIELDS}
    for name, asked in ASKED.items():
        if asked.effect.overruled_by in ASKED:
            does[name] *= getattr(outcome, asked.effect.overruled_by) == 0
    does["round_ends"] *= outcome.wins + outcome.game_ends == 0
    goes_on = outcome.wins + outcome.game_ends + outcome.round_ends == 0
    for name in does.keys() - _OUTLASTS_THE_ROUND:
        does[name] *= goes_on
    # Between two players the direction decides nothing, unless it is kept for a round of more.
    is_a_ring = situation.players_present > 2
    if rules.next_direction == "kept":
        does["reversed"] *= situation.players_in > 2
    else:
        next_is_due = sum(does[name] != 0 for name, asked in ASKED.items() if asked.who == "next")
        does["reversed"] *= is_a_ring * (goes_on + next_is_due > 0)
    does["skipped"] = is_a_ring * does["skipped"] + (1 - is_a_ring) * (does["skipped"] % 2)
    # One card is owed anyway, unless an earlier card of this turn asked for more.
    does["forced"] *= (outcome.forced > 1) + (situation.played > 0) > 0
    does["turn_ends"] *= situation.owed > 1
    does["discards_copies"] *= situation.copies > 1
    return {**does, "goes_on": goes_on}
