"""Puts the moves of a sketch to the questions that still want a witness."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...common import fold
from ...engine import NO_CARD, Game, Outcome, Reshuffled, Situation
from ..facts import Facts, Question, TableFacts, facts_of_the_card, last_facts, table_facts
from ..standing import Standing, standing_of
from .effort import Effort
from .options import Option
from .sketch import Sketch, scores_of, turn_of

_SETTING_UP_A_GAME = 20
_OF_THE_EFFECT = frozenset(Outcome._fields) - {"total", "attempted_total"}
_OF_THE_TABLE = dict.fromkeys((*TableFacts._fields, "seat", "players", "reshuffled"))


@dataclass(eq=False)
class Goal:
    """A move to look for. `reads` names the facts that the question reads, which steers the search.

    Beside the facts of a claim, a question may read `seat`, the mover's; `players`, the number of
    seats; `target`, the seat that the move names, or None; and `reshuffled`. `candidate` is a move
    that the prover could not rule out, for the bots to head for.
    """

    question: Question
    reads: frozenset[str]
    witness: Game | None = None
    candidate: Facts | None = None


class Goals:
    """Goals to put moves to. They may be some of a `whole` that others are meeting too.

    `missed` counts the cards that would have met one, had they not been used up on the way.
    """

    def __init__(self, goals: Sequence[Goal], whole: "Goals | None" = None) -> None:
        self._goals = goals
        self._met: set[Goal] = whole._met if whole else set()
        self.missed = Counter[int]()
        self.reads = frozenset[str]().union(*(goal.reads for goal in goals))
        self._in_situation = [name for name in Situation._fields if name in self.reads]
        # Moves that met no goal: at any table, and at tables of one kind.
        self._asked: set[Hashable] = set()
        self._asked_at: dict[Hashable, set[Hashable]] = {}

    @property
    def open(self) -> list[Goal]:
        return [goal for goal in self._goals if goal not in self._met]

    def examine(self, sketch: Sketch, effort: Effort) -> None:
        """Gives a witness to each goal that a move from here meets."""
        position, goals = _Position(sketch, effort), self.open
        options = sketch.options.of_cards(sketch.table, count_copies="copies" in self.reads)
        if sketch.options.may_be_stuck:
            options = [*options, *(move for move in sketch.moves() if move.card == NO_CARD)]
        situation = tuple(getattr(position.situation, name) for name in self._in_situation)
        asked, asked_here = self._asked, self._asked_at.setdefault(position.key(self.reads), set())
        effort.spend(1 + len(options) / 4)
        for option in options:
            keys = (option.effect, (option, situation))
            if not (asked.isdisjoint(keys) and asked_here.isdisjoint(keys)):
                continue
            effort.spend(1 / 2 + len(goals) / 8)
            facts = _MoveFacts(position, option)
            with suppress(_CardNotHeld):
                if met := [goal for goal in goals if goal.question(facts)]:
                    self._award(met, sketch, option, effort)
                    goals = self.open
                else:
                    # The answer is the same for every move that agrees in all that was read.
                    (asked_here if facts.read_the_table else asked).add(keys[facts.read_the_card])

    def _award(self, goals: Sequence[Goal], sketch: Sketch, option: Option, effort: Effort) -> None:
        made = sketch.after(option)
        if made is None:
            self.missed[option.card] += 1
            return
        effort.spend(made.table.move_number + _SETTING_UP_A_GAME)
        if (game := made.realise()) is None:
            return
        facts = _real_facts(game)
        for goal in goals:
            if goal.question(facts):
                if not goal.witness or _size(game) < _size(goal.witness):
                    goal.witness = game.copy()
                self._met.add(goal)


def _size(game: Game) -> tuple[int, int]:
    return game.move_number, game.players


class _CardNotHeld(Exception):
    """The move cannot be made, so there is no table after it to read."""


class _Position:
    """What the moves from one sketch have in common."""

    def __init__(self, sketch: Sketch, effort: Effort) -> None:
        self.sketch, self._effort = sketch, effort
        self.situation = sketch.table.situation(1)
        self._after: dict[Hashable, Facts] = {}

    @cached_property
    def _standing(self) -> Standing:
        return standing_of(self.sketch.table)

    def key(self, reads: frozenset[str]) -> Hashable:
        """All that the table after a move depends on, as far as these facts can tell."""
        sketch, table = self.sketch, self.sketch.table
        counts = {"round": table.round, "busts": sketch.busts, "reshuffled": table.stock.size}
        read = [count for name, count in counts.items() if name in reads]
        if sketch.rules.format > 1:
            read += [table.round, table.previous, *(seat.hand.size for seat in table.seats)]
        return turn_of(table), scores_of(table), *read

    def after(self, option: Option) -> Facts:
        """The facts that need the move to be made. They are alike for moves of one effect."""
        if option.effect not in self._after:
            sketch, mover = self.sketch, self.sketch.table.mover.number
            self._effort.spend_on(sketch.table)
            if (made := sketch.after(option)) is None:
                raise _CardNotHeld
            facts = table_facts(self._standing, standing_of(made.table), made.busts[mover])
            shuffled = made.dealer.shuffles > sketch.dealer.shuffles
            reshuffled = shuffled and not facts.new_round
            self._after[option.effect] = {**facts._asdict(), "reshuffled": reshuffled}
        return self._after[option.effect]


class _MoveFacts(Mapping[str, Any]):
    """The facts of a move, worked out as they are read. It notes what an answer has rested on."""

    def __init__(self, position: _Position, option: Option) -> None:
        self._position, self._option = position, option
        self.read_the_card = self.read_the_table = False

    def __getitem__(self, name: str) -> Any:
        if name in _OF_THE_EFFECT:
            return getattr(self._option.outcome, name)
        if name not in _OF_THE_TABLE:
            self.read_the_card = True
            return self._of_the_card[name]
        self.read_the_table = True
        table = self._position.sketch.table
        if name in ("seat", "players"):
            return table.mover.number if name == "seat" else len(table.seats)
        return self._position.after(self._option)[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*self._of_the_card, *_OF_THE_TABLE))

    def __len__(self) -> int:
        return len(self._of_the_card) + len(_OF_THE_TABLE)

    @cached_property
    def _of_the_card(self) -> Facts:
        position, option, move = self._position, self._option, self._option.move
        facts = facts_of_the_card(
            position.sketch.rules, fold(move.card), move.choice, position.situation, option.outcome
        )
        facts.update(target=move.target, copies=1 if option.copies is None else option.copies)
        return facts


def _real_facts(game: Game) -> Facts:
    """The same facts of a real game's last move."""
    facts = last_facts(game)
    last = (event for event in game.copy().events() if event.move_number == game.move_number)
    return {
        **facts,
        "seat": facts["before"].turn,
        "players": game.players,
        "target": game.moves[-1].target,
        "reshuffled": any(isinstance(event, Reshuffled) for event in last),
    }
