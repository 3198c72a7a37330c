"""Finding a ruleset's file, and reading it."""

import stat
from pathlib import Path
from unicodedata import normalize

from ...common import closest, loosely, quote, suggest
from ..models import limits
from .encoding import decode, source_of
from .shipped import shipped_rulesets
from .source import Source, Spot


def shipped_path(name: object) -> Path | None:
    if not isinstance(name, str):
        return None
    return shipped_rulesets().get(normalize("NFKC", name).lower())


def read_source(path: Path, asked: Spot, generation: int = 0) -> Source:
    """`asked` is where the file was named, and so where to point if it cannot be read."""
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            message = f"{quote(path.name or str(path))} is not a regular file; name a ruleset file"
            raise asked.error("not_a_file", message)
        with path.open("rb") as file:
            data = file.read(limits.FILE_SIZE.most + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise asked.error("not_found", _not_found(path), value=path.name) from None
    except OSError as error:
        message = f"cannot read {quote(path.name)}: {error.strerror}"
        raise asked.error("unreadable", message) from None
    return source_of(decode(data, str(path)), str(path), generation)


def _not_found(path: Path) -> str:
    message = f"there is no shipped ruleset or file {quote(path.name)}"
    try:
        names = sorted(each.name for each in path.parent.iterdir())
    except (OSError, ValueError):
        names = []
    # Editors add an ending such as .txt, and file managers hide it.
    asked = loosely(path.name)
    nearby = next((name for name in names if f"{loosely(name)}.".startswith(f"{asked}.")), None)
    if nearby is None and not closest(path.name, shipped_rulesets()):
        nearby = closest(path.name, [name for name in names if ".y" in name.lower()])
    if nearby not in (None, path.name):
        return f"{message}; did you mean {quote(nearby)}?"
    return message + suggest(path.stem, shipped_rulesets())
