"""One sitting at the terminal: people in the first seats, and bots in the rest."""

import io
import sys
import time
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from random import Random

from ...common import printable
from ...common.files import for_a_shell
from ...engine import AnyEvent, Game, describe
from ...simulate import Bot
from .prompts import Quit, ask_move
from .savefile import SaveFile
from .screens import open_screen
from .signals import StopSignals

_SECONDS_A_WATCHED_MOVE = 0.25
_SECONDS_BETWEEN_SAVES = 1.0


class _NoEnd(Exception):
    """Bots have played for so long that the game may never end."""


class Session:
    def __init__(self, game: Game, humans: int, bot: Bot, path: Path | None, move_cap: int) -> None:
        self._game, self._humans, self._bot, self._move_cap = game, humans, bot, move_cap
        self._names = [self._name(seat) for seat in range(game.players)]
        self._screen = open_screen(self._names)
        self._save, self._saved_at = SaveFile(path, game, self._notify), time.monotonic()
        self._signals = StopSignals()
        self._viewer = 0 if humans == 1 else None
        self._last_human: int | None = None
        # The `seq` of each seat's last move; under None, of anyone's.
        self._last_moves: dict[int | None, int] = {}
        self._note_moves(game.events())
        self._told = self._last_moves.get(self._viewer, 0)

    def _name(self, seat: int) -> str:
        if seat >= self._humans:
            return f"Bot {seat}"
        return "You" if self._humans == 1 else f"Player {seat}"

    def run(self) -> bool:
        """Says whether it ended as it should: with a winner, or because someone left."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        with self._signals.caught():
            self._save.keep()
            try:
                with self._signals.allowed():
                    self._play_on()
                    self._keep()
            except (KeyboardInterrupt, EOFError, Quit):
                self._notify("")
                self._break_off()
            except _NoEnd:
                self._break_off()
                return False
            except Exception:
                # A full disk, a faulty bot or a closed pipe must not cost the game.
                self._break_off()
                raise
        return True

    def _play_on(self) -> None:
        game, unattended = self._game, 0
        self._screen.say(printable(game.rules.name), important=True)
        self._tell_news()
        while (seat := game.turn) is not None:
            unattended = 0 if seat < self._humans else unattended + 1
            if unattended > self._move_cap:
                stop = f"Stopped after {self._move_cap:,} moves in a row by bots"
                self._notify(f"{stop}; nobody has won. --max-moves allows more.")
                raise _NoEnd
            if seat < self._humans or time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self._keep()
            game.play(self._ask_human(seat) if seat < self._humans else self._ask_bot(seat), seat)
            self._tell_news()

    def _keep(self) -> None:
        with self._signals.deferred():
            self._save.keep()
        self._saved_at = time.monotonic()

    def _ask_bot(self, seat: int) -> str:
        view = self._game.view(seat)
        if self._humans == 0 and self._screen.is_terminal:
            time.sleep(_SECONDS_A_WATCHED_MOVE)
        # Seeded by the view, so that a resumed game goes on as it would have.
        return self._bot(view, Random(f"{view.move_number}:{view.total}:{view.hand}"))

    def _ask_human(self, seat: int) -> str:
        is_shared = self._humans > 1
        if is_shared and (seat != self._last_human or self._game.view(seat).played == 0):
            self._last_human = seat
            self._screen.ask(f"Pass to {self._names[seat]}, who presses Enter to see their cards.")
        with self._screen.private() if is_shared else nullcontext():
            if is_shared:
                self._screen.say("Since your last turn:", important=True)
                self._tell(self._game.events(self._last_moves.get(seat, 0), seat))
            return ask_move(self._screen, self._game.view(seat), self._names)

    def _note_moves(self, events: Iterable[AnyEvent]) -> None:
        for event in events:
            if event.type == "played":
                self._last_moves[event.seat] = self._last_moves[None] = event.seq

    def _tell_news(self) -> None:
        news = self._game.events(self._told, self._viewer)
        self._told += len(news)
        self._note_moves(news)
        self._tell(news)

    def _tell(self, events: Iterable[AnyEvent]) -> None:
        for event in events:
            if event.type in ("dealt", "turn_started") or (event.type == "drew" and not event.card):
                continue
            is_bust = event.type == "played" and event.bust
            important = is_bust or event.type in ("eliminated", "sat_out", "game_over")
            self._screen.say(describe(event, self._names), important)

    def _notify(self, text: str) -> None:
        """Says it if it can: a terminal that has been closed must not stop a save."""
        with suppress(OSError):
            self._screen.say(printable(text), important=True)

    def _break_off(self) -> None:
        if self._humans or self._save.path:
            self._notify(f"Saved. To go on: ono99 play --resume {for_a_shell(self._save.rescue())}")
