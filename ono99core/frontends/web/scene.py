"""What a browser is told of a game. It is built from one seat's view and the public events."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache
from typing import Any, Self

from ...common import counted, listed
from ...engine import (
    Eliminated,
    Event,
    Forfeited,
    Game,
    HandsSwapped,
    Played,
    RoundStarted,
    SatOut,
    TokensChanged,
    TurnedUp,
    View,
    is_free_pass,
)
from ...rules import STUCK, Ruleset, explain_card, hands_stay_full, variables_read
from ..faces import face_of
from ..hand import ENDS_THE_ROUND, HeldCard, Option, is_stuck, label_hand
from ..news import Line, by_move, team_of, teams_in, tell
from .records import OWN_NAME

# What a viewer calls whoever held each seat as the move with that number was made.
NamesAt = Callable[[int], Sequence[str]]

_LINES_KEPT = 60
_DISCARDS_SHOWN = 3
_LONGEST_NOTE = 52
_CONSEQUENCES_SHOWN = 3
# Where all cannot be told, the first of these matter most.
_CONSEQUENCES = ("eliminated", "sat_out", "points_changed", "tokens_changed", "hands_swapped")


class _Move:
    """Wording is most of a scene's cost, so a move keeps its lines for each viewer's next one."""

    def __init__(self, events: tuple[Event, ...]) -> None:
        self.events, self.number = events, events[0].move_number
        self.lines = cache(lambda *names: list(tell(events, names))[-_LINES_KEPT:])


class Story:
    """The part of a game's past that the table still shows. It hears each event once."""

    def __init__(self, rules: Ruleset) -> None:
        self._heard = 0
        self._faces = {card.name: face_of(card) for card in rules.cards}
        self._moves: tuple[_Move, ...] = ()
        self._discarded: tuple[Played | TurnedUp, ...] = ()
        self._last_cards: dict[int, Played] = {}

    @classmethod
    def of(cls, game: Game, earlier: Self | None = None) -> Self:
        """The game's story so far. An `earlier` one of the same game saves work, and is kept."""
        story = copy(earlier) if earlier else cls(game.rules)
        story._last_cards = story._last_cards.copy()
        events = game.events(story._heard)
        story._heard += len(events)
        story._moves = (*story._moves, *map(_Move, by_move(events)))[-_LINES_KEPT:]
        for event in events:
            story._note_cards(event)
        return story

    def _note_cards(self, event: Event) -> None:
        if isinstance(event, RoundStarted):
            self._last_cards.clear()
            self._discarded = ()
        elif isinstance(event, TurnedUp) or (isinstance(event, Played) and event.card != STUCK):
            self._discarded = (*self._discarded, event)[-_DISCARDS_SHOWN:]
            if isinstance(event, Played):
                self._last_cards[event.seat] = event

    @property
    def _latest(self) -> tuple[Event, ...]:
        """The events of the last move; none before the first."""
        return self._moves[-1].events if self._moves and self._moves[-1].number else ()

    @property
    def has_a_moment(self) -> bool:
        return _title_of_moment(self._latest, str) is not None

    def scene(
        self,
        view: View,
        names: Sequence[str],
        names_at: NamesAt | None = None,
        *,
        hides_totals: bool = False,
    ) -> dict[str, Any]:
        """`names` are those of the seats now; and throughout, unless there is `names_at`."""
        names_at = names_at or (lambda _: names)
        told = {move.number: move.lines(*names_at(move.number)) for move in self._moves}
        names_then = names_at(view.move_number)
        latest = told.get(view.move_number, [])
        log = [(move, line) for move, lines in told.items() for line in lines][-_LINES_KEPT:]
        rules, hand = view.rules, label_hand(view, names, hides_totals=hides_totals)
        # Before the first move, the last card turned up tells the total.
        headline = latest[:1] if view.move_number else latest[-1:]
        if len(scores := [line for line in latest if line.kind == "points_changed"]) == 1:
            headline += scores
        return {
            "seat": view.seat,
            "turn": view.turn,
            "moveNumber": view.move_number,
            "round": view.round,
            "total": view.total,
            "rounds": rules.points and rules.points.rounds,
            "start": rules.total.start,
            "limit": rules.total.limit,
            "floor": rules.total.floor if rules.total.below_floor == "bust" else None,
            "facts": " · ".join(filter(None, _facts(view))),
            "direction": view.direction,
            "owed": view.owed,
            "stock": view.stock_size,
            "discards": self._discards(view),
            "seats": [self._seat(view, seat, name) for seat, name in enumerate(names)],
            "hand": [self._card(view, hand, place) for place in range(len(hand))],
            "stuck": is_stuck(view),
            "prompt": _prompt(view, names),
            "log": [{"move": move, **line._asdict()} for move, line in log],
            "latest": " ".join(line.text for line in headline),
            "moment": self._moment(latest, names_then),
            "ending": _ending(view, names_then),
        }

    def _card(self, view: View, hand: Sequence[HeldCard], place: int) -> dict[str, Any]:
        card, face = hand[place], self._faces[hand[place].name]
        shown = {
            "id": f"{card.name}:{sum(each.name == card.name for each in hand[:place])}",
            "face": face._asdict(),
            "copies": card.copies,
            "options": [_option(option) for option in card.options if option.kind != "barred"],
            "result": _result(view, card) if card.options else None,
        }
        if card.options and card.kind == "untold":
            does = explain_card(view.rules, card.name)
            note = does if len(does) <= _LONGEST_NOTE else "Choose it to read its rule."
            shown["result"] = {"kind": card.kind, "text": "", "note": note, "spoken": does}
        return shown

    def _seat(self, view: View, seat: int, name: str) -> dict[str, Any]:
        last = self._last_cards.get(seat)
        return {
            "number": seat,
            "name": name,
            "team": team_of(view, seat).number,
            "tokens": view.tokens[seat],
            "spent": max(0, view.rules.tokens.start - view.tokens[seat]),
            "cards": view.hand_sizes[seat],
            "countsCards": seat in view.players_in and _hands_vary(view),
            "points": view.points[seat] if view.rules.points else None,
            "sitsOut": seat in view.sitting_out,
            "isIn": seat in view.players_in,
            "won": seat in view.winners,
            "lastCard": last and self._faces[last.card]._asdict(),
        }

    def _discards(self, view: View) -> list[dict[str, Any]]:
        """The top of the discards, each with the seat that it came from, or none if turned up."""
        shown = zip(reversed(view.discards), reversed(self._discarded), strict=False)
        return [
            {
                "id": event.seq,
                "seat": event.seat if isinstance(event, Played) else None,
                "face": self._faces[card]._asdict(),
            }
            for card, event in shown
        ][::-1]

    def _moment(self, lines: Sequence[Line], names: Sequence[str]) -> dict[str, Any] | None:
        if (title := _title_of_moment(self._latest, names.__getitem__)) is None:
            return None
        play = first if isinstance(first := self._latest[0], Played) else None
        gravest = [line for kind in _CONSEQUENCES for line in lines if line.kind == kind]
        face = self._faces.get(play.card) if play else None
        return {
            "title": title,
            "isBust": lines[0].kind == "bust",
            "total": play and play.outcome.attempted_total,
            "face": face and face._asdict(),
            "lines": [line.text for line in [lines[0], *sorted(gravest[:_CONSEQUENCES_SHOWN])]],
        }


def _option(option: Option) -> dict[str, Any]:
    choice = None if option.choice is None else str(option.choice)
    return option._asdict() | {"choice": choice, "notes": _note(option)}


def _note(label: HeldCard | Option) -> str:
    """Room is short, and a bust that ends the round surprises nobody."""
    return ", ".join(n for n in label.notes if label.kind != "bust" or n != ENDS_THE_ROUND)


def _result(view: View, card: HeldCard) -> dict[str, str]:
    """The label over a card: its `kind`, its `text`, a `note`, and the same as it is `spoken`."""
    text, note = card.totals, _note(card)
    if card.kind != "barred":
        made = f"makes {text}: bust" if card.kind == "bust" else f"makes {text}"
        spoken = f"{made}, {note}" if note else made
    elif len(card.options) == 1 and (total := card.options[0].total) is not None:
        note = "too high" if total > view.total else "too low"
        spoken = f"cannot be played: it would make {text}"
    else:
        text, note, spoken = "", "can't play", "cannot be played now"
    return {"kind": card.kind, "text": text, "note": note, "spoken": spoken}


def _title_of_moment(move: Sequence[Event], name_of: Callable[[int], str]) -> str | None:
    """What a move did that deserves a pause. It names whoever it befell, but for the mover."""
    if not move:
        return None
    if isinstance(play := move[0], Played) and play.bust and not is_free_pass(play):
        return "Stuck!" if play.card == STUCK else "Bust!"

    def befell(seats: Sequence[int], own: str, one: str, many: str) -> str:
        if isinstance(play, Played | Forfeited) and play.seat in seats:
            return own
        name = name_of(seats[0]) if len(seats) == 1 else f"{len(seats)} players"
        return f"{name} {one if len(seats) == 1 and name != OWN_NAME else many}"

    if out := [event.seat for event in move if isinstance(event, Eliminated)]:
        return befell(out, "Out!", "is out", "are out")
    for kind, title in (
        (RoundStarted, "Round over"),
        (SatOut, "Sitting out"),
        (HandsSwapped, "Swap!"),
    ):
        if any(isinstance(event, kind) for event in move):
            return title
    if changes := [event for event in move if isinstance(event, TokensChanged)]:
        # The mover's change is the last.
        is_gain = changes[-1].change > 0
        seats = [event.seat for event in changes if (event.change > 0) == is_gain]
        words = ("Token won", "gains", "gain") if is_gain else ("Token lost", "pays", "pay")
        return befell(seats, *words)
    return None


def _facts(view: View) -> Iterator[str]:
    """The teams' points, how points win, and whatever else these rules take notice of."""
    rules, read = view.rules, view.rules.derived(variables_read)
    if rules.teams and rules.points:
        yield ", ".join(f"team {team.number}: {team.points}" for team in teams_in(view))
    yield _aim(rules)
    if "cards_laid" in read:
        yield f"{view.cards_laid} laid"
    if "last_card" in read and view.last_card and view.discards[-1:] != (view.last_card,):
        yield f"last card: {view.last_card}"


def _aim(rules: Ruleset) -> str:
    """How points win the game, in a few words."""
    if (points := rules.points) is None:
        return ""
    if points.goal is None:
        return f"{points.winner} points win"
    if points.winner == "most":
        return f"first {'team ' if rules.teams else ''}to {points.goal}"
    return f"ends at {points.goal}; fewest win"


def _hands_vary(view: View) -> bool:
    rules = view.rules
    sizes = {view.hand_sizes[seat] for seat in view.players_in if seat not in view.sitting_out}
    return rules.draw == "never" or (
        not rules.derived(hands_stay_full) and sizes != {rules.hand_size}
    )


def length_of_game(rounds: int, moves: int) -> str:
    return f"{counted(rounds, 'round')} and {counted(moves, 'move')}"


def paused(scene: dict[str, Any], prompt: str) -> dict[str, Any]:
    """The same table, with nobody to move."""
    hand: list[dict[str, Any]] = [{**card, "options": [], "result": None} for card in scene["hand"]]
    return {**scene, "turn": None, "hand": hand, "stuck": False, "prompt": prompt}


def _prompt(view: View, names: Sequence[str]) -> str:
    if view.turn is None:
        return "The game is over."
    if view.turn != view.seat:
        owed = f" {view.owed} cards" if view.owed > 1 else ""
        return f"{_why_no_turns(view)}{names[view.turn]} to play{owed}."
    if is_stuck(view):
        return "Your turn, but you have no card to play."
    if view.played:
        return f"Your turn: play {counted(view.owed, 'more card')}."
    return "Your turn." if view.owed == 1 else f"Your turn: play {view.owed} cards."


def _why_no_turns(view: View) -> str:
    if view.seat is None or view.hand:
        return ""
    if view.seat not in view.players_in:
        return "You are out. "
    return "You sit out this round. " if view.seat in view.sitting_out else "You have no cards. "


def _ending(view: View, names: Sequence[str]) -> dict[str, Any] | None:
    if not view.over:
        return None
    winners = [names[seat] for seat in view.winners]
    won = OWN_NAME in winners
    verb = "win" if won or len(winners) > 1 else "wins"
    return {
        "title": f"{listed(winners)} {verb}{'!' if won else ''}",
        "text": f"After {length_of_game(view.round, view.move_number)}.",
        "icon": "emoji_events",
        "won": won,
        "standings": _standings(view, names),
    }


def _standings(view: View, names: Sequence[str]) -> list[dict[str, Any]]:
    """The points of the players or teams that are still in, the best first."""
    if (points := view.rules.points) is None:
        return []
    teams = sorted(teams_in(view), key=lambda team: team.points, reverse=points.winner == "most")
    return [
        {"name": listed([names[s] for s in each.seats]), "points": each.points} for each in teams
    ]
