"""Gives each claim its verdict, from a proof or from a real game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from ..common import counted, fold, quote
from ..engine import Game, Outcome, Situation, legal_plays
from ..rules import Card, Claim, Ruleset
from .clock import Clock, OutOfTime
from .facts import (
    EFFECTIVE_FIELDS,
    Facts,
    card_named,
    last_facts,
    situation_of,
)
from .playtests.playtest import Sighting
from .report import Result, Verdict
from .witnesses.search import Goal, find_witnesses
from .words import state, suspect, tell

if TYPE_CHECKING:
    from .proofs.prover import Prover

_FEWEST_TRIES = 100
_PLAYS_A_TRY = 4_000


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
        self.candidate: Facts | None = None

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

    def watch(self, sightings: Sequence[Sighting], clock: Clock) -> None:
        """Goes through real moves, which come earliest first."""
        for sighting in sightings:
            clock.check()
            if self.covers(sighting.facts):
                self.moves_covered += 1
                if self.is_telling(sighting.facts):
                    self.telling.witness = sighting.witness()
                    return

    def prove(self, prover: "Prover") -> None:
        if not self.moves_covered and not self.covered.witness and prover.rules_out(self.covers):
            self.is_vacuous = True
        elif self.telling.witness is None:
            self.candidate = self.find_candidate(prover)
            self.is_ruled_out = self.candidate is None
            self.telling.candidate = self.candidate

    @property
    def is_open(self) -> bool:
        return not (self.is_vacuous or self.is_ruled_out or self.telling.witness)

    def goals(self) -> Iterator[Goal]:
        """What is still to be found."""
        if self.is_vacuous or self.telling.witness:
            return
        if not self.is_ruled_out:
            yield self.telling
        if not self.moves_covered and not self.claim.possible:
            yield self.covered

    @property
    def is_unexercised(self) -> bool:
        """Whether it is proved, though no real game was found to have a move that it speaks of."""
        is_met = self.moves_covered or self.covered.witness
        is_narrowed = self.claim.when or self.claim.same
        return self.is_ruled_out and bool(is_narrowed) and not is_met and not self.claim.possible

    def result(self) -> Result:
        if witness := self.telling.witness:
            story = tell(witness) + self.particulars(last_facts(witness))
            return self._row(
                "proved" if self.claim.possible else "refuted", "witness", story, witness
            )
        if self.is_vacuous:
            detail = "No move of any game is one that this claim speaks of, so it says nothing."
            return self._row("vacuous", "z3", detail)
        if self.is_ruled_out and self.claim.possible:
            return self._row("refuted", "z3", "No move of any game does this.")
        if self.is_ruled_out:
            caveat = " But no game was found with such a move." if self.is_unexercised else ""
            return self._row("proved", "z3", f"It holds for every move that it speaks of.{caveat}")
        if self.candidate:
            doubt = suspect(self.candidate, self.reads)
            detail = (
                f"The prover could not rule out {doubt}, but no game was found that gets there. "
                "A larger budget searches further."
            )
            return self._row("unknown", "z3", detail)
        if self.claim.possible:
            return self._row("unknown", "search", "No game was found in which this happens.")
        if tested := self.moves_covered or int(self.covered.witness is not None):
            detail = f"Not proved, but it held in {counted(tested, 'move')} of real games."
            return self._row("tested", "search", detail)
        return self._row("unknown", "search", "Not proved, and no move was found to test it on.")

    def _row(
        self, verdict: Verdict, method: str, detail: str, witness: Game | None = None
    ) -> Result:
        return Result("claim", self.claim.name, verdict, method, detail, witness=witness)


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
        return _effect(move) not in self._outcomes(move["card"], situation_of(move))

    def find_candidate(self, prover: "Prover") -> Facts | None:
        candidates = (prover.unlike(*pair, self.covers) for pair in self.pairs.values())
        return next(filter(None, candidates), None)

    def particulars(self, move: Facts) -> str:
        other: Card = self.pairs[move["card"]][1]
        plays = list(legal_plays(self.rules, other, situation_of(move)))
        if not plays:
            return f" Here {quote(other.name)} could not have been played."
        nearest = min((outcome for _, outcome in plays), key=lambda o: len(_differences(move, o)))
        fields = _differences(move, nearest)
        instead = f"with {quote(other.name)} instead, {state(nearest._asdict(), fields)}"
        return f" Here {state(move, fields)}; {instead}."

    def _ask_kernel(self, played: str, situation: Situation) -> set[tuple[int, ...]]:
        plays = legal_plays(self.rules, self.pairs[played][1], situation)
        return {_effect(outcome._asdict()) for _, outcome in plays}


def _effect(move: Facts) -> tuple[int, ...]:
    return tuple(move[field] for field in EFFECTIVE_FIELDS)


def _differences(move: Facts, outcome: Outcome) -> list[str]:
    return [field for field in EFFECTIVE_FIELDS if move[field] != getattr(outcome, field)]


def open_inquiries(
    rules: Ruleset, sightings: Sequence[Sighting], prover: "Prover | None", clock: Clock
) -> list[Inquiry]:
    """Holds each claim against the moves already seen, and then tries to prove it."""
    inquiries = [(SameInquiry if claim.same else Inquiry)(rules, claim) for claim in rules.claims]
    earliest_first = sorted(sightings, key=lambda sighting: sighting.move_number)
    for inquiry, share in _with_shares(inquiries, clock):
        with suppress(OutOfTime):
            inquiry.watch(earliest_first, share.share(1 / 2))
        if prover:
            with suppress(OutOfTime), prover.within(share):
                inquiry.prove(prover)
    return inquiries


def deepen(
    inquiries: Sequence[Inquiry], prover: "Prover", depth: int, effort: int, clock: Clock
) -> None:
    """For each claim that is still open, proves more of what bears on it, and tries again."""
    still_open = [each for each in inquiries if each.is_open and prover.knows_the_table]
    for inquiry, share in _with_shares(still_open, clock):
        with (
            suppress(OutOfTime),
            prover.within(share, effort),
            prover.deepened(
                inquiry.claim.conditions, depth, _FEWEST_TRIES + effort // _PLAYS_A_TRY
            ),
        ):
            inquiry.prove(prover)


def _with_shares(inquiries: Sequence[Inquiry], clock: Clock) -> Iterator[tuple[Inquiry, Clock]]:
    """A hard claim may take more than an even share, but never all that the others have."""
    for done, inquiry in enumerate(inquiries):
        others = len(inquiries) - done - 1
        yield inquiry, clock.share(min(1 / 2, 8 / others) if others else 1)


def seek_witnesses(
    rules: Ruleset, inquiries: Sequence[Inquiry], effort: int, clock: Clock, shorten: bool = True
) -> None:
    """Looks for the games that are still wanted, and then for shorter ones than they have."""
    found = [each.telling for each in inquiries if each.telling.witness and shorten]
    find_witnesses(rules, [goal for each in inquiries for goal in each.goals()], effort, clock)
    find_witnesses(rules, found, effort // 3, clock)
