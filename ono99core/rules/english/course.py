"""How a game of a ruleset can go: what decides which rules a rulebook must give."""

from functools import cached_property

from ..models.declarations import Touch
from ..models.effects import Action, Effect, touches
from ..models.ruleset import Ruleset
from ..reach import LiveAction, live_effects, reach
from ..spans import Known, Span, assuming
from .effects import EffectWords


class Course:
    """Like `Reach`, on which it rests, it may allow what never happens, but not the reverse."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.reach = rules, reach(rules)
        self.used, self.words = live_effects(rules), rules.derived(EffectWords)
        self.touched = touches(live.action for live in self.reach.live)
        self.has_tokens = bool(self.touched & (Touch.TOKEN_GAIN | Touch.TOKEN_LOSS))
        self.has_points = Touch.POINTS in self.touched
        self.draws = rules.draw != "never" or Touch.DRAWING in self.touched
        self.only_passes = not rules.bust.voluntary and not self.words.told(rules.bust.effects)
        self.last_round = rules.points.rounds if rules.points else None

    def of(self, name: str) -> list[LiveAction]:
        return [live for live in self.reach.live if live.action.name == name]

    @cached_property
    def tokens_run_out(self) -> bool:
        """Whether a player can lose enough to be out before the game ends some other way."""
        spare = self.rules.tokens.start - (self.rules.tokens.eliminated == "at_zero")
        # One of `after_card` is listed for every card, but runs only once in a move.
        most: dict[int, int] = {}
        for live in self.of("lose"):
            if "win" in live.beside:  # The winner is the last one in, who loses nothing.
                continue
            times = self._most_times(live)
            if times is None:
                return True
            most[id(live.action)] = max(most.get(id(live.action), 0), times * live.amount.most)
        return sum(most.values()) > spare

    @cached_property
    def ways_out(self) -> list[LiveAction]:
        return self.of("eliminate") + (self.of("lose") if self.tokens_run_out else [])

    @cached_property
    def goes_on_without_someone(self) -> bool:
        return any(self._most_times(live) != 1 for live in self.ways_out)

    @cached_property
    def hands_run_out(self) -> bool:
        rules = self.rules
        if not rules.reshuffle and self.draws:
            return True
        last_card = {"held": Span(1, 1)}
        busts_with_it = rules.bust.voluntary and self.reach.can_bust
        is_refilled = _surely_refills(rules.after_card, last_card) and not busts_with_it
        return rules.draw == "never" and (Touch.DISCARDING in self.touched or not is_refilled)

    @cached_property
    def rounds_end(self) -> bool:
        asked = any(not live.beside & {"end_game", "win"} for live in self.of("end_round"))
        return asked or self.hands_run_out or Touch.PRESENCE in self.touched

    def _most_times(self, live: LiveAction) -> int | None:
        """How often in a game the action can run, where an ending beside it sets a bound."""
        if live.beside & {"end_game", "win"}:
            return 1
        return self.last_round if "end_round" in live.beside else None


def _surely_refills(effects: tuple[Effect, ...], known: Known) -> bool:
    return any(
        effect.name == "refill"
        if isinstance(effect, Action)
        else all(
            assuming(effect.condition.tree, truth, known) is None or _surely_refills(branch, known)
            for truth, branch in ((True, effect.then), (False, effect.otherwise))
        )
        for effect in effects
    )
