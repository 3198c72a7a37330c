"""Gives each claim its verdict, from a proof or from a real game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from operator import itemgetter
from typing import TYPE_CHECKING

from ..common import counted, fold, quote
from ..engine import Outcome, Situation, legal_plays
from ..rules import Card, Claim, Ruleset
from .budget import Budget, OutOfTime
from .facts import EFFECTIVE_FIELDS, Facts, card_named, last_facts
from .playtests.playtest import Playtest, Sighting
from .report import Result
from .witnesses import Goal, find_witnesses, shorten_witnesses
from .words import state, suspect, tell

if TYPE_CHECKING:
    from .proofs.prover import Prover

_FIRST_SEARCH = 2_000
# Of the whole effort, for each claim that is left: about a third of what the next proof would take.
_LATER_SEARCHES = (1 / 40, 1 / 10)
_FEWEST_TRIES = 100
_PLAYS_A_TRY = 4_000

_effect = itemgetter(*EFFECTIVE_FIELDS)


class Inquiry:
    """The evidence on one claim.

    It all turns on one kind of move, the `telling` one: for `possible` that is a move that bears
    the claim out, and for the other forms a move that breaks it.
    """

    def __init__(self, rules: Ruleset, claim: Claim) -> None:
        self.rules, self.claim = rules, claim
        self.condition = claim.always or claim.never or claim.possible
        self.reads = claim.variables
        self.telling = Goal(self.is_telling, self.reads)
        self.covered = Goal(self.covers, claim.when.variables if claim.when else frozenset())
        self.moves_covered = 0
        # What the prover found; it may have run out of time before any of it.
        self.is_vacuous = self.is_ruled_out = False

    def covers(self, move: Facts) -> bool:
        """Whether the claim speaks of this move."""
        # A real move of another card may have no choice, or one of another type.
        if "choice" in self.reads and isinstance(card := move["card"], str):
            return self.claim.allows(card) and bool(
                self.claim.when and self.claim.when.evaluate(move)
            )
        return self.claim.when is None or bool(self.claim.when.evaluate(move))

    def is_telling(self, move: Facts) -> bool:
        assert self.condition is not None
        return self.covers(move) and bool(self.condition.evaluate(move)) == (not self.claim.always)

    def find_candidate(self, prover: "Prover") -> Facts | None:
        return prover.candidate(self.is_telling)

    def particulars(self, move: Facts) -> str:
        told = {"total", *(name for name in ("bust", "eliminated") if move[name])}
        stated = state(move, self.reads - told)
        return f" Here {stated}." if stated else ""

    def watch(self, sightings: Sequence[Sighting], budget: Budget) -> None:
        """Goes through real moves, which come earliest first."""
        for sighting in sightings:
            budget.check()
            if self.covers(sighting.facts):
                self.moves_covered += 1
                if self.is_telling(sighting.facts):
                    self.telling.witness = sighting.game.rewind(sighting.move_number)
                    return

    def prove(self, prover: "Prover") -> None:
        if not self._is_met and prover.rules_out(self.covers):
            self.is_vacuous = True
        elif self.is_open:
            self.telling.candidate = self.find_candidate(prover)
            self.is_ruled_out = self.telling.candidate is None

    @property
    def is_open(self) -> bool:
        return not (self.is_vacuous or self.is_ruled_out or self.telling.witness)

    @property
    def is_unexercised(self) -> bool:
        """Whether it is proved, though no real game was found to have a move that it speaks of."""
        is_narrowed = bool(self.claim.when or self.claim.same)
        return self.is_ruled_out and is_narrowed and not self._is_met and not self.is_vacuous

    @property
    def is_settled(self) -> bool:
        return not self.is_open and not self.is_unexercised

    @property
    def _is_met(self) -> bool:
        return bool(self.moves_covered or self.covered.witness or self.telling.witness)

    def goals(self) -> Iterator[Goal]:
        """What is still to be found."""
        if self.is_open:
            yield self.telling
        if self.is_unexercised or (self.is_open and not self._is_met and not self.claim.possible):
            yield self.covered

    def result(self) -> Result:
        row, is_possible = partial(Result, "claim", self.claim.name), self.claim.possible
        if witness := self.telling.witness:
            story = tell(witness) + self.particulars(last_facts(witness))
            return row("proved" if is_possible else "refuted", "witness", story, witness=witness)
        if self.is_vacuous:
            detail = "No move of any game is one that this claim speaks of, so it says nothing."
            return row("vacuous", "z3", detail)
        if self.is_ruled_out and is_possible:
            return row("refuted", "z3", "No move of any game does this.")
        if self.is_ruled_out:
            caveat = " But no game was found with such a move." if self.is_unexercised else ""
            return row("proved", "z3", f"It holds for every move that it speaks of.{caveat}")
        if candidate := self.telling.candidate:
            detail = (
                f"It could not be ruled out that a game has {suspect(candidate, self.reads)}, "
                "but no such game was found. A larger budget searches further."
            )
            return row("unknown", "z3", detail)
        if is_possible:
            return row("unknown", "search", "No game was found in which this happens.")
        if tested := self.moves_covered or int(self.covered.witness is not None):
            detail = f"Not proved, but it held in {counted(tested, 'move')} of real games."
            return row("tested", "search", detail)
        return row("unknown", "search", "Not proved, and no move was found to test it on.")


class SameInquiry(Inquiry):
    """Two cards are the same if every outcome of one, under any choice, is one of the other."""

    def __init__(self, rules: Ruleset, claim: Claim) -> None:
        super().__init__(rules, claim)
        first, second = (card_named(rules, name) for name in claim.same or ())
        self.pairs = {fold(first.name): (first, second), fold(second.name): (second, first)}
        self.telling.reads |= {"copies"}
        self._outcomes = cache(self._ask_kernel)

    def covers(self, move: Facts) -> bool:
        return any(move["card"] == name for name in self.pairs) and super().covers(move)

    def is_telling(self, move: Facts) -> bool:
        if not self.covers(move):
            return False
        return _effect(move) not in self._outcomes(move["card"], Situation.of(move))

    def find_candidate(self, prover: "Prover") -> Facts | None:
        candidates = (prover.unlike(*pair, self.covers) for pair in self.pairs.values())
        return next(filter(None, candidates), None)

    def particulars(self, move: Facts) -> str:
        other: Card = self.pairs[move["card"]][1]
        plays = list(legal_plays(self.rules, other, Situation.of(move)))
        if not plays:
            return f" Here {quote(other.name)} could not have been played."
        nearest = min((outcome for _, outcome in plays), key=lambda o: len(_differences(move, o)))
        fields = _differences(move, nearest)
        instead = f"with {quote(other.name)} instead, {state(nearest._asdict(), fields)}"
        return f" Here {state(move, fields)}; {instead}."

    def _ask_kernel(self, played: str, situation: Situation) -> set[tuple[int, ...]]:
        plays = legal_plays(self.rules, self.pairs[played][1], situation)
        return {_effect(outcome._asdict()) for _, outcome in plays}


def _differences(move: Facts, outcome: Outcome) -> list[str]:
    return [field for field in EFFECTIVE_FIELDS if move[field] != getattr(outcome, field)]


def inquiry_into(rules: Ruleset, claim: Claim) -> Inquiry:
    return (SameInquiry if claim.same else Inquiry)(rules, claim)


def settle(
    rules: Ruleset,
    inquiries: Sequence[Inquiry],
    playtest: Playtest,
    prover: "Prover | None",
    budget: Budget,
) -> Iterator[list[Inquiry]]:
    """Yields the claims that each step settles, and at the end all others that are not open.

    Proofs and searches take turns, and each step costs more than the one before.
    """
    effort, left = budget.moves, [each for each in inquiries if not each.is_settled]

    def watch() -> None:
        for inquiry, share in budget.share(1 / 4).among(left):
            with suppress(OutOfTime):
                inquiry.watch(playtest.sightings, share)
        shown = [each.telling for each in left if each.telling.witness]
        shorten_witnesses(rules, shown, budget.share(1 / 4))

    def search(moves: float) -> None:
        search_for(rules, left, budget.share(1 / 3).up_to(moves))

    def search_for_each(part: float) -> None:
        search(effort * part * len(left))

    def prove() -> None:
        if prover:
            for inquiry, share in budget.share(2 / 3).among(left):
                with suppress(OutOfTime), prover.within(share):
                    inquiry.prove(prover)

    def prove_with_the_table() -> None:
        if prover and not prover.knows_the_table:
            with prover.within(budget):
                prover.learn_the_table(at_any_size=any(each.is_open for each in left))
            if prover.knows_the_table:
                prove()

    def prove_more_deeply(depth: int) -> None:
        if prover and prover.knows_the_table:
            tries = _FEWEST_TRIES + effort // _PLAYS_A_TRY
            for inquiry, share in budget.share(1 / 2).among([e for e in left if e.is_open]):
                deepened = prover.deepened(inquiry.claim.conditions, depth, tries)
                with suppress(OutOfTime), prover.within(share, effort), deepened:
                    inquiry.prove(prover)

    yield [each for each in inquiries if each.is_settled]  # By an earlier run.
    for step in (
        watch,
        prove,
        partial(search, _FIRST_SEARCH),
        prove_with_the_table,
        partial(prove_more_deeply, 0),
        partial(search_for_each, _LATER_SEARCHES[0]),
        partial(prove_more_deeply, 1),
        partial(search_for_each, _LATER_SEARCHES[1]),
        partial(prove_more_deeply, 2),
    ):
        if left:
            step()
        yield [each for each in left if each.is_settled]
        left = [each for each in left if not each.is_settled]
    yield [each for each in left if not each.is_open]


def search_for(rules: Ruleset, inquiries: Sequence[Inquiry], budget: Budget) -> None:
    goals = [goal for each in inquiries for goal in each.goals()]
    find_witnesses(rules, goals, budget)
