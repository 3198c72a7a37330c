"""A game's save on disk. Writing it never costs another game, whoever put that there."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import SoftFileLock, Timeout

from ...common import OnoError, printable
from ...common.files import file_error, for_a_shell, write_file
from ...engine import Game, SaveError, is_save

_LARGEST = 64 * 2**20
_UNNAMED = Path("ono99-game.json")
_SECONDS_TO_WAIT = 5


def read_save(path: Path) -> Game:
    data = _read(path)
    if len(data) > _LARGEST:
        raise SaveError("not_a_save", f"{path}: this is not a saved game: it is over 64 MB")
    try:
        return Game.from_json(data)
    except SaveError as error:
        raise SaveError(error.code, f"{path}: {error}", **error.params) from None


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with path.open("rb") as file:
            return file.read(_LARGEST + 1)
    except OSError as error:
        raise file_error("read", path, error) from None


def is_a_web_table(game: Game) -> bool:
    """Its server may write to its file at any time, and needs its notes as they are."""
    return isinstance(game.notes, dict) and {"table", "invitation"} <= game.notes.keys()


class SaveFile:
    """Where a game is kept. With no path, nothing is written unless the game is broken off.

    `tell` is given a sentence whenever a game goes to another name than was asked for.
    """

    def __init__(self, path: Path | None, game: Game, tell: Callable[[str], None]) -> None:
        self.path, self._game, self._tell = path, game, tell
        # What this run last put in the file: anything else there is another's work.
        self._written: list[bytes] | None = None

    def keep(self) -> None:
        """The first call sets aside any other game that has the name; later ones give way to it."""
        if not (path := self.path):
            return
        text = self._text()
        try:
            # The lock is a file that is there only meanwhile, so none is left in the user's folder.
            with SoftFileLock(lock := _lock_for(path), timeout=_SECONDS_TO_WAIT):
                self._write(path, text)
        except Timeout:
            self._give_way(path, text, f"is locked (if nothing is saving to it, delete {lock})")
        except OSError as error:
            raise file_error("write", path, error) from None

    def rescue(self) -> Path:
        """Keeps the game wherever it can: in its file, this folder, or the home folder."""
        with suppress(OnoError):
            self.keep()
            return self.path or _write_beside(_UNNAMED, self._text())
        return _write_beside(Path.home() / _UNNAMED, self._text())

    def _text(self) -> str:
        return self._game.to_json() + "\n"

    def _write(self, path: Path, text: str) -> None:
        if path.exists() and _read(path).splitlines() != self._written:
            if self._written is None:
                self._make_room(path)
            elif not (other := _game_in(path)) or not _continues(self._game, other):
                if not (other and _continues(other, self._game)):
                    self._give_way(path, text, "was changed from elsewhere")
                return
        write_file(path, text, replaces=is_save, private=True)
        self._written = text.encode().splitlines()

    def _make_room(self, path: Path) -> None:
        try:
            other = read_save(path)
            if is_a_web_table(other):
                raise SaveError("web_table", f"{path} is a table of 'ono99 web'")
        except SaveError as error:
            message = f"{error}. It will not be overwritten; give --save another name"
            raise OnoError("file_exists", printable(message)) from None
        if not _continues(self._game, other):
            aside = _write_beside(path, other.to_json() + "\n")
            verb = "replay" if other.over else "play --resume"
            self._tell(
                f"{path} held another game, which is now in {aside}: "
                f"ono99 {verb} {for_a_shell(aside)}"
            )

    def _give_way(self, path: Path, text: str, reason: str) -> None:
        self.path, self._written = _write_beside(path, text), text.encode().splitlines()
        self._tell(f"{path} {reason}, so this game is now in {self.path}.")


def _lock_for(path: Path) -> Path:
    """One lock for a file, by whatever link it is reached."""
    real = Path(os.path.realpath(path))
    real.parent.stat()  # The lock would make a folder that is missing.
    return real.with_name(f".{real.name}.lock")


def _game_in(path: Path) -> Game | None:
    try:
        return read_save(path)
    except SaveError:
        return None


def _continues(later: Game, earlier: Game) -> bool:
    """Whether one game is the other, perhaps played on."""
    one, other = (json.loads(game.to_json()) for game in (later, earlier))
    one["moves"] = one["moves"][: earlier.move_number]
    return all(one[part] == other[part] for part in ("rules", "setup", "moves"))


def _write_beside(path: Path, text: str) -> Path:
    """Writes to the first free name such as `game-1.json`, which no other run can take too."""
    for number in count(1):
        name = path.with_stem(f"{path.stem}-{number}")
        try:
            if not os.path.lexists(name):
                write_file(name, text, replaces=None, private=True)
                break
        except OnoError as error:
            if error.code != "file_exists":
                raise
    return name
