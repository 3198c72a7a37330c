"""What a browser is told of a game. It is built from one seat's view and the public events."""

from collections import deque
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, Self

from ... import (
    Dealt,
    Drew,
    Eliminated,
    Event,
    Game,
    Played,
    RoundStarted,
    Ruleset,
    TokensChanged,
    TurnStarted,
    View,
    describe,
)
from ...common import counted, listed
from ...rules import STUCK
from ..faces import face_of
from .hand import hand_of, is_stuck

_LINES_KEPT = 60
_DISCARDS_SHOWN = 3
_UNTOLD = (Dealt, Drew, TurnStarted)


class Story:
    """The part of a game's past that the table still shows. It hears each event once."""

    def __init__(self, rules: Ruleset) -> None:
        self.heard = 0
        self._faces = {card.name: face_of(card) for card in rules.cards}
        self._told: deque[Event] = deque(maxlen=_LINES_KEPT)
        self._last_cards: dict[int, Played] = {}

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
                self._told.append(event)
            if isinstance(event, RoundStarted):
                self._last_cards.clear()
            elif isinstance(event, Played) and event.card != STUCK:
                self._last_cards[event.seat] = event

    @property
    def _latest(self) -> list[Event]:
        """What is told of the last move."""
        return [event for event in self._told if event.move_number == self._told[-1].move_number]

    @property
    def has_a_moment(self) -> bool:
        return _title_of_moment(self._latest) is not None

    def scene(self, view: View, names: Sequence[str]) -> dict[str, Any]:
        latest = self._latest
        return {
            "seat": view.seat,
            "turn": view.turn,
            "moveNumber": view.move_number,
            "round": view.round,
            "total": view.total,
            "start": view.rules.total.start,
            "limit": view.rules.total.limit,
            "direction": view.direction,
            "owed": view.owed,
            "stock": view.stock_size,
            "discards": self._discards(view),
            "seats": [self._seat(view, seat, name) for seat, name in enumerate(names)],
            "hand": hand_of(view, self._faces),
            "stuck": is_stuck(view),
            "prompt": _prompt(view, names),
            "log": [_line(event, names) for event in self._told],
            "latest": _line(latest[0], names)["text"] if latest else "",
            "moment": self._moment(latest, names),
            "ending": _ending(view, names),
        }

    def _seat(self, view: View, seat: int, name: str) -> dict[str, Any]:
        last = self._last_cards.get(seat)
        return {
            "number": seat,
            "name": name,
            "tokens": view.tokens[seat],
            "spent": max(0, view.rules.tokens.start - view.tokens[seat]),
            "cards": view.hand_sizes[seat],
            "isIn": seat in view.players_in,
            "won": seat in view.winners,
            "lastCard": last and self._faces[last.card]._asdict(),
        }

    def _discards(self, view: View) -> list[dict[str, Any]]:
        """Cards played this round. The top one has the seat that it came from."""
        plays = [e for e in self._told if isinstance(e, Played) and e.card != STUCK]
        shown = zip(reversed(view.discards[-_DISCARDS_SHOWN:]), reversed(plays), strict=False)
        return [
            {"id": play.seq, "seat": play.seat, "face": self._faces[card]._asdict()}
            for card, play in shown
        ][::-1]

    def _moment(self, latest: list[Event], names: Sequence[str]) -> dict[str, Any] | None:
        if (title := _title_of_moment(latest)) is None:
            return None
        play = latest[0] if isinstance(latest[0], Played) else None
        costs = [event for event in latest if isinstance(event, TokensChanged | Eliminated)]
        face = self._faces.get(play.card) if play else None
        return {
            "title": title,
            "isBust": bool(play and play.bust),
            "total": play and (play.outcome.attempted_total if play.bust else play.total),
            "face": face and face._asdict(),
            "lines": [describe(event, names) for event in [latest[0], *costs[:3]]],
        }


def _title_of_moment(latest: list[Event]) -> str | None:
    """What the last move did that deserves a pause: a bust, a token, or the round's end."""
    if not latest or not latest[0].move_number:
        return None
    if isinstance(play := latest[0], Played) and play.bust:
        return "Stuck!" if play.card == STUCK else "Bust!"
    if any(isinstance(event, Eliminated) for event in latest):
        return "Out!"
    if any(isinstance(event, RoundStarted) for event in latest):
        return "Round over"
    changes = [event.change for event in latest if isinstance(event, TokensChanged)]
    if changes:
        return "Token won" if changes[0] > 0 else "Token lost"
    return None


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
        is_out = view.seat is not None and view.seat not in view.players_in
        owed = f" {view.owed} cards" if view.owed > 1 else ""
        return f"{'You are out. ' if is_out else ''}{names[view.turn]} to play{owed}."
    if is_stuck(view):
        return "Your turn, but you have no card to play."
    if view.played:
        return f"Your turn: play {counted(view.owed, 'more card')}."
    return "Your turn." if view.owed == 1 else f"Your turn: play {view.owed} cards."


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
    }
