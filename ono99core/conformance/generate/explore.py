"""Meets the goals by seeded play, and makes a case of the move that met each."""

import random
from collections import deque
from collections.abc import Container, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from ...engine import Game, Move, Outcome, Played, Table, View, situation_in
from ...play import Playout, SimpleBot, Watcher
from ...rules import STUCK, Choice, Ruleset
from ..recorder import (
    Recorder,
    after_the_end,
    illegal_moves,
    is_between_turns,
    play_request,
    written_position,
)
from ..states import Json
from .card_goals import CardGoals
from .goals import AFTER_ANOTHER, REFUSALS, Goal
from .table_goals import Made, TableGoals

# Counts, and not times, so that any machine makes the same cases. To look closely at a move of a
# usual game is about one unit of work, and at one among thousands of cards or choices is many.
_MOST_WORK, _EFFECTS_IN_A_UNIT, _MOVES_IN_A_UNIT = 20_000, 8, 40
# The work that may meet no required goal: once all are met, and while some are not.
_PATIENCE, _PATIENCE_FOR_THE_REST = 1000, 6000
_LONGEST_GAME = 10_000
# The moves of a game that get a close look: its first and last, and some round anything new.
_FIRST, _LAST, _BEFORE_NEWS, _AFTER_NEWS, _MOST_NEWS = 200, 40, 4, 8, 40
_GOALS_TRIED = 12  # In one position, with a card that is not in the hand.
_LONGEST_SEQUEL = 24


def _is_no_bust(rules: Ruleset, card: str, outcome: Outcome) -> int:
    return not outcome.bust


# Going low makes rounds long, so that the stock runs out. Going high finds a limit that is far.
_LOW, _HIGH = (SimpleBot("steering", _is_no_bust, total_weight=sign) for sign in (-1, 1))
# Five, against four sizes of table, so that each comes to meet each size.
_LINEUPS: tuple[Sequence[str | SimpleBot], ...] = (
    *(["safe"], ["random"], [_LOW], ["safe", "random", "greedy"], [_HIGH]),
)


class _Scout(Watcher):
    """Notes the moves that are made where play has not been yet, or on a total that is sought."""

    def __init__(self, seen: set[object], totals: Container[int | None]) -> None:
        self._seen, self._totals = seen, totals
        self.news: dict[object, int] = {}

    def before(self, table: Table, option: Any, target: int) -> None:
        place = (min(table.players_in, 4), min(table.stock.size, 2), option.move == STUCK)
        for sign in (place, ("round", min(table.round, 8))):
            if sign not in self._seen:
                self._seen.add(sign)
                self.news[sign] = table.move_number
        if table.total in self._totals:
            self.news.setdefault(table.total, table.move_number)


class _Turn(NamedTuple):
    """A game as a turn began, and the moves since, among which there was no shuffle."""

    start: Game
    moves: tuple[Move, ...] = ()


class Scene(NamedTuple):
    """A seat's move, legal or not, after `lead_in`.

    With `copies`, the mover is first given that many of the card, from those not yet seen.
    """

    lead_in: _Turn
    seat: int | None
    move: Move
    copies: int = 0


class Explorer:
    """After `run`, `scenes` has one for each of the `goals` that was met."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._rng = rules, random.Random(0)
        self._deck = {card.name: card for card in rules.cards}
        self._table = table = TableGoals(rules)
        self._cards = cards = CardGoals(rules, table.beside_cards)
        events = [*cards.effects, *table.happenings]
        pairs = (event.beside(place) for event in events for place in table.places)
        goals = (*cards.goals, *events, *table.places, *table.token_steps, *pairs)
        # One comparison may stand in two conditions of a card, and is one goal.
        by_marks = {goal.marks: goal for goal in goals}
        self.goals = list(by_marks.values())
        self._open: dict[str, list[Goal]] = {}
        # The goals for which to try a card that is not in the hand, by the total that they need.
        self._sought: dict[int | None, deque[Goal]] = {}
        for goal in by_marks.values():
            self._open.setdefault(goal.marks[0], []).append(goal)
            if goal.required and not table.needs_play(goal):
                self._sought.setdefault(goal.total, deque()).append(goal)
        self._fruitless: set[frozenset[str]] = set()
        self.scenes: dict[Goal, Scene] = {}
        self._work = self._work_at_last_find = 0.0
        # The turn under way, and the same with the turn before it, unless a shuffle came between.
        self._turn: _Turn | None = None
        self._two_turns: _Turn | None = None

    @property
    def is_cut_short(self) -> bool:
        return self._work + self._cards.work / _EFFECTS_IN_A_UNIT > _MOST_WORK

    def run(self) -> None:
        every = self._rules.table_sizes
        sizes = [every[:3][-1], every[0], every[-1], every[:2][-1]]
        seen: set[object] = set()
        for seed, (players, lineup) in enumerate(zip(cycle(sizes), cycle(_LINEUPS))):
            missed = [goal for goal in self.goals if goal.required and goal not in self.scenes]
            idle = self._work - self._work_at_last_find
            patience = _PATIENCE_FOR_THE_REST if missed else _PATIENCE
            if self.is_cut_short or (idle > patience and seed > 2 * len(_LINEUPS)):
                return
            game = Game(self._rules, players, seed)
            playout, scout = Playout(game, seed), _Scout(seen, {goal.total for goal in missed})
            playout.play(lineup, _LONGEST_GAME, scout)
            length = len(playout.moves)
            is_scouting = idle > _PATIENCE_FOR_THE_REST / 2
            close = set() if is_scouting else {*range(_FIRST), *range(length - _LAST, length)}
            for number in list(scout.news.values())[:_MOST_NEWS]:
                close.update(range(number - _BEFORE_NEWS, number + _AFTER_NEWS))
            self._replay(game, playout.moves[: max(close, default=-1) + 1], close)
            self._work += 1 + length / _MOVES_IN_A_UNIT

    def _replay(self, game: Game, moves: Sequence[Move], close: Container[int]) -> None:
        self._turn = self._two_turns = None
        for number, move in enumerate(moves):
            if number in close and not self.is_cut_short:
                self._look_at(game, move)
            else:
                self._turn = self._two_turns = None
                game.play(move)

    def _look_at(self, game: Game, move: Move) -> None:
        """Makes the move, and offers it to the goals, with others that could have been made."""
        view = game.view(game.turn)
        assert view.turn is not None
        self._work += 1 + len(view.legal_moves) / 200 + len(view.tokens) / 20
        if view.played == 0:
            before, self._turn = self._turn, _Turn(game.copy())
            self._two_turns = before if before and before.start.turn != view.turn else None
        places = self._table.place_marks(view)
        if self._turn:
            self._try_other_moves(game, view, places)
        game.play(move)
        made = Made(view, view.turn, move, view.preview(move), game.view(None))
        now = situation_in(view, view.hand.count(move.card))
        marks = self._cards.marks(move.card, move.choice, now)
        self._offer(marks.union(places, self._table.move_marks(made)), view, move)
        is_shuffled = made.deals or made.reshuffles
        self._turn, self._two_turns = (
            None if is_shuffled or not turn else _Turn(turn.start, (*turn.moves, move))
            for turn in (self._turn, self._two_turns)
        )

    def _try_other_moves(self, game: Game, view: View, places: frozenset[str]) -> None:
        assert self._turn
        tries = [(card, self._choice_for(card), 0) for card in dict.fromkeys(view.hand)]
        # The first moves are left to chance, which spreads the cases over many positions.
        if self._work > _PATIENCE and view.played == 0:
            tries += self._unseen_cards(view)
        now = situation_in(view, copies=1)
        for card, choice, given in tries:
            copies = given or view.hand.count(card)
            held = now if copies == 1 else now._replace(copies=copies)
            marks = self._cards.marks(card, choice, held)
            self._offer(marks | places, view, Move(card, choice), given)
        # From the deal on, while cards are safe, so that none is refused for another reason.
        for words, clause, seat, move in illegal_moves(game) if game.move_number % 3 == 0 else ():
            if (goal := Goal((words,), REFUSALS, (clause,))) not in self.scenes:
                self.goals.append(goal)
                self.scenes[goal] = Scene(self._turn, seat, move)

    def _choice_for(self, card: str) -> Choice | None:
        choices = self._deck[card].choices
        return self._rng.choice(choices) if choices else None

    def _unseen_cards(self, view: View) -> Iterator[tuple[str, Choice | None, int]]:
        """Cards that the mover might have held, had the shuffle been another, and how many."""
        for total in (view.total, None):
            sought = self._sought.get(total, deque())
            for _ in range(min(len(sought), _GOALS_TRIED)):
                if (goal := sought.popleft()) in self.scenes:
                    continue
                sought.append(goal)
                card = goal.card or self._rng.choice(self._rules.cards).name
                unseen = self._deck[card].count - view.discards.count(card)
                least, most = max(1, view.hand.count(card)), min(unseen, len(view.hand))
                if least <= most:
                    copies = self._rng.choice((least, self._rng.randint(least, most)))
                    choice = self._choice_for(card) if goal.choice is None else goal.choice
                    yield card, choice, copies

    def _offer(self, marks: frozenset[str], view: View, move: Move, copies: int = 0) -> None:
        """For variety, a move closes one goal. It serves the rest until they get their own."""
        marks |= {AFTER_ANOTHER} if self._two_turns and not copies else set()
        if marks in self._fruitless or not self._turn:
            return
        goals = (goal for mark in sorted(marks) for goal in self._open.get(mark, ()))
        met = [goal for goal in goals if marks.issuperset(goal.marks)]
        if not met:
            self._fruitless.add(marks)
        for goal in met:
            if goal.required and goal not in self.scenes:
                self._work_at_last_find = self._work
            lead_in = self._two_turns if AFTER_ANOTHER in goal.marks else self._turn
            assert lead_in
            if goal not in self.scenes or goal is met[-1]:
                self.scenes[goal] = Scene(lead_in, view.turn, move, copies)
        if met and view.total != 0:  # On zero, a card that adds looks like one that sets.
            self._open[met[-1].marks[0]].remove(met[-1])


def recorded(scene: Scene, goal: Goal) -> Json:
    """The `position` and `steps` of the goal's case."""
    (start, lead_in), seat, move, copies = scene
    # A three-method program takes the position's `turn` as the seat that started the round.
    position = {**written_position(start), "starter": start.turn}
    if copies:
        _give(position, move.card, copies)
    recorder, rng = Recorder(start.rules), random.Random(0)
    recorder.start(game := Game.at(start.rules, position, seed=0))
    steps = [recorder.step(play_request(game.turn, each)) for each in lead_in]
    if goal.group != REFUSALS and move.target is None:  # It may have to name a player.
        same = (m for m in game.legal_moves() if m.choice == move.choice and m.card == move.card)
        move = rng.choice(list(same) or [move])
    steps.append(recorder.step(play_request(seat, move)))
    # The rest of the turn; and then one more, if what the move set up could linger unseen.
    turns_left = int("error" in steps[-1] or (len(goal.marks) == 1 and _is_eventful(game)))
    for _ in range(_LONGEST_SEQUEL):
        turns_left -= is_between_turns(game)
        if game.over or recorder.shuffled or turns_left < 0:
            break
        view = game.view(game.turn)
        sequel = rng.choice(view.safe_moves or view.legal_moves)
        steps.append(recorder.step(play_request(game.turn, sequel)))
    if game.over and len(goal.marks) == 1:
        steps.append(recorder.step(after_the_end(game)))
    if not (recorder.shuffled or game.over):
        # The cards that are not drawn may lie in any order, and so need not be written.
        position["stock"] = position["stock"][: len(position["stock"]) - len(game.stock) + 1]
    return {"position": position, "steps": steps}


def _give(position: Json, card: str, copies: int) -> None:
    """Swaps copies of the card into the mover's hand, from the stock or else from other hands."""
    hand = position["hands"][position["turn"]]
    piles = [position["stock"], *(each for each in position["hands"] if each is not hand)]
    found = [(pile, index) for pile in piles for index, each in enumerate(pile) if each == card]
    spare = (index for index, each in enumerate(list(hand)) if each != card)
    for (pile, index), place in zip(found, islice(spare, copies - hand.count(card)), strict=False):
        pile[index], hand[place] = hand[place], card


def _is_eventful(game: Game) -> bool:
    """Whether any move so far did more than change the total."""
    outcomes = [event.outcome.to_dict() for event in game.events() if isinstance(event, Played)]
    return any(value for each in outcomes for key, value in each.items() if "total" not in key)
