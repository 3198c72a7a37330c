"""Looks for short real games whose last move answers a question.

It sweeps outwards from the deal, and goes on only from positions that are new in some way that
could matter. It proves nothing by failing.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from math import inf

from ...common import fold
from ...engine import Game, Situation
from ...rules import STUCK, Ruleset
from ..clock import Clock, OutOfTime
from ..facts import Facts, Question, facts_of, last_facts, spread
from .plays import Play, Plays, goes_on
from .sketch import Flow, Sketch, advance, settle

_TOKEN_VARIABLES = frozenset({"tokens", "tokens_before", "eliminated"})
_TABLE_SIZES = 8
_CARDS_SPARED = 3
_FRUITLESS_SHUFFLES = 4

# From the flow after a play, the sketch before it and the play: a kind of position, and a rank.
# A position is new if it outranks all earlier ones of its kind.
Novelty = Callable[[Flow, Sketch, Play], tuple[Hashable, int]]


@dataclass(eq=False)
class Goal:
    """A move to look for. The question `reads` these variables of a claim.

    `players_in` is a number at which the prover thinks that such a move might happen.
    """

    question: Question
    reads: frozenset[str]
    witness: Game | None = None
    players_in: int | None = None


def find_witnesses(rules: Ruleset, goals: Sequence[Goal], effort: int, clock: Clock) -> None:
    """Gives each goal a witness, or a shorter one, trying no more than about `effort` plays."""
    if goals:
        with suppress(OutOfTime):
            _Search(rules, goals, effort, clock).run()


def find_games(rules: Ruleset, goals: Sequence[Goal], effort: int = 30_000) -> list[Game | None]:
    """For each goal, a game from the deal whose last move meets it, or None if none was found.

    It needs no Z3, and stops by a count of plays, so it finds the same games on any machine.
    """
    find_witnesses(rules, goals, effort, Clock(inf))
    return [goal.witness for goal in goals]


def _lane(flow: Flow) -> tuple[int, int]:
    """The search follows the tokens of one player: the first who is in."""
    return len(flow.players_in), flow.tokens[flow.players_in[0]]


def _seating(flow: Flow) -> Hashable:
    return _lane(flow), flow.players_in.index(flow.turn), flow.direction, flow.owed, flow.force


def _by_situation(flow: Flow, *_: object) -> tuple[Hashable, int]:
    return (flow.total, len(flow.players_in), flow.owed, flow.played, flow.force), 0


def _by_highest_total(flow: Flow, *_: object) -> tuple[Hashable, int]:
    """Hurries to a bust by each player in turn, and so through the rounds."""
    return _seating(flow), flow.total


def _by_tokens(flow: Flow, *_: object) -> tuple[Hashable, int]:
    return (_seating(flow), flow.total, flow.played), 0


def _by_cards(flow: Flow, before: Sketch, play: Play) -> tuple[Hashable, int]:
    spare = tuple(before.undecided[before.shuffle].items())
    return (flow._replace(round=0), before.stock, spare, play.move.card), 0


class _Search:
    def __init__(self, rules: Ruleset, goals: Sequence[Goal], effort: int, clock: Clock) -> None:
        self.rules, self.goals, self.effort, self.clock = rules, list(goals), effort, clock
        self.plays = Plays(rules)
        self.deck_size = len(rules.deck)
        self.folded = {name: fold(name) for name in (STUCK, *(card.name for card in rules.cards))}
        self.asked: set[Hashable] = set()
        # Cards that would have met a goal, had they not been used up on the way.
        self.missed: Counter[str] = Counter()

    def run(self) -> None:
        players = self.rules.players
        deals = [self.deal(size) for size in range(players.min, players.max + 1)]
        self.sweep(deals, _by_situation, share=1 / 4)
        for card, _ in self.missed.most_common(_CARDS_SPARED):
            self.sweep(self.likeliest(deals), _by_situation, share=1 / 6, sparing=card)
        if self.reads(_TOKEN_VARIABLES) or players.min > 2:
            later = self.sweep(deals, _by_highest_total, share=1 / 2)
            self.sweep(later, _by_tokens, share=1 / 2)
        # Forfeits come late, since a witness is plainer without them.
        self.sweep([deals[0].down_to(size) for size in range(2, players.min)], _by_tokens, 1 / 4)
        some = spread(deals, _TABLE_SIZES)
        extremes = [sketch for deal in reversed(some) for sketch in self.dive(deal, -1)]
        self.sweep([*extremes, *self.dive(deals[0], 1)], _by_situation, share=1 / 2)
        self.sweep(some, _by_cards, share=1 / 2)

    def deal(self, players: int) -> Sketch:
        self.clock.check()
        return Sketch(self.rules, players)

    def likeliest(self, deals: Sequence[Sketch]) -> list[Sketch]:
        """The tables that the prover points to, or else the smallest and the largest."""
        sizes = {goal.players_in for goal in self.goals if "players_in" in goal.reads}
        return [deal for deal in deals if len(deal.flow.tokens) in sizes] or spread(deals, 2)

    def reads(self, variables: Iterable[str]) -> bool:
        return any(goal.reads.intersection(variables) for goal in self.goals)

    def sweep(
        self, starts: Sequence[Sketch], novelty: Novelty, share: float, sparing: str = ""
    ) -> list[Sketch]:
        """Breadth first, but taking turns between lanes. Returns the first sketch in each lane."""
        stop_at, order = self.effort * (1 - share), count()
        ranks: dict[Hashable, int] = {}
        firsts: dict[Hashable, Sketch] = {}
        queued: Counter[Hashable] = Counter()
        queue: list[tuple[int, int, Sketch, Play | None, Hashable]] = []

        def enqueue(flow: Flow, sketch: Sketch, play: Play | None, kind: Hashable) -> None:
            queued[_lane(flow)] += len(flow.players_in) ** 2
            heapq.heappush(queue, (queued[_lane(flow)], next(order), sketch, play, kind))

        for start in starts:
            enqueue(start.flow, start, None, None)
        while queue and self.goals and self.effort > stop_at:
            _, _, before, last, kind = heapq.heappop(queue)
            sketch = self.plays.make(before, last) if last else before
            if sketch is None:
                ranks.pop(kind, None)
                continue
            firsts.setdefault(_lane(sketch.flow), sketch)
            plays = [play for play in self.look_round(sketch) if play.move.card != sparing]
            for play in sorted(plays, key=lambda play: -play.outcome.total):
                flow = self.flow_after(sketch, play)
                if flow.owed:
                    kind, rank = novelty(flow, sketch, play)
                    if kind not in ranks or rank > ranks[kind]:
                        ranks[kind] = rank
                        enqueue(flow, sketch, play, kind)
        return list(firsts.values())

    def flow_after(self, sketch: Sketch, play: Play) -> Flow:
        laid = (play.copies or 1) if play.outcome.discards_copies else 1
        return advance(self.rules, sketch.flow, play.move, play.outcome, len(sketch.hand) - laid)

    def dive(self, sketch: Sketch | None, way: int) -> Iterator[Sketch]:
        """Drives the total up (1) or down (-1), through reshuffles, and yields each record."""
        stop_at, record, record_shuffle = self.effort * 5 / 6, self.rules.total.start, 0
        while sketch and self.goals and self.effort > stop_at:
            plays = [play for play in self.look_round(sketch) if goes_on(sketch, play)]
            if not plays or sketch.shuffle > record_shuffle + _FRUITLESS_SHUFFLES:
                return
            if way * sketch.flow.total > way * record:
                record, record_shuffle = sketch.flow.total, sketch.shuffle
                yield sketch
            sketch = self.plays.make(sketch, max(plays, key=lambda play: way * play.outcome.total))

    def look_round(self, sketch: Sketch) -> list[Play]:
        """The plays from here, each of which has been put to the goals."""
        self.clock.check()
        stuck, held = self.plays.stuck(sketch), sketch.could_hold() | {STUCK}
        plays = [*self.plays.of(sketch), *([stuck] if stuck else [])]
        counted = list(self.plays.of(sketch, count_copies=True)) if self.reads(["copies"]) else []
        self.effort -= len(plays) + len(counted) // 2 + 1
        for play in (*counted, *plays):
            self.try_goals(sketch, play)
        return [play for play in plays if play.move.card in held]

    def try_goals(self, sketch: Sketch, play: Play) -> None:
        flow, move = sketch.flow, play.move
        tokens, players_in = settle(self.rules, flow, play.outcome)
        copies = 1 if play.copies is None else play.copies
        situation = Situation(flow.total, len(flow.players_in), flow.owed, flow.played, copies)
        mover = (flow.tokens[flow.turn], tokens[flow.turn], flow.turn not in players_in)
        key = (move.card, move.choice, situation, mover)
        if key in self.asked:
            return
        self.clock.check()
        facts = facts_of(
            self.folded[move.card],
            move.choice,
            situation,
            play.outcome,
            deck_size=self.deck_size,
            tokens_before=mover[0],
            tokens=mover[1],
            eliminated=mover[2],
        )
        met = [goal for goal in self.goals if goal.question(facts)]
        if not met:
            self.asked.add(key)
        elif game := self.realise(sketch, play):
            self.award(met, game, last_facts(game))

    def realise(self, sketch: Sketch, play: Play) -> Game | None:
        made = self.plays.make(sketch, play)
        if made is None:
            self.missed[play.move.card] += 1
            return None
        self.effort -= made.moves + 20
        return made.realise()

    def award(self, goals: Sequence[Goal], game: Game, facts: Facts) -> None:
        for goal in goals:
            if goal.question(facts):
                if not goal.witness or _size(game) < _size(goal.witness):
                    goal.witness = game.copy()
                self.goals.remove(goal)


def _size(game: Game) -> tuple[int, int]:
    return game.move_number, game.players
