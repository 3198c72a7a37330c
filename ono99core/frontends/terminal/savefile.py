"""A game's save on disk, with notes on who sits where."""

import json
from itertools import count
from pathlib import Path
from typing import Any

from ...common import OnoError, printable
from ...engine import Game, SaveError
from ..files import file_error, write_atomically

_LARGEST = 64 * 2**20


def read_save(path: Path) -> tuple[Game, dict[str, Any]]:
    """The game, and the save as JSON data."""
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise file_error("read", path, error) from None
    if len(data) > _LARGEST:
        raise SaveError("not_a_save", f"{path}: this is not a saved game: it is over 64 MB")
    try:
        return Game.from_json(data), json.loads(data)
    except SaveError as error:
        raise SaveError(error.code, f"{path}: {error}", **error.params) from None


class SaveFile:
    """Where a game is kept. With no path, nothing is written unless the game is broken off."""

    def __init__(self, path: Path | None, notes: dict[str, Any]) -> None:
        self.path, self._notes = path, notes
        try:
            if path and path.exists():
                read_save(path)
        except SaveError as error:
            message = f"{error}. It will not be overwritten; give --save another name"
            raise OnoError("not_a_save", printable(message)) from None
        except OSError as error:
            raise file_error("write", path or Path(), error) from None

    def keep(self, game: Game) -> None:
        if self.path:
            save = {**json.loads(game.to_json()), "notes": self._notes}
            write_atomically(self.path, json.dumps(save) + "\n")

    def rescue(self, game: Game) -> Path:
        """Keeps the game under a name that is free, if it has none."""
        self.path = self.path or _free_name(Path())
        try:
            self.keep(game)
        except OnoError:
            self.path = _free_name(Path.home())
            self.keep(game)
        return self.path


def _free_name(folder: Path) -> Path:
    names = (folder / f"ono99-game-{number}.json" for number in count(1))
    return next(name for name in names if not name.exists())
