"""One sitting at the terminal: people in the first seats, and bots in the rest."""

import io
import sys
import time
from collections.abc import Iterable
from contextlib import nullcontext
from random import Random

from ...common import OnoError, printable
from ...engine import Dealt, Drew, Eliminated, Event, Game, GameOver, Played, TurnStarted, describe
from ...simulate import Bot
from ..files import for_a_shell
from .prompts import Quit, ask_move
from .savefile import SaveFile
from .screens import open_screen

_WATCHING_PACE = 0.25


class Session:
    def __init__(self, game: Game, humans: int, bot: Bot, save: SaveFile, move_cap: int) -> None:
        self._game, self._humans, self._bot = game, humans, bot
        self._save, self._move_cap = save, move_cap
        self._names = [self._name(seat) for seat in range(game.players)]
        self._screen = open_screen(self._names)
        self._viewer = 0 if humans == 1 else None
        self._last_human: int | None = None
        self._told = self._since_last_move(self._viewer)

    def _name(self, seat: int) -> str:
        if seat >= self._humans:
            return f"Bot {seat}"
        return "You" if self._humans == 1 else f"Player {seat}"

    def run(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._save.keep(self._game)
        try:
            self._screen.say(printable(self._game.rules.name), important=True)
            self._play_on()
        except (KeyboardInterrupt, EOFError, Quit):
            self._screen.say()
            self._break_off()
        except (OnoError, OSError):
            # A full disk, a faulty bot or a closed pipe must not cost the game.
            self._break_off()
            raise

    def _play_on(self) -> None:
        game, unattended = self._game, 0
        self._tell_news()
        while (seat := game.turn) is not None:
            unattended = 0 if seat < self._humans else unattended + 1
            if unattended > self._move_cap:
                stop = (
                    f"Stopped at the cap of {self._move_cap} moves by bots alone; nobody has won."
                )
                self._screen.say(f"{stop} --max-moves raises the cap.", important=True)
                return self._break_off()
            game.play(self._ask_human(seat) if seat < self._humans else self._ask_bot(seat), seat)
            self._save.keep(game)
            self._tell_news()
        return None

    def _ask_bot(self, seat: int) -> str:
        view = self._game.view(seat)
        if self._humans == 0 and self._screen.is_terminal:
            time.sleep(_WATCHING_PACE)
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
                self._tell(self._game.events(self._since_last_move(seat), seat))
            return ask_move(self._screen, self._game.view(seat), self._names)

    def _since_last_move(self, seat: int | None) -> int:
        moves = (e for e in reversed(self._game.events()) if isinstance(e, Played))
        return next((event.seq for event in moves if seat in (event.seat, None)), 0)

    def _tell_news(self) -> None:
        news = self._game.events(self._told, self._viewer)
        self._told += len(news)
        self._tell(news)

    def _tell(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Dealt | TurnStarted) or (
                isinstance(event, Drew) and not event.card
            ):
                continue
            is_bust = isinstance(event, Played) and event.bust
            important = is_bust or isinstance(event, Eliminated | GameOver)
            self._screen.say(describe(event, self._names), important)

    def _break_off(self) -> None:
        if self._humans or self._save.path:
            path = for_a_shell(self._save.rescue(self._game))
            self._screen.say(f"Saved. To go on: ono99 play --resume {path}")
