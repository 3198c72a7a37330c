"""One sitting at the terminal: people in the first seats, and bots in the rest."""

import io
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from ...common import printable
from ...common.files import for_a_shell
from ...engine import AnyEvent, Game, SaveError
from ...simulate import Bot
from ..news import by_move, tell
from ..practice import Sum, summary
from ..signals import on_stop_signals
from .prompts import Prompt, Quit
from .savefile import SaveFile
from .screens import open_screen

_GRAVE = ("bust", "eliminated", "sat_out", "game_over")
_SECONDS_A_WATCHED_MOVE = 0.25
_SECONDS_BETWEEN_SAVES = 1.0


class Sitting(BaseModel):
    """What the terminal keeps in the notes of a save. `sums` are those said, by seat."""

    humans: int = 1
    bot: str = "search"
    say_total: bool = False
    sums: dict[int, Annotated[list[Sum], Field(min_length=1)]] = {}

    @classmethod
    def of(cls, game: Game) -> "Sitting":
        try:
            return cls.model_validate(game.notes) if has_own_notes(game) else cls()
        except ValidationError as error:
            key = error.errors()[0]["loc"][0]
            message = f"the save was edited or damaged: delete '{key}' from its 'notes' to go on"
            raise SaveError("damaged_save", message) from None


def has_own_notes(game: Game) -> bool:
    """Whether the terminal may write in the game's notes. Another program's stay as they are."""
    return isinstance(game.notes, dict) and (not game.notes or "humans" in game.notes)


class Session:
    def __init__(
        self, game: Game, sitting: Sitting, bot: Bot, path: Path | None, move_cap: int
    ) -> None:
        self._game, self._sitting, self._bot, self._move_cap = game, sitting, bot, move_cap
        self._humans = humans = sitting.humans
        self._note_sitting()
        self._names = [self._name(seat) for seat in range(game.players)]
        self._screen = open_screen(self._names)
        self._save, self._saved_at = SaveFile(path, game, self._notify), time.monotonic()
        self._viewer = 0 if humans == 1 else None
        self._last_human: int | None = None
        self._told = self._last_move_of(self._viewer)

    def _name(self, seat: int) -> str:
        if seat >= self._humans:
            return f"Bot {seat}"
        return "You" if self._humans == 1 else f"Player {seat}"

    def _note_sitting(self) -> None:
        if has_own_notes(self._game):
            self._game.notes.update(self._sitting.model_dump(mode="json"))

    def run(self) -> bool:
        """Says whether it ended as it should: with a winner, or because someone left."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        has_winner, held_back = False, []
        # No signal may cut the first or the last save short.
        with on_stop_signals(lambda number, _: held_back.append(number)):
            self._save.keep()
            try:
                with on_stop_signals(signal.default_int_handler):
                    if held_back:
                        raise KeyboardInterrupt
                    has_winner = self._play_on()
            except (KeyboardInterrupt, EOFError, Quit):
                self._notify("")
                return True
            finally:
                # A full disk, a faulty bot or a closed pipe must not cost the game either.
                if not has_winner and (self._humans or self._save.path):
                    path = for_a_shell(self._save.rescue())
                    self._notify(f"Saved. To go on: ono99 play --resume {path}")
        return has_winner

    def _play_on(self) -> bool:
        """False if bots have played for so long that the game may never end."""
        game, unattended = self._game, 0
        self._screen.say(printable(game.rules.name), important=True)
        self._tell_news()
        while (seat := game.turn) is not None:
            unattended = 0 if seat < self._humans else unattended + 1
            if unattended > self._move_cap:
                stop = f"Stopped after {self._move_cap:,} moves in a row by bots"
                self._notify(f"{stop}; nobody has won. --max-moves allows more.")
                return False
            if seat < self._humans or time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self._save.keep()
                self._saved_at = time.monotonic()
            if seat < self._humans:
                self._let_human_move(seat)
            else:
                game.play(self._ask_bot(seat), seat)
            self._tell_news()
        self._save.keep()
        for seat, sums in sorted(self._sitting.sums.items()):
            score, *missed = summary(sums)
            self._screen.say(f"{self._name(seat)} said the total: {score}", important=True)
            for line in missed:
                self._screen.say(f"  {printable(line)}")
        return True

    def _ask_bot(self, seat: int) -> str:
        view = self._game.view(seat)
        if self._humans == 0 and self._screen.is_terminal:
            time.sleep(_SECONDS_A_WATCHED_MOVE)
        # Seeded by the view, so that a resumed game goes on as it would have.
        return self._bot(view, Random(f"{view.move_number}:{view.total}:{view.hand}"))

    def _let_human_move(self, seat: int) -> None:
        view, is_shared = self._game.view(seat), self._humans > 1
        if is_shared and (seat != self._last_human or view.played == 0):
            self._last_human = seat
            self._screen.ask(f"Pass to {self._names[seat]}, who presses Enter to see their cards.")
        with self._screen.private() if is_shared else nullcontext():
            if is_shared:
                self._screen.say("Since your last turn:", important=True)
                self._tell(self._game.events(self._last_move_of(seat), seat))
            prompt = Prompt(self._screen, view, self._names, self._sitting.say_total)
            move = prompt.ask()
        self._game.play(move, seat)
        if prompt.said is not None:
            self._sitting.sums.setdefault(seat, []).append(said := Sum.of(view, move, prompt.said))
            self._note_sitting()
            self._screen.say(printable(said.verdict), important=not said.is_right)

    def _last_move_of(self, seat: int | None) -> int:
        """The `seq` of the seat's last move; of anyone's for None."""
        moves = (event for event in self._game.events() if event.type == "played")
        return max((move.seq for move in moves if seat in (move.seat, None)), default=0)

    def _tell_news(self) -> None:
        news = self._game.events(self._told, self._viewer)
        self._told += len(news)
        self._tell(news)

    def _tell(self, events: Iterable[AnyEvent]) -> None:
        for move in by_move(events):
            for line in tell(move, self._names):
                self._screen.say(line.text, important=line.kind in _GRAVE)

    def _notify(self, text: str) -> None:
        """Says it if it can: a terminal that has been closed must not stop a save."""
        with suppress(OSError):
            self._screen.say(printable(text), important=True)
