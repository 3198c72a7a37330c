"""A game's save on disk. Writing it never costs another game, whoever put that there."""

import json
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ...common import OnoError, printable
from ...common.files import file_error, for_a_shell, write_file
from ...engine import Game, SaveError, is_save

_LARGEST = 64 * 2**20
_UNNAMED = "ono99-game.json"


def read_save(path: Path) -> tuple[Game, dict[str, Any]]:
    """The game, and the save as JSON data."""
    data = _read(path)
    if len(data) > _LARGEST:
        raise SaveError("not_a_save", f"{path}: this is not a saved game: it is over 64 MB")
    try:
        return Game.from_json(data), json.loads(data)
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


class SaveFile:
    """Where a game is kept. With no path, nothing is written unless the game is broken off.

    `tell` is given a sentence whenever a game goes to another name than was asked for.
    """

    def __init__(self, path: Path | None, game: Game, tell: Callable[[str], None]) -> None:
        self.path, self._game, self._tell = path, game, tell
        # What this run last found or put in the file: anything else there is another's work.
        self._expected: list[bytes] = []

    def start(self) -> None:
        """Writes the first save, after setting aside any other game that has the name."""
        if self.path and (found := self._found()) is not None:
            try:
                other, _ = read_save(self.path)
            except SaveError as error:
                message = f"{error}. It will not be overwritten; give --save another name"
                raise OnoError("not_a_save", printable(message)) from None
            if not _continues(self._game, other):
                aside = _write_beside(self.path, found.decode(json.detect_encoding(found)))
                verb = "replay" if other.over else "play --resume"
                self._tell(
                    f"{self.path} held another game, which is now in {aside}: "
                    f"ono99 {verb} {for_a_shell(aside)}"
                )
            self._expected = found.splitlines()
        self.keep()

    def keep(self) -> None:
        if not self.path:
            return
        text, found = self._text(), self._found()
        is_untouched = found is None or found.splitlines() == self._expected
        other = None if is_untouched else _game_in(self.path)
        if is_untouched or (other and _continues(self._game, other)):
            write_file(self.path, text, replaces=is_save, private=True)
        elif other and _continues(other, self._game):
            return
        else:
            taken, self.path = self.path, _write_beside(self.path, text)
            self._tell(f"{taken} was changed from elsewhere, so this game is now in {self.path}.")
        self._expected = text.encode().splitlines()

    def rescue(self) -> Path:
        """Keeps the game wherever it can: in its file, this folder, or the home folder."""
        with suppress(OnoError):
            self.keep()
            return self.path or _write_beside(Path(_UNNAMED), self._text())
        return _write_beside(Path.home() / _UNNAMED, self._text())

    def _text(self) -> str:
        return self._game.to_json() + "\n"

    def _found(self) -> bytes | None:
        try:
            return _read(self.path) if self.path and self.path.exists() else None
        except OSError as error:
            raise file_error("write", self.path or Path(), error) from None


def _game_in(path: Path) -> Game | None:
    try:
        return read_save(path)[0]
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
            name.touch(0o600, exist_ok=False)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise file_error("write", name, error) from None
    try:
        write_file(name, text, replaces=is_save, private=True)
    except OnoError:
        name.unlink()
        raise
    return name
