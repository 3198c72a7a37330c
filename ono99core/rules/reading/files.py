"""Finding a ruleset's file, and turning its bytes into text."""

import json
import re
import stat
from collections.abc import Callable
from pathlib import Path

from ...common import closest, loosely, quote, suggest
from ...common.files import for_a_shell
from ..errors import LINE_END, Fault
from ..models import limits
from .lines import code_of
from .shipped import shipped_rulesets
from .source import Source, Spot

_OTHER_KINDS = {
    r"\s*{\\rtf": "rich text (RTF)",
    "PK\x03\x04": "a Word, Pages or OpenDocument file, or another zip archive",
    "\ufffd\ufffd\x11": "a Word file",
    "%PDF-": "a PDF file",
    r"(?i)\s*<(!doctype|html|\?xml)": "a web page or an XML document",
}


def read_file(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe or a device could wait for ever.
        message = f"{quote(path.name or str(path))} is not a regular file; name a ruleset file"
        raise Fault("not_a_file", message)
    with path.open("rb") as file:
        return file.read(limits.FILE_SIZE.most + 1)


def bytes_of(path: Path, read: Callable[[Path], bytes], asked: Spot) -> bytes:
    """`asked` is where the file was named, and so where to point if it cannot be read."""
    try:
        return read(path)
    except Fault as fault:
        raise asked.refuse(fault) from None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise asked.error("not_found", _not_found(path), value=path.name) from None
    except OSError as error:
        message = f"cannot read {quote(path.name)}: {error.strerror}"
        raise asked.error("unreadable", message) from None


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
        by_stem = {Path(name).stem: name for name in names if ".y" in name.lower()}
        nearby = by_stem.get(closest(path.stem, by_stem) or "")
    if nearby not in (None, path.name):
        return f"{message}; did you mean {quote(nearby)}?"
    return message + suggest(path.stem, shipped_rulesets())


def decode(data: bytes, file: str) -> str:
    """The text of a ruleset's file, in UTF-8, UTF-16 or UTF-32: YAML tells them apart as JSON does.

    Any other bytes are refused at their line, unless they are in a comment.
    """
    text = data.decode(json.detect_encoding(data), errors="replace")
    check_kind(text, len(data), file)
    lines = LINE_END.split(text)
    for number, line in enumerate(lines):
        if "\ufffd" in line and "\ufffd" in code_of(line):
            spot = Spot(Source(file, lines), number, line.index("\ufffd"))
            message = "this is not UTF-8 text; in your editor, choose 'Save as', and then UTF-8"
            raise spot.error("bad_encoding", message)
    return text


def check_kind(text: str, size: int, file: str) -> None:
    """Refuses what is too large, or is plainly no ruleset."""
    whole = Spot(Source(file, [""]))
    for start, kind in _OTHER_KINDS.items():
        if re.match(start, text):
            message = f"this is {kind}, not plain text; save it as plain text, in UTF-8"
            raise whole.error("bad_encoding", message)
    if re.match(r'(?s)\s*{.*"kind"\s*:\s*"ono99-save"', text):
        name = "FILE" if file.startswith("<") else for_a_shell(Path(file))
        message = f"this is a saved game, not a ruleset; to go on: ono99 play --resume {name}"
        raise whole.error("wrong_type", message)
    if size > limits.FILE_SIZE.most:
        raise whole.refuse(limits.FILE_SIZE.fault())
