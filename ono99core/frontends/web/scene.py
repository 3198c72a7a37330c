"""What a browser is told of a game. It is built from one seat's view and the public events."""

from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Self

from ...common import counted, listed
from ...engine import (
    Dealt,
    Drew,
    Eliminated,
    Event,
    Game,
    HandsSwapped,
    Played,
    PointsChanged,
    RoundStarted,
    SatOut,
    TokensChanged,
    TurnedUp,
    TurnStarted,
    View,
    describe,
)
from ...rules import STUCK, Ruleset, variables_read
from ..faces import face_of
from .hand import hand_of, is_stuck

_LINES_KEPT = 60
_DISCARDS_SHOWN = 3
_CONSEQUENCES_SHOWN = 3
_UNTOLD = (Dealt, Drew, TurnStarted)
_CONSEQUENCES = (PointsChanged, TokensChanged, Eliminated, SatOut, HandsSwapped)


class Story:
    """The part of a game's past that the table still shows. It hears each event once."""

    def __init__(self, rules: Ruleset) -> None:
        self.heard = 0
        self._faces = {card.name: face_of(card) for card in rules.cards}
        self._told: deque[Event] = deque(maxlen=_LINES_KEPT)
        self._latest: tuple[Event, ...] = ()  # What is told of the last move.
        self._discarded: tuple[Played | TurnedUp, ...] = ()
        self._last_cards: dict[int, Played] = {}
        self._lines: dict[tuple[str, ...], dict[int, dict[str, Any]]] = {}

    @classmethod
    def of(cls, game: Game, earlier: Self | None = None) -> Self:
        """The game's story so far. An `earlier` one of the same game saves work, and is kept."""
        story = copy(earlier) if earlier else cls(game.rules)
        story._told, story._last_cards = story._told.copy(), story._last_cards.copy()
        story.hear(game.events(story.heard))
        return story

    def hear(self, events: Iterable[Event]) -> None:
        for event in events:
            self.heard = event.seq + 1
            if not isinstance(event, _UNTOLD):
                self._hear(event)

    def _hear(self, event: Event) -> None:
        self._told.append(event)
        if self._latest and self._latest[0].move_number != event.move_number:
            self._latest = ()
        elif self._latest and isinstance(self._latest[-1], TurnedUp):
            self._latest = self._latest[:-1]  # A whole stock may be turned up.
        self._latest += (event,)
        if isinstance(event, RoundStarted):
            self._last_cards.clear()
            self._discarded = ()
        elif isinstance(event, TurnedUp) or (isinstance(event, Played) and event.card != STUCK):
            self._discarded = (*self._discarded, event)[-_DISCARDS_SHOWN:]
            if isinstance(event, Played):
                self._last_cards[event.seat] = event

    @property
    def has_a_moment(self) -> bool:
        return _title_of_moment(self._latest) is not None

    def scene(self, view: View, names: Sequence[str]) -> dict[str, Any]:
        rules, latest = view.rules, self._latest
        # Before the first move, the last card turned up tells the total.
        headline = latest[:1] if view.move_number else latest[-1:]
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
            "aim": _aim(rules),
            "cardsLaid": view.cards_laid if "cards_laid" in rules.derived(variables_read) else None,
            "direction": view.direction,
            "owed": view.owed,
            "stock": view.stock_size,
            "discards": self._discards(view),
            "seats": [self._seat(view, seat, name) for seat, name in enumerate(names)],
            "hand": hand_of(view, self._faces),
            "stuck": is_stuck(view),
            "prompt": _prompt(view, names),
            "log": self._log(tuple(names)),
            "latest": describe(headline[0], names) if headline else "",
            "moment": self._moment(latest, names),
            "ending": _ending(view, names),
        }

    def _log(self, names: tuple[str, ...]) -> list[dict[str, Any]]:
        """Wording is most of a scene's cost, so each viewer's lines are kept for the next one."""
        known = self._lines.get(names, {})
        lines = {event.seq: known.get(event.seq) or _line(event, names) for event in self._told}
        self._lines[names] = lines
        return list(lines.values())

    def _seat(self, view: View, seat: int, name: str) -> dict[str, Any]:
        last = self._last_cards.get(seat)
        return {
            "number": seat,
            "name": name,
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

    def _moment(self, latest: Sequence[Event], names: Sequence[str]) -> dict[str, Any] | None:
        if (title := _title_of_moment(latest)) is None:
            return None
        play = latest[0] if isinstance(latest[0], Played) else None
        told = [event for event in latest if isinstance(event, _CONSEQUENCES)]
        # Where all cannot be told, who is out matters most.
        gravest = sorted(told, key=lambda event: not isinstance(event, Eliminated | SatOut))
        told = [event for event in told if event in gravest[:_CONSEQUENCES_SHOWN]]
        face = self._faces.get(play.card) if play else None
        return {
            "title": title,
            "isBust": bool(play and play.bust),
            "total": play and play.outcome.attempted_total,
            "face": face and face._asdict(),
            "lines": [describe(event, names) for event in [latest[0], *told]],
        }


def _title_of_moment(latest: Sequence[Event]) -> str | None:
    """What the last move did that deserves a pause: a bust, a token, a swap, the round's end."""
    if not latest or not latest[0].move_number:
        return None
    if isinstance(play := latest[0], Played) and play.bust:
        return "Stuck!" if play.card == STUCK else "Bust!"
    if any(isinstance(event, Eliminated) for event in latest):
        return "Out!"
    if any(isinstance(event, RoundStarted) for event in latest):
        return "Round over"
    if any(isinstance(event, SatOut) for event in latest):
        return "Sitting out"
    if any(isinstance(event, HandsSwapped) for event in latest):
        return "Swap!"
    changes = [event.change for event in latest if isinstance(event, TokensChanged)]
    if changes:
        return "Token won" if changes[0] > 0 else "Token lost"
    return None


def _aim(rules: Ruleset) -> str:
    """How points win the game, in a few words."""
    if (points := rules.points) is None:
        return ""
    if points.goal is None:
        return f"{points.winner} points win"
    if points.winner == "most":
        return f"first to {points.goal}"
    return f"ends at {points.goal}; fewest win"


def _hands_vary(view: View) -> bool:
    rules = view.rules
    sizes = {view.hand_sizes[seat] for seat in view.players_in if seat not in view.sitting_out}
    return rules.draw == "never" or (rules.format > 1 and sizes != {rules.hand_size})


def length_of_game(rounds: int, moves: int) -> str:
    return f"{counted(rounds, 'round')} and {counted(moves, 'move')}"


def paused(scene: dict[str, Any], prompt: str) -> dict[str, Any]:
    """The same table, with nobody to move."""
    hand: list[dict[str, Any]] = [{**card, "options": [], "result": None} for card in scene["hand"]]
    return {**scene, "turn": None, "hand": hand, "stuck": False, "prompt": prompt}


def _line(event: Event, names: Sequence[str]) -> dict[str, Any]:
    kind = "bust" if isinstance(event, Played) and event.bust else event.type
    return {"id": event.seq, "kind": kind, "text": describe(event, names)}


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
    won = view.seat in view.winners
    verb = "win" if won or len(winners) > 1 else "wins"
    return {
        "title": f"{listed(winners)} {verb}{'!' if won else ''}",
        "text": f"After {length_of_game(view.round, view.move_number)}.",
        "icon": "emoji_events",
        "won": won,
        "standings": _standings(view, names),
    }


def _standings(view: View, names: Sequence[str]) -> list[dict[str, Any]]:
    """The points of those still in, the best first."""
    if (points := view.rules.points) is None:
        return []
    seats = sorted(view.players_in, key=view.points.__getitem__, reverse=points.winner == "most")
    return [{"name": names[seat], "points": view.points[seat]} for seat in seats]
