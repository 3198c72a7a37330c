"""What `ono99 verify` and `ono99 diff` share: the files of their example games."""

import re
from collections import Counter
from pathlib import Path

import click

from ...common import OnoError
from ...common.files import file_error, for_a_shell, write_file
from ...engine import Game

HOW_TO_REPLAY = "To replay the games above, save them with --witnesses FOLDER."

_LONGEST_FILE_NAME = 60

witnesses_option = click.option(
    "--witnesses",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Save each example game there, for 'ono99 replay'.",
)


class WitnessFolder:
    """It is made at once, so that a bad path is refused before any long work."""

    def __init__(self, path: Path) -> None:
        self._path, self._taken = path, Counter[str]()
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise file_error("make the folder", path, error) from None

    def write(self, witness: Game, title: str, fallback: str) -> str:
        """Saves it under the title's ASCII words, and returns the command that replays it."""
        stem = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:_LONGEST_FILE_NAME] or fallback
        self._taken[stem] += 1
        again = f".{self._taken[stem]}" if self._taken[stem] > 1 else ""
        file = self._path / f"{stem}{again}.witness.json"
        game = witness.copy()
        game.notes = {"witness": title.strip(), **witness.notes}
        write_file(file, game.to_json(), replaces=_is_a_witness)
        return f"ono99 replay {for_a_shell(file)}"


def _is_a_witness(text: str) -> bool:
    try:
        return "witness" in Game.from_json(text).notes
    except OnoError:
        return False
