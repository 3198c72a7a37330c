"""Meets the goals: by seeded play first, and then with the witness search."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

from ...common import fold
from ...engine import REFEREE, Game, Move, Situation, View, situation_in
from ...rules import STUCK, Choice, Ruleset
from ..casefile import Json
from ..illegal import ILLEGAL_KINDS
from .cards import REFUSALS, CardGoals
from .goals import Goal
from .scenes import Made, Scene
from .turns import ONLY_IN_PLAY, Facts, TableGoals, facts_of_move

# Counts, and not times, so that any machine makes the same cases. A move of a usual game is about
# one unit of work, and one among thousands of cards or choices is many.
_MOST_WORK, _MOST_FRUITLESS_MOVES, _LONGEST_GAME = 60_000, 1500, 1000
_WORK_OF_A_STEP = 3
_MOST_SEARCHED = 60
_SEARCH_EFFORT = 40_000
_CHOICES_TRIED = 8
_MOST_AIMS = 3
_MOVES_BETWEEN_TRIES = 3
_MOVES_KEPT = 130


def _careful(view: View, rng: random.Random, slips: float = 0.02) -> Move:
    return rng.choice(
        view.safe_moves if view.safe_moves and rng.random() > slips else view.legal_moves
    )


def _lowest(view: View, rng: random.Random) -> Move:
    """Makes rounds long, so that the stock runs out."""
    totals = [outcome.attempted_total for outcome in view.outcomes]
    lowest = min(totals)
    return rng.choice(
        [m for m, total in zip(view.legal_moves, totals, strict=True) if total == lowest]
    )


# Five, against four sizes of table, so that each style comes to meet each size.
_STYLES: tuple[Callable[[View, random.Random], Move], ...] = (
    *(_careful, partial(_careful, slips=0.5), _lowest, _careful, partial(_careful, slips=0.2)),
)


class Explorer:
    """After `run`, `cases` has the position and steps for each of the `goals` that was met.

    `is_cut_short` says whether it stopped for the amount of work.
    """

    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._rng = rules, random.Random(0)
        self._choices = {card.name: deque(card.choices or [None]) for card in rules.cards}
        self._table = TableGoals(rules)
        self._cards = CardGoals(rules, self._table.beside_cards)
        self._illegal = {
            Goal((kind.words,), REFUSALS, (kind.clause,)): kind
            for kind in ILLEGAL_KINDS
            if kind.applies(rules)
        }
        # One comparison may stand in two conditions of a card, and is one goal.
        by_marks = {goal.marks: goal for goal in (*self._cards.goals, *self._table.goals)}
        self.goals = [*by_marks.values(), *self._illegal]
        self._open: dict[str, list[Goal]] = {}
        for goal in by_marks.values():
            self._open.setdefault(goal.marks[0], []).append(goal)
        self._fruitless: set[frozenset[str]] = set()
        # A move is spent on one goal, for variety. These are for goals that get none of their own.
        self._shared: dict[Goal, Scene] = {}
        self.cases: dict[Goal, Json] = {}
        self._work = 0.0

    @property
    def is_cut_short(self) -> bool:
        return self._work > _MOST_WORK

    def _count_work(self, game: Game, moves: int) -> None:
        self._work += moves * (1 + len(game.legal_moves()) / 500 + self._rules.deck_size / 100)

    def run(self) -> None:
        self._play()
        self._share()
        self._search()
        self._share()

    def _play(self) -> None:
        least, most = self._rules.players.min, self._rules.players.max
        sizes = (min(least + 2, most), least, most, min(least + 1, most))
        fruitless = 0
        for seed, (players, style) in enumerate(zip(cycle(sizes), cycle(_STYLES))):
            game, missed = Game(self._rules, players, seed), self._missed()
            aims = [goal for goal in missed if goal.card]
            aims = self._rng.sample(aims, min(len(aims), _MOST_AIMS))
            before: list[Made] = []
            while not (game.over or game.move_number == _LONGEST_GAME or self.is_cut_short):
                self._count_work(game, 1)
                view = game.view(game.turn)
                self._try_other_moves(before, game, view)
                move = self._towards(aims, view) or style(view, self._rng)
                before = self._advance(before, game, view, move)
            fruitless = 0 if len(self._missed()) < len(missed) else fruitless + game.move_number
            if self.is_cut_short or (fruitless > _MOST_FRUITLESS_MOVES and seed > len(_STYLES)):
                return

    def _towards(self, aims: list[Goal], view: View) -> Move | None:
        """A move to a total at which the card of one of these goals would meet it."""
        for goal in aims:
            if goal.card is None or goal in self.cases:
                continue
            now, choice = situation_in(view, copies=1), self._rng.choice(self._choices[goal.card])
            for move in view.safe_moves[:_CHOICES_TRIED]:
                then = now._replace(total=view.preview(move).total)
                if self._cards.marks(goal.card, choice, then).issuperset(goal.marks):
                    return move
        return None

    def _missed(self) -> list[Goal]:
        return [goal for goal in self.goals if goal.required and goal not in self.cases]

    def _advance(self, before: list[Made], game: Game, view: View, move: Move) -> list[Made]:
        """Plays the move and offers it to the goals. Returns the moves since the last shuffle."""
        earlier = game.copy()
        game.play(move)
        facts = facts_of_move(view, move, game.view(None))
        marks = self._cards.marks(move.card, move.choice, situation_in(view, facts["copies"]))
        self._offer(marks | self._table.marks(facts), before, earlier, move)
        has_shuffle = facts["new_round"] or facts["reshuffled"]
        return [] if has_shuffle else [*before[-_MOVES_KEPT:], Made(earlier, move)]

    def _try_other_moves(self, before: list[Made], game: Game, view: View) -> None:
        situation = situation_in(view, copies=1)
        for card, choice in self._moves_in_hand(view):
            copies = view.hand.count(card)
            held = situation if copies == 1 else situation._replace(copies=copies)
            if (marks := self._cards.marks(card, choice, held)) not in self._fruitless:
                legal = [m for m in view.legal_moves if (m.card, m.choice) == (card, choice)]
                self._offer(marks, before, game, self._rng.choice(legal or [Move(card, choice)]))
        # From the deal on, while cards are safe, so that none is refused for another reason.
        if game.move_number % _MOVES_BETWEEN_TRIES == 0:
            for goal, kind in self._illegal.items():
                if goal not in self.cases and (example := kind.example(game)):
                    self._take(goal, Scene(before, game, *example))

    def _moves_in_hand(self, view: View) -> Iterator[tuple[str, Choice | None]]:
        for card in dict.fromkeys(view.hand):
            choices = self._choices[card]
            for _ in range(min(len(choices), _CHOICES_TRIED)):
                choices.rotate(-1)  # Of many, each comes up in its turn.
                yield card, choices[0]

    def _offer(self, marks: frozenset[str], before: list[Made], game: Game, move: Move) -> None:
        if marks in self._fruitless or self.is_cut_short:
            return
        goals = (goal for mark in sorted(marks) for goal in self._open.get(mark, ()))
        met = [goal for goal in goals if marks.issuperset(goal.marks)]
        if not met:
            self._fruitless.add(marks)
            return
        scene = Scene(before, game.copy(), game.turn, move)
        if self._take(met[-1], scene):
            self._shared.update(dict.fromkeys(met[:-1], scene))

    def _take(self, goal: Goal, scene: Scene) -> bool:
        case = scene.as_case()
        self._count_work(scene.game, _WORK_OF_A_STEP * (1 + len(case["steps"]) if case else 1))
        if case:
            self.cases[goal] = case
            if goal not in self._illegal:
                self._open[goal.marks[0]].remove(goal)
        return case is not None

    def _share(self) -> None:
        for goal, scene in self._shared.items():
            if goal not in self.cases and not self.is_cut_short:
                self._take(goal, scene)

    def _search(self) -> None:
        missed = [goal for goal in self._missed() if goal.reads and not goal.reads & ONLY_IN_PLAY]
        if not missed or self.is_cut_short:
            return
        from ...verify import witnesses  # It takes a moment to import, and is often not needed.

        names = {fold(card.name): card.name for card in self._rules.cards} | {STUCK: STUCK}

        def meets(goal: Goal, facts: Facts) -> bool:
            situation = Situation(
                facts["total_before"], *map(facts.__getitem__, Situation._fields[1:])
            )
            marks = self._cards.marks(names[facts["card"]], facts["choice"], situation)
            rest = set(goal.marks) - marks
            return not rest or self._table.has_marks(rest, facts)

        questions = [
            witnesses.Goal(partial(meets, goal), goal.reads) for goal in missed[:_MOST_SEARCHED]
        ]
        for witness in filter(None, witnesses.find_games(self._rules, questions, _SEARCH_EFFORT)):
            game, before = witness.rewind(0), list[Made]()
            for move in witness.moves:
                if move in game.legal_moves():
                    before = self._advance(before, game, game.view(game.turn), move)
                else:  # A forfeit, which a three-method program cannot be sent.
                    game.play(move, REFEREE)
                    before = []
