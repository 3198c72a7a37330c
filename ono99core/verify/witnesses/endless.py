"""Looks for a round that goes on for ever: real moves that bring the whole position back.

The players sit on their highest cards and always play the one that they drew last, so the lowest
cards go round and round through the reshuffles. The plan never varies, so if it never busts and
the total does not drift, a position must come again.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ...engine import Game
from ...rules import STUCK, Ruleset
from ..clock import Clock
from .plays import Play, Plays, goes_on
from .sketch import Sketch

_ATTEMPTS = 24
_MOST_MOVES = 12_000
_NEVER = 2**60


class Loop(NamedTuple):
    """The game's position is as it was after move `start`, in the same round."""

    game: Game
    start: int


def find_endless_round(plays: Plays, players_in: int, clock: Clock) -> Loop | None:
    clock.check()
    deal = Sketch(plays.rules, max(players_in, plays.rules.players.min)).down_to(players_in)
    gains = _lowest_gains(plays, players_in, clock)
    circling = _lowest_cards(plays.rules, gains, deal.stock + players_in)
    for attempt in range(_ATTEMPTS):
        random = Random(attempt)
        plan = _Plan(plays, gains, circling, random if attempt else None)
        sketch, drift = plan.follow(deal, clock)
        game = sketch.realise() if sketch and not drift else None
        if game and (loop := _first_loop(game, clock)):
            return loop
        if drift:
            circling = _rebalanced(plays.rules, gains, circling, drift, random)
    return None


def _first_loop(game: Game, clock: Clock) -> Loop | None:
    """Replays the game from the deal, as far as the first position that it has had before."""
    replay = game.rewind(0)
    earlier: dict[str, int] = {}
    for move in game.moves:
        clock.check()
        replay.play(move)
        start = earlier.setdefault(repr(replay.position()), replay.move_number)
        if start != replay.move_number:
            return Loop(replay, start)
    return None


def _lowest_gains(plays: Plays, players_in: int, clock: Clock) -> dict[str, tuple[int, int]]:
    """About the least and the most that each card need add to the total: enough to rank them."""
    total = plays.rules.total
    totals = {total.start, (total.start + total.limit) // 2, total.limit}
    gains = {}
    for card in plays.rules.cards:
        clock.check()
        found = [
            min(safe) - before
            for before in totals
            if (
                safe := [
                    play.outcome.total
                    for play in plays.legal(card.name, before, players_in)
                    if not play.outcome.round_ends and not play.outcome.game_ends
                ]
            )
        ]
        gains[card.name] = (min(found, default=_NEVER), max(found, default=_NEVER))
    return gains


def _lowest_cards(rules: Ruleset, gains: dict[str, tuple[int, int]], number: int) -> Counter[str]:
    return Counter(sorted(rules.deck, key=gains.__getitem__)[:number])


def _rebalanced(
    rules: Ruleset,
    gains: dict[str, tuple[int, int]],
    circling: Counter[str],
    drift: int,
    random: Random,
) -> Counter[str]:
    """Swaps one circling card for one that is sat on, so as to cancel the total's drift."""
    sat_on = Counter(rules.deck) - circling
    swaps = [(out, back) for out in circling for back in sat_on if gains[out] != gains[back]]
    if not swaps:
        return circling
    # A card is played in every pass through the stock, or in every other one.
    times = random.choice((1, 2))
    random.shuffle(swaps)
    out, back = min(swaps, key=lambda s: abs(drift + times * (gains[s[1]][0] - gains[s[0]][0])))
    return circling - Counter([out]) + Counter([back])


class _Plan:
    """How the players and the shuffles co-operate."""

    def __init__(
        self,
        plays: Plays,
        gains: dict[str, tuple[int, int]],
        circling: Counter[str],
        random: Random | None,
    ) -> None:
        self.plays, self.gains, self.circling = plays, gains, circling
        self.order = {card: random.random() if random else -gains[card][0] for card in gains}
        # Of two cards that can add as little, the one that needs the right moment is never late.
        self.rank = {
            card: (least, -most, self.order[card]) for card, (least, most) in gains.items()
        }

    def follow(self, sketch: Sketch, clock: Clock) -> tuple[Sketch | None, int]:
        """Plays until it has gone round some loop twice, or the round ends, or the total drifts.

        The drift is the change in the total over two passes through the stock.
        """
        self.sat_on = Counter(self.plays.rules.deck) - self.circling
        totals: list[int] = []
        visits: Counter[object] = Counter()
        while sketch.moves < _MOST_MOVES:
            clock.check()
            play = self._choose(sketch)
            following = play and self.plays.make(sketch, play)
            if play is None or following is None:
                return None, 0
            if following.shuffle != sketch.shuffle or play.move.card == STUCK:
                totals.append(following.flow.total)
                visits[shape := _shape(following)] += 1
                if visits[shape] == 3:
                    return following, 0
                if drift := _steady_drift(totals):
                    return following, drift
            sketch = following
        return None, 0

    def _choose(self, sketch: Sketch) -> Play | None:
        held = sketch.could_hold()
        plays = [p for p in self.plays.of(sketch) if p.move.card in held and goes_on(sketch, p)]
        if not plays:
            stuck = self.plays.stuck(sketch)
            return stuck if stuck and goes_on(sketch, stuck) else None
        due = list(self._due(sketch))
        # The top discard misses the next stock, so the highest card is kept for last.
        wanted = set(due[:-1] if sketch.stock and len(due) > 1 else due[-1:])
        if planned := [play for play in plays if play.move.card in wanted]:
            return min(planned, key=lambda play: self._urgency(sketch, play))
        return min(plays, key=lambda play: play.outcome.total)

    def _due(self, sketch: Sketch) -> Iterator[str]:
        """What the mover's newest card could be that will be played before the next reshuffle."""
        slot = sketch.hand[-1]
        newest = Counter(hand[-1].shuffle for hand in sketch.hands.values())
        number = newest[slot.shuffle]
        if slot.shuffle == sketch.shuffle:
            number = max(1, sketch.stock + 1 - (len(sketch.hands) - number))
        spare = Counter(sketch.could_be(slot))
        if slot.shuffle == 0:
            spare -= self.sat_on
        for card in sorted(spare, key=self.rank.__getitem__):
            yield from [card] * min(spare[card], number)
            number -= min(spare[card], number)

    def _urgency(self, sketch: Sketch, play: Play) -> tuple[int, float, int]:
        """Raise the total first, so that a card that sets it wastes little; lower it last."""
        least = self.gains[play.move.card][0]
        wastes = play.outcome.total - sketch.flow.total > least
        stage = 3 if least < 0 else 2 if wastes else 1 if least == 0 else 0
        return stage, self.order[play.move.card], play.outcome.total


def _shape(sketch: Sketch) -> object:
    """What the plan's next moves depend on."""
    newest = [hand[-1] for hand in sketch.hands.values()]
    spare = {slot.shuffle: tuple(sketch.could_be(slot).items()) for slot in newest}
    return sketch.flow, tuple(spare[slot.shuffle] for slot in newest)


def _steady_drift(totals: list[int]) -> int:
    """How far the total falls in two passes, once it has fallen for several."""
    recent = totals[-7::2]
    is_falling = len(totals) >= 9 and all(a > b for a, b in pairwise(recent))
    return (recent[-1] - recent[0]) // 3 if is_falling else 0
