"""What can happen in a game of a ruleset, by interval arithmetic and with no solver.

It errs on one side only: what it rules out never happens, and what it allows may not.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..common import fold
from .models.cards import Card
from .models.effects import Action, Effect, walk_effects
from .models.limits import TOTAL_BOUND
from .models.ruleset import Ruleset
from .models.variables import VARIABLES, Origin
from .spans import Known, Span, assuming, hull, span_of

# A card with more choices than this is followed once, for them all.
_MOST_CHOICES_APART = 4
_MOST_TURNED_UP_APART = 4
_PASSES_BEFORE_WIDENING = 2
# A ruleset with more characters of expressions to follow than this gets a single, coarser pass.
_MOST_TEXT_IN_DETAIL = 10_000

_Names = frozenset[str]


class LiveAction(NamedTuple):
    """An action that may run and do something. `beside` names those sure to run if it does.

    `amount` is as calculated, before it is held to the effect's range.
    """

    action: Action
    amount: Span
    beside: _Names


def reach(rules: Ruleset) -> "Reach":
    return rules.derived(_work_out)


def live_effects(rules: Ruleset) -> frozenset[str]:
    """The names of the effects that may run, and do something."""
    return frozenset(live.action.name for live in reach(rules).live)


def action_names(effects: Iterable[Effect]) -> _Names:
    """Of the effects themselves, and not of those inside an `if`."""
    return frozenset(effect.name for effect in effects if isinstance(effect, Action))


def most_left_after_a_deal(rules: Ruleset) -> int:
    """Any table may shrink to two."""
    return max(map(rules.left_after_a_deal, range(2, rules.players.max + 1)))


def most_turned_up(rules: Ruleset) -> int:
    return max(map(rules.turned_up_for, range(2, rules.players.max + 1)))


def _work_out(rules: Ruleset) -> "Reach":
    total, passes = rules.total, 0
    if _text_to_follow(rules) > _MOST_TEXT_IN_DETAIL:
        return Reach(rules, Span(total.lowest, total.highest), in_detail=False)
    totals = Span(total.start, total.start)
    while (found := Reach(rules, totals, in_detail=True)).totals != totals:
        least, most = found.totals
        if (passes := passes + 1) > _PASSES_BEFORE_WIDENING:
            # Zero is tried first, since a rulebook tells whether the total can be negative.
            if least < totals.least:
                least = max(total.lowest, 0) if least >= 0 else total.lowest
            if most > totals.most:
                most = total.highest
        totals = Span(least, most)
    return found


def _text_to_follow(rules: Ruleset) -> int:
    return sum(
        len(str(effect.amount if isinstance(effect, Action) else effect.condition))
        for card in rules.cards
        for effect in walk_effects(card.effects + rules.after_card)
    )


class Reach:
    """What follows from making every move once, at all the given totals.

    `totals` are those between moves. `always_busts` names the cards that can do nothing else.
    `held_to_floor` and `held_to_limit` are whether that bound may stop a total.
    """

    def __init__(self, rules: Ruleset, totals: Span, in_detail: bool) -> None:
        self._rules, self._in_detail = rules, in_detail
        self._bounds = Span(rules.total.lowest, rules.total.highest)
        self._before: dict[str, Span | str] = {}
        for name, spec in VARIABLES.items():
            if spec.origin is Origin.SITUATION and spec.kind is int:
                least, most = spec.bounds(rules)
                self._before[name] = Span(least or 0, TOTAL_BOUND if most is None else most)
        self._before["total"] = self._before["total_before"] = totals
        self._attempted: list[Span] = []
        self.totals = totals
        self.live: list[LiveAction] = []
        self.goes_above = self.goes_below = self.gets_stuck = False
        self.held_to_floor = self.held_to_limit = False

        self._turn_up()
        self.always_busts = tuple(card.name for card in rules.cards if self._always_busts(card))
        if not in_detail:
            self._settle(self._run(rules.after_card, self._before))
        if attempted := hull([*self._attempted, totals if self.gets_stuck else None]):
            known = {**self._before, "attempted_total": attempted}
            self._settle(self._run(rules.bust.effects, known))
        self.held_to_floor &= rules.total.floor is not None

    @property
    def can_bust(self) -> bool:
        return self.goes_above or self.goes_below or self.gets_stuck

    def _turn_up(self) -> None:
        count, start = most_turned_up(self._rules), self._rules.total.start
        is_few = count <= _MOST_TURNED_UP_APART * self._in_detail
        totals = Span(start, start) if is_few else self.totals
        for _ in range(count if is_few else 1):
            before = {"total": totals, "total_before": totals}
            made = hull(
                self._run(card.effects, {**next(self._choices(card)), **before})
                for card in self._rules.cards
            )
            totals = self._settle(made or totals)
        self.live.clear()

    def _always_busts(self, card: Card) -> bool:
        """Follows the card with each choice."""
        safe: list[Span | None] = []
        surely_legal = False
        for known in self._choices(card):
            live_before, test = len(self.live), card.playable_if
            allowed = assuming(test.tree, True, known) if test else known
            if allowed is None:
                continue
            made = self._run(card.effects, allowed, action_names(self._rules.after_card))
            safe.append(made.within(*self._bounds))
            if safe[-1] is None:
                del self.live[live_before:]
            self.goes_above |= made.most > self._bounds.most
            self.goes_below |= made.least < self._bounds.least
            if safe[-1] != made:
                self._attempted.append(made)
            if not test or assuming(test.tree, False, known) is None:
                surely_legal |= self._rules.bust.voluntary or safe[-1] == made
        self.gets_stuck |= not surely_legal
        if (total := hull(safe)) and self._in_detail:
            known = {**self._before, "card": fold(card.name), "total": total}
            self._settle(self._run(self._rules.after_card, known, action_names(card.effects)))
        return bool(safe) and total is None

    def _choices(self, card: Card) -> Iterator[Known]:
        known = {**self._before, "card": fold(card.name)}
        values = [fold(c) if isinstance(c, str) else Span(c, c) for c in card.choices or ()]
        if 0 < len(values) <= _MOST_CHOICES_APART and self._in_detail:
            yield from ({**known, "choice": value} for value in values)
        elif numbers := hull(value for value in values if isinstance(value, Span)):
            yield {**known, "choice": numbers}
        else:
            yield known

    def _settle(self, total: Span) -> Span:
        self.held_to_floor |= total.least < self._bounds.least
        self.held_to_limit |= total.most > self._bounds.most
        held = total.held_to(*self._bounds)
        self.totals = hull([self.totals, held]) or held
        return held

    def _run(self, effects: tuple[Effect, ...], known: Known, beside: _Names = frozenset()) -> Span:
        """The total that the effects leave."""
        beside |= action_names(effects)
        total = known["total"]
        assert isinstance(total, Span)
        for effect in effects:
            known = {**known, "total": total}
            if isinstance(effect, Action):
                total = self._apply(effect, known, total, beside)
                continue
            ends = [
                self._run(branch, narrowed, beside)
                for truth, branch in ((True, effect.then), (False, effect.otherwise))
                if (narrowed := assuming(effect.condition.tree, truth, known)) is not None
            ]
            total = hull(ends) or total
        return total

    def _apply(self, action: Action, known: Known, total: Span, beside: _Names) -> Span:
        rule = action.spec.amount
        amount = (action.amount and span_of(action.amount.tree, known)) or Span(1, 1)
        if rule and action.field == "total":  # Each end of the total follows from the same ends.
            total = Span(*map(rule.combine, total, amount))
        elif rule and rule.least is not None and amount.held_to(rule.least, rule.most) == (0, 0):
            return total
        self.live.append(LiveAction(action, amount, beside))
        stops = self._rules.total.below_floor == "stop"
        self.held_to_floor |= stops and total.least < self._bounds.least
        return total.held_to(self._bounds.least if stops else -TOTAL_BOUND, TOTAL_BOUND)
