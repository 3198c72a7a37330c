"""The label on each card of a hand, at both tables: what playing it would really do.

A move is tried on a game that fits the player's view, and its events are put into a few words.
None of those that a label tells depends on a hidden card.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..engine import (
    CopiesDiscarded,
    Eliminated,
    Event,
    Game,
    HandsSwapped,
    IllegalMove,
    Move,
    PointsChanged,
    RoundStarted,
    SatOut,
    TokensChanged,
    View,
)
from ..rules import ASKED, STUCK, Card, Choice, Outcome, Touch, explain_card, fields_touching
from .news import as_it_went, team_of, unusual_draws

# From the best to the worst. A card is `untold` while its player is to say the total.
Kind = Literal["untold", "safe", "costly", "bust", "barred"]
_KINDS: tuple[Kind, ...] = ("untold", "safe", "costly", "bust", "barred")

ENDS_THE_ROUND = "ends the round"
_MOST_SHOWN_SINGLY = 8
_MOST_DOUBTS_TOLD = 2
# Effects that touch these are told only as the events count them.
_COUNTED = Touch.LASTING | Touch.DRAWING
_FIELD_OF = {touch: fields_touching(touch)[0] for touch in _COUNTED}
# Effects that touch these are told in their own words, if the move has the event.
_SHOWN_BY = {
    Touch.SWAPPING: HandsSwapped,
    Touch.DISCARDING: CopiesDiscarded,
    Touch.PRESENCE: SatOut,
}


class Option(NamedTuple):
    """A card with one of its choices. With a `question`, `move` still needs `@SEAT`.

    `total` is the one that the card makes, before any rule that then changes it. A move is `costly`
    if it may cost its player a token or the game, or their team points.
    """

    move: str
    choice: Choice | None
    kind: Kind
    total: int | None = None
    notes: tuple[str, ...] = ()
    question: str | None = None


class HeldCard(NamedTuple):
    """Out of turn it has no options. Its label tells of the best that it has."""

    name: str
    copies: int
    options: tuple[Option, ...]

    @property
    def kind(self) -> Kind:
        return min((option.kind for option in self.options), key=_KINDS.index)

    @property
    def totals(self) -> str:
        """Such as "99", "75 or 95" or "0 to 100"; empty if none is told."""
        totals = sorted({each.total for each in self._best if each.total is not None})
        if len(totals) > 2:
            return f"{totals[0]} to {totals[-1]}"
        return " or ".join(map(str, totals))

    @property
    def notes(self) -> tuple[str, ...]:
        shared = _shared([option.notes for option in self._best])
        return shared or (("at a cost",) if self.kind == "costly" else ())

    @property
    def _best(self) -> list[Option]:
        kind = self.kind
        return [option for option in self.options if option.kind == kind]


def label_hand(view: View, names: Sequence[str], *, hides_totals: bool = False) -> list[HeldCard]:
    """In a large hand, the copies of a card lie in one stack."""
    dealt = view.rules.hand_size_for(max(len(view.players_in), 2))
    is_large = max(dealt, len(view.hand)) > _MOST_SHOWN_SINGLY
    labeller, cards = _Labeller(view, names), {card.name: card for card in view.rules.cards}
    held = []
    for name, count in Counter(view.hand).items():
        options = tuple(labeller.options(cards[name])) if view.legal_moves else ()
        if hides_totals and options:
            rule = explain_card(view.rules, name)
            options = tuple(_untold(option, view, rule) for option in options)
        held += (
            [HeldCard(name, count, options)] if is_large else [HeldCard(name, 1, options)] * count
        )
    return held


def is_stuck(view: View) -> bool:
    return view.legal_moves == (STUCK,)


def _untold(option: Option, view: View, rule: str) -> Option:
    """It gives the card's rule. One that is barred only for busting must look like any other."""
    if option.kind == "barred" and (option.total is None or is_stuck(view)):
        return option._replace(total=None)
    return option._replace(kind="untold", total=None, notes=(rule,))


class _Trial(NamedTuple):
    """What one move led to."""

    events: tuple[Event, ...]
    after: View


class _Labeller:
    def __init__(self, view: View, names: Sequence[str]) -> None:
        self._view, self._names = view, names
        self._legal: dict[tuple[str, Choice | None], list[tuple[Move, Outcome]]] = {}
        for move, outcome in zip(view.legal_moves, view.outcomes, strict=True):
            self._legal.setdefault((move.card, move.choice), []).append((move, outcome))
        self._safe = set(view.safe_moves)

    def options(self, card: Card) -> Iterator[Option]:
        # A card may have a thousand choices, so only those that ask for something new are tried.
        tried: dict[Outcome, tuple[Option, bool]] = {}
        for choice in card.choices or [None]:
            if (card.name, choice) not in self._legal:
                yield self._barred(Move(card.name, choice))
                continue
            moves, (outcome, *_) = zip(*self._legal[card.name, choice], strict=True)
            asked = outcome._replace(total=0, attempted_total=0)
            if asked not in tried:
                tried[asked] = self._try(moves, outcome)
            option, goes_on = tried[asked]
            if goes_on and not outcome.bust and outcome.total != outcome.attempted_total:
                option = option._replace(notes=(*option.notes, f"then total {outcome.total}"))
            move = Move(card.name, choice) if option.question else moves[0]
            yield option._replace(move=str(move), choice=choice, total=outcome.attempted_total)

    def _barred(self, move: Move) -> Option:
        total = None
        try:
            self._view.preview(move)
        except IllegalMove as refusal:
            total = refusal.params.get("attempted_total")
        return Option(str(move), move.choice, "barred", total)

    @cached_property
    def _game(self) -> Game:
        return Game.sample(self._view, 0)

    def _play(self, move: Move) -> _Trial:
        heard = len(self._game.events())
        (game := self._game.copy()).play(move)
        return _Trial(game.events(heard), game.view(None))

    def _try(self, moves: Sequence[Move], outcome: Outcome) -> tuple[Option, bool]:
        """What comes of a move, whomever it names; and whether the round then goes on."""
        if len(self._view.hand) > 1 and not any(getattr(outcome, field) for field in ASKED):
            return Option("", None, "safe"), True
        trials = [self._play(move) for move in moves]
        # The player is asked for a seat only if their answer makes a difference.
        is_asked = any(_result(trial) != _result(trials[0]) for trial in trials)
        each = [
            tuple(self._notes(trial, outcome, move.target if is_asked else None))
            for move, trial in zip(moves, trials, strict=True)
        ]
        shared = _shared(each)
        doubts = dict.fromkeys(f"maybe {n}" for notes in each for n in notes if n not in shared)
        is_free = self._safe.issuperset(moves) and not any(map(self._costs_points, trials))
        kind: Kind = "bust" if outcome.bust else "safe" if is_free else "costly"
        notes = (*list(doubts)[:_MOST_DOUBTS_TOLD], *shared)
        option = Option("", None, kind, None, notes, _question(outcome) if is_asked else None)
        after = trials[0].after
        return option, after.round == self._view.round and not after.over

    def _costs_points(self, trial: _Trial) -> bool:
        view, points = self._view, self._view.rules.points
        if points is None or view.seat is None or view.seat in trial.after.winners:
            return False
        change = team_of(trial.after, view.seat).points - team_of(view, view.seat).points
        return change < 0 if points.winner == "most" else change > 0

    def _notes(self, trial: _Trial, outcome: Outcome, chosen: int | None) -> Iterator[str]:
        """The gravest first."""
        (events, after), own = trial, self._view.seat
        out = [event.seat for event in events if isinstance(event, Eliminated)]
        if after.over:
            yield "you win" if own in after.winners else "you lose the game"
        elif out:
            if own in out:
                yield "you are out"
            if others := [seat for seat in out if seat != own]:
                yield f"{self._who(others, chosen)} {'is' if len(others) == 1 else 'are'} out"
        # Whoever goes out hands in all their tokens, which goes without saying.
        tokens = {
            e.seat: e.change for e in events if isinstance(e, TokensChanged) and e.seat not in out
        }
        points = {event.seat: event.change for event in events if isinstance(event, PointsChanged)}
        counts = [
            (Touch.TOKEN_LOSS, {seat: -change for seat, change in tokens.items() if change < 0}),
            (Touch.TOKEN_GAIN, {seat: change for seat, change in tokens.items() if change > 0}),
            (Touch.POINTS, {seat: change for seat, change in points.items() if change < 0}),
            (Touch.POINTS, {seat: change for seat, change in points.items() if change > 0}),
            (Touch.DRAWING, self._extra_draws(events)),
        ]
        for touch, amounts in counts:
            yield from self._counted(_FIELD_OF[touch], amounts, chosen)
        if any(isinstance(event, RoundStarted) for event in events):
            yield ENDS_THE_ROUND
        yield from _declared(as_it_went(outcome, events).in_effect(), events)

    def _extra_draws(self, events: Sequence[Event]) -> dict[int, int]:
        """The one card that takes the place of the card played is no news."""
        usual = {} if self._view.rules.draw == "never" else {self._view.seat: 1}
        return {seat: n for seat, n in unusual_draws(events).items() if n != usual.get(seat)}

    def _counted(self, field: str, amounts: dict[int, int], chosen: int | None) -> Iterator[str]:
        if self._view.seat in amounts:
            yield _label(field, [amounts[self._view.seat]])
        if seats := [seat for seat in amounts if seat != self._view.seat]:
            values = [amounts[seat] for seat in seats]
            yield _label(field, values, self._who(seats, chosen))

    def _who(self, seats: Sequence[int], chosen: int | None) -> str:
        if len(seats) == 1:
            return "chosen" if seats[0] == chosen else self._names[seats[0]]
        return "others" if len(seats) == len(self._view.players_in) - 1 else f"{len(seats)} others"


def _result(trial: _Trial) -> tuple[object, ...]:
    """All but the move itself."""
    return trial.events[1:], trial.after


def _declared(outcome: Outcome, events: Sequence[Event]) -> Iterator[str]:
    missing = [touch for touch, kind in _SHOWN_BY.items() if kind not in map(type, events)]
    for field, (effect, _) in ASKED.items():
        value = getattr(outcome, field)
        if value and not any(effect.touches & touch for touch in (_COUNTED, *missing)):
            yield _label(field, [value])


def _label(field: str, values: Sequence[int], player: str | None = None) -> str:
    """The declared words of the field's effect: for the mover, or for a value a player."""
    effect = ASKED[field].effect
    words = (values[0] < 0 and effect.words_below_zero) or effect.words
    told = words.told if player is None else words.told_of_another
    assert told is not None
    least, most = min(map(abs, values)), max(map(abs, values))
    return told.label.format(
        count=least if least == most else f"{least} to {most}",
        s="" if most == 1 else "s",
        player=player,
        verb_s="s" if len(values) == 1 else "",
    )


def _question(outcome: Outcome) -> str:
    if any(getattr(outcome.in_effect(), field) for field in fields_touching(Touch.SWAPPING)):
        return "Swap hands with whom?"
    return "Who goes next?" if outcome.asks_who_is_next else "Which player?"


def _shared(lists: Sequence[Iterable[str]]) -> tuple[str, ...]:
    return tuple(note for note in lists[0] if all(note in other for other in lists))
