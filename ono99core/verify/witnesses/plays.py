"""The moves that could come next in a sketch."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...engine import Move, Outcome, Situation, resolve
from ...rules import STUCK, Branch, Card, Ruleset, variables_read, walk_effects
from ..facts import legal_plays
from .sketch import Sketch, settle

_REMEMBERED = 50_000

# A `Situation` but for its copies.
_Turn = tuple[int, int, int, int]


class Play(NamedTuple):
    """A move and its outcome. `copies` is None when any number would do."""

    move: Move
    outcome: Outcome
    copies: int | None = None


class Plays:
    """Lists the plays in sketches of one ruleset, and makes them."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._cards = {card.name: card for card in rules.cards}
        self._counted = {card.name for card in rules.cards if _minds_copies(rules, card)}
        self._reads = variables_read(rules)
        self._may_be_stuck = not rules.bust.voluntary or any(c.playable_if for c in rules.cards)
        self._legal = lru_cache(_REMEMBERED)(self._ask_kernel)

    def of(self, sketch: Sketch, count_copies: bool = False) -> Iterator[Play]:
        """What is legal for a mover who holds it. With `count_copies`, each number is a play."""
        flow, turn = sketch.flow, self._turn(sketch)
        for name, card in self._cards.items():
            most = min(card.count, len(sketch.hand))
            for copies in range(1, most + 1) if count_copies or name in self._counted else [None]:
                for play in self._legal(name, turn, copies):
                    if not play.outcome.picks_next:
                        yield play
                        continue
                    for seat in flow.players_in:
                        if seat != flow.turn:
                            yield play._replace(move=Move(name, play.move.choice, seat))

    def stuck(self, sketch: Sketch) -> Play | None:
        if not self._may_be_stuck or self._holding_no_legal_card(sketch) is None:
            return None
        return Play(
            Move(STUCK), resolve(self.rules, None, None, Situation(*self._turn(sketch), 0)), 0
        )

    def make(self, sketch: Sketch, play: Play) -> Sketch | None:
        """The sketch after the play; None if the cards that are left cannot supply the hand."""
        if play.move.card == STUCK:
            ready = self._holding_no_legal_card(sketch)
        else:
            ready = sketch.holding(play.move.card, play.copies)
        return ready and ready.after(play.move, play.outcome)

    def legal(self, name: str, total: int, players_in: int) -> tuple[Play, ...]:
        """The plays of one card in an ordinary turn."""
        return self._legal(name, (total, players_in, 1, 0), None)

    def _turn(self, sketch: Sketch) -> _Turn:
        """The situation, less what the ruleset never reads, so that more answers are remembered."""
        flow, reads = sketch.flow, self._reads
        return (
            flow.total,
            len(flow.players_in) if "players_in" in reads else 2,
            flow.owed if "owed" in reads else 1,
            flow.played if "played" in reads else 0,
        )

    def _ask_kernel(self, name: str, turn: _Turn, copies: int | None) -> tuple[Play, ...]:
        plays = legal_plays(self.rules, self._cards[name], Situation(*turn, copies or 1))
        return tuple(Play(Move(name, choice), outcome, copies) for choice, outcome in plays)

    def _holding_no_legal_card(self, sketch: Sketch) -> Sketch | None:
        turn = self._turn(sketch)

        def is_legal(name: str, copies: int) -> bool:
            return bool(self._legal(name, turn, copies if name in self._counted else None))

        illegal = {name for name in sketch.could_hold() if not is_legal(name, 1)}
        ready = sketch.filled(illegal) if illegal else None
        if ready is None:
            return None
        hand = Counter(slot.card or "" for slot in ready.hand)
        return None if any(is_legal(*held) for held in hand.items()) else ready


def goes_on(sketch: Sketch, play: Play) -> bool:
    """Whether the round goes on after this play, with the same players and tokens."""
    outcome, flow = play.outcome, sketch.flow
    if outcome.round_ends or outcome.game_ends:
        return False
    return settle(sketch.rules, flow, outcome) == (flow.tokens, flow.players_in)


def _minds_copies(rules: Ruleset, card: Card) -> bool:
    expressions = [card.playable_if]
    for effect in walk_effects(card.effects + rules.after_card):
        if not isinstance(effect, Branch) and effect.name == "discard_copies":
            return True
        expressions.append(effect.condition if isinstance(effect, Branch) else effect.amount)
    return any("copies" in expression.variables for expression in expressions if expression)
