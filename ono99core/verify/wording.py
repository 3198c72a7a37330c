"""Advice on a proved claim that may say less than its name does."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ..common import quote
from .claims import Inquiry
from .clock import Clock, OutOfTime
from .facts import Facts
from .playtests.playtest import Sighting
from .report import Result
from .witnesses.search import Goal
from .words import tell

if TYPE_CHECKING:
    from .proofs.prover import Prover


class _Mistake(NamedTuple):
    """A variable that is easily taken for something else: the value that is `meant` by it."""

    variable: str
    meant: Callable[[Facts], Any]
    reads: tuple[str, ...]
    advice: str


def _another_is_out(move: Facts) -> bool:
    return bool(move["players_in_after"] + move["eliminated"] < move["players_in"])


def _paid(move: Facts) -> Any:
    """The last player in pays nothing, and one who goes out has paid all that they could."""
    is_spared = move["players_in_after"] == 1 and not move["eliminated"]
    return 0 if is_spared else move["lost"]


def _owed_by_the_next(move: Facts) -> Any:
    return move["next_owes"] if move["forced"] and not move["game_over"] else move["forced"]


_MISTAKES = (
    _Mistake(
        "eliminated",
        lambda move: move["eliminated"] or _another_is_out(move),
        ("players_in_after", "players_in"),
        "is only about the mover, and a move can put others out; for anyone, write "
        "'players_in_after < players_in'",
    ),
    _Mistake(
        "tokens",
        lambda move: 0 if _another_is_out(move) and move["tokens"] else move["tokens"],
        ("players_in_after", "players_in", "eliminated"),
        "is only the mover's, and a move can take all of another player's; for the others, use "
        "'players_in_after' or 'tokens_in_play'",
    ),
    _Mistake(
        "lost",
        _paid,
        ("players_in_after", "eliminated"),
        "is what the move asks for, and the last player in pays nothing; for what was paid, write "
        "'tokens_before - tokens'",
    ),
    _Mistake(
        "forced",
        _owed_by_the_next,
        ("next_owes", "game_over"),
        "is what the move asks for, and the turn may not end there; for what is then owed, use "
        "'next_owes'",
    ),
    _Mistake(
        "round_ends",
        lambda move: move["round_ends"] or move["new_round"],
        ("new_round",),
        "is what the move asks for, and a round can end unasked; for that, use 'new_round'",
    ),
)
# With one of these, an author has shown that they know what the others mean.
_OF_THE_TABLE = {"players_in_after", "tokens_in_play", "next_owes", "new_round"}


class _AsMeant(Inquiry):
    """The claim, with a variable read as its author may have meant it."""

    def __init__(self, inquiry: Inquiry, mistake: _Mistake) -> None:
        super().__init__(inquiry.rules, inquiry.claim)
        self.mistake = mistake
        self.telling.reads |= frozenset(mistake.reads)

    def is_telling(self, move: Facts) -> bool:
        variable, meant = self.mistake.variable, self.mistake.meant(move)
        if meant == move[variable]:  # As it is written, the claim is proved.
            return False
        return super().is_telling(ChainMap({variable: meant}, move))  # type: ignore[arg-type]

    def goals(self) -> Iterator[Goal]:
        if self.candidate and not self.telling.witness:
            yield self.telling


class Wording:
    """Advice is given only with a proof, or with a game in which the claim as meant is false."""

    def __init__(self, inquiries: Sequence[Inquiry]) -> None:
        self._all = inquiries
        self._proved = [
            i for i in inquiries if i.is_ruled_out and (i.claim.always or i.claim.never)
        ]
        self._idle: list[Inquiry] = []
        self.inquiries = [
            _AsMeant(inquiry, mistake)
            for inquiry in self._proved
            for mistake in _MISTAKES
            if mistake.variable in inquiry.reads and _OF_THE_TABLE.isdisjoint(inquiry.reads)
        ]

    def examine(self, prover: "Prover", sightings: Sequence[Sighting], clock: Clock) -> None:
        with suppress(OutOfTime), prover.within(clock):
            for inquiry in self._proved:
                if prover.needs_no_cards(inquiry.is_telling):
                    self._idle.append(inquiry)
            for doubt in self.inquiries:
                doubt.telling.candidate = doubt.candidate = doubt.find_candidate(prover)
                if doubt.candidate:
                    doubt.watch(sorted(sightings, key=lambda each: each.move_number), clock)

    def advice(self) -> Iterator[Result]:
        yield from map(_says_nothing, self._idle)
        for doubt in self.inquiries:
            if witness := doubt.telling.witness:
                variable, advice = doubt.mistake.variable, doubt.mistake.advice
                detail = f"In the claim {quote(doubt.claim.name)}, '{variable}' {advice}."
                detail += f" {tell(witness)}"
                name = "claim-says-less-than-it-seems"
                yield Result("advice", name, "proved", "witness", detail, witness=witness)
        for inquiry in self._all:
            if inquiry.is_unexercised:
                detail = (
                    f"The claim {quote(inquiry.claim.name)} is proved, but no game was found with "
                    "a move that it speaks of. If there is none, it says nothing: check its 'when'."
                )
                yield Result("advice", "claim-may-be-vacuous", "unknown", "search", detail)


def _says_nothing(inquiry: Inquiry) -> Result:
    detail = f"The claim {quote(inquiry.claim.name)} would hold whatever the cards did."
    if "total" in inquiry.reads:
        detail += (
            " 'total' is always within the floor and the limit, even after a bust; for the total "
            "that a card would have made, use 'attempted_total', or else 'bust'."
        )
    return Result("advice", "claim-holds-in-any-game", "proved", "z3", detail)
