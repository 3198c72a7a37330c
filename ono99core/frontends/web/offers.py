"""What a table adds to the scene of its game: who is there, and what the viewer can do next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from ...common import counted, listed
from ..practice import summary
from .records import MOVE_CAP, OWN_NAME, Handover, Seat, TableRecord, names_in_play, names_of
from .scene import length_of_game, paused, scene_of


@dataclass(frozen=True)
class Viewpoint:
    """A table at one moment, from one seat or none. It is safe to hand to another thread."""

    record: TableRecord
    seat: int | None
    absent: Collection[int] = ()
    is_hurried: bool = False

    @cached_property
    def _names(self) -> list[str]:
        return names_of(self.record.seats, self.seat)

    @cached_property
    def _own(self) -> Seat:
        return Seat() if self.seat is None else self.record.seats[self.seat]

    def scene(self) -> dict[str, Any]:
        record, own = self.record, self._own
        scene = self._unless_paused(self._scene_of_game())
        at_the_end = record.result.holders
        for number, (shown, seat) in enumerate(zip(scene["seats"], record.seats, strict=True)):
            shown["kind"] = self._kind(seat, number)
            shown["won"] &= at_the_end[number].mark == seat.holder.mark
        last = own.sums[-1] if own.sums else None
        return scene | {
            "gameNumber": record.game_number,
            "lastResult": self._last_result(),
            "actions": list(self._actions()) if self.seat is not None else [],
            "forOthers": list(self._actions_for_others()) if self.seat is not None else [],
            "hasStandIn": own.bot,
            "isOwnTurn": self.seat is not None and scene["turn"] == self.seat and not own.bot,
            "saysTotal": own.says_total,
            "lastSum": last and {"text": last.verdict, "isRight": last.is_right},
            "sums": summary(own.sums) if last and record.is_finished else [],
        }

    def _scene_of_game(self) -> dict[str, Any]:
        """Its log has each move under the name of whoever made it, and tells of each takeover."""
        record, mark = self.record, self._own.holder.mark
        names_since = cache(lambda move: names_in_play(record.holders_at(move), mark))
        ends = sorted({handover.move for handover in record.handovers})

        def names_at(move: int) -> list[str]:
            return names_since(next((end for end in ends if end >= move), MOVE_CAP + 1))

        hides_totals = self._own.says_total
        scene = scene_of(record.game, self.seat, self._names, names_at, hides_totals=hides_totals)
        oldest = scene["log"][0]["move"] if scene["log"] else 0
        takeovers = [
            {"move": each.move, "seq": -1 - n, "kind": "handover", "text": _announced(each, mark)}
            for n, each in enumerate(record.handovers)
            if each.move >= oldest
        ]
        scene["log"] = log = sorted(scene["log"] + takeovers, key=lambda line: line["move"])
        if takeovers and log[-1] is takeovers[-1] and not record.is_finished:
            scene["latest"] = log[-1]["text"]
        return scene

    def _kind(self, seat: Seat, number: int) -> str:
        if seat.bot:
            return "offered" if seat.offered else "stand-in" if seat.key else "bot"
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
        if record.is_finished and not record.game.over:
            text = f"Nobody had won after {MOVE_CAP:,} moves, so the game was stopped."
            ending = {"title": "No winner", "text": text, "icon": "all_inclusive", "won": False}
            scene = {**paused(scene, "The game was stopped."), "ending": ending}
        if record.is_finished:
            return {**scene, "prompt": self._who_plays_again() or scene["prompt"]}
        if self._own.bot:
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
        names = names_in_play(result.holders, self._own.holder.mark)
        winners = listed([names[seat] for seat in result.winners]) if result.winners else "nobody"
        return f"Last game: {winners} won, after {length_of_game(result.rounds, result.moves)}."

    def _actions(self) -> Iterator[dict[str, Any]]:
        record = self.record
        if record.is_finished:
            if self._own.ready:
                yield _action("deal", "Deal now, with bots for the rest")
            else:
                yield _action("again", "Play again", is_primary=True)
            return
        if self._own.bot:
            yield _action("back", "Take your seat back", "event_seat", is_primary=True)
        if record.free_seats:
            yield _action("bots", "Fill with bots", "smart_toy")
            yield _action("leave", "Leave the table", "logout")
        elif record.only_bots_are_in and not self.is_hurried:
            yield _action("hurry", "Skip to the end", "fast_forward")

    def _actions_for_others(self) -> Iterator[dict[str, Any]]:
        record = self.record
        for number in sorted(set(self.absent) - {self.seat}):
            seat, name = record.seats[number], self._names[number]
            if not seat.bot and number in record.game.players_in and not record.is_finished:
                yield _action(f"hand:{number}", f"Let a bot play for {name}", "smart_toy")
            elif not seat.offered and (seat.bot or record.is_finished):
                yield _action(f"offer:{number}", f"Offer {name}'s seat to a friend", "event_seat")


def _announced(handover: Handover, viewer: str | None) -> str:
    before, after = handover.before, handover.after
    was, now = (
        OWN_NAME if viewer and each.mark == viewer else each.name for each in (before, after)
    )
    if before.mark == after.mark:
        whom = "you" if viewer and after.mark == viewer else was
        return f"A bot took over for {whom}." if after.bot else f"{now} took the seat back."
    if after.mark is None:
        return f"{was} left, and the bot {now} took over."
    return f"{now} took over from {was}."


def _action(name: str, label: str, icon: str = "", *, is_primary: bool = False) -> dict[str, Any]:
    return {"name": name, "label": label, "icon": icon, "isPrimary": is_primary}
