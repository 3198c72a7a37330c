"""What a table adds to the scene of its game: who is there, and what the viewer can do next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...common import counted, listed
from .records import MOVE_CAP, OWN_NAME, Seat, TableRecord, names_of
from .scene import Story, length_of_game, paused


@dataclass(frozen=True)
class Viewpoint:
    """A table at one moment, from one seat or none. It is safe to hand to another thread."""

    record: TableRecord
    story: Story
    seat: int | None
    absent: Collection[int] = ()
    is_hurried: bool = False

    @cached_property
    def _names(self) -> list[str]:
        return names_of(self.record.seats, self.seat)

    def scene(self) -> dict[str, Any]:
        record = self.record
        scene = self._unless_paused(self.story.scene(record.game.view(self.seat), self._names))
        for shown, seat in zip(scene["seats"], record.seats, strict=True):
            shown["kind"] = self._kind(seat, shown["number"])
        return scene | {
            "gameNumber": record.game_number,
            "lastResult": self._last_result(),
            "actions": list(self._actions(self.seat)) if self.seat is not None else [],
        }

    def _kind(self, seat: Seat, number: int) -> str:
        if seat.bot:
            return "stand-in" if seat.key else "bot"
        if seat.is_free:
            return "free"
        if seat.ready:
            return "ready"
        return "away" if number in self.absent and number != self.seat else "here"

    def _unless_paused(self, scene: dict[str, Any]) -> dict[str, Any]:
        record = self.record
        if record.free_seats:
            prompt = f"Waiting for {counted(len(record.free_seats), 'more player')}."
            # Whoever leaves now must not know the hand that the next person gets.
            return {**paused(scene, prompt), "hand": [], "isWaiting": True}
        if record.is_capped:
            text = f"Nobody had won after {MOVE_CAP:,} moves, so the game was stopped."
            ending = {"title": "No winner", "text": text, "icon": "all_inclusive", "won": False}
            scene = {**paused(scene, "The game was stopped."), "ending": ending}
        if record.is_finished:
            return {**scene, "prompt": self._who_plays_again() or scene["prompt"]}
        if self.seat is not None and record.seats[self.seat].bot:
            return {**paused(scene, "A bot is playing for you."), "turn": scene["turn"]}
        return scene

    def _who_plays_again(self) -> str:
        seats, names = self.record.seats, self._names
        ready = [names[number] for number, seat in enumerate(seats) if seat.ready]
        if OWN_NAME not in ready:
            return f"{listed(ready)} would like to play again." if ready else ""
        others = [names[n] for n in self.record.people if not (seats[n].ready or seats[n].bot)]
        return f"Waiting for {listed(others)} to play again." if others else "Everyone is ready."

    def _last_result(self) -> str:
        if (result := self.record.last_result) is None:
            return ""
        names = list(result.names)
        if self.seat is not None and names[self.seat] == self.record.result.names[self.seat]:
            names[self.seat] = OWN_NAME
        winners = listed([names[seat] for seat in result.winners]) if result.winners else "nobody"
        return f"Last game: {winners} won, after {length_of_game(result.rounds, result.moves)}."

    def _actions(self, own: int) -> Iterator[dict[str, Any]]:
        record = self.record
        if record.is_finished:
            if record.seats[own].ready:
                yield _action("deal", "Deal now, with bots for the rest")
            else:
                yield _action("again", "Play again", is_primary=True)
            return
        if record.seats[own].bot:
            yield _action("back", "Take your seat back", "event_seat", is_primary=True)
        if record.free_seats:
            yield _action("bots", "Fill with bots", "smart_toy")
            yield _action("leave", "Leave the table", "logout")
        elif record.only_bots_are_in and not self.is_hurried:
            yield _action("hurry", "Skip to the end", "fast_forward")
        for seat in record.game.players_in:
            if seat in self.absent and seat != own and not record.seats[seat].bot:
                label = f"Let a bot play for {self._names[seat]}"
                yield _action(f"hand:{seat}", label, "smart_toy")


def _action(name: str, label: str, icon: str = "", *, is_primary: bool = False) -> dict[str, Any]:
    return {"name": name, "label": label, "icon": icon, "isPrimary": is_primary}
