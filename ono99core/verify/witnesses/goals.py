"""Puts the moves of a sketch to the questions that still want a witness."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...common import fold
from ...engine import NO_CARD, Game, Played, Reshuffled, Situation
from ..facts import Facts, Question, facts_of, last_facts
from .effort import Effort
from .options import Option
from .sketch import Sketch, scores_of, turn_of

_SETTING_UP_A_GAME = 20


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
    """The goals that are still `open`.

    `missed` counts the cards that would have met one, had they not been used up on the way.
    """

    def __init__(self, goals: Sequence[Goal]) -> None:
        self.open = list(goals)
        self.missed = Counter[int]()
        self.reads = frozenset[str]().union(*(goal.reads for goal in goals))
        self._in_situation = [name for name in Situation._fields if name in self.reads]
        self._asked: set[Hashable] = set()

    def examine(self, sketch: Sketch, effort: Effort) -> None:
        """Gives a witness to each goal that a move from here meets."""
        table, position = sketch.table, _Position(sketch, effort)
        options = sketch.options.of_cards(table, count_copies="copies" in self.reads)
        if sketch.options.may_be_stuck:
            options = [*options, *(move for move in sketch.moves() if move.card == NO_CARD)]
        situation = tuple(getattr(position.situation, name) for name in self._in_situation)
        effort.spend(1 + len(options) / 4)
        for option in options:
            # Most questions never get as far as reading the table, so any table would do.
            key: Hashable = (option, situation)
            if key in self._asked or (key, whole := position.key(self.reads)) in self._asked:
                continue
            effort.spend(1 / 2 + len(self.open) / 8)
            facts = _MoveFacts(position, option)
            with suppress(_CardNotHeld):
                if met := [goal for goal in self.open if goal.question(facts)]:
                    self._award(met, sketch, option, effort)
                else:
                    self._asked.add((key, whole) if facts.reads_the_table else key)

    def _award(self, goals: Sequence[Goal], sketch: Sketch, option: Option, effort: Effort) -> None:
        made = sketch.after(option)
        if made is None:
            self.missed[option.card] += 1
            return
        effort.spend(made.table.move_number + _SETTING_UP_A_GAME)
        if (game := made.realise()) is None:
            return
        facts = _GameFacts(game)
        for goal in goals:
            if goal.question(facts):
                if not goal.witness or _size(game) < _size(goal.witness):
                    goal.witness = game.copy()
                self.open.remove(goal)


def _size(game: Game) -> tuple[int, int]:
    return game.move_number, game.players


class _CardNotHeld(Exception):
    """The move cannot be made, so there is no table after it to read."""


class _Position:
    """What the moves from one sketch have in common."""

    def __init__(self, sketch: Sketch, effort: Effort) -> None:
        self.sketch, self._effort = sketch, effort
        self.situation = sketch.table.situation(1)
        self._key: Hashable = None
        self._after: dict[Hashable, tuple[Facts, bool]] = {}

    @cached_property
    def facts(self) -> dict[str, Any]:
        table = self.sketch.table
        seats = {"seat": table.mover.number, "players": len(table.seats)}
        return {**self.situation._asdict(), "total_before": table.total, **seats}

    def key(self, reads: frozenset[str]) -> Hashable:
        """All that the table after a move depends on, as far as these facts can tell."""
        if self._key is None:
            sketch, table = self.sketch, self.sketch.table
            counts = {"round": table.round, "busts": sketch.busts, "reshuffled": table.stock.size}
            read = [count for name, count in counts.items() if name in reads]
            if sketch.rules.format > 1:
                read += [table.round, table.previous, *(seat.hand.size for seat in table.seats)]
            self._key = turn_of(table), scores_of(table), *read
        return self._key

    def after(self, option: Option) -> tuple[Facts, bool]:
        """The facts of a move with the same effect, and whether it needs a reshuffle."""
        if option.effect not in self._after:
            sketch, before = self.sketch, self.sketch.table
            self._effort.spend_on(sketch)
            if (made := sketch.after(option)) is None:
                raise _CardNotHeld
            from ..facts import standing_of

            facts = facts_of(
                sketch.rules,
                fold(option.move.card),
                option.move.choice,
                self.situation,
                option.outcome,
                standing_of(before),
                standing_of(made.table),
                sketch.busts[before.mover.number],
            )
            shuffled = made.dealer.shuffles > sketch.dealer.shuffles
            self._after[option.effect] = facts, shuffled and made.table.round == before.round
        return self._after[option.effect]


class _MoveFacts(dict[str, Any]):
    """The facts of a move that is made only if one of them needs it."""

    def __init__(self, position: _Position, option: Option) -> None:
        super().__init__(position.facts)
        self.update(zip(option.outcome._fields, option.outcome, strict=True))
        move, copies = option.move, 1 if option.copies is None else option.copies
        self.update(card=fold(move.card), choice=move.choice, target=move.target, copies=copies)
        self._position, self._option = position, option
        self.reads_the_table = False

    def __missing__(self, name: str) -> Any:
        self.reads_the_table = True
        facts, reshuffled = self._position.after(self._option)
        return reshuffled if name == "reshuffled" else facts[name]


class _GameFacts(dict[str, Any]):
    """The same facts of a real game's last move."""

    def __init__(self, game: Game) -> None:
        super().__init__(players=game.players, target=game.moves[-1].target)
        self._game, self._facts = game, last_facts(game)

    def __missing__(self, name: str) -> Any:
        if name not in ("seat", "reshuffled"):
            return self._facts[name]
        game = self._game.copy()
        events = [event for event in game.events() if event.move_number == game.move_number]
        if name == "seat":
            return next(event.seat for event in events if isinstance(event, Played))
        return any(isinstance(event, Reshuffled) for event in events)
