"""Refuses valid YAML that would be read otherwise than its author is likely to have meant."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...common import character_name, fold, loosely, odd_character, printable, quote
from ...common.typed import COMMAS
from ..errors import KeyPath, Problem
from ..models.outcome import EFFECTS
from .lines import PROSE_KEYS, in_quotes, indent_of, margin_of
from .problems import SECTIONS, keys_of
from .source import Items, Section, Text

# A line that ends in this is taken at its word.
AS_WRITTEN = "# as written"

# A comment has a space after its '#', or stands well off; "Rules #2" and "Rules # 2" do neither.
_PART_OF_TEXT = re.compile(r" *#[0-9]| ?#[^\s#]| # [0-9]+ *$")
_KEYS = {*EFFECTS, *(key for section in SECTIONS for key in keys_of(section))}


def misreadings(value: Any, path: KeyPath = ()) -> Iterator[Problem]:
    """The problems in one file's own text."""
    if isinstance(value, Section):
        for key, item in value.items():
            yield from misreadings(item, (*path, str(key)))
    elif isinstance(value, Items):
        if path[-1] == "choices" and all(isinstance(item, Text) for item in value):
            yield from _choices(value, path)
        for index, item in enumerate(value):
            is_named = path in (("cards",), ("claims",))
            yield from misreadings(item, (*path, str(item["name"]) if is_named else index))
    elif isinstance(value, Text):
        yield from _garbled(value, path) if value.spot.source.lines else ()
        if path[-1] not in PROSE_KEYS:
            yield from _split_number(value, value, path) if "[" in value else ()
        elif path[2:] != ("name",):
            yield from _cut_by_comment(value, path)
            yield from _swallowed_lines(value, path)


def look_alike_cards(cards: list[Any]) -> Iterator[Problem]:
    """Cards whose names differ only in what cannot be seen: one was to change the other."""
    seen: dict[str, str] = {}
    for name in (card["name"] for card in cards):
        first = seen.setdefault(loosely(name), name)
        if isinstance(name, Text) and (odd := odd_character(fold(name), fold(first))):
            message = (
                f"{quote(name)} looks like the card {quote(first)}, but they differ by "
                f"{character_name(odd)}; rename it, or to mean that card"
            )
            yield from misread(name, "look_alike", message, ("cards", str(name)), name.typed, first)


def misread(
    text: Text, code: str, message: str, path: KeyPath, old: str = "", new: str = ""
) -> Iterator[Problem]:
    """The problem with a text, unless its line is marked. The fix writes `new` for `old`."""
    if not _is_marked(text):
        advice = f" write {printable(new[:200])}" if new else ""
        yield text.spot.problem(code, message + advice, path, text.spot.rewriting(old, new))


def _is_marked(text: Text) -> bool:
    """In quotes, a text cannot have a comment until its last line."""
    spots = (text.spot, text.end) if text.end.column else (text.spot,)
    return any(spot.text.rstrip().endswith(AS_WRITTEN) for spot in spots)


def _choices(choices: Items, path: KeyPath) -> Iterator[Problem]:
    for choice in choices:
        words = re.split(rf"\s*[,;{COMMAS}\uff1b]\s*", choice)
        numbers = re.split(r"\s+or\s+|\s*/\s*|\s+" if len(choices) == 1 else r"\s+", choice)
        if all(word.lstrip("+-").isdecimal() for word in numbers):
            words = numbers
        if len(words) > 1 and not choice.quoted:
            message = f"{quote(choice)} would be one choice; put it in quotes, or for several"
            is_in_brackets = "[" in choice.spot.text[: choice.spot.column]
            old = choice.typed if is_in_brackets else ""
            yield from misread(choice, "joined_choices", message, path, old, ", ".join(words))
    if len(choices) > 1:
        gaps = ("," if b.spot.column == a.end.column + 1 else ", " for a, b in pairwise(choices))
        written = "".join(map(str.__add__, choices, [*gaps, ""]))
        yield from _split_number(choices[0], written, path)


def _split_number(start: Text, written: str, path: KeyPath) -> Iterator[Problem]:
    # [100,200] is two numbers. A leading zero, or a space after other commas, tells otherwise.
    group = r", ?0[0-9]{2}|,[0-9]{3}" if ", " in written else r",0[0-9]{2}"
    if found := re.search(rf"(?<![\w'\"])[1-9][0-9]{{0,2}}(?:{group})+(?![\w'\"])", written):
        parts = re.split(", ?", found[0])
        message = f"{quote(found[0])} would be read as {' and '.join(parts)}; for one number"
        yield from misread(start, "split_number", message, path, found[0], "".join(parts))


def _garbled(text: Text, path: KeyPath) -> Iterator[Problem]:
    """Text that some other program damaged, before the file was saved."""
    message = f"{quote(text)} was garbled by a wrong encoding;"
    if "\ufffd" in text:
        yield from misread(text, "garbled_text", f"{message} type it again", path)
    elif not text.isascii():
        try:
            meant = text.typed.encode("cp1252").decode("utf-8")
        except UnicodeError:
            return
        yield from misread(text, "garbled_text", message, path, text.typed, meant)


def _cut_by_comment(text: Text, path: KeyPath) -> Iterator[Problem]:
    line = text.end.text
    if not text.quoted and _PART_OF_TEXT.match(line, text.end.column):
        read = f"be just {quote(text)}" if text else "be left empty"
        message = (
            f"'#' starts a comment, so the text would {read}; for a comment, put two spaces "
            "before the '#' and one after it, or else"
        )
        whole = line[text.spot.column :].strip()
        if text.end.line == text.spot.line and "{" not in line[: text.spot.column]:
            yield from misread(text, "cut_by_comment", message, path, whole, in_quotes(whole))
        else:
            yield from misread(text, "cut_by_comment", f"{message} quote the whole text", path)


def _swallowed_lines(text: Text, path: KeyPath) -> Iterator[Problem]:
    # A block of text ends at the start of the line after it.
    numbers = range(text.spot.line + 1, text.end.line + (text.end.column > 0))
    lines = text.spot.source.lines
    number = next((each for each in numbers if _looks_like_a_rule(lines[each][:200])), None)
    if number is None:
        return
    start = text.spot.text[text.spot.column :].rstrip()
    if start.startswith(("'", '"')) and indent_of(lines[number]) <= indent_of(text.spot.text):
        message = f"this quote is not closed, so line {number + 1} would be part of the text;"
        meant = in_quotes(start.removeprefix('"'))
        yield from misread(text, "swallowed_lines", message, path, start, meant)
    elif not _is_marked(text):
        message = (
            f"this would be part of the text that starts on line {text.spot.line + 1}; "
            f"move it left, or if it is text, put '{AS_WRITTEN}' after its '|', '>' or last quote"
        )
        spot = text.spot._replace(line=number, column=len(margin_of(lines[number])))
        yield spot.problem("swallowed_lines", message, path)


def _looks_like_a_rule(line: str) -> bool:
    """A key as the language spells it, or any key whose value is in brackets or is a number."""
    key, colon, value = (part.strip() for part in loosely(line).removeprefix("- ").partition(":"))
    is_exact = line.lstrip(" \t-").startswith(key) and key in _KEYS
    is_setting = re.sub("[ -]", "_", key) in _KEYS and re.fullmatch(r"-?\d+|\w+_\w+", value)
    return bool(colon and (is_exact or is_setting or re.match(r"\{.*:|\[.*\]$", value)))
