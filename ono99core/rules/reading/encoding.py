"""From a file's bytes to its text, and what to say of a file that is not plain UTF-8."""

import codecs
import re
import shlex
from typing import NamedTuple

from ...common import quote
from ..errors import LINE_END, Problem
from ..models import limits
from .source import Source, Spot

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_KINDS = (
    (rb"\s*{\\rtf", "rich text (RTF)"),
    (rb"PK\x03\x04", "a Word, Pages or OpenDocument file, or another zip archive"),
    (rb"\xd0\xcf\x11\xe0", "a Word file"),
    (rb"%PDF-", "a PDF file"),
    (rb"(?i)\s*<(!doctype|html|\?xml)", "a web page or an XML document"),
)
_SAVE = re.compile(rb'\s*{.*"kind"\s*:\s*"ono99-save"', re.DOTALL)
_SAVE_AS_UTF_8 = "save it as UTF-8"


class Decoded(NamedTuple):
    text: str
    warnings: tuple[Problem, ...] = ()


def decode(data: bytes, file: str) -> Decoded:
    """The text of a ruleset's file. One that is of another kind raises `RulesError`."""
    check_plain(data, file)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"
    try:
        return Decoded(data.decode(encoding))
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or b"\0" in data:
            message = f"this is not text, or it is cut short; {_SAVE_AS_UTF_8}"
            raise _whole(file).error("bad_encoding", message) from None
        return _as_windows_1252(data, error.start, file)


def check_plain(data: bytes, file: str) -> None:
    """Refuses what is too large, or is plainly no ruleset."""
    start = data.removeprefix(codecs.BOM_UTF8)
    for pattern, kind in _OTHER_KINDS:
        if re.match(pattern, start):
            message = f"this is {kind}, not plain text; save it as plain text, in UTF-8"
            raise _whole(file).error("bad_encoding", message)
    if _SAVE.match(start):
        name = "FILE" if file.startswith("<") else shlex.quote(file)
        message = f"this is a saved game, not a ruleset; to go on: ono99 play --resume {name}"
        raise _whole(file).error("wrong_type", message)
    if len(data) > limits.FILE_SIZE.most:
        raise _whole(file).refuse(limits.FILE_SIZE.fault())


def source_of(decoded: Decoded, file: str, generation: int = 0) -> Source:
    lines = LINE_END.split(decoded.text.lstrip("\ufeff").rstrip("\x1a"))
    return Source(file, lines, generation, decoded.warnings)


def _whole(file: str) -> Spot:
    return Spot(Source(file, [""]))


def _as_windows_1252(data: bytes, stray: int, file: str) -> Decoded:
    """`stray` is the place of the first byte that is not UTF-8."""
    text = data.decode("cp1252", errors="replace")
    source = source_of(Decoded(text), file)
    before = LINE_END.split(text[:stray])
    spot = Spot(source, len(before) - 1, len(before[-1]))
    byte = f"0x{data[stray]:02X}"
    if "\ufffd" in text or data.startswith(codecs.BOM_UTF8):
        message = f"this file is not UTF-8 (the byte {byte} is here), nor Windows-1252"
        raise spot.error(
            "bad_encoding", f"{message}, in which this line is shown; {_SAVE_AS_UTF_8}"
        )
    message = (
        f"this file is not UTF-8, so it was read as Windows-1252, in which this line is "
        f"{quote(spot.text.strip())}; {_SAVE_AS_UTF_8}"
    )
    for number, line in enumerate(source.lines, 1):
        if meant := as_utf_8(line):
            message = (
                f"the byte {byte} here is not UTF-8, so the whole file was read as Windows-1252, "
                f"and line {number} as {quote(line.strip())}, not {quote(meant.strip())}; "
                f"type this character again, and {_SAVE_AS_UTF_8}"
            )
            break
    return Decoded(text, (spot.warning("not_utf_8", message, read_as="windows-1252"),))


def as_utf_8(text: str) -> str | None:
    """What the text was, if it is UTF-8 that has been read as Windows-1252."""
    try:
        return None if text.isascii() else text.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return None
